"""The table of everything outside node trees that Kiln cannot render yet.

Warnings, the compatibility report and docs/support.md all come from it. Nothing may differ
silently, and a feature that lands only has to drop its row.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import bpy
import numpy as np
from mathutils import Matrix

from .. import binding as kiln
from ..behaviours import NEWEST_BLENDER, blender_has, is_blender_too_new, takes_volume_steps
from . import color
from .attributes import stored_values
from .denoising import STORED_DLSS, splits_frame_for_optix, stored_denoiser
from .differences import Block, Difference
from .file_signatures import first_bytes, is_webp_with_alpha
from .names import name_of
from .particle_hair import hair_modifiers
from .passes import missing_passes, passes_of, shown_pass
from .splats import are_splats
from .subdivision import adaptive_modifier
from .voxel_motion import has_velocity_grids

_SCATTERING = ("Scatter", "Principled", "Coefficients")

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Gap(Generic[Subject]):
    key: str  # The report's "feature". Scripts rely on it.
    what: str
    instead: str
    applies: Callable[[Subject], object]  # A list also names the cases.


class Kind(NamedTuple):
    """What most objects have in common with many others."""

    type: str  # Empty when only its particles show.
    has_modifiers: bool
    scene: bpy.types.Scene


class Placed(NamedTuple):
    obj: bpy.types.Object
    source: bpy.types.Object  # What an instance is a temporary copy of, or the object again.
    scene: bpy.types.Scene
    type: str  # As its kind's.
    matrix: Matrix  # Of its first instance. Unlike `obj`, it always has the instancer's share.


@dataclass(frozen=True)
class ObjectGap(Gap[Placed]):
    # Asked once for each kind. Only objects of the kinds that pass are asked whether it applies.
    concerns: Callable[[Kind], object]


class Layer(NamedTuple):
    scene: bpy.types.Scene
    layer: bpy.types.ViewLayer
    space: bpy.types.SpaceView3D | None  # None in a final render.


class ImageFile(NamedTuple):
    path: Path
    scene: bpy.types.Scene


class Baked(NamedTuple):
    type: kiln.BakeType
    samples: int
    needs_uv: bool  # One of its materials reads the default map.


class Shaded(NamedTuple):
    """Some geometry, or the world, with one of its materials."""

    type: str  # An object's, with particle hair as CURVES, or WORLD.
    needs: kiln.Needs
    graph: str
    scene: bpy.types.Scene
    layer: bpy.types.ViewLayer | None  # None in the viewport.
    is_diced: bool = False
    is_catcher: bool = False
    is_turned: bool = False  # Known only where the material reads normals by name.


def _accidental_names(it: Shaded) -> list[str]:
    """Those for which Cycles gives stray numbers, or a space that depends on instancing."""
    is_mesh = it.type == "MESH"
    is_stray = blender_has("StrayUndisplacedAttribute") and not it.needs.displaces
    accidents = {
        "N": is_mesh and it.is_turned and blender_has("NormalAttributeFollowsInstancing"),
        "P": blender_has("PositionAttribute") and it.type in {"CURVES", "POINTCLOUD"},
        "generated_transform": is_mesh,
        "undisplaced": is_mesh and is_stray,
        "undisplaced_N": is_mesh and it.needs.displaces,
        "shadow_transparency": it.type == "CURVES",
    }
    return [name for name in sorted(it.needs.attributes) if accidents.get(name)]


def _fading_passes(it: Shaded) -> bool:
    layer = it.layer
    if layer is None or not it.needs.volume or takes_volume_steps(it.scene):
        return False
    if not any(f'"ShaderNodeVolume{kind}"' in it.graph for kind in _SCATTERING):
        return False
    stores_guides = layer.cycles.denoising_store_passes
    kinds = ("z", "position", "normal", "uv", "vector", "object_index", "material_index")
    return (
        any(getattr(layer, f"use_pass_{kind}") for kind in kinds)
        or stores_guides
        or bool(layer.aovs)
    )


def _has_view_dependent_volume(it: Shaded) -> bool:
    if not it.needs.volume or takes_volume_steps(it.scene):
        return False
    # With a surface, Fresnel is far more likely to be that one's.
    nodes = () if it.needs.surface else ('"ShaderNodeLayerWeight"', '"ShaderNodeFresnel"')
    return any(word in it.graph for word in (',"Incoming"]', *nodes))


def _may_texture_the_world_volume(it: Shaded) -> bool:
    if it.type != "WORLD" or not it.needs.volume:
        return False
    return any(f'"ShaderNodeTex{kind}"' in it.graph for kind in ("Noise", "Voronoi", "Wave"))


def _reads_a_colour_grid(it: Shaded) -> bool:
    named = '"Color Attribute":{"type":"STRING","value":"'
    if it.type != "VOLUME" or takes_volume_steps(it.scene):
        return False
    return it.graph.count(named) > it.graph.count(f'{named}"')


def _marches_voxels_of_a_node(it: Shaded) -> bool:
    if it.type != "VOLUME" or not blender_has("PrincipledVolumeReadsOneVoxel"):
        return False
    nodes = ('"ShaderNodeAttribute"', '"ShaderNodeVolumeInfo"')
    return takes_volume_steps(it.scene) and any(name in it.graph for name in nodes)


def _is_blurred_modified_mesh(kind: Kind) -> bool:
    return kind.type == "MESH" and kind.has_modifiers and kind.scene.render.use_motion_blur


def _is_traced_otherwise_on_gpus(it: Placed) -> bool:
    scene = it.scene
    if it.type != "CURVES":
        return scene.cycles_curves.shape == "THICK" and bool(hair_modifiers(it.source, True))
    is_blurred = scene.render.use_motion_blur and "velocity" in it.obj.data.attributes
    return is_blurred or scene.cycles_curves.shape == "THICK"


def _stores_albedo(scene: bpy.types.Scene) -> bool:
    layers = (layer for layer in scene.view_layers if layer.use)
    return any(layer.cycles.denoising_store_passes for layer in layers)


def _has_local_lamps(scene: bpy.types.Scene, least: int) -> bool:
    # A light's preview leaves a lamp without data in the scene that all previews share.
    lamps = (obj.data for obj in scene.objects if obj.type == "LIGHT")
    local = (lamp for lamp in lamps if lamp and lamp.type != "SUN")
    return len(list(islice(local, least))) == least


def _is_flattened(it: Placed) -> bool:
    obj, scene, scale = it.obj, it.scene, it.matrix.to_scale()
    if obj.data.type == "POINT":  # The light tree gives its branch the other lamps' directions.
        return scale.z == 0 and scene.cycles.use_light_tree and _has_local_lamps(scene, 2)
    if obj.data.type == "SUN":
        return scale.z == 0
    if obj.data.type != "SPOT":
        return False
    return 0 in scale[:] if obj.data.shadow_soft_size > 0 else scale.z == 0 != scale.length


def _has_generated_tiles(image: bpy.types.Image) -> bool:
    is_in_no_file = not image.filepath and not image.packed_files
    return blender_has("GeneratedTilesAreMagenta") and len(image.tiles) > 1 and is_in_no_file


def _has_misread_alpha(it: ImageFile) -> bool:
    is_suspect = blender_has("WebpAlphaMisread") and it.path.suffix.lower() == ".webp"
    return is_suspect and is_webp_with_alpha(first_bytes(it.path))


def _bumps_flat_custom_normals(obj: bpy.types.Object) -> bool:
    if not obj.data.has_custom_normals:
        return False
    looks = (slot.material for slot in obj.material_slots)
    if not any(look and look.displacement_method == "BOTH" for look in looks):
        return False
    is_flat = stored_values(obj.data, "sharp_face")
    return is_flat is not None and bool(is_flat.any())


def _shares_a_light_tree(kind: Kind) -> bool:
    """Cycles misweighs a branch that is a linked lamp's sibling, which takes two more lamps."""
    scene = kind.scene
    return kind.type == "LIGHT" and scene.cycles.use_light_tree and _has_local_lamps(scene, 3)


