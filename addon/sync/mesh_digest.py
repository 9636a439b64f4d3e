"""Tells whether a mesh that was read again is the one that the scene already has."""

import hashlib
from dataclasses import fields
from operator import attrgetter

import numpy as np

from .. import binding as kiln

_PARTS = {"attributes", "grids"}
_MESH_VALUES = attrgetter(*(f.name for f in fields(kiln.Mesh) if f.name not in _PARTS))
_ATTRIBUTE_VALUES = attrgetter(*(f.name for f in fields(kiln.Attribute)))
_GRID_VALUES = attrgetter(*(f.name for f in fields(kiln.Grid)))


def digest_of(mesh: kiln.Mesh) -> bytes | None:
    """None for a mesh that names a file, which may have changed."""
    if mesh.voxel_path:
        return None
    values = list(_MESH_VALUES(mesh))
    for attribute in mesh.attributes:
        values += _ATTRIBUTE_VALUES(attribute)
    for grid in mesh.grids:
        values += _GRID_VALUES(grid)
    digest = hashlib.sha256()
    for index, value in enumerate(values):
        if isinstance(value, np.ndarray):
            digest.update(np.ascontiguousarray(value).data)
            values[index] = (value.dtype.char, value.shape)
        elif isinstance(value, bytes):
            digest.update(value)
            values[index] = len(value)
    digest.update(ascii(values).encode())
    return digest.digest()
