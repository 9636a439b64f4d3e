"""Work on other threads, so that drawing the interface never waits for a worker."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

import bpy

from . import binding as kiln

T = TypeVar("T")


def is_rendering() -> bool:
    """Whether F12 or a preview is running on a thread of Blender's."""
    return bpy.app.is_job_running("RENDER") or bpy.app.is_job_running("RENDER_PREVIEW")


def redraw(*area_types: str) -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type in area_types:
                area.tag_redraw()


def _redraw_if_idle() -> float | None:
    if is_rendering():
        return 0.2
    redraw("PROPERTIES")
    return None


def redraw_after_render() -> None:
    """For a panel with a button that is grey during one, since Blender does not draw it again."""
    if is_rendering() and not bpy.app.timers.is_registered(_redraw_if_idle):
        bpy.app.timers.register(_redraw_if_idle)


class Question(Generic[T]):
    """Redraws the preferences when the answer is in."""

    def __init__(self, find_out: Callable[[], T]) -> None:
        self.answer: T | None = None
        self.error = ""
        self._find_out = find_out
        self._thread: threading.Thread | None = None

    @property
    def was_asked(self) -> bool:
        return self._thread is not None

    @property
    def is_open(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def ask(self) -> None:
        if not self.is_open:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()
            bpy.app.timers.register(self._await_answer, persistent=True)

    def _run(self) -> None:
        try:
            self.answer, self.error = self._find_out(), ""
        except (OSError, kiln.KilnError) as error:
            self.answer, self.error = None, str(error)

    def _await_answer(self) -> float | None:
        if self.is_open:
            return 0.1
        redraw("PREFERENCES")
        return None