def _is_diced_with_velocity(it: Placed) -> bool:
    if "velocity" not in it.obj.data.attributes:
        return False
    return adaptive_modifier(it.source, it.scene, is_final=True) is not None


def _is_diced_and_deforms(it: Placed) -> bool:
    is_diced = adaptive_modifier(it.source, it.scene, is_final=True) is not None
    return is_diced and it.source.is_deform_modified(it.scene, "RENDER")


def _has_diagonal_voxels(it: Placed) -> bool:
    """Cycles steps by the least that a voxel's diagonal spans along an axis, unless that is 0."""
    spans = np.abs(np.array(it.matrix)[:3, :3].sum(axis=1))
    return bool(spans.min() < 1e-6 * spans.max())


def _has_velocities(it: Placed) -> bool:
    is_smoke = it.obj.type != "VOLUME"
    return is_smoke or has_velocity_grids(it.obj.data)


def _has_passes_of_one_sample(scene: bpy.types.Scene) -> bool:
    kinds = ("z", "position", "object_index", "material_index")
    return any(getattr(layer, f"use_pass_{kind}") for layer in scene.view_layers for kind in kinds)


def _has_changing_splats(it: Placed) -> bool:
    source = it.source
    return are_splats(it.obj.data) and bool(source.modifiers) and source.cycles.use_deform_motion


