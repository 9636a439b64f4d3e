"""What a final render and a bake share: the worker, its warnings and errors, and Esc."""

from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import bpy

from .. import binding as kiln
from .. import jobs, labels
from ..runtime import Loan, Run, renderer
from ..sync.common import SyncError
from ..sync.timeline import begin
from . import outcome
from .status_line import StatusLine


class Stopped(Exception):
    pass


class Job(ABC):
    def __init__(self, engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> None:
        self._engine = engine
        self._depsgraph = depsgraph
        self._warnings: dict[str, None] = {}
        self._notice = ""
        self._status = StatusLine(engine)
        self._is_strict = False

    def run(self, run: Run | None) -> None:
        """Raises nothing: after an exception Blender would save a blank frame and exit with 0."""
        loan = None
        try:
            with renderer.borrow(self._engine.is_preview, run) as loan, suppress(Stopped):
                self._check()
                scene = self._depsgraph.scene
                self._is_strict = not self._engine.is_preview and jobs.is_strict(scene)
                self._work(loan)
        except (kiln.KilnError, SyncError, OSError) as error:
            self._fail(outcome.failure(error, loan.sync.scene if loan else None))
            return
        if renderer.stopping:
            self._fail(outcome.Outcome(error="The add-on was disabled during the render."))
        elif not self._engine.is_preview:
            self._publish()

    @abstractmethod
    def _work(self, loan: Loan) -> None: ...

    def _after_export(self, loan: Loan) -> None:
        """Waits for the device, and says what will differ from Cycles."""
        loan.is_exported = True
        begin("Waiting for the device")
        self._announce(self._await_device(loan.session))
        differences = [*loan.sync.target.warnings(), *jobs.differences(self._depsgraph.scene)]
        self._warn(*differences, *(loan.sync.unsupported_nodes() if self._is_strict else ()))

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
            raise Stopped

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
