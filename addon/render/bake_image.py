"""One image of a bake, as Blender offers it: where its texels lie, and where their values go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from ..behaviours import blender_has
from .result_writer import strips_of

_TEXEL_BYTES = 48  # Of the passes that Blender makes for each part of the image.
_EMPTY = -1
_WITH_ALPHA = {kiln.BakeType[name] for name in ("COMBINED", "DIFFUSE", "GLOSSY", "TRANSMISSION")}
# The channels of the pass BakePrimitive, whose integers are stored in the bits of floats.
_U, _TRIANGLE = (2, 1) if blender_has("BakeSeedInPrimitive") else (0, 2)


def _read(source: bpy.types.RenderPass, into: NDArray) -> NDArray:
    source.rect.foreach_get(into.view(np.float32).reshape(-1))
    return into


class BakeImage:
    """Kiln's frame is the band of its rows that the object covers."""

    def __init__(
        self, engine: bpy.types.RenderEngine, number: int, width: int, height: int
    ) -> None:
        self.width, self.height = width, height
        self._engine = engine
        self._layer = f"bake_{number}"  # Blender finds the image by it, for every source object.
        self._first_row = 0
        self._is_opaque = False

    def read_texels(self, bake: kiln.Bake, has_seeds: bool, check: Callable[[], None]) -> None:
        """Fills the bake's arrays, and leaves `height` at 0 if the object covers no texel."""
        shape = self.height, self.width
        triangles, seeds = np.empty(shape, np.int32), np.empty(shape, np.int32)
        weights, steps = np.empty((*shape, 2), np.float32), np.empty((*shape, 4), np.float32)
        self._is_opaque = blender_has("UnusedTexelsAreOpaque") and bake.type not in _WITH_ALPHA
        bottom, top = self.height, 0
        for strip in strips_of(kiln.Rect(0, 0, self.width, self.height), _TEXEL_BYTES):
            check()
            rows = slice(strip.y, strip.y + strip.height)
            with self._passes(strip, keep=False) as passes:
                source = passes["BakePrimitive"]
                packed = _read(source, np.empty((strip.height, self.width, source.channels), "i4"))
                triangles[rows] = packed[..., _TRIANGLE]
                if triangles[rows].max() == _EMPTY:
                    weights[rows] = 0
                    continue
                bottom, top = min(bottom, rows.start), rows.stop
                for axis in range(2):  # Four times as fast as one copy of pairs.
                    weights[rows, :, axis] = packed[..., _U + axis].view(np.float32)
                _read(passes["BakeDifferential"], steps[rows])
                if has_seeds and blender_has("BakeSeedInPrimitive"):
                    seeds[rows] = packed[..., 0]
                elif has_seeds := "BakeSeed" in passes:
                    _read(passes["BakeSeed"], seeds[rows])
        if self._is_opaque and top:
            bottom, top = 0, self.height
        band = slice(bottom, top)
        bake.triangles, bake.weights, bake.differentials = (
            triangles[band],
            weights[band],
            steps[band],
        )
        bake.seeds = seeds[band] if has_seeds else None
        self._first_row, self.height = bottom, max(top - bottom, 0)

    def write(self, tile: kiln.Tile) -> None:
        for strip in strips_of(tile.rect, _TEXEL_BYTES):
            values = tile.passes["Combined"][strip.y - tile.rect.y :][: strip.height]
            if self._is_opaque:
                values = np.maximum(values, np.array([-np.inf] * 3 + [1], np.float32))
            with self._passes(strip._replace(y=strip.y + self._first_row), keep=True) as passes:
                passes["Combined"].rect.foreach_set(values.reshape(-1))

    @contextmanager
    def _passes(self, rect: kiln.Rect, keep: bool) -> Iterator[bpy.types.RenderPasses]:
        result = self._engine.begin_result(*rect, layer=self._layer)
        try:
            yield result.layers[0].passes
        finally:
            self._engine.end_result(result, cancel=not keep)
