"""The camera of a final render, and that of a 3D viewport."""

import math

import bpy
from mathutils import Matrix

from .. import binding as kiln
from ..behaviours import blender_has
from .common import rows
from .panorama import Fractions, set_eye, set_panorama


def _fitted(camera: bpy.types.Camera, aspect: float, span: float) -> tuple[float, float]:
    """The width and height of a frame whose fitted side is `span`."""
    fit = camera.sensor_fit
    fits_width = aspect > 1 if fit == "AUTO" else fit == "HORIZONTAL"
    return (span, span / aspect) if fits_width else (span * aspect, span)


def _sensor_span(camera: bpy.types.Camera) -> float:
    return camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width


def _flat_frame(camera: bpy.types.Camera, aspect: float, shift_x: float) -> Fractions:
    """The sensor or the orthographic scale spans the fitted side. Shift is a share of it."""
    span = camera.ortho_scale if camera.type == "ORTHO" else _sensor_span(camera) / camera.lens
    width, height = _fitted(camera, aspect, span)
    x, y = shift_x * span, camera.shift_y * span
    return (x - width / 2, x + width / 2, y - height / 2, y + height / 2)


def _set_frame(
    item: kiln.Camera,
    camera: bpy.types.Camera,
    aspect: float,
    shift_x: float,
    shown: Fractions = (0, 1, 0, 1),
) -> None:
    if camera.type == "PANO":
        x, y = shift_x, camera.shift_y
        shifted = (shown[0] + x, shown[1] + x, shown[2] + y, shown[3] + y)
        set_panorama(item, camera, _fitted(camera, aspect, _sensor_span(camera)), shifted)
    else:
        item.left, item.right, item.bottom, item.top = _flat_frame(camera, aspect, shift_x)


def _focus_distance(dof: bpy.types.CameraDOFSettings, to_world: Matrix) -> float:
    target = dof.focus_object
    if target is None:
        return dof.focus_distance
    place = target.matrix_world
    if target.pose and (bone := target.pose.bones.get(dof.focus_subtarget)):
        place = place @ bone.matrix
    return abs((place.translation - to_world.translation).dot(to_world.col[2].xyz.normalized()))


def _set_lens(item: kiln.Camera, camera: bpy.types.Camera, to_world: Matrix) -> None:
    item.clip_start, item.clip_end = camera.clip_start, camera.clip_end
    dof = camera.dof
    if dof.use_dof:
        focal_length = 1 if camera.type == "ORTHO" else camera.lens / 1000
        item.aperture_radius = focal_length / (2 * max(dof.aperture_fstop, 1e-5))
        item.focus_distance = max(_focus_distance(dof, to_world), 1e-5)
        item.aperture_blades = dof.aperture_blades
        item.aperture_rotation = dof.aperture_rotation
        item.aperture_ratio = dof.aperture_ratio


def _frame_aspect(render: bpy.types.RenderSettings, width: int, height: int) -> float:
    return width * render.pixel_aspect_x / (height * render.pixel_aspect_y)


def _half_width_of_stand_in(obj: bpy.types.Object) -> float:
    """A lamp has about its spot's cone, even when it is no spot. Other objects have a lens."""
    if obj.type == "LIGHT":
        return 36 / 32 * math.tan(getattr(obj.data, "spot_size", math.pi / 4) / 2)
    return 36 / (35 if blender_has("StandInCameraIs35mm") else 50) / 2


def final_camera(
    engine: bpy.types.RenderEngine,
    obj: bpy.types.Object,
    render: bpy.types.RenderSettings,
    size: tuple[int, int] | None = None,
) -> kiln.Camera:
    """Follows the engine's active view, which is one eye of a stereo pair."""
    spherical = obj.type == "CAMERA" and engine.use_spherical_stereo(obj)
    to_world = engine.camera_model_matrix(obj, use_spherical_stereo=spherical)
    item = kiln.Camera(to_world=rows(to_world))
    aspect = _frame_aspect(render, *(size or (engine.resolution_x, engine.resolution_y)))
    if obj.type == "CAMERA":
        if obj.data.type == "ORTHO":
            item.projection = kiln.Projection.ORTHOGRAPHIC
        _set_frame(
            item, obj.data, aspect, engine.camera_shift_x(obj, use_spherical_stereo=spherical)
        )
        _set_lens(item, obj.data, to_world)
        if spherical:
            set_eye(item, obj.data.stereo, engine.active_view_get())
    else:  # Any object can be the camera.
        half = _half_width_of_stand_in(obj)
        item.clip_start, item.clip_end = 1e-5, 1e5
        item.right, item.top = half * min(aspect, 1), half / max(aspect, 1)
        item.left, item.bottom = -item.right, -item.top
    return item


