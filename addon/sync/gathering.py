"""Walks through Blender's list of objects and instances, and gathers them into placements."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter

import bpy
import numpy as np

from .common import packed_rows, uid
from .culling import Culling
from .flat_instances import FlatInstances, Mispredicted
from .placement_reader import Inherited, Listed, PlacementReader
from .placements import HAIR, Crowd, Instance, Instances, Key, Placement, Prototype, matrices
from .stopping import ITEMS_BETWEEN_CHECKS, check_stop


@dataclass(slots=True)
class _Gathered:
    crowd: Crowd
    inherited: Inherited | None
    groups: dict[Prototype, tuple[Placement, Instances]] = field(default_factory=dict)
    counts: Counter[int] = field(default_factory=Counter)  # Of its placements, by source.


class _Walk:
    def __init__(self, reader: PlacementReader, reads_in_bulk: bool) -> None:
        self.found: dict[Key, Placement] = {}
        self._reader = reader
        self._reads_in_bulk = reads_in_bulk
        self._crowds: dict[Hashable, _Gathered] = {}
        self._members: dict[bpy.types.Object, tuple[_Gathered, int]] = {}

    def through(self, rest: Iterator[Instance]) -> None:
        """Its inner loop runs for each instance, so it reads nothing that it can remember."""
        current, until_check = None, 0
        exhausted = set()  # The instancers that were read in bulk.
        for instance in rest:
            if not until_check:
                check_stop()
            until_check = (until_check or ITEMS_BETWEEN_CHECKS) - 1
            obj, instancer = instance.object, instance.parent
            if instancer is None:
                placement = self._reader.single(obj, instance.show_self, instance.show_particles)
                self.found[0, uid(obj), 0] = placement
                continue
            if instancer != current:
                if instancer in exhausted:
                    raise Mispredicted
                is_new = instancer not in self._members
                gathered, owner = self._member(instancer)
                if is_new and self._reads_in_bulk and (flat := FlatInstances.of(instancer)):
                    self._gather_flat(gathered, flat, instance, rest)
                    exhausted.add(instancer)
                    continue
                current, groups = instancer, gathered.groups
            group = groups.get((instance.instance_object, obj.data))
            placement, instances = group or self._group(gathered, instance, obj)
            placement.transforms += packed_rows(instance.matrix_world)
            instances.random_ids.append(instance.random_id)
            instances.owners.append(owner)

    def _member(self, instancer: bpy.types.Object) -> tuple[_Gathered, int]:
        """Its crowd, and its index in that."""
        if instancer not in self._members:
            inherited = self._reader.inherited(instancer)
            likeness = self._reader.likeness(instancer, inherited)
            if likeness not in self._crowds:
                self._crowds[likeness] = _Gathered(Crowd(), inherited)
            crowd = self._crowds[likeness].crowd
            self._members[instancer] = self._crowds[likeness], len(crowd.uids)
            crowd.instancers.append(instancer)
            crowd.uids.append(uid(instancer))
        return self._members[instancer]

    def _group(
        self, gathered: _Gathered, instance: Instance, obj: bpy.types.Object
    ) -> tuple[Placement, Instances]:
        source, crowd = instance.instance_object, gathered.crowd
        prototype = (source, obj.data)
        if prototype not in gathered.groups:
            shows = (instance.show_self, instance.show_particles)
            listed = Listed(obj, source, instance.matrix_world, *shows)
            placement = self._reader.describe(listed, crowd.instancers[0], gathered.inherited)
            placement.instances = Instances(crowd, prototype)
            gathered.groups[prototype] = placement, placement.instances
            source_uid = uid(source)
            self.found[crowd.uids[0], source_uid, gathered.counts[source_uid]] = placement
            gathered.counts[source_uid] += 1
        return gathered.groups[prototype]

    def _gather_flat(
        self, gathered: _Gathered, flat: FlatInstances, instance: Instance, rest: Iterator[Instance]
    ) -> None:
        """Blender's list gives the random ids. Its witnesses give the prototypes."""
        instancer, count = gathered.crowd.instancers[0], len(flat.references)
        random_ids = np.empty(count, np.int64)
        numbers: dict[tuple[Placement, Instances], int] = {}
        number_of = np.full(flat.references.max() + 1, -1, np.int32)  # By reference.
        previous = 0
        for point in flat.witnesses():
            check_stop()
            if point:
                between = list(map(attrgetter("random_id"), islice(rest, point - previous - 1)))
                if (instance := next(rest, None)) is None:
                    raise Mispredicted
                random_ids[previous + 1 : point] = between
            previous, random_ids[point], obj = point, instance.random_id, instance.object
            if instance.parent != instancer or not flat.predicts(point, instance):
                raise Mispredicted
            number = numbers.setdefault(self._group(gathered, instance, obj), len(numbers))
            if number_of[flat.references[point]] not in {-1, number}:
                raise Mispredicted
            number_of[flat.references[point]] = number
        group_numbers = number_of[flat.references]
        by_group = np.argsort(group_numbers, kind="stable")
        parts = np.split(by_group, np.bincount(group_numbers).cumsum()[:-1])
        for (placement, instances), points in zip(numbers, parts, strict=True):
            chosen = points if len(parts) > 1 else slice(None)
            placement.transforms += flat.transforms[chosen].data
            instances.random_ids.frombytes(random_ids[chosen].tobytes())
            instances.owners.frombytes(bytes(len(points) * instances.owners.itemsize))
            instances.points = points


def _cull(placement: Placement, culling: Culling) -> None:
    transforms = matrices(placement.transforms)
    culled = placement.culled = culling.culled(transforms)
    transforms[culled] = 0
    if culled.all():
        placement.data = placement.hair = None


def _finished(found: dict[Key, Placement]) -> dict[Key, Placement]:
    """Culls, and gives particle hair a place of its own beside its emitter."""
    for (instancer, source, count), placement in list(found.items()):
        if placement.culling:
            _cull(placement, placement.culling)
        if hair := placement.hair:
            hair.instances, hair.culled = placement.instances, placement.culled
            found[instancer, source, HAIR - count] = hair
    return found


def _walked(walk: _Walk, depsgraph: bpy.types.Depsgraph) -> dict[Key, Placement]:
    rest = iter(depsgraph.object_instances)
    try:
        walk.through(rest)
    finally:
        deque(rest, maxlen=0)  # A list that is not run to its end leaks.
    return _finished(walk.found)


def gather(reader: PlacementReader, depsgraph: bpy.types.Depsgraph) -> dict[Key, Placement]:
    try:
        return _walked(_Walk(reader, reads_in_bulk=True), depsgraph)
    except Mispredicted:
        return _walked(_Walk(reader, reads_in_bulk=False), depsgraph)
