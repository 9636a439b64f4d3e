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
    holdout: bool


class Layer(NamedTuple):
    scene: bpy.types.Scene
    layer: bpy.types.ViewLayer
    space: bpy.types.SpaceView3D | None  # None in a final render.


_PASS_PREFIXES = ("use_pass_", "pass_debug_", "pass_render_time", "denoising_store_passes")
# Switches that Cycles ignores, or that only modify another pass.
_NOT_PASSES = (
    "use_pass_combined",
    "use_pass_cryptomatte_accurate",
    "use_pass_shadow",
    "use_pass_grease_pencil",
    "use_pass_subsurface_direct",
    "use_pass_subsurface_indirect",
    "use_pass_subsurface_color",
)


def _has_hair(it: Placed) -> bool:
    settings = (system.settings for system in it.obj.particle_systems)
    return any(s.type == "HAIR" and s.render_type == "PATH" for s in settings)


def _has_linking(it: Placed) -> bool:
    both = (it.obj.light_linking, it.top.light_linking)
    return any(linking.receiver_collection or linking.blocker_collection for linking in both)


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


def _passes(layer: bpy.types.ViewLayer) -> list[str]:
    names = [
        prop.name
        for owner in (layer, layer.cycles)
        for name, prop in owner.bl_rna.properties.items()
        if name.startswith(_PASS_PREFIXES) and name not in _NOT_PASSES and getattr(owner, name)
    ]
    return names + [item.name for item in (*layer.aovs, *layer.lightgroups)]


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
    Gap("grease_pencil", "the depth pass that Grease Pencil needs", "nothing hides its strokes",
        lambda it: it.type in {"GPENCIL", "GREASEPENCIL"}),
    Gap("linking", "light and shadow linking", "its light reaches everything",
        lambda it: it.type in {"MESH", "LIGHT"} and _has_linking(it)),
    Gap("holdout", "holdout", "it is rendered as usual",
        lambda it: it.type == "MESH" and it.holdout),
    Gap("shadow_catcher", "shadow catchers", "it is rendered as usual",
        lambda it: it.type == "MESH" and (it.obj.is_shadow_catcher or it.top.is_shadow_catcher)),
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
WORLDS: tuple[Gap[bpy.types.World], ...] = (
    Gap("world_shadows", "turning shadows off", "its light casts them",
        lambda it: not getattr(it.cycles, "use_shadows", True)),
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
    Gap("fast_gi", "Fast GI Approximation", "all light is path traced",
        lambda it: it.scene.cycles.use_fast_gi),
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
    Gap("passes", "passes", "the compositor lacks them",
        lambda it: not it.space and _passes(it.layer)),
)
# fmt: on
ALL = (*OBJECTS, *CAMERAS, *WORLDS, *IMAGES, *SCENES, *VIEW_LAYERS)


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
    holdout: bool,
) -> list[Difference]:
    placed = Placed(obj, top, scene, obj.type if show_self else "", show_hair, holdout)
    return [
        Difference(f'Object "{obj.name}": {text}', key, object=Block.of(obj))
        for key, text in _found(OBJECTS, placed)
    ]


def camera_differences(camera: bpy.types.Object | None) -> Iterator[Difference]:
    if camera and camera.type == "CAMERA":
        for key, text in _found(CAMERAS, camera.data):
            yield Difference(f'Camera "{camera.name}": {text}', key, object=Block.of(camera))


def world_differences(world: bpy.types.World | None) -> Iterator[Difference]:
    if world:
        for key, text in _found(WORLDS, world):
            yield Difference(f'World "{world.name}": {text}', key, material=Block.of(world))


def image_differences(image: bpy.types.Image) -> Iterator[Difference]:
    for key, text in _found(IMAGES, image):
        yield Difference(f'Image "{image.name}": {text}', key, image=Block.of(image))


def scene_differences(
    scene: bpy.types.Scene, layer: bpy.types.ViewLayer, space: bpy.types.SpaceView3D | None
) -> Iterator[Difference]:
    for gaps, place in ((SCENES, "Scene"), (VIEW_LAYERS, f'View layer "{layer.name}"')):
        for key, text in _found(gaps, Layer(scene, layer, space)):
            yield Difference(f"{place}: {text}", key)
