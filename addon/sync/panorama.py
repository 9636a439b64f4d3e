"""Panoramic cameras and spherical stereo."""

import math

import bpy

from .. import binding as kiln

Fractions = tuple[float, float, float, float]  # Left, right, bottom and top of a frame.


def _centred(width: float, height: float) -> Fractions:
    return (-width / 2, width / 2, -height / 2, height / 2)


def _projection(
    camera: bpy.types.Camera, sensor: tuple[float, float]
) -> tuple[kiln.Projection, Fractions]:
    """The projection, and the whole picture in its units."""
    match camera.panorama_type:
        case "EQUIRECTANGULAR":
            longitudes = (camera.longitude_min, camera.longitude_max)
            latitudes = (camera.latitude_min, camera.latitude_max)
            return kiln.Projection.EQUIRECTANGULAR, (*longitudes, *latitudes)
        case "EQUIANGULAR_CUBEMAP_FACE":
            return kiln.Projection.CUBEMAP_FACE, _centred(math.pi / 2, math.pi / 2)
        case "MIRRORBALL":
            return kiln.Projection.MIRROR_BALL, _centred(2, 2)
        case "FISHEYE_EQUIDISTANT":
            frame = _centred(camera.fisheye_fov, camera.fisheye_fov)
            return kiln.Projection.FISHEYE_EQUIDISTANT, frame
        case "FISHEYE_LENS_POLYNOMIAL":
            return kiln.Projection.FISHEYE_POLYNOMIAL, _centred(*sensor)
        case "CENTRAL_CYLINDRICAL":
            radius = camera.central_cylindrical_radius
            return kiln.Projection.CYLINDRICAL, (
                camera.central_cylindrical_range_u_min,
                camera.central_cylindrical_range_u_max,
                camera.central_cylindrical_range_v_min / radius,
                camera.central_cylindrical_range_v_max / radius,
            )
    frame = _centred(sensor[0] / camera.fisheye_lens, sensor[1] / camera.fisheye_lens)
    return kiln.Projection.FISHEYE_EQUISOLID, frame


def set_panorama(
    item: kiln.Camera, camera: bpy.types.Camera, sensor: tuple[float, float], shown: Fractions
) -> None:
    """`sensor` is in millimetres. `shown` is the part of the panorama that the frame holds."""
    item.projection, (left, right, bottom, top) = _projection(camera, sensor)
    width, height = (right - left) or 1e-5, (top - bottom) or 1e-5
    item.left, item.right = left + shown[0] * width, left + shown[1] * width
    item.bottom, item.top = bottom + shown[2] * height, bottom + shown[3] * height
    item.window = shown
    item.fisheye_fov = camera.fisheye_fov
    item.fisheye_polynomial = [-getattr(camera, f"fisheye_polynomial_k{i}") for i in range(5)]


def set_eye(item: kiln.Camera, stereo: bpy.types.CameraStereoData, view: str) -> None:
    item.eye_offset = {"left": -0.5, "right": 0.5}.get(view, 0) * stereo.interocular_distance
    if stereo.convergence_mode != "PARALLEL":
        item.convergence_distance = stereo.convergence_distance
    if stereo.use_pole_merge:
        item.pole_merge_from = stereo.pole_merge_angle_from
        item.pole_merge_to = stereo.pole_merge_angle_to
