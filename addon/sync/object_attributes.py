"""What shaders read of an object, and of each of its instances."""

from collections.abc import Iterable

import bpy

from .. import binding as kiln
from . import node_instances
from .node_instances import NodeInstances
from .placements import Placement, instances_of
from .properties import INSTANCER, MISSING, OBJECT, Rgba, find_property, packed
from .unsupported import instancer_differences

_PARTICLE = ".particle:"
_PLACED = ".placed:"
_BY_INSTANCE = (INSTANCER, _PARTICLE, _PLACED)
PREFIXES = (OBJECT, *_BY_INSTANCE)


def _particle_value(
    instance: bpy.types.DepsgraphObjectInstance, field: str, frame: float
) -> Iterable[float]:
    system, index = instance.particle_system, instance.persistent_id[0]
    if system is None or index >= len(system.particles):  # Cycles knows nothing of children.
        return MISSING
    particle = system.particles[index]
    if field == "index":
        value = index
    else:
        value = frame - particle.birth_time if field == "age" else getattr(particle, field)
    return (value, value, value, 1) if isinstance(value, int | float) else (*value, 1)


class _InstanceReader:
    def __init__(self, depsgraph: bpy.types.Depsgraph, names: Iterable[str]) -> None:
        self._frame = depsgraph.scene_eval.frame_current_final
        self._names = {n.removeprefix(INSTANCER) for n in names if n.startswith(INSTANCER)}
        self._nodes: dict[bpy.types.Object, NodeInstances] = {}

    def of_instancer(self, instance: bpy.types.DepsgraphObjectInstance, name: str) -> Rgba | None:
        if system := instance.particle_system:
            return find_property(name, [system.settings])
        instancer = instance.parent
        if not node_instances.ARE_READABLE or not any(
            m.type == "NODES" for m in instancer.modifiers
        ):
            return None
        if instancer not in self._nodes:
            geometry = instancer.evaluated_geometry()
            self._nodes[instancer] = NodeInstances(geometry, self._names, instancer.type)
        return self._nodes[instancer].values_at(instance.persistent_id).get(name)

    def value(
        self, instance: bpy.types.DepsgraphObjectInstance, name: str
    ) -> Iterable[float] | None:
        field = name.partition(":")[2]
        if name.startswith(INSTANCER):
            return self.of_instancer(instance, field)
        if name.startswith(_PARTICLE):
            return _particle_value(instance, field, self._frame)
        if field == "uv":
            return (*instance.uv, 0, 1)
        return (*(part / 2 - 0.5 for part in instance.orco), 1)


def _own_values(placement: Placement, names: list[str]) -> dict[str, Rgba]:
    data = placement.data if isinstance(placement.data, bpy.types.ID) else placement.source.data
    own = (placement.source, data)
    owners = {OBJECT: own, INSTANCER: (placement.instancer, *own)}
    found = {}
    for name in names:
        kind, colon, field = name.partition(":")
        found[name] = find_property(field, owners.get(kind + colon, ())) or MISSING
    return found


def add_object_attributes(
    wanted: dict[Placement, list[str]], depsgraph: bpy.types.Depsgraph
) -> None:
    """Gives each placement's item the attributes of these names."""
    own = {placement: _own_values(placement, names) for placement, names in wanted.items()}
    columns: dict[Placement, dict[str, list[Iterable[float]]]] = {}
    for placement, names in wanted.items():
        if placement.instancer and (varying := [n for n in names if n.startswith(_BY_INSTANCE)]):
            columns[placement] = {name: [] for name in varying}
            if any(name.startswith(INSTANCER) for name in varying):
                placement.warnings += instancer_differences(placement.instancer)
    reader = _InstanceReader(depsgraph, {name for names in columns.values() for name in names})
    for placement, instance in instances_of(columns, depsgraph):
        for name, column in columns[placement].items():
            column.append(reader.value(instance, name) or own[placement][name])
    for placement, values in own.items():
        listed = columns.get(placement, {})
        placement.item.attributes = tuple(
            packed(name, kiln.Domain.INSTANCE, listed[name])
            if name in listed
            else packed(name, kiln.Domain.WHOLE, value)
            for name, value in values.items()
        )
