"""One thing that Kiln renders differently from Cycles, and where in the file it is."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import bpy

from .names import name_of


class Block(NamedTuple):
    """Names a data-block without holding it, so it outlives an evaluation or an undo."""

    type: str  # Blender's `id_type`.
    name: str
    uid: int

    @classmethod
    def of(cls, data: bpy.types.ID) -> Self:
        return cls(data.id_type, name_of(data), data.original.session_uid)


@dataclass(frozen=True)
class Difference:
    message: str  # As the log has it, with the names of all below.
    feature: str = "other"  # A key of unsupported.py, or "node", "image" or "error".
    object: Block | None = None
    material: Block | None = None  # Or a light or a world.
    node: str = ""  # "Group/Node" inside a group.
    image: Block | None = None

    def __str__(self) -> str:
        return self.message


class ImageUse(NamedTuple):
    image: Block
    material: Block
    node: str


class Findings(NamedTuple):
    """What the report needs to know of a material."""

    unsupported: list[Difference]  # A render warns about them by itself.
    image_uses: list[ImageUse]


def at_node(material: Block, node: str, reason: str) -> Difference:
    """Worded as the engine words it, so that the two count as one."""
    message = f'Material "{material.name}", node "{node}": {reason}'
    return Difference(message, "node", material=material, node=node)
