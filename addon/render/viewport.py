"""One 3D viewport in Rendered mode. It runs on the interface's thread, and never waits."""

import time
import traceback
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import bpy

from .. import binding as kiln
from .. import labels, runtime
from ..background import redraw
from ..package import library
from ..preferences import device_request, tracing_request
from ..sync import settings
from ..sync.camera import viewed_camera, viewport_border, viewport_camera
from ..sync.common import SyncError
from ..sync.denoising import viewport_denoising
from ..sync.passes import shown_pass
from ..sync.scene import SceneSync
from . import outcome
from .display import Display

POLL_SECONDS = 0.004
IDLE_POLL_SECONDS = 0.05
QUIET_SECONDS = 0.5  # Without an edit for so long, a drag counts as over.

open_viewports: "weakref.WeakSet[ViewportRender]" = weakref.WeakSet()


def close_all() -> None:
    for viewport in list(open_viewports):
        viewport.close()


def _is_paused(context: bpy.types.Context) -> bool:
    if hasattr(context.region_data, "pause_render"):
        return context.region_data.pause_render
    return context.scene.cycles.preview_pause


def _tick(reference: "weakref.ref[ViewportRender]") -> float | None:
    viewport = reference()
    return viewport.watch() if viewport else None


class ViewportRender:
    def __init__(self, engine: bpy.types.RenderEngine) -> None:
        self.restarts = 0
        self.state: kiln.ViewportState | None = None
        self._engine = weakref.proxy(engine)  # Leaving Rendered mode must free both at once.
        self._display = Display()
        self._sync: SceneSync | None = None
        self._viewport: kiln.Viewport | None = None
        self._choice: tuple[str, kiln.Tracing] | None = None
        self._options: tuple[int, kiln.Denoising | None] | None = None
        self._paused = False
        self._error = ""  # Of this side; the worker's is in `state`.
        self.status = ("", "")
        self._outcome = outcome.Outcome()
        self._edit_time = 0.0
        self._wants_check = False
        self._closed = False
        open_viewports.add(self)
        bpy.app.timers.register(partial(_tick, weakref.ref(self)), persistent=True)

    @property
    def is_current(self) -> bool:
        """The picture shows the latest edit, with all its samples."""
        state = self.state
        return bool(state and state.finished and state.picture_restart == self.restarts)

    def close(self) -> None:
        self._closed = True
        self._end_worker()
        self._sync = None

    def update(self, context: bpy.types.Context, depsgraph: bpy.types.Depsgraph) -> None:
        if self._closed:
            return
        with self._showing_errors():
            self._error = ""
            self._choose_device()  # First, so that the worker starts during the export.
            sync, self._sync = self._sync, None  # After an exception it may be half updated.
            if sync is None:
                sync = SceneSync(library(), runtime.reads_image_files)
                sync.export(depsgraph, context.space_data)
            else:
                sync.update(depsgraph, context.space_data, recheck=self._wants_check)
            self._sync, self._wants_check, self._edit_time = sync, False, time.monotonic()

    def draw(self, context: bpy.types.Context, depsgraph: bpy.types.Depsgraph) -> None:
        is_visible = False
        if sync := self._sync:
            with self._showing_errors():
                is_visible = self._follow_view(context, depsgraph, sync)
        if self.state and is_visible:
            self._display.take(self.state)
            self._display.draw(self._engine, depsgraph.scene)
        self._show_status()

    def watch(self) -> float | None:
        """Asks for a redraw when the worker has news. Returns the seconds until the next look."""
        if self._closed:
            return None
        is_quiet = time.monotonic() - self._edit_time > QUIET_SECONDS
        try:
            if self._sync and self._sync.unchecked and is_quiet and not self._wants_check:
                self._wants_check = True
                self._engine.tag_update()
                self._engine.tag_redraw()
            if self._poll():
                self._engine.tag_redraw()
        except ReferenceError:  # Blender has freed the engine, and something still holds this.
            self.close()
        self._publish()
        is_idle = self.state is None or self.state.finished or self._paused
        return IDLE_POLL_SECONDS if is_idle and is_quiet else POLL_SECONDS

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except (kiln.KilnError, SyncError, OSError) as error:
            self._error = str(error)
        except Exception as error:  # Left to Blender, the viewport would go blank without a word.
            traceback.print_exc()
            self._error = f"internal error: {error!r}"

    def _choose_device(self) -> kiln.Viewport:
        choice = device, tracing = device_request(), tracing_request()
        if self._viewport is None or choice != self._choice:
            self._end_worker()
            self._viewport, self._choice = kiln.Viewport(library(), device, tracing=tracing), choice
        return self._viewport

    def _end_worker(self) -> None:
        self.state = self._options = None  # The state's pixels belong to the viewport.
        self.restarts, self._paused, self._display = 0, False, Display()
        if self._viewport:
            self._viewport.close()
            self._viewport = None

    def _follow_view(
        self, context: bpy.types.Context, depsgraph: bpy.types.Depsgraph, sync: SceneSync
    ) -> bool:
        """Orbiting, resizing and many settings come with no update. False with nothing to show."""
        # The original scene: a setting that a script changes does not reach the evaluated one.
        scene, region, viewport = depsgraph.scene, context.region, self._choose_device()
        source = viewed_camera(context, depsgraph)
        camera = viewport_camera(context, source)
        fractions = viewport_border(context.space_data, scene.render, source, camera)
        border = settings.pixel_rect(fractions, region.width, region.height)
        is_visible = bool(border.width and border.height)
        item = settings.viewport_settings(scene, region.width, region.height, border)
        item.shown_pass = shown_pass(context.space_data) or ""
        sync.set_view(camera, item, source)
        denoising = None if item.shown_pass else viewport_denoising(scene)
        options = (self._engine.get_preview_pixel_size(scene), denoising)
        if is_visible and (sync.target.edited or options != self._options):
            viewport.restart(sync.scene, pixel_size=options[0], denoising=options[1])
            sync.target.edited, self._options, self._error = False, options, ""
            self.restarts += 1
            self._edit_time = time.monotonic()
        if (paused := _is_paused(context) or not is_visible) != self._paused:
            viewport.pause(paused)
            self._paused = paused
        self._poll()
        return is_visible

    def _poll(self) -> bool:
        if self._viewport is None:
            return False
        old, self.state = self.state, self._viewport.poll()
        return old is None or old.serial != self.state.serial

    def _show_status(self) -> None:
        state, notes = self.state, []
        if error := self._error or (state and state.error):
            status = f"Error: {error}"
        elif self._paused:
            status = "Paused"
        elif state is None:
            status = "Starting"
        elif state.finished:
            status = "Rendering Done"
        elif state.progress.phase == kiln.Phase.RENDERING:
            count = state.progress.sample_count
            status = f"Sample {state.progress.sample}" + f"/{count}" * (
                count < settings.MAX_SAMPLES
            )
        else:
            status = state.progress.activity or "Starting"
        if state and state.device:
            stand_in = " (no usable GPU; see the Render tab)" if state.device.why_cpu else ""
            notes.append(labels.device_name(state.device) + stand_in)
        if count := len(self._warnings()):
            notes.append(f"Differences from Cycles: {count} (see the Render tab)")
        if (text := (status, " | ".join(notes))) != self.status:
            self._engine.update_stats(*text)
            self.status = text

    def _warnings(self) -> tuple[str, ...]:
        ours = self._sync.target.warnings() if self._sync else []
        return (*ours, *(self.state.warnings if self.state else ()))

    def _publish(self) -> None:
        state, sync = self.state, self._sync
        if self._error:
            found = outcome.Outcome(error=self._error)
        elif state is None or sync is None:
            return
        elif state.error:
            if self._outcome.error.startswith(state.error.rstrip(".")):
                return
            found = outcome.failure(kiln.KilnError(state.status, state.error), sync.scene)
        else:
            found = outcome.Outcome(warnings=self._warnings())
            if state.device:
                found = replace(found, notice=labels.cpu_notice(state.device))
        if found != self._outcome:
            outcome.latest = self._outcome = found
            redraw("PROPERTIES")
