"""Names everything outside node trees that Kiln cannot render yet. Nothing may differ silently."""

from collections.abc import Iterator

import bpy

_TYPES_LEFT_OUT = {"CURVES": "hair curves", "POINTCLOUD": "point clouds", "VOLUME": "volumes"}
_GREASE_PENCIL = {"GPENCIL", "GREASEPENCIL"}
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


def _has_hair(obj: bpy.types.Object) -> bool:
    settings = (system.settings for system in obj.particle_systems)
    return any(s.type == "HAIR" and s.render_type == "PATH" for s in settings)


def _subdivides_adaptively(obj: bpy.types.Object, scene: bpy.types.Scene) -> bool:
    last = obj.modifiers[-1]
    if last.type != "SUBSURF" or not last.show_render:
        return False
    if hasattr(last, "use_adaptive_subdivision"):
        return last.use_adaptive_subdivision
    return scene.cycles.feature_set == "EXPERIMENTAL" and obj.cycles.use_adaptive_subdivision


def _is_culled(obj: bpy.types.Object, scene: bpy.types.Scene) -> bool:
    ours, theirs = obj.cycles, scene.cycles
    by_camera = ours.use_camera_cull and theirs.use_camera_cull
    return by_camera or (ours.use_distance_cull and theirs.use_distance_cull)


def _object_features(
    obj: bpy.types.Object, top: bpy.types.Object, scene: bpy.types.Scene, holdout: bool
) -> Iterator[str]:
    kind = obj.type
    if kind in _TYPES_LEFT_OUT:
        yield f"{_TYPES_LEFT_OUT[kind]} are not supported yet; it is left out"
    elif kind in _GREASE_PENCIL:
        yield "Grease Pencil needs a depth pass, which is not supported yet"
    if kind not in {"MESH", "LIGHT"}:
        return
    for linking in (obj.light_linking, top.light_linking):
        if linking.receiver_collection or linking.blocker_collection:
            yield "light and shadow linking are not supported yet; its light reaches everything"
    if kind == "LIGHT":
        return
    if holdout:
        yield "holdout is not supported yet; it is rendered as usual"
    if obj.is_shadow_catcher or top.is_shadow_catcher:
        yield "shadow catchers are not supported yet; it is rendered as usual"
    if obj.cycles.is_caustics_caster:
        yield "shadow caustics are not supported yet; its caustics are path traced"
    if obj.modifiers and _subdivides_adaptively(obj, scene):
        yield "adaptive subdivision is not supported yet; the modifier's levels are used"
    if scene.render.use_simplify and _is_culled(obj, scene):
        yield "culling is not supported yet; it is always rendered"


def object_differences(
    obj: bpy.types.Object,
    top: bpy.types.Object,  # The instancer, or the object again.
    scene: bpy.types.Scene,
    *,
    show_self: bool,
    show_hair: bool,
    holdout: bool,
) -> list[str]:
    found = list(_object_features(obj, top, scene, holdout)) if show_self else []
    if show_hair and _has_hair(obj):
        found.append("particle hair is not supported yet; it is left out")
    return [f'Object "{obj.name}": {text}.' for text in found]


def camera_differences(camera: bpy.types.Object | None) -> Iterator[str]:
    if camera and camera.type == "CAMERA" and camera.data.type not in {"PERSP", "ORTHO"}:
        kind = "panoramic" if camera.data.type == "PANO" else "custom"
        yield f'Camera "{camera.name}": {kind} cameras are not supported yet; it is perspective.'


def world_differences(world: bpy.types.World | None) -> Iterator[str]:
    if world and not getattr(world.cycles, "use_shadows", True):
        yield f'World "{world.name}": turning shadows off is not supported yet.'


def _passes(layer: bpy.types.ViewLayer) -> list[str]:
    names = [
        prop.name
        for owner in (layer, layer.cycles)
        for name, prop in owner.bl_rna.properties.items()
        if name.startswith(_PASS_PREFIXES) and name not in _NOT_PASSES and getattr(owner, name)
    ]
    return names + [item.name for item in (*layer.aovs, *layer.lightgroups)]


def scene_differences(
    scene: bpy.types.Scene, layer: bpy.types.ViewLayer, space: bpy.types.SpaceView3D | None
) -> Iterator[str]:
    cycles, render = scene.cycles, scene.render
    suffix = "" if space else "_render"
    if cycles.use_fast_gi:
        yield "Fast GI Approximation is not supported yet; all light is path traced."
    if getattr(cycles, "use_pixel_jitter", False):
        yield "Pixel jitter is not supported yet; the pixel filter is used."
    shrinks = getattr(cycles, f"texture_resolution{suffix}", 1) < 1
    if render.use_simplify and (shrinks or getattr(cycles, f"texture_limit{suffix}") != "OFF"):
        yield "Simplify's texture limit is not supported yet; textures keep their size."
    if hasattr(bpy.data, "colorspace"):
        colours = bpy.data.colorspace
        if colours.working_space_interop_id != "lin_rec709_scene":
            yield f"The working space {colours.working_space} is not supported yet; colours differ."
    if space:
        if space.shading.cycles.render_pass != "COMBINED":
            yield "Viewport: render passes are not supported yet; Combined is shown."
        return
    if render.use_motion_blur and layer.use_motion_blur:
        yield "Motion blur is not supported yet; the frame is sharp."
    if passes := _passes(layer):
        yield f'View layer "{layer.name}": passes are not supported yet: {", ".join(passes)}.'
