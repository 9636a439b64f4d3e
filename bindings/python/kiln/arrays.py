"""Fills in the arrays of an item's C struct. C trusts their lengths, so they are checked here."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import abi, fields
from .enums import Domain, PixelFormat, Shape
from .items import Attribute, Camera, Image, Mesh, Object, World
from .library import Library


def _flat(values: ArrayLike, dtype: DTypeLike) -> NDArray:
    if isinstance(values, bytes | bytearray):
        return np.frombuffer(values, dtype)
    if isinstance(values, np.ndarray) and values.dtype == np.int32 and dtype is np.uint32:
        values = values.view(np.uint32)  # Blender's indices, without a copy.
    return np.ascontiguousarray(values, dtype).reshape(-1)


def _address(array: NDArray) -> int:
    if array.flags.writeable and array.size:  # Three times as fast as the other way.
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    return array.ctypes.data


def _point(struct: Any, field: str, values: ArrayLike, dtype: DTypeLike, width: int = 1) -> int:
    """Points a field at the values, which the struct keeps alive. Returns the number of rows."""
    if isinstance(values, tuple) and not values:
        return 0
    is_ready = type(values) is np.ndarray and values.dtype == dtype and values.flags.c_contiguous
    array: Any = values if is_ready else _flat(values, dtype)
    if array.size % width:
        raise ValueError(f"{field} has {array.size} values, which is no multiple of {width}")
    setattr(struct, field, _address(array))
    struct._arrays.append(array)
    return array.size // width


def _expect(field: str, rows: int, expected: int) -> None:
    if rows != expected:
        raise ValueError(f"{field} has {rows} entries instead of {expected}")


def _attribute_struct(library: Library, attribute: Attribute) -> Any:
    struct = library.struct(abi.Attribute, attribute)
    struct.value_count = _point(struct, "values", attribute.values, np.float32)
    return struct


def _point_attributes(library: Library, struct: Any, attributes: Sequence[Attribute]) -> None:
    pointers = [ctypes.pointer(_attribute_struct(library, a)) for a in attributes]
    struct.attribute_count = len(pointers)
    struct.attributes = (ctypes.POINTER(abi.Attribute) * len(pointers))(*pointers)


def _point_motion(struct: Any, mesh: Mesh, normal_count: int) -> None:
    width = 3 * max(struct.vertex_count, 1)
    steps = _point(struct, "motion_positions", mesh.motion_positions, np.float32, width)
    struct.motion_steps = steps
    if mesh.motion_radii is not None:
        rows = _point(struct, "motion_radii", mesh.motion_radii, np.float32)
        _expect("motion_radii", rows, steps * struct.vertex_count)
    if mesh.motion_normals is not None:
        rows = _point(struct, "motion_normals", mesh.motion_normals, np.float32, 3)
        _expect("motion_normals", rows, steps * normal_count)


def mesh_struct(library: Library, mesh: Mesh) -> Any:
    struct = library.struct(abi.Mesh, mesh)
    struct.vertex_count = _point(struct, "positions", mesh.positions, np.float32, 3)
    struct.corner_count = _point(struct, "corner_vertices", mesh.corner_vertices, np.uint32)
    if mesh.voxel_file:
        struct.voxel_file_size = _point(struct, "voxel_file", mesh.voxel_file, np.uint8)
    corners = mesh.triangle_corners
    corners = np.arange(struct.corner_count, dtype=np.uint32) if corners is None else corners
    faces = struct.triangle_count = _point(struct, "triangle_corners", corners, np.uint32, 3)
    if mesh.triangle_faces is not None:
        rows = _point(struct, "triangle_faces", mesh.triangle_faces, np.uint32)
        _expect("triangle_faces", rows, struct.triangle_count)
        faces = struct.face_count = mesh.face_count
    struct.curve_count = _point(struct, "curve_starts", mesh.curve_starts, np.uint32)
    struct.edge_count = _point(struct, "edges", mesh.edges, np.uint32, 2)
    if mesh.shape >= Shape.RIBBONS:
        faces = struct.curve_count
    if mesh.radii is not None:
        _expect("radii", _point(struct, "radii", mesh.radii, np.float32), struct.vertex_count)
    if mesh.face_slots is not None:
        _expect("face_slots", _point(struct, "face_slots", mesh.face_slots, np.uint32), faces)
    normals = struct.vertex_count if mesh.normal_domain == Domain.POINT else struct.corner_count
    if mesh.normals is not None and mesh.normal_domain != Domain.FACE:
        _expect("normals", _point(struct, "normals", mesh.normals, np.float32, 3), normals)
    _point_motion(struct, mesh, normals)
    if mesh.attributes:
        _point_attributes(library, struct, mesh.attributes)
    return struct


def image_struct(library: Library, image: Image) -> Any:
    struct = library.struct(abi.Image, image)
    if image.file:
        struct.file_size = _point(struct, "file", image.file, np.uint8)
    if (pixels := image.pixels) is not None:
        if pixels.shape[2:] != (4,):
            raise ValueError(f"pixels has the shape {pixels.shape} instead of (height, width, 4)")
        struct.height, struct.width = pixels.shape[:2]
        if pixels.dtype == np.uint8:
            struct.pixel_format = PixelFormat.BYTES
            _point(struct, "pixels", pixels, np.uint8)
        else:
            as_bytes = image.bytes_as_floats
            struct.pixel_format = PixelFormat.BYTES_AS_FLOATS if as_bytes else PixelFormat.FLOATS
            _point(struct, "pixels", pixels, np.float32)
    return struct


def object_struct(library: Library, item: Object) -> Any:
    struct = library.struct(abi.Object, item)
    struct.material_count = _point(struct, "materials", item.materials, np.uint64)
    struct.instance_count = _point(struct, "transforms", item.transforms, np.float32, 12)
    if item.random_ids is not None:
        rows = _point(struct, "random_ids", item.random_ids, np.uint32)
        _expect("random_ids", rows, struct.instance_count)
    if item.motion_transforms is not None:
        width = 12 * max(struct.instance_count, 1)
        steps = _point(struct, "motion_transforms", item.motion_transforms, np.float32, width)
        struct.motion_steps = steps
    if item.attributes:
        _point_attributes(library, struct, item.attributes)
    return struct


def world_struct(library: Library, world: World) -> Any:
    struct = library.struct(abi.World, world)
    _point_attributes(library, struct, world.attributes)
    return struct


def camera_struct(library: Library, camera: Camera) -> Any:
    struct = library.struct(abi.Camera, camera)
    steps = _point(struct, "motion_transforms", camera.motion_transforms, np.float32, 12)
    struct.motion_steps = steps
    struct.shutter_curve_size = _point(struct, "shutter_curve", camera.shutter_curve, np.float32)
    return struct


def read_camera(struct: Any) -> Camera:
    def floats(address: int | None, count: int) -> tuple[float, ...]:
        return tuple((ctypes.c_float * count).from_address(address)) if address else ()

    return fields.read(
        Camera,
        struct,
        motion_transforms=floats(struct.motion_transforms, 12 * struct.motion_steps),
        shutter_curve=floats(struct.shutter_curve, struct.shutter_curve_size),
    )
