"""Hands images over: as files where Kiln can read them, else as Blender's decoded pixels."""

import itertools
import os
import time
import zlib
from collections.abc import Callable, Hashable
from dataclasses import replace

import bpy

from .. import binding as kiln
from ..behaviours import blender_has
from . import color, image_pixels
from .common import Target
from .differences import Block
from .file_signatures import first_bytes, is_avif, is_webp_with_alpha
from .image_library import KEEPS_WEBP_ALPHA_STRAIGHT
from .image_pixels import Pixels
from .image_png import sixteen_bit_png
from .image_sources import Source
from .names import name_of
from .stopping import check_stop, stoppable
from .texture_cache import TextureCache
from .unsupported import image_differences

_RARE_PNG_LAYOUTS = {bytes([8, 4]), bytes([16, 4]), bytes([16, 6])}
_ALWAYS_READ = (b"\x89PNG", b"\xff\xd8", b"#?")  # PNG, JPEG and Radiance HDR.
_STARTED = time.time()
_ALPHA = {
    "STRAIGHT": kiln.Alpha.STRAIGHT,
    "PREMUL": kiln.Alpha.PREMULTIPLIED,
    "CHANNEL_PACKED": kiln.Alpha.CHANNEL_PACKED,
    "NONE": kiln.Alpha.IGNORED,
}

# A value that changes whenever the picture does, and how to read the picture.
Plan = tuple[Hashable, Callable[[], kiln.Image]]
# Whether Kiln can open this image's file; with None, whether it reads any.
ReadsFiles = Callable[[kiln.Image | None], bool]


def _checksum(pixels: Pixels) -> int:
    total = 0
    for row in stoppable(pixels.rgba):
        total = zlib.crc32(row.data, total)
    return total


def _described(image: bpy.types.Image) -> kiln.Image:
    space = image.colorspace_settings
    return kiln.Image(
        name=name_of(image),
        color_space=space.name,
        is_data=space.is_data,
        alpha=_ALPHA[image.alpha_mode],
        color_transform="" if space.is_data else color.transform_text(space.name),
    )


def _decodes_like_blender(image: bpy.types.Image, contents: bytes) -> bool:
    """Blender decodes packed images for Cycles, with its own ways with alpha and rare formats."""
    if contents.startswith((b"#?", b"\xff\xd8")):  # Radiance HDR and JPEG have no alpha.
        return True
    if contents.startswith(b"v/1\x01"):  # OpenEXR.
        return image.alpha_mode != "STRAIGHT"
    # A PNG's bit depth and colour type: grey with alpha, or 16-bit RGBA.
    is_usual_png = contents.startswith(b"\x89PNG") and contents[24:26] not in _RARE_PNG_LAYOUTS
    return is_usual_png and image.alpha_mode != "PREMUL"


def _packed_contents(image: bpy.types.Image, tile: int) -> bytes | None:
    found = (file for file in image.packed_files if not tile or file.tile_number == tile)
    return next((file.packed_file.data for file in found), None)


def _is_generated(tile: bpy.types.UDIMTile, path: str) -> bool:
    if hasattr(tile, "is_generated_tile"):
        return tile.is_generated_tile
    return not os.path.isfile(path) and all(tile.size)