def _has_orthographic_pass(it: Layer, kind: str) -> bool:
    camera = it.scene.camera
    if it.space or not camera or getattr(camera.data, "type", "") != "ORTHO":
        return False
    return any(each.type == kind for each in passes_of(it.scene, it.layer))


def _jitters_by_batch(it: Layer) -> bool:
    scene = it.scene
    is_fixed = "override_pixel_jitter_sample" in scene
    is_on = getattr(scene.cycles, "use_pixel_jitter", False)
    return is_on and not is_fixed and not it.space and scene.cycles.samples > 1


# fmt: off
OBJECTS: tuple[ObjectGap, ...] = (
    ObjectGap("splat_motion", "motion blur of the size, rotation and colour of Gaussian splats",
        "only their positions are blurred", _has_changing_splats,
        concerns=lambda kind: kind.type == "POINTCLOUD" and kind.scene.render.use_motion_blur),
    ObjectGap("splat_depth", "Cycles' random choice of a splat in Depth, Position and the indices",
        "these passes have other noise", lambda it: are_splats(it.obj.data),
        concerns=lambda kind: kind.type == "POINTCLOUD" and _has_passes_of_one_sample(kind.scene)),
    ObjectGap("blurred_voxels", "Cycles 5's sampling errors in a volume that its velocities blur",
        "it can be a few percent denser, unless Biased is on", _has_velocities,
        concerns=lambda kind: kind.type == "VOLUME" and kind.scene.render.use_motion_blur
        and not takes_volume_steps(kind.scene)),
    ObjectGap("flattened_spot",
        "suns, spots and point lamps with a scale of zero",
        "suns and spots are dark, and point lamps shine all around",
        _is_flattened, concerns=lambda kind: kind.type == "LIGHT"),
    ObjectGap("clamp_with_linking", "Cycles' exact Clamp Direct in a scene with linked lights",
        "the other lights can differ by a few percent",
        lambda it: it.source.light_linking.receiver_collection,
        concerns=lambda kind: kind.scene.cycles.sample_clamp_direct > 0),
    ObjectGap("linking_in_light_tree",
        "the extra light that Cycles' light tree gives in rare layouts with a linked lamp",
        "the picture is as in Cycles without Light Tree",
        lambda it: it.source.light_linking.receiver_collection and it.obj.data.type != "SUN",
        concerns=_shares_a_light_tree),
    ObjectGap("bump_on_flat_faces", "Displacement and Bump on flat faces that have custom normals",
        "they are shaded as smooth faces are", lambda it: _bumps_flat_custom_normals(it.obj),
        concerns=lambda kind: kind.type == "MESH" and blender_has("BumpKeepsCustomNormalsFlat")),
    ObjectGap("diced_velocity", "Cycles' ignoring of a diced mesh's velocity, as in 4.2 and 5.3",
        "the mesh is blurred by it", _is_diced_with_velocity, concerns=_is_blurred_modified_mesh),
    ObjectGap("diced_deformation", "Cycles' wrong blur of a diced mesh that deforms, before 4.5",
        "it is blurred as in later releases", _is_diced_and_deforms,
        concerns=lambda kind: blender_has("SubdividesTwice") and _is_blurred_modified_mesh(kind)),
    ObjectGap("diagonal_voxels", "Cycles' far longer steps in a volume turned by 45 degrees",
        "fine detail is more opaque", _has_diagonal_voxels,
        concerns=lambda kind: kind.type == "VOLUME" and takes_volume_steps(kind.scene)),
    ObjectGap("gpu_curves", "the way Cycles 4 traces round or velocity-blurred curves on a GPU",
        "they are as on its CPU", _is_traced_otherwise_on_gpus,
        concerns=lambda kind: blender_has("GpuTracesCurvesDifferently")
        and kind.scene.cycles.device == "GPU"),
    ObjectGap("catcher_albedo",
        "the world's colour in a shadow catcher's Denoising Albedo",
        "the pass has the catcher's own colour", lambda it: it.source.is_shadow_catcher,
        # Every new lamp has the flag, which means something else for it.
        concerns=lambda kind: kind.type != "LIGHT" and _stores_albedo(kind.scene)),
)
_PIECES = {"CURVES", "POINTCLOUD"}
SHADING: tuple[Gap[Shaded], ...] = (
    Gap("volume_in_points", "volumes in points and curves, which Cycles enters but never leaves",
        "they have no volume", lambda it: it.type in _PIECES and it.needs.volume),
    Gap("subsurface_on_points", "subsurface scattering on points and curves",
        "it is diffuse", lambda it: it.type in _PIECES and it.needs.subsurface),
    Gap("hair_shader_on_points", "hair shaders on points or diced meshes, which have no tangent",
        "Kiln chooses a tangent of its own",
        lambda it: (it.type == "POINTCLOUD" or it.is_diced) and '"ShaderNodeBsdfHair' in it.graph),
    Gap("tangent_on_points", "the Geometry node's Tangent on points, where Cycles has none",
        "it is radial", lambda it: it.type == "POINTCLOUD" and ',"Tangent"]' in it.graph),
    Gap("displacement_on_points", "true displacement on points and curves, which only shades them",
        "its bump differs", lambda it: it.type in _PIECES and it.needs.displaces),
    Gap("bump_on_curves", "Cycles' exact bump on curves in the Normal pass", "it differs a little",
        lambda it: it.type == "CURVES" and it.layer and it.layer.use_pass_normal
        and '"ShaderNodeBump"' in it.graph),
    Gap("tangent_in_volume", "the Geometry node's Tangent in a volume, which is NaN in Cycles",
        "it is radial", lambda it: it.needs.volume and ',"Tangent"]' in it.graph),
    Gap("view_in_volume", "Cycles 5's exact sampling of view-dependent volumes",
        "they can be denser", _has_view_dependent_volume),
    Gap("textured_world_volume", "Cycles' sampling errors in a finely textured world volume",
        "it can be denser, and it ends 16,000 km from the origin", _may_texture_the_world_volume),
    Gap("colour_grid", "Cycles 5's exact sampling of a colour grid with hard edges",
        "the volume can be a few percent darker", _reads_a_colour_grid),
    Gap("marched_voxels",
        "Cycles 5's random choice of a voxel for Attribute and Volume Info nodes, with Biased on",
        "dense, uneven grids can be more opaque", _marches_voxels_of_a_node),
    Gap("clamp_in_volume", "Cycles' exact Clamp Direct in volumes, which depends on its steps",
        "the volume's brightest places differ",
        lambda it: it.needs.volume and it.scene.cycles.sample_clamp_direct > 0),
    Gap("clamp_of_textured_light", "Cycles' exact Clamp Direct on a mesh with textured emission",
        "its light can be a few percent darker",
        lambda it: it.type == "MESH" and it.needs.varying_emission
        and it.scene.cycles.sample_clamp_direct > 0),
    Gap("surface_on_voxels", "the hull on which Cycles shows a volume object's surface shader",
        "the shader appears on a larger box", lambda it: it.type == "VOLUME" and it.needs.surface),
    Gap("catcher_volume", "volumes in shadow catchers", "they catch no shadow",
        lambda it: it.is_catcher and it.needs.volume),
    Gap("diced_displacement", "Cycles' exact dicing of a displaced mesh",
        "detail finer than the dicing rate differs", lambda it: it.is_diced and it.needs.displaces),
    Gap("diced_pointiness", "Cycles 5.3's Pointiness on a diced mesh, which varies between renders",
        "it is that of the cage", lambda it: it.is_diced and "pointiness" in it.needs.attributes),
    Gap("passes_behind_volumes",
        "Cycles 5's fading of data passes, denoising data and AOVs behind volumes",
        "they fade with the share of paths that scatter", _fading_passes),
    Gap("inner_attributes", "reading Cycles' internal attributes by their names",
        "they read as zero, and N is in the object's space", _accidental_names),
)
INSTANCERS: tuple[Gap[bpy.types.Object], ...] = (
    Gap("instance_attributes",
        "attributes of geometry-nodes instances before Blender 4.5, which hides them from Python",
        "the Attribute node reads the object's properties",
        lambda it: not blender_has("InstanceAttributesInPython")
            and any(m.type == "NODES" for m in it.modifiers)),
)
BAKES: tuple[Gap[Baked], ...] = (
    Gap("position_bake", "Cycles' summing of a Position bake over its samples",
        "the texels hold their positions, as with one sample",
        lambda it: it.type == kiln.BakeType.POSITION and it.samples > 1),
    Gap("uv_bake", "Cycles' black UV bake where no material reads the UV map", "it holds the map",
        lambda it: it.type == kiln.BakeType.UV and not it.needs_uv),
)
OVERLAPS = Gap[object]("overlapping_faces",
    "the light that Cycles' rounding lets onto faces that overlap exactly, on a slant, in a "
    "shared mesh, or with motion blur or subsurface scattering",
    "they shadow each other until they are moved a little apart", lambda _: True)
