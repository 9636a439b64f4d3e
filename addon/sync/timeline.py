"""Where the time of a render call goes. The steps cost next to nothing unless one is recorded."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(slots=True)
class Step:
    start: float  # When it first began.
    seconds: float = 0.0
    cpu_seconds: float = 0.0  # Of Blender's process, without the worker.


@dataclass(frozen=True, slots=True)
class Moment:
    clock: float
    cpu: float

    @classmethod
    def now(cls) -> "Moment":
        return cls(time.perf_counter(), time.process_time())


class Timeline:
    """One step runs at a time, and a step that comes again adds to its total."""

    def __init__(self, first: str, start: Moment) -> None:
        self.steps = {first: Step(0.0)}
        self.current = first
        self._start = self._since = start

    def switch(self, name: str, now: Moment) -> None:
        step = self.steps[self.current]
        step.seconds += now.clock - self._since.clock
        step.cpu_seconds += now.cpu - self._since.cpu
        self.steps.setdefault(name, Step(now.clock - self._start.clock))
        self.current, self._since = name, now

    def lines(self) -> list[str]:
        steps = self.steps.values()
        total = Step(0.0, sum(s.seconds for s in steps), sum(s.cpu_seconds for s in steps))
        return [
            f"{'start':>8} {'seconds':>8} {'CPU':>8}",
            *(
                f"{step.start:8.3f} {step.seconds:8.3f} {step.cpu_seconds:8.3f}  {name}"
                for name, step in [*self.steps.items(), ("Total", total)]
            ),
        ]


_recorded: ContextVar[Timeline | None] = ContextVar("timeline", default=None)


@contextmanager
def recording(timeline: Timeline) -> Iterator[None]:
    """It applies to this thread, so a viewport's sync stays out of it."""
    token = _recorded.set(timeline)
    try:
        yield
    finally:
        timeline.switch(timeline.current, Moment.now())
        _recorded.reset(token)


def begin(name: str) -> None:
    """The step lasts until the next begins."""
    if timeline := _recorded.get():
        timeline.switch(name, Moment.now())


@contextmanager
def interlude(name: str) -> Iterator[None]:
    """The step that it interrupts goes on afterwards."""
    timeline = _recorded.get()
    interrupted = timeline.current if timeline else ""
    begin(name)
    try:
        yield
    finally:
        begin(interrupted)
