"""Blender's entry points. It makes and drops instances freely, so they hold next to nothing."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from .. import binding as kiln
from ..background import is_rendering
from ..handlers import discard
from ..package import ENGINE_ID
from ..runtime import Run
from ..sync.common import SyncError
from ..sync.passes import passes_of
from . import animation, bake, dry_run, outcome, timeline_log, viewport
from .bake_image import BakeImage
from .final import FinalRender
from .job import report_error

_HANDLERS = (
    (bpy.app.handlers.load_pre, outcome.forget),
    (bpy.app.handlers.render_pre, timeline_log.note_frame_start),
    (bpy.app.handlers.render_complete, animation.end),
    (bpy.app.handlers.render_cancel, animation.end),
    (bpy.app.handlers.object_bake_complete, bake.end),
    (bpy.app.handlers.object_bake_cancel, bake.end),
)


@contextmanager
def _errors_reported(engine: bpy.types.RenderEngine) -> Iterator[None]:
    try:
        yield
    except (kiln.KilnError, SyncError, OSError) as error:
        report_error(engine, str(error))
    except UnicodeDecodeError as error:
        name = error.object.decode(errors="replace")
        report_error(engine, f'the name "{name}" is not UTF-8, and must be typed anew')
    except BaseException as error:  # Left to Blender, it would save a blank frame and exit 0.
        traceback.print_exc()
        report_error(engine, f"internal error: {error!r}")


class KilnEngine(bpy.types.RenderEngine):
    bl_idname = ENGINE_ID
    bl_label = "Kiln"
    bl_use_preview = True
    bl_use_eevee_viewport = True  # Material Preview shading stays EEVEE's, as under Cycles.
    bl_use_shading_nodes_custom = False
    bl_use_custom_freestyle = True

    _viewport: viewport.ViewportRender | None = None
    _run: Run | None = None  # With Persistent Data, Blender keeps the instance.
    _baked_images = 0

    def render(self, depsgraph: bpy.types.Depsgraph) -> None:
        keeps_data = depsgraph.scene.render.use_persistent_data and not self.is_preview
        self._run = (self._run or Run()) if keeps_data else None
        with _errors_reported(self):
            if not dry_run.perform(self, depsgraph):
                with timeline_log.logged(self, depsgraph):
                    FinalRender(self, depsgraph).run(self._run or animation.run_of(self))

    def bake(
        self,
        depsgraph: bpy.types.Depsgraph,
        obj: bpy.types.Object,
        pass_type: str,
        pass_filter: int,
        width: int,
        height: int,
    ) -> None:
        image = BakeImage(self, self._baked_images, width, height)
        self._baked_images += 1
        timeline_log.note_frame_start()
        with _errors_reported(self), timeline_log.logged(self, depsgraph):
            bake.BakeJob(self, depsgraph, obj, (pass_type, pass_filter), image).bake()

    def update_render_passes(self, scene: bpy.types.Scene, layer: bpy.types.ViewLayer) -> None:
        if not hasattr(scene, "cycles"):
            return self.register_pass(scene, layer, "Combined", 4, "RGBA", "COLOR")
        for one in passes_of(scene, layer):
            self.register_pass(scene, layer, one.name, len(one.channels), one.channels, one.socket)
        return None

    def view_update(self, context: bpy.types.Context, depsgraph: bpy.types.Depsgraph) -> None:
        self._viewport_render().update(context, depsgraph)

    def view_draw(self, context: bpy.types.Context, depsgraph: bpy.types.Depsgraph) -> None:
        self._viewport_render().draw(context, depsgraph)

    def view_pause(self, _context: bpy.types.Context) -> None:
        self.tag_redraw()  # These two bring Blender's pause button. Drawing reads its state.

    def view_resume(self, _context: bpy.types.Context) -> None:
        self.tag_redraw()

    def _viewport_render(self) -> viewport.ViewportRender:
        if self._viewport is None:
            self._viewport = viewport.ViewportRender(self)
        return self._viewport


def _unregister_when_idle() -> float | None:
    """A render thread goes on using the engine's type for a while after render() has returned."""
    if is_rendering():
        return 0.05
    try:
        if KilnEngine.is_registered:
            bpy.utils.unregister_class(KilnEngine)
    except RuntimeError:  # A render that began while a panel was drawn leaves timers read-only.
        return 1.0
    return None


def register() -> None:
    if bpy.app.timers.is_registered(_unregister_when_idle):
        bpy.app.timers.unregister(_unregister_when_idle)
    else:
        bpy.utils.register_class(KilnEngine)
    for handlers, handler in _HANDLERS:
        handlers.append(handler)


def unregister() -> None:
    for handlers, handler in _HANDLERS:
        discard(handlers, handler)
    animation.end()
    bake.end()
    viewport.close_all()
    if _unregister_when_idle():
        bpy.app.timers.register(_unregister_when_idle, persistent=True)
