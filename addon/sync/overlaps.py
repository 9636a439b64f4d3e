"""Finds faces that lie exactly in others, where Cycles' rounding decides how much light they get.

That is on shared meshes and under subsurface scattering; elsewhere both engines shadow them alike.
It tests a sample of points on the smaller meshes, so that its cost is bounded in any scene.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import reduce

import bpy
import numpy as np
from numpy.typing import NDArray

from .attributes import read
from .placements import Placement

_MAX_CORNERS = 1 << 15  # Of all the instances that are searched.
_LEAST_CORNERS = 128  # A placement takes as long to read as so many.
_PROBES = 256
_PROBE_WEIGHTS = np.array([0.29, 0.34, 0.37])  # Off the lines on which neighbours meet.
_ROUNDING = 4 * float(np.finfo(np.float32).eps)

Predicate = Callable[[Placement], bool]


def _instance_count(placement: Placement) -> int:
    return len(placement.transforms) // 48


def _searched(
    placements: Iterable[Placement], has_subsurface: Predicate
) -> Iterator[tuple[Placement, bool]]:
    """With whether to probe it. Those come first, and among them the cheapest."""
    users: dict[int, list[Placement]] = defaultdict(list)
    for placement in placements:
        if isinstance(placement.data, bpy.types.Mesh):
            users[placement.data.as_pointer()].append(placement)
    ranked = []
    for group in users.values():
        is_shared = len(group) > 1 or _instance_count(group[0]) > 1
        mesh: bpy.types.Mesh = group[0].data
        if corners := 0 if mesh.is_editmode else len(mesh.loops):
            ranked += [
                (is_shared or has_subsurface(each), corners * _instance_count(each), each)
                for each in group
            ]
    if not any(is_probed for is_probed, _, _ in ranked):
        return
    room = _MAX_CORNERS
    for is_probed, corners, placement in sorted(ranked, key=lambda it: (not it[0], it[1])):
        if (cost := max(corners, _LEAST_CORNERS)) <= room:
            room -= cost
            yield placement, is_probed


def _world_triangles(placement: Placement) -> NDArray:
    """Those of mirrored instances are rewound, so that all face outwards."""
    mesh: bpy.types.Mesh = placement.data
    positions = read(mesh.attributes["position"].data, "vector", np.float32, 3).reshape(-1, 3)
    local = positions[read(mesh.loop_triangles, "vertices", np.uint32, 3)]
    transforms = np.frombuffer(placement.transforms, np.float32).reshape(-1, 3, 4).astype(float)
    axes = transforms[:, :, :3]
    triangles = (local @ axes.swapaxes(1, 2) + transforms[:, None, :, 3]).reshape(
        len(axes), -1, 3, 3
    )
    is_mirrored = np.linalg.det(axes) < 0
    triangles[is_mirrored] = triangles[is_mirrored, :, ::-1]
    return triangles.reshape(-1, 3, 3)


def _scaled_normals(triangles: NDArray) -> NDArray:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def _spread(weights: NDArray) -> NDArray:
    """Indices at even steps of weight."""
    ends = np.cumsum(weights)
    return np.searchsorted(ends, (np.arange(_PROBES) + 0.5) / _PROBES * ends[-1])


def _in_boxes(points: NDArray, low: NDArray, high: NDArray) -> tuple[NDArray, NDArray]:
    """Each pair of a point and a box around it."""
    boxes = np.arange(len(low))
    for axis, along in enumerate(np.sort(points, axis=0).T):  # Most are level with no point.
        first = np.searchsorted(along, low[boxes, axis])
        boxes = boxes[first < np.searchsorted(along, high[boxes, axis], "right")]
    is_inside = np.ones((len(points), len(boxes)), bool)
    for axis, along in enumerate(points.T[:, :, None]):
        is_inside &= (along >= low[boxes, axis]) & (along <= high[boxes, axis])
    point, box = np.nonzero(is_inside)
    return point, boxes[box]


def _covered(probed: NDArray, triangles: NDArray, normals: NDArray) -> NDArray:
    """Those of the probed triangles whose middle lies in another that faces the same way."""
    points = _PROBE_WEIGHTS @ triangles[probed]
    corners = triangles.swapaxes(0, 1)
    low, high = reduce(np.minimum, corners), reduce(np.maximum, corners)
    slack = _ROUNDING * reduce(np.maximum, np.maximum(-low, high).T)
    probe, other = _in_boxes(points, low - slack[:, None], high + slack[:, None])
    to_corners, normal = triangles[other] - points[probe, None], normals[other]
    turns = np.cross(to_corners, np.roll(to_corners, -1, axis=1))
    is_covered = (
        (other != probed[probe])
        & ((normal * normals[probed[probe]]).sum(axis=1) > 0.9999)
        & (abs((normal * to_corners[:, 0]).sum(axis=1)) <= slack[other])
        & ((turns * normal[:, None]).sum(axis=2) > 0).all(axis=1)
    )
    return probed[probe[is_covered]]


@np.errstate(all="ignore")  # Users' meshes can hold NaN.
def with_overlapping_faces(
    placements: Iterable[Placement], has_subsurface: Predicate
) -> list[Placement]:
    searched = list(_searched(placements, has_subsurface))
    if not any(probe for _, probe in searched):
        return []
    parts = [_world_triangles(placement) for placement, _ in searched]
    triangles = np.concatenate(parts)
    owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    normals = _scaled_normals(triangles)
    areas = np.linalg.norm(normals, axis=1)
    is_probed = np.array([probe for _, probe in searched])[owners]
    areas_to_probe = np.where(is_probed & np.isfinite(areas), areas, 0)
    # Each placement gets the same share, or a large floor would take all.
    weights = np.nan_to_num(areas_to_probe / np.bincount(owners, areas_to_probe)[owners])
    covered = _covered(_spread(weights), triangles, normals / areas[:, None])
    return [searched[owner][0] for owner in dict.fromkeys(owners[covered])]
