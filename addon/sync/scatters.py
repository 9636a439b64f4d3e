"""Finds instances that were read in bulk again at another time, without reading each one."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import bpy
import numpy as np

from .common import uid
from .flat_instances import FlatInstances, Mispredicted
from .placements import Instance
from .stopping import all_instances


class Scatter:
    """What one instancer lists at one time. It keeps no reference to Blender's data."""

    def __init__(self, flat: FlatInstances, listed: Iterator[Instance]) -> None:
        self._references, self._ids = flat.references, flat.ids
        self.paths: list[tuple[int, ...]] = []  # The persistent id of each point.
        self._witnesses: dict[int, int] = {}  # The uid of what some points show.
        for point in flat.witnesses():
            self.paths += [it.persistent_id[:] for it in islice(listed, point - len(self.paths))]
            instance = next(listed)
            self.paths.append(instance.persistent_id[:])
            self._witnesses[point] = uid(instance.instance_object)

    def has_points_of(self, flat: FlatInstances) -> bool:
        return np.array_equal(flat.references, self._references) and np.array_equal(
            flat.ids, self._ids
        )

    def witnesses(
        self, flat: FlatInstances, listed: Iterator[Instance]
    ) -> Iterator[tuple[int, Instance]]:
        """Takes all its instances from the list, and gives the few that vouch for `flat`."""
        taken = 0
        for point, source in self._witnesses.items():
            instance = next(islice(listed, point - taken, None), None)
            if (
                instance is None
                or instance.persistent_id[:] != self.paths[point]
                or not instance.parent
                or uid(instance.instance_object) != source
                or not flat.predicts(point, instance)
            ):
                raise Mispredicted
            taken = point + 1
            yield point, instance


def scatters_of(
    instancers: Iterable[bpy.types.Object], depsgraph: bpy.types.Depsgraph
) -> dict[int, Scatter]:
    """By the instancers' uids. Their instances must have been read in bulk at this time."""
    flats = {obj: FlatInstances.of(obj) for obj in instancers}
    found, rest = {}, all_instances(depsgraph)
    for instance in rest if flats else ():
        if flat := flats.get(instancer := instance.parent):
            found[uid(instancer)] = Scatter(flat, chain([instance], rest))
    return found
