"""The scenes that a render also renders, for its compositor and its sequencer."""

from collections.abc import Iterator
from typing import NamedTuple

import bpy

from ..behaviours import blender_has
from ..package import ENGINE_ID


class Shot(NamedTuple):
    scene: bpy.types.Scene
    frames: tuple[int, ...]
    camera: bpy.types.Object | None = None  # A strip's own.


def _composited(tree: bpy.types.NodeTree | None) -> Iterator[bpy.types.Scene]:
    for node in tree.nodes if tree else ():
        if not node.mute:
            yield from _composited(getattr(node, "node_tree", None))
            if node.type in {"R_LAYERS", "CRYPTOMATTE_V2"} and node.scene:
                yield node.scene


def _compositor(scene: bpy.types.Scene) -> bpy.types.NodeTree | None:
    if not scene.render.use_compositing:
        return None
    if blender_has("CompositorIsNodeGroup"):
        return scene.compositing_node_group
    return scene.node_tree if scene.use_nodes else None


def _strips(shot: Shot) -> Iterator[Shot]:
    """A strip that these frames miss counts with its nearest frame."""
    editor = shot.scene.sequence_editor
    if not editor or not shot.scene.render.use_sequencer:
        return
    for strip in editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all:
        if strip.type == "SCENE" and strip.scene and not strip.mute:
            first, last = strip.frame_final_start, strip.frame_final_end - 1
            shift = strip.scene.frame_start - round(strip.frame_start)
            frames = {min(max(frame, first), last) + shift for frame in shot.frames}
            yield Shot(strip.scene, tuple(sorted(frames)), strip.scene_camera)


def with_those_it_uses(shot: Shot, above: tuple[bpy.types.Scene, ...] = ()) -> Iterator[Shot]:
    """Leaves out scenes of other engines, and an edit that has no camera of its own."""
    strips = [each for each in _strips(shot) if each.scene not in above]
    is_ours = not above or shot.scene.render.engine in {"CYCLES", ENGINE_ID}
    if is_ours and (shot.camera or shot.scene.camera or not strips):
        yield shot
    for scene in _composited(_compositor(shot.scene)):
        if scene != shot.scene and scene.render.engine in {"CYCLES", ENGINE_ID}:
            yield Shot(scene, shot.frames)
    for strip in strips:
        if strip.scene != shot.scene:
            yield from with_those_it_uses(strip, (*above, shot.scene))
        elif strip.camera:
            yield strip
