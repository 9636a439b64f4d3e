"""What shaders read of an object, and of each of its instances."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

import bpy

from .. import binding as kiln
from .node_instances import NodeInstances, has_node_instances, instance_colors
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
        self._nodes: dict[bpy.types.Object, NodeInstances | None] = {}
        self._properties: dict[tuple[bpy.types.ID, str], Rgba | None] = {}

    def _property(self, owner: bpy.types.ID, name: str) -> Rgba | None:
        if (owner, name) not in self._properties:
            self._properties[owner, name] = find_property(name, [owner])
        return self._properties[owner, name]

    def _of_nodes(self, instance: bpy.types.DepsgraphObjectInstance, name: str) -> Rgba | None:
        instancer = instance.parent
        if instancer not in self._nodes:
            self._nodes[instancer] = (
                NodeInstances(instancer.evaluated_geometry(), self._names, instancer.type)
                if has_node_instances(instancer)
                else None
            )
        nodes = self._nodes[instancer]
        return nodes.values_at(instance.persistent_id[:]).get(name) if nodes else None

    def value(
        self, instance: bpy.types.DepsgraphObjectInstance, name: str
    ) -> Iterable[float] | None:
        field = name.partition(":")[2]
        if name.startswith(INSTANCER):
            system = instance.particle_system
            own = (
                self._property(system.settings, field)
                if system
                else self._of_nodes(instance, field)
            )
            return own or self._property(instance.parent, field)
        if name.startswith(_PARTICLE):
            return _particle_value(instance, field, self._frame)
        if field == "uv":
            return (*instance.uv, 0, 1)
        return (*(part / 2 - 0.5 for part in instance.orco), 1)


def _own_values(placement: Placement, names: list[str]) -> dict[str, Rgba]:
    """For instances that have no value themselves, nor from their instancer."""
    data = placement.data if isinstance(placement.data, bpy.types.ID) else placement.source.data
    found = {}
    for name in names:
        owners = (placement.source, data) if name.startswith((OBJECT, INSTANCER)) else ()
        found[name] = find_property(name.partition(":")[2], owners) or MISSING
    return found


def _point_values(instancer: bpy.types.Object, name: str) -> Any:
    """For instances that were read in bulk: a row for each, or one value for all, or None."""
    geometry = instancer.evaluated_geometry()
    colors = instance_colors(geometry.instances_pointcloud(), name)
    return find_property(name, [instancer]) if colors is None else colors


def add_object_attributes(
    wanted: dict[Placement, list[str]], depsgraph: bpy.types.Depsgraph
) -> None:
    """Gives each placement's item the attributes of these names."""
    own = {placement: _own_values(placement, names) for placement, names in wanted.items()}
    values: dict[Placement, dict[str, Any]] = {each: dict(found) for each, found in own.items()}
    columns: dict[Placement, dict[str, list[Iterable[float]]]] = defaultdict(dict)
    on_points = cache(_point_values)
    for placement, names in wanted.items():
        if not (instances := placement.instances):
            continue
        if any(name.startswith(INSTANCER) for name in names):
            placement.warnings += instancer_differences(placement.instancer)
        by_instance = _BY_INSTANCE if instances.points is None else _PLACED
        for name in names:
            if name.startswith(by_instance):
                values[placement][name] = columns[placement][name] = []
            elif name.startswith(INSTANCER):
                found = on_points(placement.instancer, name.removeprefix(INSTANCER))
                if found is not None:
                    is_whole = isinstance(found, tuple)
                    values[placement][name] = found if is_whole else found[instances.points]
    reader = _InstanceReader(depsgraph, {name for names in columns.values() for name in names})
    for placement, instance in instances_of(columns, depsgraph):
        for name, column in columns[placement].items():
            column.append(reader.value(instance, name) or own[placement][name])
    for placement, named in values.items():
        placement.item.attributes = tuple(
            packed(name, kiln.Domain.WHOLE if isinstance(it, tuple) else kiln.Domain.INSTANCE, it)
            for name, it in named.items()
        )
