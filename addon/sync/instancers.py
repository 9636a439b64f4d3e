"""Remembers who instances what, so that an instancer can move without a new walk."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import bpy
import numpy as np
from numpy.typing import NDArray

from .common import packed_rows
from .placements import Crowd, Key, Placement, matrices


@dataclass(frozen=True, slots=True)
class _Placed:
    """As last read from Blender, so that rounding does not build up over many moves."""

    key: Key
    transforms: NDArray
    owners: NDArray


@dataclass(frozen=True, slots=True)
class _Instancer:
    matrix: bytes
    owner: int  # Its index in its crowd.
    placed: list[_Placed]  # Its crowd's.


def _affine(packed: bytes) -> NDArray:
    return np.vstack([matrices(packed)[0], (0.0, 0.0, 0.0, 1.0)])


def _carries_its_instances(obj: bpy.types.Object) -> bool:
    """Whether they follow it rigidly. Particles stay behind, and children move by themselves."""
    return obj.instance_type in {"NONE", "COLLECTION"} and not obj.particle_systems


class Instancers:
    def __init__(self, found: dict[Key, Placement]) -> None:
        self.sources: set[int] = set()  # The uids of the objects that others instance.
        by_crowd: dict[Crowd, list[_Placed]] = defaultdict(list)
        for key, placement in found.items():
            if instances := placement.instances:
                if key[1] != key[0]:  # Geometry nodes and text are their own source.
                    self.sources.add(key[1])
                placed = _Placed(key, matrices(placement.transforms), np.asarray(instances.owners))
                by_crowd[instances.crowd].append(placed)
        self._known = {
            crowd.uids[owner]: _Instancer(packed_rows(obj.matrix_world), owner, placed)
            for crowd, placed in by_crowd.items()
            for owner, obj in enumerate(crowd.instancers)
        }

    def __contains__(self, object_uid: int) -> bool:
        return object_uid in self._known

    def can_follow(self, object_uid: int, obj: bpy.types.Object) -> bool:
        """False if only Blender can tell where the instances of this moved object are."""
        known = self._known.get(object_uid)
        return known is None or (
            _carries_its_instances(obj) and abs(np.linalg.det(_affine(known.matrix))) >= 1e-12
        )

    def follow(
        self, object_uid: int, obj: bpy.types.Object
    ) -> Iterator[tuple[Key, NDArray, NDArray]]:
        """For each placement, the indices of the object's instances and their new transforms."""
        if known := self._known.get(object_uid):
            step = _affine(packed_rows(obj.matrix_world)) @ np.linalg.inv(_affine(known.matrix))
            for placed in known.placed:
                if (chosen := np.flatnonzero(placed.owners == known.owner)).size:
                    moved = step[:3, :3] @ placed.transforms[chosen]
                    moved[:, :, 3] += step[:3, 3]
                    yield placed.key, chosen, moved
