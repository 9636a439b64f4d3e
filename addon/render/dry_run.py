"""Gives operators the scene as F12 would render it, without rendering."""

from collections.abc import Callable

import bpy

from .. import runtime
from ..background import is_rendering
from ..package import ENGINE_ID, library
from ..sync.names import exact_name, name_of
from ..sync.scene import SceneSync
from .export import set_active_view
from .shutter import export_with_motion

Action = Callable[[SceneSync], None]
Visitor = Callable[[bpy.types.RenderEngine, bpy.types.Depsgraph], None]
_visitors: dict[int, Visitor] = {}  # By the uid of the scene that stands in.


def is_possible() -> bool:
    """Blender would wait for a render job to end, and the job for the GIL that the caller holds."""
    return not is_rendering()


def visit(
    original: bpy.types.Scene,
    layer_name: str,
    visitor: Visitor,
    camera: bpy.types.Object | None = None,
) -> None:
    """Raises RuntimeError when Blender or the visitor fails.

    Only a render evaluates a scene with its render settings. It renders a copy, so that the user's
    engine and Render Result stay as they are.
    """
    scene = original.copy()
    _visitors[scene.session_uid] = visitor
    try:
        render = scene.render
        if camera:
            scene.camera = camera
            scene.timeline_markers.clear()  # They would switch it back.
        if render.engine != ENGINE_ID:  # Setting it restarts every rendered viewport.
            render.engine = ENGINE_ID
        render.use_compositing = render.use_sequencer = render.use_freestyle = False
        render.use_persistent_data = False
        for layer in scene.view_layers:
            layer.use = name_of(layer) == layer_name
        for named in (scene, *scene.view_layers):  # The operator takes only UTF-8.
            if name_of(named) != exact_name(named):
                named.name = name_of(named)
        bpy.ops.render.render(scene=scene.name, layer=layer_name)
    finally:
        del _visitors[scene.session_uid]
        bpy.data.scenes.remove(scene)


def run(context: bpy.types.Context, action: Action) -> None:
    """Exports the active view layer for the action. Raises as `visit` does."""

    def export(engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> None:
        sync = SceneSync(library(), runtime.reads_image_files)
        with sync.scene:
            set_active_view(engine, depsgraph, sync)
            export_with_motion(engine, depsgraph, sync, lambda: sync.export(depsgraph))
            set_active_view(engine, depsgraph, sync)
            action(sync)

    visit(context.scene, name_of(context.view_layer), export)


def reason_of(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()


def perform(engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> bool:
    """False if this is a real render."""
    visitor = _visitors.get(depsgraph.scene.session_uid)
    if visitor is None:
        return False
    visitor(engine, depsgraph)
    return True