CAMERAS: tuple[Gap[bpy.types.Camera], ...] = (
    Gap("custom_camera", "custom cameras", "it is perspective", lambda it: it.type == "CUSTOM"),
)
IMAGES: tuple[Gap[bpy.types.Image], ...] = (
    Gap("painted_tiles", "unsaved paint on UDIM tiles after the first, in a window",
        "save or pack the image to see it",
        lambda it: len(it.tiles) > 1 and it.is_dirty and not bpy.app.background),
    Gap("generated_tiles", "Cycles 4.2's magenta on generated UDIM tiles after the first",
        "they have their own colours", _has_generated_tiles),
    Gap("working_space", "working spaces other than Linear Rec.709 without PyOpenColorIO",
        "its colours differ",
        lambda it: not it.colorspace_settings.is_data and not color.can_reach_working_space()),
)
IMAGE_FILES: tuple[Gap[ImageFile], ...] = (
    Gap("webp_alpha", "the straight alpha of WebP files as Cycles 4.5 and 5.0 misread it",
        "their colours are multiplied by it", _has_misread_alpha),
)
SCENES: tuple[Gap[Layer], ...] = (
    Gap("newer_blender", "a Blender newer than {}.{}".format(*NEWEST_BLENDER),
        "changes to Cycles since then are missing",
        lambda _: is_blender_too_new()),
    Gap("jitter_order",
        "Cycles' pixel jitter with several samples, which moves on as often as its timing has it",
        "each sample has an offset of its own", _jitters_by_batch),
    Gap("optix_seams", "denoising with OptiX in one piece, past 4,096 pixels across",
        "a faint seam can show there, which Open Image Denoise does not leave",
        lambda it: not it.space and splits_frame_for_optix(it.scene)),
    Gap("dlss_denoiser", "the viewport's DLSS denoiser", "Open Image Denoise is used",
        lambda it: it.space and it.scene.cycles.use_preview_denoising
        and stored_denoiser(it.scene.cycles, "preview_") == STORED_DLSS),
    Gap("viewport_motion_pass", "the viewport's passes of motion, and those for debugging volumes",
        "Combined is shown", lambda it: it.space and shown_pass(it.space) is None),
)
VIEW_LAYERS: tuple[Gap[Layer], ...] = (
    Gap("passes", "some passes", "they stay black",
        lambda it: not it.space and missing_passes(it.scene, it.layer)),
    Gap("orthographic_world_motion",
        "the Denoising Backward Motion that Cycles gives the world behind an orthographic camera",
        "it is zero", lambda it: _has_orthographic_pass(it, "denoising_backward_motion")),
    Gap("orthographic_vectors",
        "the skewed Vector pass of an orthographic camera, before Cycles 5.2",
        "it has the true motion",
        lambda it: blender_has("SkewedOrthographicVectors")
        and _has_orthographic_pass(it, "vector")),
)
# fmt: on
ALL = (
    *OBJECTS,
    *SHADING,
    *INSTANCERS,
    *BAKES,
    OVERLAPS,
    *CAMERAS,
    *IMAGES,
    *IMAGE_FILES,
    *SCENES,
    *VIEW_LAYERS,
)


