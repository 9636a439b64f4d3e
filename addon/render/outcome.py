"""What the latest render had to say, for the Render tab."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from .. import binding as kiln
from ..package import user_folder

if TYPE_CHECKING:
    from .report import Entry


@dataclass(frozen=True)
class Outcome:
    notice: str = ""  # Why the CPU stood in.
    warnings: tuple[str, ...] | None = None  # None until something has looked at the scene.
    error: str = ""
    crash_file: Path | None = None


latest = Outcome()
report: Sequence["Entry"] = ()  # Of Check Scene. A render sees less, so it leaves this alone.
is_checked = False


def failure(error: Exception, scene: kiln.Scene | None) -> Outcome:
    """When a worker died, keeps the scene that it was given, for a bug report."""
    message = str(error).rstrip(".") + "."
    if not (scene and isinstance(error, kiln.KilnError) and error.status == kiln.Status.WORKER):
        return Outcome(error=message)
    try:
        path = user_folder() / "last-crash.kiln"
        scene.save(path)
    except (OSError, kiln.KilnError) as second:
        return Outcome(error=f"{message} The scene could not be kept for a bug report: {second}")
    return Outcome(error=f"{message} For a bug report, the scene is in {path}", crash_file=path)


@bpy.app.handlers.persistent
def forget(*_: object) -> None:
    global latest, report, is_checked
    latest, report, is_checked = Outcome(), (), False
