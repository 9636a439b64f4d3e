"""Logs the timeline of each final render when the variable KILN_TIMELINE is 1."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..sync.names import name_of
from ..sync.timeline import Moment, Timeline, begin, recording

_blender_began: Moment | None = None  # On the frame, or on its next view layer.


@bpy.app.handlers.persistent
def note_frame_start(*_: object) -> None:
    global _blender_began
    _blender_began = Moment.now()


@contextmanager
def logged(engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> Iterator[None]:
    if engine.is_preview or os.environ.get("KILN_TIMELINE", "").strip() != "1":
        yield
        return
    title = f'frame {depsgraph.scene.frame_current}, view layer "{name_of(depsgraph.view_layer)}"'
    timeline = Timeline("Blender evaluates the scene", _blender_began or Moment.now())
    with recording(timeline):
        begin("Starting the worker")
        yield
    print("\n".join(f"Kiln timeline: {line}" for line in (title, *timeline.lines())), flush=True)
    note_frame_start()
