"""Fills in the arrays of an item's C struct. C trusts their lengths, so they are checked here."""

import ctypes
from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import abi, fields
from .enums import Domain, PixelFormat, Shape
from .items import Attribute, Bake, Camera, Grid, Image, Mesh, Object, World
from .library import Library

# The types of element that C reads as they are. The first is the one that it declares.
Elements = tuple[np.dtype, ...]
_FLOATS: Elements = (np.dtype(np.float32),)
_INDICES: Elements = (np.dtype(np.uint32), np.dtype(np.int32))  # Some of Blender's are signed.
_IDS: Elements = (np.dtype(np.uint64),)
_BYTES: Elements = (np.dtype(np.uint8),)
_NOTHING = ()  # The default of an array. Testing for it first is quicker than reading it.

_first_byte = ctypes.c_char.from_buffer
_pointer_in = ctypes.c_void_p.from_buffer


def _point(struct: Any, field: str, values: Any, elements: Elements, width: int = 1) -> int:
    """Points a field at the values, which the struct keeps alive. Returns the number of rows."""
    if type(values) is bytes and not len(values) % elements[0].itemsize:
        address, size = (
            _pointer_in(ctypes.c_char_p(values)).value,
            len(values) // elements[0].itemsize,
        )
    elif values is _NOTHING:
        return 0
    else:
        if type(values) is not np.ndarray or values.dtype not in elements:
            convert: Any = np.frombuffer if isinstance(values, (bytes, bytearray)) else np.asarray
            values = convert(values, elements[0])
        try:  # Three times as fast as the other way.
            address = ctypes.addressof(_first_byte(values))
        except (TypeError, ValueError):  # It is empty, read-only or has gaps.
            values = np.ascontiguousarray(values)
            address = values.ctypes.data
        size = values.size
    if size % width:
        raise ValueError(f"{field} has {size} values, which is no multiple of {width}")
    setattr(struct, field, address)
    struct._arrays.append(values)
    return size // width


def _expect(field: str, rows: int, expected: int) -> None:
    if rows != expected:
        raise ValueError(f"{field} has {rows} entries instead of {expected}")


def _pointers_to(library: Library, kind: Any, parts: Sequence[Attribute | Grid]) -> Any:
    structs = [library.struct(kind, part) for part in parts]
    for struct, part in zip(structs, parts, strict=True):
        struct.value_count = _point(struct, "values", part.values, _FLOATS)
    return (ctypes.POINTER(kind) * len(structs))(*map(ctypes.pointer, structs))


def _point_attributes(library: Library, struct: Any, attributes: Sequence[Attribute]) -> None:
    struct.attribute_count = len(attributes)
    struct.attributes = _pointers_to(library, abi.Attribute, attributes)


def _point_motion(struct: Any, mesh: Mesh, normal_count: int) -> None:
    width = 3 * max(struct.vertex_count, 1)
    steps = _point(struct, "motion_positions", mesh.motion_positions, _FLOATS, width)
    struct.motion_steps = steps
    if mesh.motion_radii is not None:
        rows = _point(struct, "motion_radii", mesh.motion_radii, _FLOATS)
        _expect("motion_radii", rows, steps * struct.vertex_count)
    if mesh.motion_normals is not None:
        rows = _point(struct, "motion_normals", mesh.motion_normals, _FLOATS, 3)
        _expect("motion_normals", rows, steps * normal_count)


def _point_faces(struct: Any, mesh: Mesh) -> int:
    """Returns their number."""
    if mesh.face_starts is not None:
        struct.face_count = _point(struct, "face_starts", mesh.face_starts, _INDICES)
        return struct.face_count
    corners = mesh.triangle_corners
    corners = np.arange(struct.corner_count, dtype=np.uint32) if corners is None else corners
    struct.triangle_count = _point(struct, "triangle_corners", corners, _INDICES, 3)
    if mesh.triangle_faces is None:
        return struct.triangle_count
    rows = _point(struct, "triangle_faces", mesh.triangle_faces, _INDICES)
    _expect("triangle_faces", rows, struct.triangle_count)
    struct.face_count = mesh.face_count
    return mesh.face_count


