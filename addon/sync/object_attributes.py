"""What shaders read of an object, and of each of its instances."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from .node_instances import NodeValues, has_node_instances, instance_colors
from .placements import Instances, Placement, instances_of
from .properties import INSTANCER, MISSING, OBJECT, Rgba, find_property, packed
from .unsupported import instancer_differences

_PARTICLE = ".particle:"
_PLACED = ".placed:"
PREFIXES = (OBJECT, INSTANCER, _PARTICLE, _PLACED)
_PATH_LENGTH = bpy.types.DepsgraphObjectInstance.bl_rna.properties["persistent_id"].array_length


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


def _listed_value(
    instance: bpy.types.DepsgraphObjectInstance, name: str, frame: float
) -> Iterable[float]:
    field = name.partition(":")[2]
    if name.startswith(_PARTICLE):
        return _particle_value(instance, field, frame)
    if field == "uv":
        return (*instance.uv, 0, 1)
    return (*(part / 2 - 0.5 for part in instance.orco), 1)


@dataclass(slots=True)
class _Listing:
    """What only Blender's list tells of one placement's instances."""

    columns: dict[str, list[Iterable[float]]]  # Of particles, and of the places on an emitter.
    paths: array | None  # Persistent ids, shared by all placements of one instancer.
    rows: array = field(default_factory=lambda: array("q"))  # Its own, among those.
    settings: list[bpy.types.ParticleSettings | None] | None = None


class _AttributeReader:
    def __init__(self, wanted: dict[Placement, list[str]], depsgraph: bpy.types.Depsgraph) -> None:
        self._listings: dict[Placement, _Listing] = {}
        self._paths: dict[bpy.types.Object, array] = {}
        self._property = cache(lambda owner, name: find_property(name, [owner]))
        self._on_points = cache(_values_on_points)
        names = {name for each in wanted.values() for name in each if name.startswith(INSTANCER)}
        for placement, own_names in wanted.items():
            self._plan(placement, own_names)
        self._read_list(depsgraph)
        fields = [name.removeprefix(INSTANCER) for name in names]
        self._nodes = {
            instancer: NodeValues(instancer, np.reshape(paths, (-1, _PATH_LENGTH)), fields)
            for instancer, paths in self._paths.items()
        }

    def _plan(self, placement: Placement, names: list[str]) -> None:
        if not (instances := placement.instances):
            return
        is_listed = instances.points is None
        may_be_particles = is_listed and bool(bpy.data.particles)
        listed = (_PLACED, _PARTICLE) if may_be_particles else _PLACED
        listing = _Listing({name: [] for name in names if name.startswith(listed)}, None)
        if any(name.startswith(INSTANCER) for name in names):
            placement.warnings += instancer_differences(placement.instancer)
            listing.settings = [] if may_be_particles else None
            if is_listed and has_node_instances(placement.instancer):
                listing.paths = self._paths.setdefault(placement.instancer, array("i"))
        if listing.columns or listing.paths is not None or listing.settings is not None:
            self._listings[placement] = listing

    def _read_list(self, depsgraph: bpy.types.Depsgraph) -> None:
        frame = depsgraph.scene_eval.frame_current_final
        for placement, instance in instances_of(self._listings, depsgraph):
            listing = self._listings[placement]
            if (paths := listing.paths) is not None:
                listing.rows.append(len(paths) // _PATH_LENGTH)
                paths.extend(instance.persistent_id[:])
            if listing.settings is not None:
                system = instance.particle_system
                listing.settings.append(system and system.settings)
            for name, column in listing.columns.items():
                column.append(_listed_value(instance, name, frame))

    def _of_instances(
        self, placement: Placement, instances: Instances, name: str, own: Rgba
    ) -> NDArray:
        """From its particle settings or its point, else from its instancer, else `own`."""
        inherited = [self._property(obj, name) or own for obj in instances.crowd.instancers]
        values = np.array(inherited, np.float32)[np.asarray(instances.owners)]
        if instances.points is not None:
            colors = self._on_points(placement.instancer, name)
            return values if colors is None else colors[instances.points]
        if (listing := self._listings.get(placement)) is None:
            return values
        if listing.paths is not None:
            nodes, rows = self._nodes[placement.instancer], np.asarray(listing.rows)
            is_found = nodes.is_found[name][rows]
            values[is_found] = nodes.values[name][rows[is_found]]
        for index, settings in enumerate(listing.settings or ()):
            if settings:
                values[index] = self._property(settings, name) or inherited[instances.owners[index]]
        return values

    def attribute(self, placement: Placement, name: str) -> kiln.Attribute:
        if (listing := self._listings.get(placement)) and name in listing.columns:
            return packed(name, kiln.Domain.INSTANCE, listing.columns[name])
        data = placement.data if isinstance(placement.data, bpy.types.ID) else placement.source.data
        owners = (placement.source, data) if name.startswith((OBJECT, INSTANCER)) else ()
        path = name.partition(":")[2]
        own = find_property(path, owners) or MISSING
        if placement.instances and name.startswith(INSTANCER):
            values = self._of_instances(placement, placement.instances, path, own)
            return packed(name, kiln.Domain.INSTANCE, values)
        return packed(name, kiln.Domain.WHOLE, own)


def _values_on_points(instancer: bpy.types.Object, name: str) -> NDArray | None:
    geometry = instancer.evaluated_geometry()  # It owns the point cloud.
    return instance_colors(geometry.instances_pointcloud(), name)


def add_object_attributes(
    wanted: dict[Placement, list[str]], depsgraph: bpy.types.Depsgraph
) -> None:
    """Gives each placement's item the attributes of these names."""
    reader = _AttributeReader(wanted, depsgraph)
    for placement, names in wanted.items():
        placement.item.attributes = tuple(reader.attribute(placement, name) for name in names)
