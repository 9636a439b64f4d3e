"""The normals that Cycles shades a mesh with, where they are not simply Blender's."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from ..behaviours import blender_has
from .attributes import Wanted, read, stored_values

_FLAT = "sharp_face"


def _vectors(collection: bpy.types.bpy_prop_collection) -> NDArray:
    return read(collection, "vector", np.float32, 3).reshape(-1, 3)


def _unit_sums(groups: NDArray, vectors: NDArray, count: int) -> NDArray:
    sums = np.stack([np.bincount(groups, column, count) for column in vectors.T], axis=1)
    return (sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-30)).astype(np.float32)


def _faces_of_corners(mesh: bpy.types.Mesh) -> NDArray:
    return np.arange(len(mesh.polygons)).repeat(read(mesh.polygons, "loop_total", np.uint32))


def _on_corners(item: kiln.Mesh) -> NDArray:
    normals = np.reshape(np.asarray(item.normals), (-1, 3))
    is_on_points = item.normal_domain == kiln.Domain.POINT
    return normals[np.asarray(item.corner_vertices)] if is_on_points else normals.copy()


def add_normals(item: kiln.Mesh, mesh: bpy.types.Mesh, may_derive: bool) -> None:
    """With `may_derive`, the engine computes those that it can, while the export goes on."""
    domain = mesh.normals_domain
    if domain == "CORNER":  # Costly: Blender computes these on request.
        item.normal_domain, item.normals = kiln.Domain.CORNER, _vectors(mesh.corner_normals).ravel()
    else:
        _add_vertex_normals(item, mesh, domain, may_derive)


def add_cage_normals(item: kiln.Mesh, mesh: bpy.types.Mesh, is_curved: bool) -> None:
    """Sharp edges and custom normals are ignored. A curved surface takes only its flat faces."""
    is_sharp = stored_values(mesh, "sharp_edge")
    is_split = mesh.normals_domain == "CORNER" and (
        mesh.has_custom_normals or (is_sharp is not None and is_sharp.any())
    )
    is_all_smooth = blender_has("SubdividesTwice") if is_curved else is_split
    if is_all_smooth:
        item.normal_domain, item.normals = kiln.Domain.POINT, _vectors(mesh.vertex_normals).ravel()
    else:
        _add_vertex_normals(item, mesh, "POINT", may_derive=False)


def _add_vertex_normals(
    item: kiln.Mesh, mesh: bpy.types.Mesh, domain: str, may_derive: bool
) -> None:
    """Cycles then goes by each face's own switch, whatever custom normals there are."""
    is_flat = stored_values(mesh, _FLAT) if _FLAT in mesh.attributes else None
    flat_count = 0 if is_flat is None else np.count_nonzero(is_flat)
    if domain == "FACE" if is_flat is None else flat_count == is_flat.size:
        return
    item.normal_domain = kiln.Domain.POINT
    if may_derive and domain == "POINT" and not flat_count and not mesh.has_custom_normals:
        return
    item.normals = read(mesh.vertex_normals, "vector", np.float32, 3)
    if is_flat is not None and flat_count:
        normals = _on_corners(item)
        normals[is_flat.ravel()[_faces_of_corners(mesh)]] = 0  # Which shades a triangle flat.
        item.normal_domain, item.normals = kiln.Domain.CORNER, normals.ravel()


def with_own_normals(item: kiln.Mesh, mesh: bpy.types.Mesh) -> kiln.Mesh:
    """For a mesh that turns out to deform: the engine computes normals only for one at rest."""
    if item.normals is not None or item.normal_domain != kiln.Domain.POINT:
        return item
    return replace(item, normals=read(mesh.vertex_normals, "vector", np.float32, 3))


def normal_attributes(mesh: bpy.types.Mesh, wanted: Wanted) -> Iterator[kiln.Attribute]:
    if "N" in wanted.names and mesh.normals_domain == "CORNER":
        normals = _vectors(mesh.corner_normals)
        yield kiln.Attribute(name="N", domain=kiln.Domain.CORNER, components=3, values=normals)
    elif "N" in wanted.names:
        yield kiln.Attribute(name="N", components=3, values=_vectors(mesh.vertex_normals))
    if "Ng" in wanted.names and blender_has("FaceNormalAttribute"):
        normals = _vectors(mesh.polygon_normals)
        yield kiln.Attribute(name="Ng", domain=kiln.Domain.FACE, components=3, values=normals)


def flat_face_marks(mesh: bpy.types.Mesh, wanted: Wanted) -> Iterator[kiln.Attribute]:
    """Displacement must tell flat faces from others, which normals on corners do not."""
    if mesh.normals_domain == "CORNER" and _FLAT not in wanted.names:
        is_flat = stored_values(mesh, _FLAT)
        if is_flat is not None and is_flat.any():
            values = is_flat.astype(np.float32)
            yield kiln.Attribute(name=_FLAT, domain=kiln.Domain.FACE, components=1, values=values)


def with_normals_in_motion(item: kiln.Mesh) -> kiln.Mesh:
    """For a mesh that moves by its velocity. Each triangle counts the same, as in Cycles."""
    if item.normals is None:
        return item
    corners = np.asarray(item.corner_vertices)
    triangles = np.reshape(np.asarray(item.triangle_corners), (-1, 3))
    is_on_corners = item.normal_domain == kiln.Domain.CORNER
    groups, count = corners, np.size(item.positions) // 3
    if is_on_corners:  # A vertex counts once for each normal that it has.
        keys = np.column_stack([corners, _on_corners(item)])
        groups, count = np.unique(keys, axis=0, return_inverse=True)[1].ravel(), len(corners)

    def at(positions: NDArray) -> NDArray:
        a, b, c = positions.reshape(-1, 3)[corners[triangles.T]]
        across = np.cross(b - a, c - a)
        across /= np.linalg.norm(across, axis=1, keepdims=True).clip(1e-30)
        normals = _unit_sums(groups[triangles.ravel()], across.repeat(3, axis=0), count)
        return (normals[groups] if is_on_corners else normals).ravel()

    first, _, last = np.asarray(item.motion_positions)
    return replace(item, motion_normals=np.stack([at(first), np.asarray(item.normals), at(last)]))
