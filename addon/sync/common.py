"""What all parts of the sync share."""

import struct
from collections.abc import Callable, Hashable, Iterable

import bpy
from mathutils import Matrix

from .. import binding as kiln

BLENDER_VERSION = bpy.app.version[0] * 100 + bpy.app.version[1]


class SyncError(Exception):
    """The scene cannot be rendered, for a reason that the user can mend."""


class Target:
    """The scene being written, and what in it will differ from Cycles."""

    def __init__(self, scene: kiln.Scene) -> None:
        self.scene = scene
        self.edited = False  # Set by each write; the reader clears it.
        # Called after each mesh and image. It may raise to stop the sync.
        self.on_bulk: Callable[[], None] = lambda: None
        self._warnings: dict[Hashable, tuple[str, ...]] = {}

    def edit(self) -> kiln.Scene:
        self.edited = True
        return self.scene

    def warn(self, owner: Hashable, messages: Iterable[str] = ()) -> None:
        """Replaces the owner's warnings."""
        if found := tuple(messages):
            self._warnings[owner] = found
        else:
            self._warnings.pop(owner, None)

    def warnings(self) -> list[str]:
        return list(dict.fromkeys(m for messages in self._warnings.values() for m in messages))


def uid(data: bpy.types.ID) -> int:
    """The one identity that survives evaluation, renaming and undo. Copies lack their own."""
    return data.original.session_uid


def node_tree_of(owner: bpy.types.ID) -> bpy.types.NodeTree | None:
    # Lights lost their switch one release after materials and worlds did.
    always_on = (5, 1) if isinstance(owner, bpy.types.Light) else (5, 0)
    return owner.node_tree if bpy.app.version >= always_on or owner.use_nodes else None


def rows(matrix: Matrix) -> tuple[float, ...]:
    return matrix[0][:] + matrix[1][:] + matrix[2][:]


_pack = struct.Struct("12f").pack


def _packed_by_rows(matrix: Matrix) -> bytes:
    return _pack(*matrix[0][:], *matrix[1][:], *matrix[2][:])


def _packed_by_buffer(matrix: Matrix) -> bytes:
    return bytes(matrix)[:48]


# Once for each instance, so speed counts: the buffer protocol of Blender 5 is three times faster.
packed_rows = _packed_by_buffer if hasattr(Matrix, "__buffer__") else _packed_by_rows
