"""The structs and functions of kiln.h, under the same names. A test holds them to the header."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

API_VERSION = 3


def _struct(name: str, /, **fields: Any) -> Any:
    return type(name, (Structure,), {"_fields_": list(fields.items())})


def _sized(name: str, /, **fields: Any) -> Any:
    return _struct(name, struct_size=c_size_t, **fields)


def _list_of(struct: Any) -> Any:
    return POINTER(POINTER(struct))


Rect = _struct("kiln_rect", x=c_uint32, y=c_uint32, width=c_uint32, height=c_uint32)

Attribute = _sized(
    "kiln_attribute",
    name=c_char_p,
    role=c_uint32,
    domain=c_uint32,
    components=c_uint32,
    value_count=c_size_t,
    values=c_void_p,
)

Mesh = _sized(
    "kiln_mesh",
    name=c_char_p,
    vertex_count=c_size_t,
    positions=c_void_p,
    corner_count=c_size_t,
    corner_vertices=c_void_p,
    triangle_count=c_size_t,
    triangle_corners=c_void_p,
    triangle_faces=c_void_p,
    face_count=c_size_t,
    face_slots=c_void_p,
    normal_domain=c_uint32,
    normals=c_void_p,
    attribute_count=c_size_t,
    attributes=_list_of(Attribute),
    generated_scale=c_float * 3,
    generated_offset=c_float * 3,
    shape=c_uint32,
    radii=c_void_p,
    curve_count=c_size_t,
    curve_starts=c_void_p,
    curve_pieces=c_uint32,
    edge_count=c_size_t,
    edges=c_void_p,
    motion_steps=c_uint32,
    motion_positions=c_void_p,
    motion_radii=c_void_p,
    motion_normals=c_void_p,
    dicing_levels=c_uint32,
    dicing_curved=c_uint32,
    dicing_length=c_float,
    dicing_space=c_float * 12,
    dicing_perspective=c_uint32,
    dicing_window=c_float * 4,
    dicing_offscreen_scale=c_float,
    voxel_path=c_char_p,
    voxel_file=c_void_p,
    voxel_file_size=c_size_t,
    voxel_clipping=c_float,
    voxel_step=c_float,
    voxel_density_in_object=c_uint32,
)

Image = _sized(
    "kiln_image",
    name=c_char_p,
    path=c_char_p,
    file_size=c_size_t,
    file=c_void_p,
    width=c_uint32,
    height=c_uint32,
    pixel_format=c_uint32,
    pixels=c_void_p,
    color_space=c_char_p,
    is_data=c_uint32,
    alpha=c_uint32,
    color_transform=c_char_p,
    movie_frame=c_uint32,
)

Material = _sized(
    "kiln_material",
    name=c_char_p,
    graph=c_char_p,
    emission_sampling=c_uint32,
    displacement=c_uint32,
    transparent_shadow=c_uint32,
    bump_map_correction=c_uint32,
    pass_index=c_int32,
    unused=c_uint32,
    volume_step_rate=c_float,
)

Light = _sized(
    "kiln_light",
    name=c_char_p,
    type=c_uint32,
    strength=c_float * 3,
    material=c_uint64,
    normalize=c_uint32,
    radius=c_float,
    soft_falloff=c_uint32,
    spot_size=c_float,
    spot_blend=c_float,
    sun_angle=c_float,
    size_x=c_float,
    size_y=c_float,
    ellipse=c_uint32,
    spread=c_float,
    multiple_importance=c_uint32,
    cast_shadow=c_uint32,
    max_bounces=c_uint32,
    unused=c_uint32,
    portal=c_uint32,
)

Object = _sized(
    "kiln_object",
    name=c_char_p,
    mesh=c_uint64,
    light=c_uint64,
    material_count=c_size_t,
    materials=c_void_p,
    instance_count=c_size_t,
    transforms=c_void_p,
    random_ids=c_void_p,
    visibility=c_uint32,
    color=c_float * 4,
    pass_index=c_int32,
    terminator_geometry_offset=c_float,
    terminator_shading_offset=c_float,
    light_group=c_char_p,
    asset_name=c_char_p,
    light_sets=c_uint64,
    shadow_sets=c_uint64,
    receiver_set=c_uint32,
    blocker_set=c_uint32,
    holdout=c_uint32,
    shadow_catcher=c_uint32,
    ao_distance=c_float,
    attribute_count=c_size_t,
    attributes=_list_of(Attribute),
    motion_steps=c_uint32,
    motion_transforms=c_void_p,
)

World = _sized(
    "kiln_world",
    material=c_uint64,
    visibility=c_uint32,
    importance_sampling=c_uint32,
    map_resolution=c_uint32,
    max_bounces=c_uint32,
    light_group=c_char_p,
    cast_shadow=c_uint32,
    attribute_count=c_size_t,
    attributes=_list_of(Attribute),
)

Camera = _sized(
    "kiln_camera",
    projection=c_uint32,
    to_world=c_float * 12,
    left=c_float,
    right=c_float,
    bottom=c_float,
    top=c_float,
    clip_start=c_float,
    clip_end=c_float,
    aperture_radius=c_float,
    focus_distance=c_float,
    aperture_blades=c_uint32,
    aperture_rotation=c_float,
    aperture_ratio=c_float,
    fisheye_fov=c_float,
    fisheye_polynomial=c_float * 5,
    eye_offset=c_float,
    convergence_distance=c_float,
    pole_merge_from=c_float,
    pole_merge_to=c_float,
    motion_steps=c_size_t,
    motion_transforms=c_void_p,
    motion_zoom=c_float * 2,
    shutter_curve_size=c_size_t,
    shutter_curve=c_void_p,
    rolling_shutter=c_float,
    window=c_float * 4,
)

Settings = _sized(
    "kiln_settings",
    blender_version=c_uint32,
    width=c_uint32,
    height=c_uint32,
    border=Rect,
    tile_size=c_uint32,
    samples=c_uint32,
    sample_offset=c_uint32,
    seed=c_uint32,
    time_limit=c_float,
    max_bounces=c_uint32,
    diffuse_bounces=c_uint32,
    glossy_bounces=c_uint32,
    transmission_bounces=c_uint32,
    transparent_bounces=c_uint32,
    min_bounces=c_uint32,
    min_transparent_bounces=c_uint32,
    clamp_direct=c_float,
    clamp_indirect=c_float,
    reflective_caustics=c_uint32,
    refractive_caustics=c_uint32,
    filter_glossy=c_float,
    filter=c_uint32,
    filter_width=c_float,
    exposure=c_float,
    transparent_film=c_uint32,
    transparent_glass=c_uint32,
    transparent_glass_roughness=c_float,
    light_tree=c_uint32,
    color_config=c_char_p,
    passes=c_char_p,
    adaptive_threshold=c_float,
    adaptive_min_samples=c_uint32,
    pass_alpha_threshold=c_float,
    mist_start=c_float,
    mist_depth=c_float,
    mist_falloff=c_float,
    volume_bounces=c_uint32,
    volume_step_rate=c_float,
    volume_max_steps=c_uint32,
    ao_bounces=c_uint32,
    ao_factor=c_float,
    ao_distance=c_float,
    ao_added=c_float,
    texture_limit=c_uint32,
    texture_scale=c_float,
    motion_blur=c_uint32,
)

Device = _sized(
    "kiln_device",
    id=c_char_p,
    name=c_char_p,
    memory_bytes=c_uint64,
    architecture=c_uint32,
    usable=c_uint32,
    kernels=c_char_p,
    why_cpu=c_char_p,
)

DeviceList = _sized(
    "kiln_device_list",
    device_count=c_size_t,
    devices=_list_of(Device),
    driver_version=c_uint32,
    why_no_gpu=c_char_p,
)

Pass = _sized("kiln_pass", name=c_char_p, channels=c_uint32, values=c_void_p)

Tile = _sized(
    "kiln_tile",
    rect=Rect,
    samples=c_uint32,
    finished=c_uint32,
    pass_count=c_size_t,
    passes=_list_of(Pass),
)

Progress = _sized(
    "kiln_progress",
    phase=c_uint32,
    activity=c_char_p,
    fraction=c_double,
    sample=c_uint32,
    sample_count=c_uint32,
    tile=c_uint32,
    tile_count=c_uint32,
    seconds_left=c_double,
    device_bytes=c_uint64,
    waves=c_uint64,
)

Statistics = _sized(
    "kiln_statistics",
    prepare_seconds=c_double,
    render_seconds=c_double,
    paths=c_uint64,
    peak_device_bytes=c_uint64,
)

Denoising = _sized(
    "kiln_denoising",
    library=c_char_p,
    guides=c_uint32,
    prefilter=c_uint32,
    quality=c_uint32,
    start_sample=c_uint32,
    use_gpu=c_uint32,
)

SessionOptions = _sized(
    "kiln_session_options",
    device=c_char_p,
    isolated=c_uint32,
    stall_seconds=c_double,
    memory_limit=c_uint64,
)

TileCallback = CFUNCTYPE(None, c_void_p, POINTER(Tile))
ProgressCallback = CFUNCTYPE(None, c_void_p, POINTER(Progress))
WarningCallback = CFUNCTYPE(None, c_void_p, c_char_p)

RenderOptions = _sized(
    "kiln_render_options",
    user=c_void_p,
    on_tile=TileCallback,
    on_progress=ProgressCallback,
    on_warning=WarningCallback,
    picture_interval=c_double,
    denoising=POINTER(Denoising),
    checkpoint_path=c_char_p,
    checkpoint_seconds=c_double,
)

ViewportOptions = _sized(
    "kiln_viewport_options",
    frame_seconds=c_double,
    pixel_size=c_uint32,
    denoising=POINTER(Denoising),
)

ViewportState = _sized(
    "kiln_viewport_state",
    serial=c_uint64,
    status=c_uint32,
    error=c_char_p,
    finished=c_uint32,
    device=POINTER(Device),
    progress=POINTER(Progress),
    warning_count=c_size_t,
    warnings=POINTER(c_char_p),
    picture=POINTER(Tile),
    picture_serial=c_uint64,
    picture_restart=c_uint64,
    picture_divider=c_uint32,
    worker_id=c_int64,
)

_HANDLE = c_void_p
_OUT = c_void_p  # The address of a pointer that the function sets.
_ITEMS = {"mesh": Mesh, "image": Image, "material": Material, "light": Light, "object": Object}
_SINGLE_ITEMS = {"world": World, "camera": Camera, "settings": Settings}
INITIALISED = (
    *_ITEMS.values(),
    *_SINGLE_ITEMS.values(),
    Attribute,
    Denoising,
    SessionOptions,
    RenderOptions,
    ViewportOptions,
)

# Functions that return a kiln_status, and their arguments.
FALLIBLE: dict[str, list[Any]] = {
    "kiln_material_inspect": [POINTER(Material), c_uint32, _OUT],
    "kiln_scene_create": [_OUT],
    **{f"kiln_scene_set_{k}": [_HANDLE, c_uint64, POINTER(s)] for k, s in _ITEMS.items()},
    **{f"kiln_scene_set_{k}": [_HANDLE, POINTER(s)] for k, s in _SINGLE_ITEMS.items()},
    **{f"kiln_scene_remove_{k}": [_HANDLE, c_uint64] for k in _ITEMS},
    "kiln_scene_get_camera": [_HANDLE, POINTER(Camera)],
    "kiln_scene_get_settings": [_HANDLE, POINTER(Settings)],
    "kiln_scene_save": [_HANDLE, c_char_p],
    "kiln_scene_load": [c_char_p, _OUT],
    "kiln_scene_digest": [_HANDLE, _OUT],
    "kiln_scene_find_checkpoint": [_HANDLE, POINTER(c_char_p), c_size_t, _OUT],
    "kiln_device_list_create": [c_uint32, _OUT],
    "kiln_doctor": [_OUT],
    "kiln_session_create": [POINTER(SessionOptions), _OUT],
    "kiln_session_device": [_HANDLE, _OUT],
    "kiln_session_load_image_module": [_HANDLE, _OUT],
    "kiln_session_probe_image": [_HANDLE, POINTER(Image), _OUT],
    "kiln_session_prepare": [_HANDLE, _HANDLE],
    "kiln_session_render": [_HANDLE, _HANDLE, POINTER(RenderOptions)],
    "kiln_session_statistics": [_HANDLE, _OUT],
    "kiln_session_release": [_HANDLE],
    "kiln_viewport_create": [POINTER(SessionOptions), _OUT],
    "kiln_viewport_restart": [_HANDLE, _HANDLE, POINTER(ViewportOptions)],
    "kiln_viewport_pause": [_HANDLE, c_uint32],
    "kiln_viewport_poll": [_HANDLE, c_double, _OUT],
}

# The other functions: their result, then their arguments.
INFALLIBLE: dict[str, list[Any]] = {
    "kiln_api_version": [c_uint32],
    "kiln_version": [c_char_p],
    "kiln_cryptomatte_id": [c_uint32, c_char_p],
    "kiln_cryptomatte_key": [c_uint32, c_char_p],
    "kiln_last_error": [c_char_p],
    "kiln_text_free": [None, c_char_p],
    **{f"{struct.__name__}_init": [None, POINTER(struct), c_size_t] for struct in INITIALISED},
    "kiln_scene_destroy": [None, _HANDLE],
    "kiln_device_list_destroy": [None, POINTER(DeviceList)],
    "kiln_session_destroy": [None, _HANDLE],
    "kiln_session_cancel": [None, _HANDLE],
    "kiln_session_worker_id": [c_int64, _HANDLE],
    "kiln_viewport_destroy": [None, _HANDLE],
}
