"""What stands where: an object, or like instances gathered into one placement."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from .attributes import Geometry
from .culling import Culling
from .differences import Difference
from .particle_hair import ParticleHair
from .smoke import SmokeDomain
from .stopping import all_instances
from .subdivision import Dicing
from .volumes import Bounds

# The uid of the first instancer or 0, the object's uid, and a count to tell its geometries apart.
Key = tuple[int, int, int]
HAIR = -1  # Particle hair has the count of its emitter, subtracted from this.

Instance: TypeAlias = bpy.types.DepsgraphObjectInstance
Prototype = tuple[bpy.types.Object, bpy.types.ID | None]  # The object and data that are instanced.


@dataclass(slots=True, eq=False)
class Crowd:
    """Instancers that pass the same settings on to their instances, and so share placements."""

    instancers: list[bpy.types.Object] = field(default_factory=list)
    uids: list[int] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Instances:
    """Of one prototype, in Blender's order."""

    crowd: Crowd
    prototype: Prototype
    random_ids: array = field(default_factory=lambda: array("q"))
    # The index of each one's instancer in the crowd.
    owners: array = field(default_factory=lambda: array("i"))
    # The index of each among its instancer's geometry-nodes instances, if they were read in bulk.
    points: NDArray | None = None


@dataclass(slots=True, eq=False)
class Placement:
    """Its references to Blender's data hold for one evaluation only."""

    source: bpy.types.Object
    instancer: bpy.types.Object | None  # The first of its crowd.
    item: kiln.Object
    warnings: list[Difference]
    data: Geometry | ParticleHair | SmokeDomain | bpy.types.Light | None = None  # None: nothing.
    materials: list[bpy.types.Material | None] = field(default_factory=list)
    transforms: bytearray = field(default_factory=bytearray)
    instances: Instances | None = None
    hair: "Placement | None" = None
    dicing: Dicing | None = None
    has_plain_normals: bool = False  # Nothing but its stored data decides them.
    bounds: Bounds | None = None  # Of a volume that geometry nodes made.
    culling: Culling | None = None
    culled: NDArray | bool = False  # For each instance. Their transforms are zero.


def matrices(transforms: bytes | bytearray) -> NDArray:
    """A view, by instance, row and column."""
    return np.frombuffer(transforms, np.float32).reshape(-1, 3, 4)


def instances_of(
    placements: Iterable[Placement], depsgraph: bpy.types.Depsgraph
) -> Iterator[tuple[Placement, Instance]]:
    """Goes through their instances once more, in the same order."""
    by_crowd: dict[Crowd, dict[Prototype, list[Placement]]] = defaultdict(lambda: defaultdict(list))
    for placement in placements:
        if instances := placement.instances:
            by_crowd[instances.crowd][instances.prototype].append(placement)
    wanted = {obj: table for crowd, table in by_crowd.items() for obj in crowd.instancers}
    for instance in all_instances(depsgraph) if wanted else ():
        if table := wanted.get(instance.parent):
            for placement in table.get((instance.instance_object, instance.object.data), ()):
                yield placement, instance
