"""What a camera sees, as culling and adaptive subdivision need it."""

import math
from dataclasses import dataclass
from typing import Self

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray


@dataclass(frozen=True)
class Frustum:
    type: str  # The camera's.
    to_camera: Matrix
    window: tuple[float, float, float, float]  # Left, right, bottom and top, at depth 1.
    pixel: float  # Its shorter side, in the window's units.
    clip_start: float
    clip_end: float

    @classmethod
    def of(cls, obj: bpy.types.Object | None, scene: bpy.types.Scene) -> Self | None:
        if obj is None or obj.type != "CAMERA":
            return None
        camera, render = obj.data, scene.render
        corners = np.array(camera.view_frame(scene=scene))
        if camera.type != "ORTHO":
            corners /= -corners[:, 2:]
        (left, bottom, _), (right, top, _) = corners.min(0).tolist(), corners.max(0).tolist()
        span = 2 * math.pi if camera.type == "PANO" else right - left
        width = render.resolution_x * render.resolution_percentage / 100
        pixel = span / width * min(render.pixel_aspect_y / render.pixel_aspect_x, 1)
        to_camera = obj.matrix_world.normalized().inverted_safe()
        window = (left, right, bottom, top)
        return cls(camera.type, to_camera, window, pixel, camera.clip_start, camera.clip_end)

    def misses(self, boxes: NDArray, margin: float) -> NDArray:
        """For boxes of eight corners in the world. `margin` is a share of the frame."""
        matrix = np.array(self.to_camera)
        seen = boxes @ matrix[:3, :3].T + matrix[:3, 3]
        left, right, bottom, top = self.window
        depth, on_window = -seen[..., 2:], seen[..., :2]
        if self.type == "ORTHO":
            ahead = depth / (self.clip_end - self.clip_start)
        else:
            ahead = depth - self.clip_start
            on_window = on_window / np.where(depth == 0, 1e-30, depth)
        shares = (on_window - (left, bottom)) / (right - left, top - bottom)
        shares = np.where(ahead < 0, 1 - shares, shares)
        beside = (shares.min(axis=1) >= 1 + margin) | (shares.max(axis=1) <= -margin)
        return beside.any(axis=1) | (ahead < -margin).all(axis=(1, 2))

    def distances(self, boxes: NDArray) -> NDArray:
        eye = np.array(self.to_camera.inverted_safe().translation)
        return np.linalg.norm(eye.clip(boxes.min(axis=1), boxes.max(axis=1)) - eye, axis=1)
