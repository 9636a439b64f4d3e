"""What a scene is made of. Names, meanings and defaults are those of kiln.h.

Where an array is asked for, `bytes` hold its packed 32-bit values. Items made of plain values and
`bytes` compare by value, so a host can tell whether an edit changed anything.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike, NDArray

from .enums import (
    Alpha,
    Displacement,
    Domain,
    EmissionSampling,
    Filter,
    Guides,
    LightType,
    Prefilter,
    Projection,
    Quality,
    Ray,
    Role,
    Shape,
)

ALL_SETS = 2**64 - 1
IDENTITY = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)


class Rect(NamedTuple):
    """Pixels, from the frame's bottom left corner."""

    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0


WHOLE_FRAME = Rect()


@dataclass(kw_only=True, slots=True)
class Attribute:
    name: str = ""
    role: Role = Role.NONE
    domain: Domain = Domain.POINT
    components: int = 1
    values: ArrayLike = ()


@dataclass(kw_only=True, slots=True, eq=False)
class Mesh:
    name: str = ""
    positions: ArrayLike = ()
    corner_vertices: ArrayLike = ()
    triangle_corners: ArrayLike | None = None  # None: each three corners are a triangle.
    triangle_faces: ArrayLike | None = None
    face_count: int = 0
    face_slots: ArrayLike | None = None
    normal_domain: Domain = Domain.FACE
    normals: ArrayLike | None = None
    attributes: Sequence[Attribute] = ()
    generated_scale: Sequence[float] = (1.0, 1.0, 1.0)
    generated_offset: Sequence[float] = (0.0, 0.0, 0.0)
    shape: Shape = Shape.TRIANGLES
    radii: ArrayLike | None = None
    curve_starts: ArrayLike = ()
    curve_pieces: int = 4
    edges: ArrayLike = ()
    motion_positions: ArrayLike = ()  # `positions` at each step.
    motion_radii: ArrayLike | None = None
    motion_normals: ArrayLike | None = None
    dicing_levels: int = 0
    dicing_curved: bool = False
    dicing_length: float = 1.0
    dicing_space: Sequence[float] = IDENTITY
    dicing_perspective: bool = False
    dicing_window: Sequence[float] = (0.0, 0.0, 0.0, 0.0)
    dicing_offscreen_scale: float = 1.0
    voxel_path: str = ""
    voxel_file: bytes = b""
    voxel_clipping: float = 0.001
    voxel_step: float = 0.0
    voxel_density_in_object: bool = True


@dataclass(kw_only=True, slots=True, eq=False)
class Image:
    name: str = ""
    path: str = ""
    file: bytes = b""
    pixels: NDArray | None = None  # Shape (height, width, 4), bottom row first; uint8 or floats.
    bytes_as_floats: bool = False  # The floats are an 8-bit image's values over 255.
    color_space: str = "sRGB"
    is_data: bool = False
    alpha: Alpha = Alpha.STRAIGHT
    color_transform: str = ""
    movie_frame: int = 0


@dataclass(kw_only=True, slots=True)
class Material:
    name: str = ""
    graph: str = ""
    emission_sampling: EmissionSampling = EmissionSampling.AUTO
    displacement: Displacement = Displacement.BUMP
    transparent_shadow: bool = True
    bump_map_correction: bool = True
    pass_index: int = 0
    volume_step_rate: float = 1.0


@dataclass(kw_only=True, slots=True)
class Light:
    name: str = ""
    type: LightType = LightType.POINT
    strength: Sequence[float] = (10.0, 10.0, 10.0)
    material: int = 0
    normalize: bool = True
    radius: float = 0.0
    soft_falloff: bool = True
    spot_size: float = math.pi / 4
    spot_blend: float = 0.15
    sun_angle: float = 0.0
    size_x: float = 1.0
    size_y: float = 1.0
    ellipse: bool = False
    spread: float = math.pi
    multiple_importance: bool = True
    cast_shadow: bool = True
    max_bounces: int = 1024
    portal: bool = False


