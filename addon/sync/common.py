"""What all parts of the sync share."""

import struct
from collections.abc import Callable, Hashable, Iterable

import bpy
from mathutils import Matrix

from .. import binding as kiln
from ..behaviours import blender_has
from .differences import Difference, Findings, ImageUse


class SyncError(Exception):
    """The scene cannot be rendered, for a reason that the user can mend."""


class Target:
    """The scene being written, and what in it will differ from Cycles."""

    def __init__(self, scene: kiln.Scene) -> None:
        self.scene = scene
        self.edited = False  # Set by each write; the reader clears it.
        # Called after each object with geometry, and each image. It may raise to stop the sync.
        self.on_bulk: Callable[[], None] = lambda: None
        self.on_image: Callable[[], None] = lambda: None
        # A material past the limits then becomes a difference, and not the end of the export.
        self.goes_past_refusals = False
        self.bake: kiln.BakeType | None = None  # While the scene is exported for one.
        self._warnings: dict[Hashable, list[Difference]] = {}
        self._findings: dict[int, Findings] = {}

    def edit(self) -> kiln.Scene:
        self.edited = True
        return self.scene

    def warn(self, owner: Hashable, messages: Iterable[Difference | str] = ()) -> None:
        """Replaces the owner's warnings."""
        if found := [Difference(m) if isinstance(m, str) else m for m in messages]:
            self._warnings[owner] = found
        else:
            self._warnings.pop(owner, None)

    def note(self, material_id: int, findings: Findings | None = None) -> None:
        if findings:
            self._findings[material_id] = findings
        else:
            self._findings.pop(material_id, None)

    def warnings(self) -> list[str]:
        """Those that a render does not give by itself."""
        return list(dict.fromkeys(d.message for found in self._warnings.values() for d in found))

    def differences(self) -> list[Difference]:
        groups = [*self._warnings.values(), *(f.unsupported for f in self._findings.values())]
        return list(dict.fromkeys(difference for group in groups for difference in group))

    def image_uses(self) -> list[ImageUse]:
        return [use for findings in self._findings.values() for use in findings.image_uses]


def uid(data: bpy.types.ID) -> int:
    """The one identity that survives evaluation, renaming and undo. Copies lack their own."""
    return data.original.session_uid


def node_tree_of(owner: bpy.types.ID) -> bpy.types.NodeTree | None:
    if isinstance(owner, bpy.types.Light):
        is_always_on = blender_has("LightsAlwaysUseNodes")
    else:
        is_always_on = blender_has("MaterialsAlwaysUseNodes")
    return owner.node_tree if is_always_on or owner.use_nodes else None


def rows(matrix: Matrix) -> tuple[float, ...]:
    return matrix[0][:] + matrix[1][:] + matrix[2][:]


_pack = struct.Struct("12f").pack


def _packed_by_rows(matrix: Matrix) -> bytes:
    return _pack(*matrix[0][:], *matrix[1][:], *matrix[2][:])


def _packed_by_buffer(matrix: Matrix) -> bytes:
    return bytes(matrix)[:48]


# Once for each instance, so speed counts: the buffer protocol of Blender 5 is three times faster.
packed_rows = _packed_by_buffer if hasattr(Matrix, "__buffer__") else _packed_by_rows
