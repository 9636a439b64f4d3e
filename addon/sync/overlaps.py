"""Finds faces that lie exactly in others, where rounding decides how much light they get.

The engines round alike only across an axis of the world, on a mesh that is not shared, without
motion blur or subsurface scattering. The search tests a sample of points on the smaller meshes, so
that its cost is bounded in any scene.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from .attributes import read
from .placements import Placement, matrices

_MAX_CORNERS = 1 << 15  # Of all the instances that are searched.
_LEAST_CORNERS = 128  # A placement takes as long to read as so many.
_PROBES = 256
_PROBE_WEIGHTS = np.array([0.29, 0.34, 0.37])  # Off the lines on which neighbours meet.
_ROUNDING = 4 * float(np.finfo(np.float32).eps)
_ALONG_AN_AXIS = 1 - 1e-10  # A right angle in single precision passes.
_SHEET_PROBES = 8  # Each reads a whole part.

Predicate = Callable[[Placement], bool]


class _Part(NamedTuple):
    """The instances that one instancer makes of a placement, or an object by itself."""

    is_lone: bool  # Its mesh has no other user, and no subsurface scattering.
    corners: int
    mesh_number: int
    owner: int  # Its instancer's index in the crowd.
    placement: Placement


def _instance_counts(placement: Placement) -> list[tuple[int, int]]:
    """By instancer, for as many of the smallest parts as could be searched."""
    instances = placement.instances
    if not instances or len(instances.crowd.uids) == 1:
        return [(0, len(placement.transforms) // 48)]
    owners, counts = np.unique(instances.owners, return_counts=True)
    smallest = np.argsort(counts, kind="stable")[: _MAX_CORNERS // _LEAST_CORNERS]
    return list(zip(owners[smallest].tolist(), counts[smallest].tolist(), strict=True))


def _searched(placements: Iterable[Placement], has_subsurface: Predicate) -> Iterator[_Part]:
    """Lone meshes come last, since more of their overlaps match. Otherwise the cheapest lead."""
    users: dict[bpy.types.Mesh, list[Placement]] = defaultdict(list)
    mesh_type = bpy.types.Mesh  # Slow to look up.
    for placement in placements:
        if isinstance(placement.data, mesh_type):
            users[placement.data].append(placement)
    lone = {
        first
        for first, *others in users.values()
        if not others and len(first.transforms) <= 48 and not has_subsurface(first)
    }
    ranked = []
    for number, (mesh, group) in enumerate(users.items()):
        if corners := 0 if mesh.is_editmode else len(mesh.loops):
            ranked += [
                _Part(each in lone, corners * count, number, owner, each)
                for each in group
                for owner, count in _instance_counts(each)
            ]
    room = _MAX_CORNERS
    for part in sorted(ranked, key=lambda it: it[:4]):
        if (cost := max(part.corners, _LEAST_CORNERS)) <= room:
            room -= cost
            yield part


def _world_triangles(part: _Part) -> NDArray:
    """Those of mirrored instances are rewound, so that all face outwards."""
    mesh: bpy.types.Mesh = part.placement.data
    positions = read(mesh.attributes["position"].data, "vector", np.float32, 3).reshape(-1, 3)
    local = positions[read(mesh.loop_triangles, "vertices", np.uint32, 3)]
    transforms = matrices(part.placement.transforms)
    if instances := part.placement.instances:
        transforms = transforms[np.asarray(instances.owners) == part.owner]
    transforms = transforms.astype(float)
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


def _coverings(probed: NDArray, triangles: NDArray, normals: NDArray) -> tuple[NDArray, NDArray]:
    """Each pair of a probed triangle and another in which its middle lies."""
    points = _PROBE_WEIGHTS @ triangles[probed]
    corners = triangles.swapaxes(0, 1)
    low, high = reduce(np.minimum, corners), reduce(np.maximum, corners)
    slack = _ROUNDING * reduce(np.maximum, np.maximum(-low, high).T)
    probe, other = _in_boxes(points, low - slack[:, None], high + slack[:, None])
    to_corners, normal = triangles[other] - points[probe, None], normals[other]
    turns = np.cross(to_corners, np.roll(to_corners, -1, axis=1))
    is_covered = (
        (other != probed[probe])
        & (abs(np.sum(normal * normals[probed[probe]], axis=1)) > 0.9999)
        & (abs((normal * to_corners[:, 0]).sum(axis=1)) <= slack[other])
        & ((turns * normal[:, None]).sum(axis=2) > 0).all(axis=1)
    )
    return probed[probe[is_covered]], other[is_covered]


def _faces_the_open(triangle: NDArray, normal: NDArray, surface: NDArray) -> bool:
    """By the winding number just off it, after Van Oosterom and Strackee, 1983."""
    point = _PROBE_WEIGHTS @ triangle + normal * (1e-3 * np.ptp(triangle, axis=0).max())
    ways = surface - point
    a, b, c = (ways / np.linalg.norm(ways, axis=2, keepdims=True)).swapaxes(0, 1)
    half_angles = np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(1))
    return bool(abs(np.nansum(half_angles)) < np.pi / 2)


@np.errstate(all="ignore")  # Users' meshes can hold NaN.
def with_overlapping_faces(
    placements: Iterable[Placement], has_subsurface: Predicate, blurs: bool
) -> list[Placement]:
    """With motion blur, all count as moving, since a check does not step through the shutter."""
    if not (searched := list(_searched(placements, has_subsurface))):
        return []
    parts = [_world_triangles(part) for part in searched]
    triangles = np.concatenate(parts)
    owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    normals = _scaled_normals(triangles)
    areas = np.linalg.norm(normals, axis=1)
    normals /= areas[:, None]
    areas[~np.isfinite(areas)] = 0
    # Each placement gets the same share, or a large floor would take all.
    weights = np.nan_to_num(areas / np.bincount(owners, areas)[owners])
    is_lone = np.array([part.is_lone for part in searched])[owners]
    probed = [_spread(weights * kind) for kind in (is_lone, ~is_lone) if kind.any()]
    covered, other = _coverings(np.unique(np.concatenate(probed)), triangles, normals)
    is_backed = np.sum(normals[covered] * normals[other], axis=1) < 0
    # Where solids touch, such faces are hidden. A sheet with two sides shows them.
    backed = covered[is_backed & (owners[covered] == owners[other])]
    sheets = [
        each
        for each in backed[:: len(backed) // _SHEET_PROBES + 1]
        if _faces_the_open(triangles[each], normals[each], parts[owners[each]])
    ]
    differing = (
        each
        for each in (*covered[~is_backed], *sheets)
        if blurs or not is_lone[each] or abs(normals[each]).max() < _ALONG_AN_AXIS
    )
    return list(dict.fromkeys(searched[owners[each]].placement for each in differing))
