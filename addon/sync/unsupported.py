"""The table of everything outside node trees that Kiln cannot render yet.

Warnings, the compatibility report and docs/support.md all come from it. Nothing may differ
silently, and a feature that lands only has to drop its row.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import bpy

from . import color
from .differences import Block, Difference
from .passes import missing_passes

NEWEST_BLENDER = (5, 3)
_OPTIX_DENOISER = 2

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Gap(Generic[Subject]):
    key: str  # The report's "feature". Scripts rely on it.
    what: str
    instead: str
    applies: Callable[[Subject], object]  # A list also names the cases.


class Placed(NamedTuple):
    obj: bpy.types.Object
    top: bpy.types.Object  # The instancer, or the object again.
    scene: bpy.types.Scene
    type: str  # Empty when only its particles show.
    show_hair: bool


class Layer(NamedTuple):
    scene: bpy.types.Scene
    layer: bpy.types.ViewLayer
    space: bpy.types.SpaceView3D | None  # None in a final render.


def _has_hair(it: Placed) -> bool:
    settings = (system.settings for system in it.obj.particle_systems)
    return any(s.type == "HAIR" and s.render_type == "PATH" for s in settings)


def _subdivides_adaptively(it: Placed) -> bool:
    last = it.obj.modifiers[-1]
    if last.type != "SUBSURF" or not last.show_render:
        return False
    if hasattr(last, "use_adaptive_subdivision"):
        return last.use_adaptive_subdivision
    return it.scene.cycles.feature_set == "EXPERIMENTAL" and it.obj.cycles.use_adaptive_subdivision


def _is_culled(it: Placed) -> bool:
    ours, theirs = it.obj.cycles, it.scene.cycles
    by_camera = ours.use_camera_cull and theirs.use_camera_cull
    return by_camera or (ours.use_distance_cull and theirs.use_distance_cull)


def _denoises_with_optix(it: Layer) -> bool:
    cycles = it.scene.cycles
    if it.space or not (cycles.use_denoising and it.layer.cycles.use_denoising):
        return False
    # Reading the menu itself would have Cycles start every GPU driver.
    stored = cycles.bl_system_properties_get() if bpy.app.version >= (5, 0) else cycles
    return stored is not None and stored.get("denoiser") == _OPTIX_DENOISER


def _makes_mipmaps(it: Layer) -> bool:
    render = it.scene.render
    return getattr(render, "use_texture_cache", False) and render.use_auto_generate_texture_cache


# fmt: off
OBJECTS: tuple[Gap[Placed], ...] = (
    Gap("hair_curves", "hair curves", "it is left out", lambda it: it.type == "CURVES"),
    Gap("particle_hair", "particle hair", "it is left out",
        lambda it: it.show_hair and _has_hair(it)),
    Gap("point_cloud", "point clouds", "it is left out", lambda it: it.type == "POINTCLOUD"),
    Gap("volume_object", "volumes", "it is left out", lambda it: it.type == "VOLUME"),
    Gap("shadow_caustics", "shadow caustics", "its caustics are path traced",
        lambda it: it.type == "MESH" and it.obj.cycles.is_caustics_caster),
    Gap("adaptive_subdivision", "adaptive subdivision", "the modifier's levels are used",
        lambda it: it.type == "MESH" and it.obj.modifiers and _subdivides_adaptively(it)),
    Gap("culling", "culling", "it is always rendered",
        lambda it: it.type == "MESH" and it.scene.render.use_simplify and _is_culled(it)),
)
CAMERAS: tuple[Gap[bpy.types.Camera], ...] = (
    Gap("custom_camera", "custom cameras", "it is perspective", lambda it: it.type == "CUSTOM"),
)
IMAGES: tuple[Gap[bpy.types.Image], ...] = (
    Gap("painted_tiles", "unsaved paint on UDIM tiles after the first, in a window",
        "save or pack the image to see it",
        lambda it: len(it.tiles) > 1 and it.is_dirty and not bpy.app.background),
    Gap("stereo_image", "images with a picture for each eye", "both eyes see the first",
        lambda it: it.use_multiview and it.is_multiview),
    Gap("working_space", "working spaces other than Linear Rec.709 without PyOpenColorIO",
        "its colours differ",
        lambda it: not it.colorspace_settings.is_data and not color.can_reach_working_space()),
)
SCENES: tuple[Gap[Layer], ...] = (
    Gap("newer_blender", "a Blender newer than {}.{}".format(*NEWEST_BLENDER),
        "changes to Cycles since then are missing",
        lambda _: bpy.app.version[:2] > NEWEST_BLENDER),
    Gap("pixel_jitter", "pixel jitter", "the pixel filter is used",
        lambda it: getattr(it.scene.cycles, "use_pixel_jitter", False)),
    Gap("optix_denoiser", "the OptiX denoiser", "Open Image Denoise is used", _denoises_with_optix),
    Gap("texture_cache", "the texture cache's mipmaps", "distant textures are a little sharper",
        _makes_mipmaps),
    Gap("viewport_pass", "render passes in the viewport", "Combined is shown",
        lambda it: it.space and it.space.shading.cycles.render_pass != "COMBINED"),
    Gap("motion_blur", "motion blur", "the frame is sharp",
        lambda it: not it.space and it.scene.render.use_motion_blur and it.layer.use_motion_blur),
)
VIEW_LAYERS: tuple[Gap[Layer], ...] = (
    Gap("passes", "some passes", "they stay black",
        lambda it: not it.space and missing_passes(it.scene, it.layer)),
)
# fmt: on
ALL = (*OBJECTS, *CAMERAS, *IMAGES, *SCENES, *VIEW_LAYERS)


def _found(gaps: Iterable[Gap[Subject]], subject: Subject) -> Iterator[tuple[str, str]]:
    for gap in gaps:
        if cases := gap.applies(subject):
            named = f" ({', '.join(cases)})" if isinstance(cases, list) else ""
            yield gap.key, f"no support yet for {gap.what}{named}; {gap.instead}."


def object_differences(
    obj: bpy.types.Object,
    top: bpy.types.Object,
    scene: bpy.types.Scene,
    *,
    show_self: bool,
    show_hair: bool,
) -> list[Difference]:
    placed = Placed(obj, top, scene, obj.type if show_self else "", show_hair)
    return [
        Difference(f'Object "{obj.name}": {text}', key, object=Block.of(obj))
        for key, text in _found(OBJECTS, placed)
    ]


def camera_differences(camera: bpy.types.Object | None) -> Iterator[Difference]:
    if camera and camera.type == "CAMERA":
        for key, text in _found(CAMERAS, camera.data):
            yield Difference(f'Camera "{camera.name}": {text}', key, object=Block.of(camera))


def image_differences(image: bpy.types.Image) -> Iterator[Difference]:
    for key, text in _found(IMAGES, image):
        yield Difference(f'Image "{image.name}": {text}', key, image=Block.of(image))


def scene_differences(
    scene: bpy.types.Scene, layer: bpy.types.ViewLayer, space: bpy.types.SpaceView3D | None
) -> Iterator[Difference]:
    for gaps, place in ((SCENES, "Scene"), (VIEW_LAYERS, f'View layer "{layer.name}"')):
        for key, text in _found(gaps, Layer(scene, layer, space)):
            yield Difference(f"{place}: {text}", key)
