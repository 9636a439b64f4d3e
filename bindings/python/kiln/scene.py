"""A scene's description, which belongs to no device."""

import ctypes
import os
from collections.abc import Sequence
from typing import TypeVar

from . import abi, arrays, fields
from .items import Bake, Camera, Image, Light, Material, Mesh, Object, Settings, World
from .library import Handle, Library

PathType = TypeVar("PathType", bound=str | os.PathLike[str])


class Scene(Handle):
    """Ids are the host's choice, above 0 and unique within one kind of item."""

    def __init__(self, library: Library, path: str | os.PathLike[str] | None = None) -> None:
        """An empty scene, or the one in a .kiln file."""
        c = self._c = library.c
        if path is None:
            super().__init__(library, c.kiln_scene_destroy, c.kiln_scene_create)
        else:
            super().__init__(library, c.kiln_scene_destroy, c.kiln_scene_load, os.fsencode(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        self._c.kiln_scene_save(self.pointer, os.fsencode(path))

    def digest(self) -> int:
        """A number that renders of different samples of one frame share."""
        digest = ctypes.c_uint64()
        self._c.kiln_scene_digest(self.pointer, ctypes.byref(digest))
        return digest.value

    def find_checkpoint(self, paths: Sequence[PathType]) -> PathType | None:
        """The first that is a checkpoint of this scene and not in use."""
        names, index = (ctypes.c_char_p * len(paths))(*map(os.fsencode, paths)), ctypes.c_size_t()
        self._c.kiln_scene_find_checkpoint(self.pointer, names, len(paths), ctypes.byref(index))
        return paths[index.value] if index.value < len(paths) else None

    def set_mesh(self, item_id: int, mesh: Mesh) -> None:
        self._c.kiln_scene_set_mesh(self.pointer, item_id, arrays.mesh_struct(self.library, mesh))

    def set_image(self, item_id: int, image: Image) -> None:
        struct = arrays.image_struct(self.library, image)
        self._c.kiln_scene_set_image(self.pointer, item_id, struct)

    def set_material(self, item_id: int, material: Material) -> None:
        struct = self.library.struct(abi.Material, material)
        self._c.kiln_scene_set_material(self.pointer, item_id, struct)

    def set_light(self, item_id: int, light: Light) -> None:
        self._c.kiln_scene_set_light(self.pointer, item_id, self.library.struct(abi.Light, light))

    def set_object(self, item_id: int, item: Object) -> None:
        struct = arrays.object_struct(self.library, item)
        self._c.kiln_scene_set_object(self.pointer, item_id, struct)

    def set_world(self, world: World) -> None:
        self._c.kiln_scene_set_world(self.pointer, arrays.world_struct(self.library, world))

    def set_camera(self, camera: Camera) -> None:
        self._c.kiln_scene_set_camera(self.pointer, arrays.camera_struct(self.library, camera))

    def set_settings(self, settings: Settings) -> None:
        self._c.kiln_scene_set_settings(self.pointer, self.library.struct(abi.Settings, settings))

    def set_bake(self, bake: Bake) -> None:
        self._c.kiln_scene_set_bake(self.pointer, arrays.bake_struct(self.library, bake))

    def remove_mesh(self, item_id: int) -> None:
        self._c.kiln_scene_remove_mesh(self.pointer, item_id)

    def remove_image(self, item_id: int) -> None:
        self._c.kiln_scene_remove_image(self.pointer, item_id)

    def remove_material(self, item_id: int) -> None:
        self._c.kiln_scene_remove_material(self.pointer, item_id)

    def remove_light(self, item_id: int) -> None:
        self._c.kiln_scene_remove_light(self.pointer, item_id)

    def remove_object(self, item_id: int) -> None:
        self._c.kiln_scene_remove_object(self.pointer, item_id)

    def camera(self) -> Camera:
        struct = self.library.struct(abi.Camera)
        self._c.kiln_scene_get_camera(self.pointer, struct)
        return arrays.read_camera(struct)

    def settings(self) -> Settings:
        struct = self.library.struct(abi.Settings)
        self._c.kiln_scene_get_settings(self.pointer, struct)
        return fields.read(Settings, struct)
