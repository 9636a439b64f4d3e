"""Copies the tiles of one view into Blender's render result."""

from collections.abc import Iterator

import bpy

from .. import binding as kiln

# Blender allocates a buffer for each part of a result, fills it, and copies from it. For a whole
# frame most of that time goes to page faults, while a small buffer is reused and stays cached.
STRIP_BYTES = 2 << 20


def strips_of(rect: kiln.Rect, pixel_bytes: int) -> Iterator[kiln.Rect]:
    rows = max(1, STRIP_BYTES // (rect.width * pixel_bytes))
    top = rect.y + rect.height
    for y in range(rect.y, top, rows):
        yield rect._replace(y=y, height=min(rows, top - y))


class ResultWriter:
    def __init__(
        self, engine: bpy.types.RenderEngine, layer: str, view: str, border: kiln.Rect
    ) -> None:
        self._engine = engine
        self._layer = layer
        self._view = view
        self._border = border
        self._open: bpy.types.RenderResult | None = None  # Of the tile being refined.
        self._open_rect = kiln.Rect()
        self._is_written = False

    def reserve(self) -> None:
        """Has Blender allocate the frame's passes now, so that the finished tile need not wait."""
        if not self._is_written:
            self._is_written = True
            for strip in strips_of(self._border, self._pixel_bytes()):
                self._engine.end_result(self._begin(strip))

    def write(self, tile: kiln.Tile) -> None:
        self._is_written = True
        if tile.rect != self._open_rect:  # Tiles that wait for the denoiser come unfinished.
            self.close()
        if tile.finished and self._open is None:
            for strip in strips_of(tile.rect, self._pixel_bytes()):
                self._fill(strip, tile)
                self.close()
            return
        result = self._fill(tile.rect, tile)
        if tile.finished:
            self.close()
        else:
            self._engine.update_result(result)

    def close(self) -> None:
        if self._open is not None:
            self._engine.end_result(self._open)
            self._open = None

    def _begin(self, rect: kiln.Rect) -> bpy.types.RenderResult:
        x, y = rect.x - self._border.x, rect.y - self._border.y
        return self._engine.begin_result(
            x, y, rect.width, rect.height, layer=self._layer, view=self._view
        )

    def _fill(self, rect: kiln.Rect, tile: kiln.Tile) -> bpy.types.RenderResult:
        """`rect` is some whole rows of the tile."""
        if self._open is None:
            self._open, self._open_rect = self._begin(rect), rect
        first = rect.y - tile.rect.y
        for target in self._open.layers[0].passes:
            if (pixels := tile.passes.get(target.name)) is not None:
                target.rect.foreach_set(pixels[first : first + rect.height].reshape(-1))
        return self._open

    def _pixel_bytes(self) -> int:
        layers = self._engine.get_result().layers
        layer = layers[self._layer or 0]
        return 4 * sum(each.channels for each in layer.passes)
