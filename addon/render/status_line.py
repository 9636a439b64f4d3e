"""What a final render shows above its picture, and logs in the background."""

import time

import bpy

from .. import binding as kiln
from .. import labels

LOG_SECONDS = 2.0  # In the background each status is a line of the log.


class StatusLine:
    def __init__(self, engine: bpy.types.RenderEngine) -> None:
        self.device = ""
        self._engine = engine
        self._text = ""
        self._due = 0.0

    def show(self, text: str, at_once: bool = False) -> None:
        now = time.monotonic()
        is_news = text and text != self._text and not self._engine.is_preview
        if is_news and (at_once or now >= self._due):
            self._engine.update_stats("", text)
            self._text = text
            self._due = now + (LOG_SECONDS if bpy.app.background else 0)

    def show_progress(self, progress: kiln.Progress) -> None:
        self._engine.update_progress(progress.fraction)
        if progress.phase != kiln.Phase.RENDERING:
            self.show(progress.activity, at_once=progress.phase == kiln.Phase.COMPILING)
            return
        parts = [f"{self.device}, {labels.memory(progress.device_bytes)}"]
        if progress.seconds_left >= 0:
            parts.insert(0, f"Remaining {labels.duration(progress.seconds_left)}")
        if progress.activity != "Rendering":
            parts.append(progress.activity)
        if progress.tile_count > 1:
            tile = min(progress.tile + 1, progress.tile_count)
            parts.append(f"Tile {tile}/{progress.tile_count}")
        # Farm managers look for this at the end of a line, where Cycles has it.
        parts.append(f"Sample {progress.sample}/{progress.sample_count}")
        is_first = "| Sample " not in self._text
        self.show(" | ".join(parts), at_once=is_first or progress.fraction >= 1)