@dataclass(kw_only=True, slots=True)
class Object:
    name: str = ""
    mesh: int = 0
    light: int = 0
    materials: Sequence[int] = ()
    transforms: ArrayLike = IDENTITY  # 12 for each instance: the top three rows.
    random_ids: ArrayLike | None = None
    visibility: int = Ray.ALL
    color: Sequence[float] = (1.0, 1.0, 1.0, 1.0)
    pass_index: int = 0
    terminator_geometry_offset: float = 0.1
    terminator_shading_offset: float = 0.0
    light_group: str = ""
    asset_name: str = ""
    light_sets: int = ALL_SETS
    shadow_sets: int = ALL_SETS
    receiver_set: int = 0
    blocker_set: int = 0
    holdout: bool = False
    shadow_catcher: bool = False
    ao_distance: float = 0.0
    attributes: Sequence[Attribute] = ()
    motion_transforms: ArrayLike | None = None  # `transforms` at each step.


@dataclass(kw_only=True, slots=True)
class World:
    material: int = 0
    visibility: int = Ray.ALL
    importance_sampling: bool = True
    map_resolution: int = 0
    max_bounces: int = 1024
    light_group: str = ""
    cast_shadow: bool = True
    attributes: Sequence[Attribute] = ()


@dataclass(kw_only=True, slots=True)
class Camera:
    projection: Projection = Projection.PERSPECTIVE
    to_world: Sequence[float] = IDENTITY
    left: float = -0.36
    right: float = 0.36
    bottom: float = -0.2025
    top: float = 0.2025
    clip_start: float = 0.1
    clip_end: float = 1000.0
    aperture_radius: float = 0.0
    focus_distance: float = 10.0
    aperture_blades: int = 0
    aperture_rotation: float = 0.0
    aperture_ratio: float = 1.0
    fisheye_fov: float = math.pi
    fisheye_polynomial: Sequence[float] = (0.0, 1.0, 0.0, 0.0, 0.0)
    eye_offset: float = 0.0
    convergence_distance: float = 0.0
    pole_merge_from: float = 0.0
    pole_merge_to: float = 0.0
    motion_transforms: Sequence[float] = ()  # `to_world` at each step.
    motion_zoom: Sequence[float] = (1.0, 1.0)
    shutter_curve: Sequence[float] = ()
    rolling_shutter: float = 0.0
    window: Sequence[float] = (0.0, 1.0, 0.0, 1.0)


@dataclass(kw_only=True, slots=True)
class Settings:
    blender_version: int = 503
    width: int = 1920
    height: int = 1080
    border: Rect = WHOLE_FRAME
    tile_size: int = 2048
    samples: int = 128
    sample_offset: int = 0
    seed: int = 0
    time_limit: float = 0.0
    max_bounces: int = 12
    diffuse_bounces: int = 4
    glossy_bounces: int = 4
    transmission_bounces: int = 12
    transparent_bounces: int = 8
    min_bounces: int = 0
    min_transparent_bounces: int = 0
    clamp_direct: float = 0.0
    clamp_indirect: float = 10.0
    reflective_caustics: bool = True
    refractive_caustics: bool = True
    filter_glossy: float = 1.0
    filter: Filter = Filter.BLACKMAN_HARRIS
    filter_width: float = 1.5
    exposure: float = 1.0
    transparent_film: bool = False
    transparent_glass: bool = False
    transparent_glass_roughness: float = 0.1
    light_tree: bool = True
    color_config: str = ""
    passes: str = ""
    adaptive_threshold: float = 0.0
    adaptive_min_samples: int = 0
    pass_alpha_threshold: float = 0.5
    mist_start: float = 5.0
    mist_depth: float = 25.0
    mist_falloff: float = 2.0
    volume_bounces: int = 0
    volume_step_rate: float = 1.0
    volume_max_steps: int = 1024
    ao_bounces: int = 0
    ao_factor: float = 1.0
    ao_distance: float = 10.0
    ao_added: float = 0.0
    texture_limit: int = 0
    texture_scale: float = 1.0
    motion_blur: bool = True


@dataclass(kw_only=True, slots=True)
class Denoising:
    library: str = ""
    guides: Guides = Guides.ALBEDO_AND_NORMAL
    prefilter: Prefilter = Prefilter.ACCURATE
    quality: Quality = Quality.HIGH
    start_sample: int = 0
    use_gpu: bool = False
