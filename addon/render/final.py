"""F12, command-line renders and previews."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import bpy

from .. import binding as kiln
from .. import jobs, labels
from ..runtime import Loan, Run, renderer
from ..sync import settings
from ..sync.common import SyncError
from ..sync.timeline import begin, interlude
from . import outcome
from .cryptomatte import stamp_cryptomattes
from .export import export_early, set_active_view
from .result_writer import ResultWriter
from .stamps import stamp_samples, stamp_times, wants_digest
from .status_line import StatusLine

PICTURE_SECONDS = 1.0
PREVIEW_PICTURE_SECONDS = 0.2


class _Stopped(Exception):
    pass


class FinalRender:
    """One view layer of one frame."""

    def __init__(self, engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> None:
        self._engine = engine
        self._depsgraph = depsgraph
        self._warnings: dict[str, None] = {}
        self._notice = ""
        self._status = StatusLine(engine)
        self._is_strict = False
        self._samples = 0  # Of the tile that took the most.

    def run(self, run: Run | None) -> None:
        """Raises nothing: after an exception Blender would save a blank frame and exit with 0."""
        loan = None
        try:
            with renderer.borrow(self._engine.is_preview, run) as loan, suppress(_Stopped):
                self._render(loan)
        except (kiln.KilnError, SyncError, OSError) as error:
            self._fail(outcome.failure(error, loan.sync.scene if loan else None))
            return
        if renderer.stopping:
            self._fail(outcome.Outcome(error="The add-on was disabled during the render."))
        elif not self._engine.is_preview:
            self._publish()

    def _render(self, loan: Loan) -> None:
        engine, depsgraph, session, sync = self._engine, self._depsgraph, loan.session, loan.sync
        start = time.perf_counter()
        self._check()
        self._is_strict = not engine.is_preview and jobs.is_strict(depsgraph.scene)
        self._status.show("Exporting the scene")
        set_active_view(engine, depsgraph, sync)  # The worker needs the colour settings early.
        export_early(engine, depsgraph, sync, session, self._check, loan.is_kept)
        loan.is_exported = True
        begin("Waiting for the device")
        self._announce(self._await_device(session))
        differences = [*sync.target.warnings(), *jobs.differences(depsgraph.scene)]
        self._warn(*differences, *(sync.unsupported_nodes() if self._is_strict else ()))
        rendering, digest = self._render_views(loan)
        stamp_samples(engine.get_result(), depsgraph, sync.scene, self._samples, digest)
        stamp_times(engine.get_result(), depsgraph, time.perf_counter() - start, rendering)
        stamp_cryptomattes(engine.get_result(), depsgraph, session.library)
        self._status.show(f"Finished on {self._status.device}", at_once=True)
        begin("Freeing the scene")

    def _render_views(self, loan: Loan) -> tuple[float, int | None]:
        """Returns the seconds of sampling, and the scene's digest if the picture needs it."""
        engine, depsgraph, scene = self._engine, self._depsgraph, loan.sync.scene
        views = [view.name for view in engine.get_result().views]
        seconds, early_digest, is_stamped = 0.0, None, wants_digest(depsgraph)
        with ThreadPoolExecutor(1) as pool:
            for view in views:
                engine.active_view_set(view)
                border = set_active_view(engine, depsgraph, loan.sync)
                writer = ResultWriter(engine, self._layer_name(), view, border)
                saved = None if engine.is_preview else jobs.checkpoint(depsgraph, view, scene)
                # The digest reads every mesh and image file, so it runs while the worker does, once
                # the scene is final. It cannot be stopped, and in a window Esc must not wait.
                if is_stamped and bpy.app.background and view == views[-1]:
                    early_digest = pool.submit(scene.digest)
                seconds += self._render_view(loan, saved, writer).render_seconds
            begin("Stamps")
        if early_digest:
            return seconds, early_digest.result()
        return seconds, scene.digest() if is_stamped else None

    def _render_view(
        self, loan: Loan, checkpoint: kiln.Checkpoint | None, writer: ResultWriter
    ) -> kiln.Statistics:
        def on_tile(tile: kiln.Tile) -> None:
            self._samples = max(self._samples, tile.samples)
            with interlude("Delivering pixels"):
                writer.write(tile)

        def on_progress(progress: kiln.Progress) -> None:
            self._check()
            begin(f"Worker: {progress.activity}")
            self._status.show_progress(progress)
            if bpy.app.background:  # In a window the first, unfinished tile does it.
                writer.reserve()

        interval = PREVIEW_PICTURE_SECONDS if self._engine.is_preview else PICTURE_SECONDS
        begin("Handing over to the worker")
        try:
            return loan.session.render(
                loan.sync.scene,
                on_tile=on_tile,
                on_progress=on_progress,
                on_warning=self._warn,
                picture_interval=-1 if bpy.app.background else interval,
                denoising=settings.final_denoising(self._depsgraph),
                checkpoint=checkpoint,
            )
        finally:
            writer.close()

    def _await_device(self, session: kiln.Session) -> kiln.Device:
        """On another thread, since a driver can take seconds to start and Esc must not wait."""
        with ThreadPoolExecutor(1) as pool:
            device = pool.submit(session.device)
            while wait([device], timeout=0.05).not_done:
                if self._is_stopped():
                    session.cancel()
        self._check()
        return device.result()

    def _announce(self, device: kiln.Device) -> None:
        self._status.device, self._notice = labels.device_name(device), labels.cpu_notice(device)
        if self._notice and bpy.app.background:  # A farm manager takes a warning for a failure.
            self._status.show(self._notice, at_once=True)
        elif self._notice and not self._engine.is_preview:
            self._engine.report({"WARNING"}, f"Kiln: {self._notice}")

    def _is_stopped(self) -> bool:
        return self._engine.test_break() or renderer.stopping

    def _check(self) -> None:
        if self._is_stopped():
            raise _Stopped

    def _layer_name(self) -> str:
        try:
            return self._depsgraph.view_layer.name
        except UnicodeDecodeError:  # Python cannot pass it back, but no name means every layer.
            if len(self._engine.get_result().layers) > 1:
                raise
            return ""

    def _warn(self, *messages: str) -> None:
        if messages and self._is_strict:
            listed = "".join(f"\n{message}" for message in dict.fromkeys(messages))
            raise SyncError(f"the render is strict, and would differ from Cycles:{listed}")
        for message in messages:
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
