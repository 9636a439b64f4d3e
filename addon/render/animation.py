"""Keeps the scene from one frame of an animation to the next, even without Persistent Data.

Blender then makes a new engine and a new depsgraph for each frame, so neither can hold the run.
"""

import bpy

from ..runtime import Run

_run: Run | None = None


def run_of(engine: bpy.types.RenderEngine) -> Run | None:
    global _run
    if not engine.is_animation or engine.is_preview:
        return None
    _run = _run or Run()
    return _run


@bpy.app.handlers.persistent
def end(*_: object) -> None:
    """The worker frees the scene once nothing refers to the run."""
    global _run
    _run = None