def mesh_struct(library: Library, mesh: Mesh) -> Any:
    struct = library.struct(abi.Mesh, mesh)
    struct.vertex_count = _point(struct, "positions", mesh.positions, _FLOATS, 3)
    struct.corner_count = _point(struct, "corner_vertices", mesh.corner_vertices, _INDICES)
    if mesh.voxel_file:
        struct.voxel_file_size = _point(struct, "voxel_file", mesh.voxel_file, _BYTES)
    faces = _point_faces(struct, mesh)
    if mesh.curve_starts is not _NOTHING:
        struct.curve_count = _point(struct, "curve_starts", mesh.curve_starts, _INDICES)
    if mesh.edges is not _NOTHING:
        struct.edge_count = _point(struct, "edges", mesh.edges, _INDICES, 2)
    if mesh.shape >= Shape.RIBBONS:
        faces = struct.curve_count
    if mesh.radii is not None:
        _expect("radii", _point(struct, "radii", mesh.radii, _FLOATS), struct.vertex_count)
    if mesh.edge_creases is not None:
        rows = _point(struct, "edge_creases", mesh.edge_creases, _FLOATS)
        _expect("edge_creases", rows, struct.edge_count)
    if mesh.vertex_creases is not None:
        rows = _point(struct, "vertex_creases", mesh.vertex_creases, _FLOATS)
        _expect("vertex_creases", rows, struct.vertex_count)
    if mesh.face_slots is not None:
        _expect("face_slots", _point(struct, "face_slots", mesh.face_slots, _INDICES), faces)
    normals = struct.vertex_count if mesh.normal_domain == Domain.POINT else struct.corner_count
    if mesh.normals is not None and mesh.normal_domain != Domain.FACE:
        _expect("normals", _point(struct, "normals", mesh.normals, _FLOATS, 3), normals)
    has_motion = mesh.motion_radii is not None or mesh.motion_normals is not None
    if has_motion or mesh.motion_positions is not _NOTHING:
        _point_motion(struct, mesh, normals)
    if mesh.attributes:
        _point_attributes(library, struct, mesh.attributes)
    if mesh.grids:
        struct.grid_count = len(mesh.grids)
        struct.grids = _pointers_to(library, abi.Grid, mesh.grids)
    return struct


def image_struct(library: Library, image: Image) -> Any:
    struct = library.struct(abi.Image, image)
    if image.file:
        struct.file_size = _point(struct, "file", image.file, _BYTES)
    if (pixels := image.pixels) is not None:
        if pixels.shape[2:] != (4,):
            raise ValueError(f"pixels has the shape {pixels.shape} instead of (height, width, 4)")
        struct.height, struct.width = pixels.shape[:2]
        if pixels.dtype == np.uint8:
            struct.pixel_format = PixelFormat.BYTES
            _point(struct, "pixels", pixels, _BYTES)
        else:
            as_bytes = image.bytes_as_floats
            struct.pixel_format = PixelFormat.BYTES_AS_FLOATS if as_bytes else PixelFormat.FLOATS
            _point(struct, "pixels", pixels, _FLOATS)
    return struct


def object_struct(library: Library, item: Object) -> Any:
    struct = library.struct(abi.Object, item)
    ids = array("Q", item.materials).tobytes() if type(item.materials) is tuple else item.materials
    struct.material_count = _point(struct, "materials", ids, _IDS)
    struct.instance_count = _point(struct, "transforms", item.transforms, _FLOATS, 12)
    if item.random_ids is not None:
        rows = _point(struct, "random_ids", item.random_ids, _INDICES)
        _expect("random_ids", rows, struct.instance_count)
    if item.motion_transforms is not None:
        width = 12 * max(struct.instance_count, 1)
        steps = _point(struct, "motion_transforms", item.motion_transforms, _FLOATS, width)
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
    steps = _point(struct, "motion_transforms", camera.motion_transforms, _FLOATS, 12)
    struct.motion_steps = steps
    struct.shutter_curve_size = _point(struct, "shutter_curve", camera.shutter_curve, _FLOATS)
    return struct


def bake_struct(library: Library, bake: Bake) -> Any:
    struct = library.struct(abi.Bake, bake)
    count = struct.texel_count = _point(struct, "triangles", bake.triangles, _INDICES)
    _expect("weights", _point(struct, "weights", bake.weights, _FLOATS, 2), count)
    if bake.differentials is not None:
        rows = _point(struct, "differentials", bake.differentials, _FLOATS, 4)
        _expect("differentials", rows, count)
    if bake.seeds is not None:
        _expect("seeds", _point(struct, "seeds", bake.seeds, _INDICES), count)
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
