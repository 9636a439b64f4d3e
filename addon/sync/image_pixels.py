"""Has Blender decode a picture.

`Image.pixels` holds only an image's first tile and its latest frame, so other tiles and frames go
through a stand-in image that is no part of the file.
"""

import tempfile
from collections.abc import Callable
from typing import NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from .image_sources import FIRST_TILE, Source

_LAST_TILE = 2000


class Pixels(NamedTuple):
    rgba: NDArray[np.float32]
    is_float: bool  # Then scene linear and premultiplied; else an 8-bit image's values over 255.


def own_pixels(image: bpy.types.Image) -> Pixels | None:
    """None when Blender cannot read it."""
    width, height = image.size
    if not width or not height:
        return None
    channels = image.channels
    pixels = np.empty((height, width, channels), np.float32)
    image.pixels.foreach_get(pixels.reshape(-1))
    if channels < 4:
        rgba = np.ones((height, width, 4), np.float32)
        rgba[..., :3] = pixels if channels == 3 else pixels[..., :1]
        pixels = rgba
    return Pixels(pixels, image.is_float)


def _through_stand_in(
    image: bpy.types.Image, make: Callable[[bpy.types.BlendDataImages], bpy.types.Image]
) -> Pixels | None:
    # Blender 4 crashes if a reference to temporary data outlives it, so none leaves this function.
    with bpy.data.temp_data() as data:
        try:
            stand_in = make(data.images)
        except RuntimeError:  # There is no such file.
            return None
        if stand_in.is_float and stand_in.source != "MOVIE":  # Bytes stay as they are stored.
            stand_in.colorspace_settings.name = image.colorspace_settings.name
            stand_in.alpha_mode = image.alpha_mode
        return own_pixels(stand_in)


def file_pixels(image: bpy.types.Image, path: str) -> Pixels | None:
    return _through_stand_in(image, lambda images: images.load(path))


def stored_samples(path: str) -> Pixels | None:
    """As the file holds them, without a colour space or a multiplication by alpha."""
    with bpy.data.temp_data() as data:
        try:
            stand_in = data.images.load(path)
        except RuntimeError:  # There is no such file.
            return None
        stand_in.colorspace_settings.is_data = True
        stand_in.alpha_mode = "CHANNEL_PACKED"
        return own_pixels(stand_in)


def packed_pixels(image: bpy.types.Image, contents: bytes) -> Pixels | None:
    with tempfile.NamedTemporaryFile() as file:
        file.write(contents)
        file.flush()
        return file_pixels(image, file.name)


def movie_pixels(image: bpy.types.Image, source: Source) -> Pixels | None:
    def make(images: bpy.types.BlendDataImages) -> bpy.types.Image:
        movie = images.load(source.path)
        if movie.use_deinterlace != image.use_deinterlace:
            movie.use_deinterlace = image.use_deinterlace
        if movie.is_float:
            movie.colorspace_settings.name = image.colorspace_settings.name
        movie.scale(*movie.size, frame=source.frame)  # The one call that seeks without a GPU.
        return movie

    return _through_stand_in(image, make)


def generated_pixels(image: bpy.types.Image, tile: bpy.types.UDIMTile) -> Pixels | None:
    def make(images: bpy.types.BlendDataImages) -> bpy.types.Image:
        made = images.new("", *tile.size, alpha=True, float_buffer=tile.use_generated_float)
        made.generated_type, made.generated_color = tile.generated_type, tile.generated_color
        return made

    return _through_stand_in(image, make)


def painted_pixels(image: bpy.types.Image, number: int) -> Pixels | None:
    """Unsaved paint exists in the image alone, so the tiles before this one step aside.

    Unless it is the first, nothing else may be using the image, as a window could.
    """
    taken = {tile.number for tile in image.tiles}
    if not all(image.tiles.get(number).size):  # Loads it while its number still names its file.
        return None
    spare = (n for n in range(_LAST_TILE, FIRST_TILE, -1) if n not in taken and n > number)
    moves = list(zip(sorted(n for n in taken if n < number), spare, strict=False))
    try:
        for home, away in moves:
            image.tiles.get(home).number = away
        return own_pixels(image)
    finally:
        for home, away in moves:
            image.tiles.get(away).number = home
