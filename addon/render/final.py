"""F12, command-line renders and previews."""

import time
from contextlib import suppress

import bpy

from .. import binding as kiln
from .. import labels
from ..runtime import renderer
from ..sync import settings
from ..sync.common import SyncError
from ..sync.scene import SceneSync
from . import outcome
from .export import export_early, set_active_view

PICTURE_SECONDS = 1.0
PREVIEW_PICTURE_SECONDS = 0.2
LOG_SECONDS = 2.0  # In the background each status is a line of the log.


class _Stopped(Exception):
    pass


class FinalRender:
    """One view layer of one frame."""

    def __init__(self, engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> None:
        self._engine = engine
        self._depsgraph = depsgraph
        self._warnings: dict[str, None] = {}
        self._notice = ""
        self._device = ""
        self._status = ""
        self._status_due = 0.0
        self._view = ""
        self._border = kiln.Rect()
        self._result: bpy.types.RenderResult | None = None  # Of the tile being refined.

    def run(self) -> None:
        """Raises nothing: after an exception Blender would save a blank frame and exit with 0."""
        sync = None
        try:
            with renderer.borrow(self._engine.is_preview) as (session, sync), suppress(_Stopped):
                self._render(session, sync)
        except (kiln.KilnError, SyncError, OSError) as error:
            self._fail(outcome.failure(error, sync.scene if sync else None))
            return
        if renderer.stopping:
            self._fail(outcome.Outcome(error="The add-on was disabled during the render."))
        elif not self._engine.is_preview:
            self._publish()

    def _render(self, session: kiln.Session, sync: SceneSync) -> None:
        engine, depsgraph = self._engine, self._depsgraph
        self._check()
        self._show("Exporting the scene")
        set_active_view(engine, depsgraph, sync)  # The worker needs the colour settings early.
        export_early(depsgraph, sync, session, self._check)
        device = session.device()
        self._device, self._notice = labels.device_name(device), labels.cpu_notice(device)
        if self._notice and not engine.is_preview:
            engine.report({"WARNING"}, f"Kiln: {self._notice}")
        for warning in sync.target.warnings():
            self._warn(warning)
        interval = PREVIEW_PICTURE_SECONDS if engine.is_preview else PICTURE_SECONDS
        denoising = settings.final_denoising(depsgraph)
        for self._view in [view.name for view in engine.get_result().views]:
            engine.active_view_set(self._view)
            self._border = set_active_view(engine, depsgraph, sync)
            try:
                session.render(
                    sync.scene,
                    on_tile=self._on_tile,
                    on_progress=self._on_progress,
                    on_warning=self._warn,
                    picture_interval=-1 if bpy.app.background else interval,
                    denoising=denoising,
                )
            finally:
                self._end_tile()
        self._status_due = 0
        self._show(f"Finished on {self._device}")

    def _check(self) -> None:
        if self._engine.test_break() or renderer.stopping:
            raise _Stopped

    def _on_tile(self, tile: kiln.Tile) -> None:
        engine, rect = self._engine, tile.rect
        if self._result is None:
            x, y, layer = (
                rect.x - self._border.x,
                rect.y - self._border.y,
                self._depsgraph.view_layer.name,
            )
            self._result = engine.begin_result(
                x, y, rect.width, rect.height, layer=layer, view=self._view
            )
        for target in self._result.layers[0].passes:
            if (pixels := tile.passes.get(target.name)) is not None:
                target.rect.foreach_set(pixels.reshape(-1))
        if tile.finished:
            self._end_tile()
        else:
            engine.update_result(self._result)

    def _end_tile(self) -> None:
        if self._result is not None:
            self._engine.end_result(self._result)
            self._result = None

    def _on_progress(self, progress: kiln.Progress) -> None:
        self._check()
        self._engine.update_progress(progress.fraction)
        if progress.phase != kiln.Phase.RENDERING:
            if progress.phase == kiln.Phase.COMPILING:
                self._status_due = 0
            self._show(progress.activity)
            return
        parts = [f"Sample {progress.sample}/{progress.sample_count}"]
        if progress.tile_count > 1:
            parts.append(
                f"Tile {min(progress.tile + 1, progress.tile_count)}/{progress.tile_count}"
            )
        if progress.seconds_left >= 0:
            parts.append(f"Remaining {labels.duration(progress.seconds_left)}")
        parts.append(self._notice or f"{self._device}, {labels.memory(progress.device_bytes)}")
        self._show(" | ".join(parts))

    def _show(self, status: str) -> None:
        now = time.monotonic()
        if (
            status
            and status != self._status
            and now >= self._status_due
            and not self._engine.is_preview
        ):
            self._engine.update_stats("", status)
            self._status = status
            self._status_due = now + (LOG_SECONDS if bpy.app.background else 0)

    def _warn(self, message: str) -> None:
        if message not in self._warnings and not self._engine.is_preview:
            self._warnings[message] = None
            self._engine.report({"WARNING"}, f"Kiln: {message}")
            self._publish()

    def _publish(self) -> None:
        outcome.latest = outcome.Outcome(self._notice, tuple(self._warnings))

    def _fail(self, failure: outcome.Outcome) -> None:
        outcome.latest = failure
        report_error(self._engine, failure.error)


def report_error(engine: bpy.types.RenderEngine, message: str) -> None:
    """Only a report stops Blender from saving the frame. The other call shows it over the image."""
    engine.report({"ERROR"}, f"Kiln: {message}")
    if not bpy.app.background:
        engine.error_set(f"Kiln: {message}")