def viewed_camera(
    context: bpy.types.Context, depsgraph: bpy.types.Depsgraph
) -> bpy.types.Object | None:
    """The camera that the viewport looks through, if it does."""
    camera = context.space_data.camera
    if context.region_data.view_perspective != "CAMERA" or not camera or camera.type != "CAMERA":
        return None
    return camera.evaluated_get(depsgraph)


def viewport_camera(context: bpy.types.Context, camera: bpy.types.Object | None) -> kiln.Camera:
    """Made from the matrices that draw the overlays, so the two cannot disagree."""
    view, space = context.region_data, context.space_data
    window, to_world = view.window_matrix, view.view_matrix.inverted_safe()
    item = kiln.Camera(
        to_world=rows(to_world), clip_start=space.clip_start, clip_end=space.clip_end
    )
    if window[3][3] == 0:
        x, y = window[0][2], window[1][2]
    else:
        x, y = -window[0][3], -window[1][3]
        item.projection = kiln.Projection.ORTHOGRAPHIC
        item.clip_start, item.clip_end = -space.clip_end / 2, space.clip_end / 2
    item.left, item.right = (x - 1) / window[0][0], (x + 1) / window[0][0]
    item.bottom, item.top = (y - 1) / window[1][1], (y + 1) / window[1][1]
    if camera:
        _set_lens(item, camera.data, to_world)
        _fit_frame_to_view(item, camera.data, context.scene.render)
    return item


def _fit_frame_to_view(
    view: kiln.Camera, camera: bpy.types.Camera, render: bpy.types.RenderSettings
) -> None:
    """Window coordinates span the camera's frame. So does a panorama, though Blender draws its
    frame as a perspective one's."""
    aspect = _frame_aspect(render, render.resolution_x, render.resolution_y)
    left, right, bottom, top = _flat_frame(camera, aspect, camera.shift_x)
    width, height = right - left, top - bottom
    across = ((view.left - left) / width, (view.right - left) / width)
    up = ((view.bottom - bottom) / height, (view.top - bottom) / height)
    view.window = shown = (*across, *up)
    if camera.type == "PANO":
        _set_frame(view, camera, aspect, camera.shift_x, shown)


def border_fractions(render: bpy.types.RenderSettings) -> Fractions:
    if not render.use_border:
        return (0, 1, 0, 1)
    return (render.border_min_x, render.border_max_x, render.border_min_y, render.border_max_y)


def viewport_border(
    space: bpy.types.SpaceView3D,
    render: bpy.types.RenderSettings,
    camera: bpy.types.Object | None,
    view: kiln.Camera,
) -> Fractions:
    """The part of the viewport to render. It may reach past the viewport's edges."""
    if camera is None:
        if not space.use_render_border:
            return (0, 1, 0, 1)
        horizontal = (space.render_border_min_x, space.render_border_max_x)
        return (*horizontal, space.render_border_min_y, space.render_border_max_y)
    if not render.use_border:
        return (0, 1, 0, 1)
    frame = kiln.Camera()
    aspect = _frame_aspect(render, render.resolution_x, render.resolution_y)
    _set_frame(frame, camera.data, aspect, camera.data.shift_x)

    def across(share: float) -> float:
        return (frame.left + share * (frame.right - frame.left) - view.left) / (
            view.right - view.left
        )

    def up(share: float) -> float:
        return (frame.bottom + share * (frame.top - frame.bottom) - view.bottom) / (
            view.top - view.bottom
        )

    left, right, bottom, top = border_fractions(render)
    return (across(left), across(right), up(bottom), up(top))
