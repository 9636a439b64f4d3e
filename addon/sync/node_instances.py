"""The attributes of geometry-nodes instances, which Python can read from Blender 4.5 on."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .attributes import stored_values

_ARE_READABLE = hasattr(bpy.types, "GeometrySet")
_END_OF_PATH = 2**31 - 1
_COMPONENTS = {
    "MESH": "mesh",
    "CURVES": "curves",
    "POINTCLOUD": "pointcloud",
    "VOLUME": "volume",
    "GREASEPENCIL": "grease_pencil",
}


def has_node_instances(obj: bpy.types.Object) -> bool:
    """Whether it may have any that Python can read."""
    return _ARE_READABLE and any(modifier.type == "NODES" for modifier in obj.modifiers)


def component_types(geometry: Any) -> set[str]:
    """What it holds beside instances, by the types of the objects that hold such data."""
    return {kind for kind, part in _COMPONENTS.items() if getattr(geometry, part) is not None}


def instance_colors(cloud: bpy.types.PointCloud, name: str) -> NDArray | None:
    """An attribute as the Attribute node reads it, with a row for each instance."""
    values = stored_values(cloud, name)
    if values is None or cloud.attributes[name].data_type == "QUATERNION":
        return None
    colors = np.tile(np.array((0, 0, 0, 1), np.float32), (len(values), 1))
    colors[:, : 3 if values.shape[1] == 1 else values.shape[1]] = values
    return colors


def _places(numbers: NDArray, ids: NDArray | None, count: int) -> NDArray:
    """The points that these steps of paths name, which come in Blender's order."""
    is_first = np.diff(numbers, prepend=_END_OF_PATH) != 0  # One point can place many instances.
    named = numbers[is_first]
    if ids is None:
        places, is_known = named, (named >= 0) & (named < count)
    else:
        known, firsts = np.unique(ids, return_index=True)
        nearest = np.searchsorted(known, named).clip(max=len(known) - 1)
        places, is_known = firsts[nearest], known[nearest] == named
    # Blender gives a repeated id a random one, so that instance goes by its turn.
    turns = np.arange(len(named))
    last_known = np.maximum.accumulate(np.where(is_known, turns, -1))
    places = (np.where(last_known < 0, -1, places[last_known]) + turns - last_known) % count
    return places[is_first.cumsum() - 1]


class NodeValues:
    """Of instances at any depth. The innermost level that has an attribute gives its value."""

    def __init__(self, instancer: bpy.types.Object, paths: NDArray, names: Iterable[str]) -> None:
        """`paths` has a row with the persistent id of each instance, in Blender's order."""
        self._paths = paths
        self.values = {name: np.zeros((len(paths), 4), np.float32) for name in names}
        self.is_found = {name: np.zeros(len(paths), bool) for name in self.values}
        depths = (paths != _END_OF_PATH).sum(axis=1)
        self._follow(instancer.evaluated_geometry(), np.arange(len(paths)), depths, instancer.type)

    def _follow(self, geometry: Any, rows: NDArray, depths: NDArray, own_type: str = "") -> None:
        """Reads one level. A path's outermost step comes last, and `depths` counts those left."""
        cloud = geometry.instances_pointcloud()
        kinds = stored_values(cloud, ".reference_index") if cloud else None
        # Beside other components, instances lie one step deeper in the path.
        depths = depths - 1 - bool(component_types(geometry) - {own_type})
        rows, depths = rows[depths >= 0], depths[depths >= 0]
        if kinds is None or not len(kinds) or not len(rows):
            return
        numbers = self._paths[rows, depths].astype(np.int64)
        places = _places(numbers, stored_values(cloud, "id"), len(kinds))
        for name, values in self.values.items():
            if (colors := instance_colors(cloud, name)) is not None:
                values[rows], self.is_found[name][rows] = colors[places], True
        shown = kinds.ravel()[places]
        by_kind = np.split(np.argsort(shown, kind="stable"), np.bincount(shown).cumsum()[:-1])
        for reference, chosen in zip(geometry.instance_references(), by_kind, strict=False):
            if len(chosen) and isinstance(reference, bpy.types.GeometrySet):
                self._follow(reference, rows[chosen], depths[chosen])
