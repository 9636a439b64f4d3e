"""Exports one view layer as a final render sees it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy

from .. import binding as kiln
from ..sync import settings
from ..sync.camera import border_fractions, final_camera
from ..sync.common import SyncError
from ..sync.motion import Shutter
from ..sync.names import name_of
from ..sync.scene import SceneSync, check_cycles_settings
from ..sync.stopping import checked_by
from ..sync.timeline import interlude
from .shutter import export_with_motion

HAND_OVER_SECONDS = 0.02


def set_active_view(
    engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph, sync: SceneSync
) -> kiln.Rect:
    """Sets the camera and the settings. Returns the part of the frame that Blender asks for."""
    scene = depsgraph.scene_eval
    check_cycles_settings(scene)
    # Another scene's compositor or strip can ask for this one, with its own size and border.
    render = engine.path_resolve("render")
    camera = engine.camera_override or scene.camera
    if camera is None:
        raise SyncError(f'the scene "{name_of(scene)}" has no camera')
    width, height, result = engine.resolution_x, engine.resolution_y, engine.get_result()
    border = settings.pixel_rect(border_fractions(render), width, height)
    border = border._replace(width=result.resolution_x, height=result.resolution_y)
    item = settings.final_settings(depsgraph, width, height, border)
    if engine.is_preview:
        item.samples = settings.PREVIEW_SAMPLES
    moving = sync.moving_cameras.get(engine.active_view_get())
    sync.set_view(moving or final_camera(engine, camera, render), item, camera)
    return border


@contextmanager
def handing_over(
    sync: SceneSync, session: kiln.Session, check: Callable[[], None]
) -> Iterator[None]:
    """Lets the worker start on each mesh and image while Blender's data is still being read."""
    due = 0.0

    def hand_over() -> None:
        nonlocal due
        if (start := time.perf_counter()) >= due:
            check()
            with interlude("Handing over to the worker"):
                session.prepare(sync.scene)
            end = time.perf_counter()
            # Its cost grows with the number of items, so keep it to a small part of the export.
            due = end + max(HAND_OVER_SECONDS, 16 * (end - start))

    def hand_over_at_once() -> None:
        """Decoding may take longer than all else, so no image waits for the next turn."""
        nonlocal due
        due = 0.0
        hand_over()

    sync.target.on_bulk, sync.target.on_image = hand_over, hand_over_at_once
    try:
        with checked_by(check):
            yield
    finally:
        sync.target.on_bulk = sync.target.on_image = lambda: None


def export_early(
    engine: bpy.types.RenderEngine,
    depsgraph: bpy.types.Depsgraph,
    sync: SceneSync,
    session: kiln.Session,
    check: Callable[[], None],
    is_kept: bool,
) -> None:
    is_persistent = depsgraph.scene.render.use_persistent_data
    reads_anew = not is_persistent or Shutter.of(depsgraph, engine.is_animation) is not None
    sync.compare_meshes(engine.is_animation and reads_anew)
    again = sync.advance if is_persistent else sync.export_again
    export = again if is_kept else sync.export
    with handing_over(sync, session, check):
        export_with_motion(engine, depsgraph, sync, lambda: export(depsgraph))
