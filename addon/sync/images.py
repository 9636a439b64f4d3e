"""Hands images over: as files where Kiln can read them, else as Blender's decoded pixels."""

import itertools
import os
import time
import zlib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace

import bpy
import numpy as np

from .. import binding as kiln
from .color import transform_text
from .common import BLENDER_VERSION, Target, uid

_RARE_PNG_LAYOUTS = {bytes([8, 4]), bytes([16, 4]), bytes([16, 6])}
_STARTED = time.time()
_ALPHA = {
    "STRAIGHT": kiln.Alpha.STRAIGHT,
    "PREMUL": kiln.Alpha.PREMULTIPLIED,
    "CHANNEL_PACKED": kiln.Alpha.CHANNEL_PACKED,
    "NONE": kiln.Alpha.IGNORED,
}


@dataclass(frozen=True)
class Source:
    """An image as one node uses it. `image` is valid during one sync only."""

    image: bpy.types.Image | None  # None: a file that is no data-block, such as a studio light.
    path: str

    @property
    def key(self) -> tuple[int, str]:
        return (uid(self.image) if self.image else 0, self.path)

    @property
    def is_animated(self) -> bool:
        return self.image is not None and self.image.source in {"SEQUENCE", "MOVIE"}


def source_of(image: bpy.types.Image, user: bpy.types.ImageUser) -> Source:
    image = image.original
    if image.source == "SEQUENCE":
        return Source(image, image.filepath_from_user(image_user=user))
    path = bpy.path.abspath(image.filepath_raw, library=image.library)
    if image.source == "TILED":
        number = image.tiles[0].number
        row, column = divmod(number - 1001, 10)
        path = path.replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")
    return Source(image, path)


def _described(image: bpy.types.Image) -> kiln.Image:
    space = image.colorspace_settings
    return kiln.Image(
        name=image.name,
        color_space=space.name,
        is_data=space.is_data,
        alpha=_ALPHA[image.alpha_mode],
        color_transform="" if space.is_data else transform_text(space.name),
    )


def _decoded(image: bpy.types.Image, path: str) -> kiln.Image:
    width, height = image.size
    if not width or not height:
        return replace(_described(image), path=path)  # Kiln names the file in its warning.
    channels = image.channels
    pixels = np.empty((height, width, channels), np.float32)
    image.pixels.foreach_get(pixels.reshape(-1))
    if channels < 4:
        rgba = np.ones((height, width, 4), np.float32)
        rgba[..., :3] = pixels if channels == 3 else pixels[..., :1]
        pixels = rgba
    is_from_blender = image.packed_file or _exists_only_in_memory(image)
    is_straight = image.alpha_mode == "STRAIGHT" and not image.colorspace_settings.is_data
    if BLENDER_VERSION >= 501 and image.is_float and is_from_blender and is_straight:
        pixels[..., :3] *= pixels[..., 3:]  # Cycles multiplies what Blender has multiplied already.
    return replace(_described(image), pixels=pixels, bytes_as_floats=not image.is_float)


def _exists_only_in_memory(image: bpy.types.Image) -> bool:
    return image.is_dirty or image.source not in {"FILE", "SEQUENCE", "TILED"}


def _has_unusual_alpha(image: bpy.types.Image, contents: bytes) -> bool:
    """Blender decodes packed images for Cycles, and then converts alpha in a way of its own."""
    if contents.startswith(b"#?"):  # Radiance HDR has no alpha.
        return False
    if contents.startswith(b"v/1\x01"):  # OpenEXR.
        return image.alpha_mode == "STRAIGHT"
    # A PNG's bit depth and colour type: grey with alpha, or 16-bit RGBA.
    is_rare_png = contents.startswith(b"\x89PNG") and contents[24:26] in _RARE_PNG_LAYOUTS
    is_tiff = contents.startswith((b"II*", b"MM\0*"))
    return image.alpha_mode == "PREMUL" or is_rare_png or is_tiff


def _differences(image: bpy.types.Image, reads_files: Callable[[], bool]) -> Iterator[str]:
    name = f'Image "{image.name}"'
    if image.source == "TILED" and len(image.tiles) > 1:
        yield f"{name}: UDIM tiles are not supported yet; the first is used everywhere."
    if image.source == "MOVIE":
        yield f"{name}: movies are not supported yet; one frame is shown throughout."
    if image.source == "SEQUENCE" and not reads_files():
        yield f"{name}: sequences need Kiln's image module; one frame is shown throughout."


class ImageSync:
    """Outlives a render, so that the next one reads only the images that have changed."""

    def __init__(self, target: Target, reads_files: Callable[[], bool]) -> None:
        self._target = target
        self._reads_files = reads_files
        self._new_ids = itertools.count(1)
        self._ids: dict[tuple[int, str], int] = {}
        self._versions: dict[int, Hashable] = {}  # Of the images in the scene.
        self._checked: set[int] = set()

    def id_of(self, source: Source) -> int:
        if (key := source.key) not in self._ids:
            self._ids[key] = next(self._new_ids)
        return self._ids[key]

    def ids_of(self, image_uids: set[int]) -> set[int]:
        return {image_id for (owner, _), image_id in self._ids.items() if owner in image_uids}

    def doubt(self, image_ids: set[int] | None = None) -> None:
        """The next request for these images, or for any, looks whether they have changed."""
        self._checked = set() if image_ids is None else self._checked - image_ids

    def require(self, source: Source) -> None:
        image_id = self.id_of(source)
        if image_id in self._checked:
            return
        version, read = self._plan(source)
        if image_id not in self._versions or self._versions[image_id] != version:
            item = read()
            self._target.edit().set_image(image_id, item)
            self._versions[image_id] = version
            self._target.on_bulk()
        if source.image:
            self._target.warn(("image", image_id), _differences(source.image, self._reads_files))
        self._checked.add(image_id)

    def keep_only(self, image_ids: frozenset[int]) -> None:
        for image_id in self._versions.keys() - image_ids:
            self._target.edit().remove_image(image_id)
            self._target.warn(("image", image_id))
            del self._versions[image_id]
        self._checked &= image_ids

    def _plan(self, source: Source) -> tuple[Hashable, Callable[[], kiln.Image]]:
        """A value that changes whenever the picture does, and how to read the picture."""
        image, path = source.image, source.path
        if image is None:
            return path, lambda: self._loose_file(path)
        item = _described(image)
        meaning = (item.name, item.color_space, item.alpha)
        if _exists_only_in_memory(image):
            item = _decoded(image, path)
            pixels = item.pixels
            checksum = None if pixels is None else (pixels.shape, zlib.crc32(pixels.data))
            return (meaning, checksum), lambda: item
        content: Hashable
        if image.packed_file:
            item.file = image.packed_file.data
            content = (len(item.file), zlib.crc32(item.file))
            if _has_unusual_alpha(image, item.file):
                return (meaning, content), lambda: _decoded(image, path)
        else:
            item.path = path
            content = self._file_version(path)
        return (meaning, content), lambda: item if self._reads_files() else _decoded(image, path)

    def _file_version(self, path: str) -> Hashable:
        try:
            found = os.stat(path)
        except OSError:
            return None
        if found.st_mtime > _STARTED and not self._reads_files():
            return object()  # Blender's pixels change when the user reloads, not with the file.
        return (found.st_mtime_ns, found.st_size)

    def _loose_file(self, path: str) -> kiln.Image:
        with bpy.data.temp_data() as data:
            image = data.images.load(path)
            if self._reads_files():
                return replace(_described(image), path=path)
            return _decoded(image, path)
