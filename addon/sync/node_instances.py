"""The attributes of geometry-nodes instances, which Python can read from Blender 4.5 on."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .attributes import stored_values
from .properties import Rgba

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


class NodeInstances:
    """One level of nesting. Blender must be followed through its instances in their order."""

    def __init__(self, geometry: Any, names: Iterable[str], own_type: str = "") -> None:
        self._names = tuple(names)
        # Beside other components, instances lie one step deeper in the path.
        self._skipped = int(bool(component_types(geometry) - {own_type}))
        self._references = geometry.instance_references()
        self._below: dict[int, NodeInstances] = {}
        self._values: dict[str, NDArray] = {}
        self._kinds: list[int] = []
        self._places: dict[int, int] = {}
        self._last = (_END_OF_PATH, -1)
        if cloud := geometry.instances_pointcloud():
            self._read(cloud)

    def _read(self, cloud: bpy.types.PointCloud) -> None:
        found = {name: instance_colors(cloud, name) for name in self._names}
        self._values = {name: colors for name, colors in found.items() if colors is not None}
        kinds, ids = stored_values(cloud, ".reference_index"), stored_values(cloud, "id")
        self._kinds = [] if kinds is None else kinds.ravel().tolist()
        numbers = range(len(self._kinds)) if ids is None else ids.ravel().tolist()
        for place, number in enumerate(numbers):
            self._places.setdefault(number, place)

    def _place_of(self, number: int) -> int:
        """Blender gives a repeated id a random one, so that instance goes by its turn."""
        last_number, place = self._last
        if number != last_number:
            place = self._places.get(number, (place + 1) % len(self._kinds))
        self._last = (number, place)
        return place

    def _follow(self, path: list[int]) -> dict[str, Rgba]:
        path = path[self._skipped :]
        if not path or not self._kinds:
            return {}
        place = self._place_of(path[0])
        values = {name: tuple(colors[place].tolist()) for name, colors in self._values.items()}
        kind = self._kinds[place]
        if isinstance(reference := self._references[kind], bpy.types.GeometrySet):
            if kind not in self._below:
                self._below[kind] = NodeInstances(reference, self._names)
            values |= self._below[kind]._follow(path[1:])
        return values

    def values_at(self, persistent_id: Iterable[int]) -> dict[str, Rgba]:
        """The innermost level that has a name gives its value."""
        return self._follow([step for step in persistent_id if step != _END_OF_PATH][::-1])
