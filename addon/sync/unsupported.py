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
from .subdivision import adaptive_modifier, applied_levels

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
    source: bpy.types.Object  # What an instance is a temporary copy of, or the object again.
    scene: bpy.types.Scene
    type: str  # Empty when only its particles show.


class Layer(NamedTuple):
    scene: bpy.types.Scene
    layer: bpy.types.ViewLayer
    space: bpy.types.SpaceView3D | None  # None in a final render.


def _is_coarsely_subdivided(it: Placed) -> bool:
    modifier = adaptive_modifier(it.source, it.scene, is_final=True)
    if modifier is None or modifier.subdivision_type == "SIMPLE":
        return False
    return applied_levels(modifier, it.scene, is_final=True) < 2


def _is_smoke_domain(obj: bpy.types.Object) -> bool:
    domains = (m.domain_settings for m in obj.modifiers if m.type == "FLUID" and m.show_render)
    return any(domain and domain.domain_type == "GAS" for domain in domains)


def _has_cubic_voxels(obj: bpy.types.Object) -> bool:
    looks = (slot.material for slot in obj.material_slots)
    return any(look and look.cycles.volume_interpolation == "CUBIC" for look in looks)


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
    Gap("gaussian_splats", "Gaussian splats", "they are spheres",
        lambda it: it.type == "POINTCLOUD" and getattr(it.obj.data, "type", "POINTS") != "POINTS"),
    Gap("smoke_domain", "smoke domains", "import their cache as a volume object",
        lambda it: it.type == "MESH" and _is_smoke_domain(it.obj)),
    Gap("cubic_voxels", "cubic interpolation of voxels", "it is linear",
        lambda it: it.type == "VOLUME" and _has_cubic_voxels(it.obj)),
    Gap("voxel_velocity", "motion blur from a velocity grid", "its voxels are sharp",
        lambda it: it.type == "VOLUME" and it.scene.render.use_motion_blur
        and it.obj.data.velocity_grid in it.obj.data.grids),
    Gap("shadow_caustics", "shadow caustics", "its caustics are path traced",
        lambda it: it.type == "MESH" and it.source.cycles.is_caustics_caster),
    Gap("adaptive_subdivision",
        "adaptive Catmull-Clark below 2 render levels, as Python gets no limit surface",
        "its shape is approximate until the modifier has more levels",
        lambda it: it.type == "MESH" and _is_coarsely_subdivided(it)),
)
INSTANCERS: tuple[Gap[bpy.types.Object], ...] = (
    Gap("instance_attributes",
        "attributes of geometry-nodes instances before Blender 4.5, which hides them from Python",
        "the Attribute node reads the object's properties",
        lambda it: bpy.app.version < (4, 5) and any(m.type == "NODES" for m in it.modifiers)),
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
    Gap("biased_volumes", "the steps of Biased volumes", "Kiln chooses its own",
        lambda it: getattr(it.scene.cycles, "volume_biased", False)),
    Gap("optix_denoiser", "the OptiX denoiser", "Open Image Denoise is used", _denoises_with_optix),
    Gap("texture_cache", "the texture cache's mipmaps", "distant textures are a little sharper",
        _makes_mipmaps),
    Gap("viewport_pass", "render passes in the viewport", "Combined is shown",
        lambda it: it.space and it.space.shading.cycles.render_pass != "COMBINED"),
)
VIEW_LAYERS: tuple[Gap[Layer], ...] = (
    Gap("passes", "some passes", "they stay black",
        lambda it: not it.space and missing_passes(it.scene, it.layer)),
)
# fmt: on
ALL = (*OBJECTS, *INSTANCERS, *CAMERAS, *IMAGES, *SCENES, *VIEW_LAYERS)


def _found(gaps: Iterable[Gap[Subject]], subject: Subject) -> Iterator[tuple[str, str]]:
    for gap in gaps:
        if cases := gap.applies(subject):
            named = f" ({', '.join(cases)})" if isinstance(cases, list) else ""
            yield gap.key, f"no support yet for {gap.what}{named}; {gap.instead}."


def object_differences(
    obj: bpy.types.Object,
    source: bpy.types.Object,
    scene: bpy.types.Scene,
    *,
    show_self: bool,
) -> list[Difference]:
    placed = Placed(obj, source, scene, obj.type if show_self else "")
    return [
        Difference(f'Object "{obj.name}": {text}', key, object=Block.of(obj))
        for key, text in _found(OBJECTS, placed)
    ]


def instancer_differences(obj: bpy.types.Object) -> Iterator[Difference]:
    """For one whose instances have a material that reads its attributes."""
    for key, text in _found(INSTANCERS, obj):
        yield Difference(f'Object "{obj.name}": {text}', key, object=Block.of(obj))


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