def _found(gaps: Iterable[Gap[Subject]], subject: Subject) -> Iterator[tuple[str, str]]:
    for gap in gaps:
        if cases := gap.applies(subject):
            named = f" ({', '.join(cases)})" if isinstance(cases, list) else ""
            yield gap.key, f"no support yet for {gap.what}{named}; {gap.instead}."


class ObjectChecks:
    """For one evaluation of a scene."""

    def __init__(self) -> None:
        self._gaps: dict[tuple[str, bool], list[ObjectGap]] = {}

    def of(self, placed: Placed, has_modifiers: bool) -> list[Difference]:
        gaps = self._gaps.get(key := (placed.type, has_modifiers))
        if gaps is None:
            kind = Kind(*key, placed.scene)
            gaps = self._gaps[key] = [gap for gap in OBJECTS if gap.concerns(kind)]
        found = [gap for gap in gaps if gap.applies(placed)]
        return at_object(placed.obj, _found(found, placed)) if found else []


def shading_gaps(shaded: Iterable[Shaded]) -> list[tuple[str, str]]:
    return list(dict.fromkeys(found for each in shaded for found in _found(SHADING, each)))


def at_object(obj: bpy.types.Object, gaps: Iterable[tuple[str, str]]) -> list[Difference]:
    return [
        Difference(f'Object "{name_of(obj)}": {text}', key, object=Block.of(obj))
        for key, text in gaps
    ]