class ImageSync:
    """Outlives a render, so that the next one reads only the images that have changed."""

    def __init__(self, target: Target, reads_files: ReadsFiles) -> None:
        self._target = target
        self._reads_files = reads_files
        self._new_ids = itertools.count(1)
        self._ids: dict[tuple[int, str, int, int], int] = {}
        self._versions: dict[int, Hashable] = {}  # Of the images in the scene.
        self._checked: set[int] = set()
        self._texture_cache: TextureCache | None = None
        self.files: dict[int, tuple[Block, str]] = {}  # Of those that Cycles reads from one.

    def id_of(self, source: Source) -> int:
        if (key := source.key) not in self._ids:
            self._ids[key] = next(self._new_ids)
        return self._ids[key]

    def ids_of(self, image_uids: set[int]) -> set[int]:
        return {image_id for key, image_id in self._ids.items() if key[0] in image_uids}

    def doubt(self, image_ids: set[int] | None = None) -> None:
        """The next request for these images, or for any, looks whether they have changed."""
        self._checked = set() if image_ids is None else self._checked - image_ids

    def use(self, texture_cache: TextureCache | None) -> set[int]:
        """Returns the images that must be required again, since it is another."""
        before, self._texture_cache = self._texture_cache, texture_cache
        outdated = set(self.files) if before != texture_cache else set()
        self.doubt(outdated)
        return outdated

    def require(self, source: Source) -> None:
        image_id = self.id_of(source)
        if image_id in self._checked:
            return
        check_stop()
        version, read = self._plan(source)
        if image_id not in self._versions or self._versions[image_id] != version:
            item = read()
            check_stop()
            self._target.edit().set_image(image_id, item)
            self._versions[image_id] = version
            self._target.on_image()
        if source.image:
            self._target.warn(("image", image_id), image_differences(source.image))
            self.files.pop(image_id, None)
            if source.path and not source.image.packed_files:
                self.files[image_id] = (Block.of(source.image), source.path)
        self._checked.add(image_id)

    def keep_only(self, image_ids: frozenset[int]) -> None:
        for image_id in self._versions.keys() - image_ids:
            self._target.edit().remove_image(image_id)
            self._target.warn(("image", image_id))
            self.files.pop(image_id, None)
            del self._versions[image_id]
        self._checked &= image_ids

    def _plan(self, source: Source) -> Plan:
        if source.image is None:
            return (source.path, color.is_rec709()), lambda: self._loose_file(source.path)
        item = _described(source.image)
        content, read = self._plan_content(source.image, source, item)
        return (item.name, item.color_space, item.color_transform, item.alpha, content), read

    def _plan_content(self, image: bpy.types.Image, source: Source, item: kiln.Image) -> Plan:
        path, kind = source.path, image.source
        is_first = kind != "TILED" or source.tile == image.tiles[0].number

        def decoded(pixels: Pixels | None, *, cycles_too: bool = True) -> kiln.Image:
            return self._from_pixels(item, path, pixels, cycles_too)

        if kind == "MOVIE":
            version = (self._file_version(path), image.use_deinterlace)
            return version, lambda: decoded(image_pixels.movie_pixels(image, source))
        is_painted = image.is_dirty and (is_first or bpy.app.background)
        if is_painted or kind not in {"FILE", "SEQUENCE", "TILED"}:
            if is_first:
                pixels = image_pixels.own_pixels(image)
            else:
                pixels = image_pixels.painted_pixels(image, source.tile)
            checksum = pixels and (pixels.rgba.shape, _checksum(pixels))
            return (checksum, pixels and color.xyz_to_working_space()[0]), lambda: decoded(pixels)
        if (contents := _packed_contents(image, source.tile)) is not None:

            def unpacked() -> kiln.Image:
                packed = replace(item, file=contents)
                if _decodes_like_blender(image, contents) and self._can_read(packed):
                    return packed
                if is_first:
                    return decoded(image_pixels.own_pixels(image))
                return decoded(image_pixels.packed_pixels(image, contents))

            return (len(contents), zlib.crc32(contents)), unpacked
        if source.tile and _is_generated(tile := image.tiles.get(source.tile), path):
            recipe = (tile.size[:], tile.generated_type, tile.generated_color[:])
            return recipe, lambda: decoded(image_pixels.generated_pixels(image, tile))

        mipmaps = self._texture_cache.mipmaps_of(image, path) if self._texture_cache else ""

        def stored() -> kiln.Image:
            if self._can_read(on_disk := replace(item, path=path, mipmap_path=mipmaps)):
                return on_disk
            if is_avif(first_bytes(path)) and self._can_convert(item):
                # Blender would make a deep one linear before it applies alpha, unlike Cycles.
                samples = image_pixels.stored_samples(path)
                if samples and samples.is_float:
                    return replace(item, file=sixteen_bit_png(samples.rgba))
                return decoded(samples, cycles_too=False)
            if kind == "FILE":
                return decoded(image_pixels.own_pixels(image), cycles_too=False)
            return decoded(image_pixels.file_pixels(image, path), cycles_too=False)

        return (
            self._file_version(path),
            mipmaps and (mipmaps, self._file_version(mipmaps)),
        ), stored

    def _can_convert(self, item: kiln.Image) -> bool:
        return self._reads_files(None) and not color.is_too_new(item.color_transform)

    def _can_read(self, item: kiln.Image) -> bool:
        """Blender's libraries may be newer than Kiln's, and know more formats and codecs."""
        if not self._can_convert(item):
            return False
        start = item.file or first_bytes(item.path)
        if start is None or start.startswith(_ALWAYS_READ):  # Kiln names a file that is missing.
            return True
        needs_straight_webp = blender_has("WebpKeepsStraightAlpha") and is_webp_with_alpha(start)
        if needs_straight_webp and not KEEPS_WEBP_ALPHA_STRAIGHT:
            return False
        return self._reads_files(kiln.Image(path=item.path, file=item.file))

    def _from_pixels(
        self, item: kiln.Image, path: str, pixels: Pixels | None, cycles_too: bool
    ) -> kiln.Image:
        """`cycles_too`: Cycles would also take this image from Blender, not from its file."""
        if pixels is None:
            return replace(item, path=path)  # Kiln names the file in its warning.
        rgba, is_float = pixels
        is_straight = item.alpha == kiln.Alpha.STRAIGHT and not item.is_data
        if is_float:
            # Cycles multiplies what Blender has multiplied already.
            multiplies = blender_has("FloatPixelsPremultipliedTwice") and cycles_too and is_straight
        elif item.color_transform and not self._can_convert(item):
            color.make_linear(rgba, item.color_space)
            is_float, multiplies = True, is_straight
        else:
            multiplies = False
        if multiplies:
            rgba[..., :3] *= rgba[..., 3:]
        return replace(item, pixels=rgba, bytes_as_floats=not is_float)

    def _file_version(self, path: str) -> Hashable:
        try:
            found = os.stat(path)
        except OSError:
            return None
        if found.st_mtime > _STARTED and not self._reads_files(None):
            return object()  # Blender's pixels change when the user reloads, not with the file.
        return (found.st_mtime_ns, found.st_size)

    def _loose_file(self, path: str) -> kiln.Image:
        with bpy.data.temp_data() as data:
            image = data.images.load(path)
            item = _described(image)
            if self._can_read(on_disk := replace(item, path=path)):
                return on_disk
            return self._from_pixels(item, path, image_pixels.own_pixels(image), cycles_too=False)
