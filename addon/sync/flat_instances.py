"""Reads geometry-nodes instances in bulk, where each point places exactly one geometry."""

from dataclasses import dataclass
from typing import Any, Self

import bpy
import numpy as np
from numpy.typing import NDArray

from .attributes import read, stored_values
from .common import packed_rows
from .node_instances import component_types, has_node_instances
from .placements import Instance, matrices

MIN_INSTANCES = 256  # Fewer are read as fast one by one.
_CHUNK = 8192  # So many matrices stay in the processor's cache.
_WITNESS_STRIDE = 4096


class Mispredicted(Exception):
    """Blender does not list an instancer's instances as its geometry suggested."""


def _has_no_other_instances(obj: bpy.types.Object) -> bool:
    return obj.instance_type == "NONE" and not obj.particle_systems


def _is_one_geometry(reference: Any) -> bool:
    """Whether Blender lists exactly one instance for it."""
    if isinstance(reference, bpy.types.GeometrySet):
        return len(component_types(reference)) == 1 and not reference.instances_pointcloud()
    if not isinstance(reference, bpy.types.Object) or not _has_no_other_instances(reference):
        return False
    if reference.type != "MESH":
        return reference.type == "LIGHT"
    if not has_node_instances(reference):
        return True
    geometry = reference.evaluated_geometry()
    return component_types(geometry) == {"MESH"} and not geometry.instances_pointcloud()


def _to_world(instancer: bpy.types.Object, cloud: bpy.types.PointCloud) -> NDArray:
    """Sums in Blender's order, so that a transform has the same bits however it was read."""
    stored = read(cloud.attributes["instance_transform"].data, "value", np.float32, 16)
    local = stored.reshape(-1, 4, 4)  # By instance, column and row.
    outer = np.array(instancer.matrix_world, np.float32)
    if np.array_equal(outer, np.eye(4)):
        return np.ascontiguousarray(local.swapaxes(1, 2)[:, :3])
    world = np.empty((len(local), 3, 4), np.float32)
    for start in range(0, len(local), _CHUNK):
        x, y, z, w = np.ascontiguousarray(local[start : start + _CHUNK].transpose(2, 0, 1))
        for row, (a, b, c, d) in enumerate(outer[:3]):
            world[start : start + _CHUNK, row] = (a * x + b * y) + (c * z + d * w)
    return world


@dataclass(frozen=True)
class FlatInstances:
    references: NDArray  # For each instance, the number of what it shows.
    transforms: NDArray  # By instance, row and column.
    ids: NDArray  # The attribute that tells instances apart over time. Empty if there is none.

    @classmethod
    @np.errstate(all="ignore")  # Users' transforms can hold NaN.
    def of(cls, instancer: bpy.types.Object) -> Self | None:
        """None unless Blender should list just these instances for the object, in this order."""
        if not has_node_instances(instancer) or not _has_no_other_instances(instancer):
            return None
        geometry = instancer.evaluated_geometry()
        cloud = geometry.instances_pointcloud()
        if not cloud or len(cloud.points) < MIN_INSTANCES:
            return None
        stored, references = (
            stored_values(cloud, ".reference_index"),
            geometry.instance_references(),
        )
        if stored is None or component_types(geometry) - {instancer.type}:
            return None
        used = np.flatnonzero(np.bincount(stored.ravel()))
        if not all(_is_one_geometry(references[number]) for number in used):
            return None
        transforms = _to_world(instancer, cloud)
        if not np.isfinite(transforms).all():
            return None
        ids = stored_values(cloud, "id")
        return cls(stored.ravel(), transforms, np.empty(0) if ids is None else ids)

    def witnesses(self) -> list[int]:
        """The points to compare with Blender's list: a sample, each reference's first, the last."""
        firsts, count = np.unique(self.references, return_index=True)[1], len(self.references)
        return sorted({*firsts.tolist(), *range(0, count, _WITNESS_STRIDE), count - 1})

    def predicts(self, point: int, instance: Instance) -> bool:
        return bool((matrices(packed_rows(instance.matrix_world)) == self.transforms[point]).all())
