"""Keeps the scene from one frame of an animation to the next, even without Persistent Data.

Blender then makes a new engine and a new depsgraph for each frame, so neither can hold the run.
"""

import bpy

from ..runtime import Run
from ..sync.common import uid

_run: Run | None = None
_last_pictures: dict[str, tuple[int, int]] = {}  # The frame and the camera, by sequence.


def run_of(engine: bpy.types.RenderEngine) -> Run | None:
    global _run
    if not engine.is_animation or engine.is_preview:
        return None
    _run = _run or Run()
    return _run


def follows(sequence: str, frame: int, camera: bpy.types.Object) -> bool:
    """Notes a picture, and tells whether the last was of the frame before, by the same camera."""
    last = _last_pictures.get(sequence)
    _last_pictures[sequence] = (frame, uid(camera))
    return last == (frame - 1, uid(camera))


@bpy.app.handlers.persistent
def end(*_: object) -> None:
    """The worker frees the scene once nothing refers to the run."""
    global _run
    _run = None
    _last_pictures.clear()
