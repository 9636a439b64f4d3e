"""Where Catmull-Clark subdivision takes the vertices of a cage in the end.

Halstead, Kass and DeRose, "Efficient, Fair Interpolation using Catmull-Clark Surfaces", 1993.
"""

import bpy
import numpy as np
from numpy.typing import NDArray

from .attributes import read, read_edges, stored_values

SHARP_CREASE = 0.2  # From here on Cycles keeps an edge sharp for longer than it dices.


def _means(targets: NDArray, values: NDArray, count: int) -> NDArray:
    sums = np.stack([np.bincount(targets, column, count) for column in values.T], axis=1)
    return sums / np.bincount(targets, minlength=count).clip(1)[:, None]


def at_limit(cage: bpy.types.Mesh, vectors: NDArray) -> NDArray:
    """`vectors` has three numbers for each vertex, as the result has."""
    own, count = vectors.reshape(-1, 3), len(cage.vertices)
    edges = read_edges(cage).reshape(-1, 2)
    corners = read(cage.attributes[".corner_vert"].data, "value", np.int32)
    sizes = read(cage.polygons, "loop_total", np.uint32)
    faces = np.arange(len(sizes)).repeat(sizes)
    centres = _means(corners, _means(faces, own[corners], len(sizes))[faces], count)

    def midpoints_around(chosen: NDArray) -> tuple[NDArray, NDArray]:
        ends = chosen.ravel()
        means = _means(ends, own[chosen].mean(axis=1).repeat(2, axis=0), count)
        return means, np.bincount(ends, minlength=count)[:, None]

    sides = read(cage.attributes[".corner_edge"].data, "value", np.int32)
    is_sharp = np.bincount(sides, minlength=len(edges)) != 2
    if (creases := stored_values(cage, "crease_edge")) is not None:
        is_sharp |= creases.ravel() >= SHARP_CREASE
    midpoints, valence = midpoints_around(edges)
    sharp_midpoints, sharp_valence = midpoints_around(edges[is_sharp])
    smooth = ((valence - 3) * own + 4 * (midpoints + centres)) / (valence + 5)
    on_crease = (own + 2 * sharp_midpoints) / 3
    limit = np.select([sharp_valence < 2, sharp_valence == 2], [smooth, on_crease], own)
    return limit.astype(np.float32).ravel()
