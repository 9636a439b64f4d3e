"""Which picture a node shows of an image: its file, and its UDIM tile or its frame."""

import os
from dataclasses import dataclass

import bpy

from .common import uid

FIRST_TILE = 1001


@dataclass(frozen=True)
class Source:
    """One picture. `image` is valid during one sync only."""

    image: bpy.types.Image | None  # None: a file that is no data-block, such as a studio light.
    path: str
    tile: int = 0  # Its UDIM number.
    frame: int = 0  # Of a movie, from 1.

    @property
    def key(self) -> tuple[int, str, int, int]:
        return (uid(self.image) if self.image else 0, self.path, self.tile, self.frame)

    @property
    def is_animated(self) -> bool:
        return self.image is not None and self.image.source in {"SEQUENCE", "MOVIE"}


def _tile_source(image: bpy.types.Image, folder: str, number: int) -> Source:
    row, column = divmod(number - FIRST_TILE, 10)
    name = image.filepath_raw.replace("\\", "/").rpartition("/")[2]
    name = name.replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")
    return Source(image, os.path.join(folder, name), tile=number)


def sources_of(image: bpy.types.Image, user: bpy.types.ImageUser) -> list[Source]:
    """Several only for UDIM tiles."""
    image = image.original
    # Unlike bpy.path.abspath, this reads a path from Windows as Cycles does.
    path = image.filepath_from_user(image_user=user)
    if image.source == "TILED":
        return [_tile_source(image, os.path.dirname(path), tile.number) for tile in image.tiles]
    return [Source(image, path, frame=user.frame_current if image.source == "MOVIE" else 0)]
