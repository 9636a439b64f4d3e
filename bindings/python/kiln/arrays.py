"""Fills in the arrays of an item's C struct. C trusts their lengths, so they are checked here."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import abi
from .enums import Domain, PixelFormat
from .items import Attribute, Image, Mesh, Object
from .library import Library


def _flat(values: ArrayLike, dtype: DTypeLike) -> NDArray:
    if isinstance(values, bytes | bytearray):
        return np.frombuffer(values, dtype)
    if isinstance(values, np.ndarray) and values.dtype == np.int32 and dtype is np.uint32:
        values = values.view(np.uint32)  # Blender's indices, without a copy.
    return np.ascontiguousarray(values, dtype).reshape(-1)


def _point(struct: Any, field: str, values: ArrayLike, dtype: DTypeLike, width: int = 1) -> int:
    """Points a field at the values, which the struct keeps alive. Returns the number of rows."""
    array = _flat(values, dtype)
    if array.size % width:
        raise ValueError(f"{field} has {array.size} values, which is no multiple of {width}")
    setattr(struct, field, array.ctypes.data)
    setattr(struct, f"_{field}", array)
    return array.size // width


def _expect(field: str, rows: int, expected: int) -> None:
    if rows != expected:
        raise ValueError(f"{field} has {rows} entries instead of {expected}")


def _attribute_struct(library: Library, attribute: Attribute) -> Any:
    struct = library.struct(abi.Attribute, attribute)
    struct.value_count = _point(struct, "values", attribute.values, np.float32)
    return struct


def mesh_struct(library: Library, mesh: Mesh) -> Any:
    struct = library.struct(abi.Mesh, mesh)
    struct.vertex_count = _point(struct, "positions", mesh.positions, np.float32, 3)
    struct.corner_count = _point(struct, "corner_vertices", mesh.corner_vertices, np.uint32)
    corners = mesh.triangle_corners
    corners = np.arange(struct.corner_count, dtype=np.uint32) if corners is None else corners
    faces = struct.triangle_count = _point(struct, "triangle_corners", corners, np.uint32, 3)
    if mesh.triangle_faces is not None:
        rows = _point(struct, "triangle_faces", mesh.triangle_faces, np.uint32)
        _expect("triangle_faces", rows, struct.triangle_count)
        faces = mesh.face_count
    if mesh.face_slots is not None:
        _expect("face_slots", _point(struct, "face_slots", mesh.face_slots, np.uint32), faces)
    if mesh.normals is not None and mesh.normal_domain != Domain.FACE:
        expected = (
            struct.vertex_count if mesh.normal_domain == Domain.POINT else struct.corner_count
        )
        _expect("normals", _point(struct, "normals", mesh.normals, np.float32, 3), expected)
    attributes = [ctypes.pointer(_attribute_struct(library, a)) for a in mesh.attributes]
    struct.attribute_count = len(attributes)
    struct.attributes = (ctypes.POINTER(abi.Attribute) * len(attributes))(*attributes)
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
    return struct
