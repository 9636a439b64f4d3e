"""Simplify's camera and distance culling."""

from dataclasses import dataclass

import bpy
import numpy as np
from numpy.typing import NDArray

from .frustum import Frustum


@dataclass(frozen=True)
class Culling:
    """The tests that one object asks for. With both, it must fail both."""

    frustum: Frustum
    box: NDArray
    margin: float | None
    distance: float | None

    def culled(self, transforms: NDArray) -> NDArray:
        boxes = self.box @ transforms[:, :, :3].transpose(0, 2, 1) + transforms[:, None, :, 3]
        culled = np.ones(len(boxes), bool)
        if self.margin is not None:
            culled &= self.frustum.misses(boxes, self.margin)
        if self.distance is not None:
            culled &= self.frustum.distances(boxes) > self.distance
        return culled


def culling_frustum(scene: bpy.types.Scene) -> Frustum | None:
    """None where Cycles does not cull."""
    if not scene.render.use_simplify or scene.render.use_multiview:
        return None
    frustum = Frustum.of(scene.camera, scene)
    return frustum if frustum and frustum.type != "PANO" else None


def culling_of(
    obj: bpy.types.Object, source: bpy.types.Object, scene: bpy.types.Scene, frustum: Frustum
) -> Culling | None:
    own, shared = source.cycles, scene.cycles
    by_camera = own.use_camera_cull and shared.use_camera_cull
    by_distance = own.use_distance_cull and shared.use_distance_cull and shared.distance_cull_margin
    if not by_camera and not by_distance:
        return None
    return Culling(
        frustum,
        np.array(obj.bound_box),
        shared.camera_cull_margin if by_camera else None,
        shared.distance_cull_margin if by_distance else None,
    )