def instancer_differences(obj: bpy.types.Object) -> list[Difference]:
    """For one whose instances have a material that reads its attributes."""
    return at_object(obj, _found(INSTANCERS, obj))


def overlap_differences(obj: bpy.types.Object) -> list[Difference]:
    """For one that is known to have such faces."""
    return at_object(obj, _found([OVERLAPS], obj))


def bake_differences(baked: Baked) -> list[str]:
    return [f"Bake: {text}" for _, text in _found(BAKES, baked)]


def camera_differences(camera: bpy.types.Object | None) -> Iterator[Difference]:
    if camera and camera.type == "CAMERA":
        for key, text in _found(CAMERAS, camera.data):
            yield Difference(f'Camera "{name_of(camera)}": {text}', key, object=Block.of(camera))


def image_differences(image: bpy.types.Image) -> Iterator[Difference]:
    for key, text in _found(IMAGES, image):
        yield Difference(f'Image "{name_of(image)}": {text}', key, image=Block.of(image))


def file_differences(
    scene: bpy.types.Scene, files: Iterable[tuple[Block, str]]
) -> Iterator[Difference]:
    for image, path in files:
        for key, text in _found(IMAGE_FILES, ImageFile(Path(path), scene)):
            yield Difference(f'Image "{image.name}": {text}', key, image=image)


def scene_differences(
    scene: bpy.types.Scene, layer: bpy.types.ViewLayer, space: bpy.types.SpaceView3D | None
) -> Iterator[Difference]:
    for gaps, place in ((SCENES, "Scene"), (VIEW_LAYERS, f'View layer "{name_of(layer)}"')):
        for key, text in _found(gaps, Layer(scene, layer, space)):
            yield Difference(f"{place}: {text}", key)
