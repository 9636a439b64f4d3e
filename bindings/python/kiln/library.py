"""The loaded library, and the calls that need no handle."""

import ctypes
import json
import os
import weakref
from collections.abc import Callable
from typing import Any, Self

from . import abi, fields
from .enums import Status
from .installed import library_path
from .items import Material
from .results import Device, DeviceList, Needs, Unsupported


class KilnError(Exception):
    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class Library:
    def __init__(self, path: str | os.PathLike[str] = "libkiln.so") -> None:
        """The default prefers the wheel's. Raises OSError when the file cannot be loaded."""
        path = library_path() if path == "libkiln.so" else path
        self.c = ctypes.CDLL(os.fspath(path))
        self._defaults: dict[Any, Any] = {}  # An initialised struct of each type.
        if (found := self.c.kiln_api_version()) < abi.API_VERSION:
            raise OSError(f"{path} has interface version {found}, older than {abi.API_VERSION}")
        for name, (result, *arguments) in abi.INFALLIBLE.items():
            function = getattr(self.c, name)
            function.restype, function.argtypes = result, arguments
        for name, arguments in abi.FALLIBLE.items():
            function = getattr(self.c, name)
            function.restype, function.argtypes = ctypes.c_uint32, arguments
            function.errcheck = self._raise_on_failure

    @property
    def version(self) -> str:
        return fields.decoded(self.c.kiln_version())

    def cryptomatte_id(self, name: str) -> int:
        """The bits of the float that stands for a name in the Cryptomatte passes."""
        return int(self.c.kiln_cryptomatte_id(fields.encoded(name)))

    def cryptomatte_key(self, layer: str) -> str:
        """The seven digits under which a Cryptomatte layer's metadata is stored."""
        return f"{self.c.kiln_cryptomatte_key(fields.encoded(layer)):07x}"

    def devices(self, isolated: bool = True) -> DeviceList:
        pointer = ctypes.POINTER(abi.DeviceList)()
        self.c.kiln_device_list_create(isolated, ctypes.byref(pointer))
        try:
            found = pointer.contents
            devices = (fields.read(Device, d.contents) for d in found.devices[: found.device_count])
            return fields.read(DeviceList, found, devices=tuple(devices))
        finally:
            self.c.kiln_device_list_destroy(pointer)

    def doctor(self) -> str:
        return self._text_from(self.c.kiln_doctor)

    def inspect(self, material: Material, blender_version: int) -> Needs:
        struct = self.struct(abi.Material, material)
        found = json.loads(self._text_from(self.c.kiln_material_inspect, struct, blender_version))
        return Needs(
            attributes=frozenset(found["attributes"]),
            default_uv=found["default_uv"],
            default_color=found["default_color"],
            generated=found["generated"],
            images=frozenset(found["images"]),
            unsupported=tuple(
                Unsupported(node=u["node"], reason=u["reason"]) for u in found["unsupported"]
            ),
            varying_emission=found["varying_emission"],
            surface=found["surface"],
            volume=found["volume"],
            subsurface=found["subsurface"],
            displaces=found["displaces"],
        )

    def struct(self, struct_type: Any, item: Any = None) -> Any:
        """A C struct with Kiln's defaults, and the item's plain fields over them."""
        if (defaults := self._defaults.get(struct_type)) is None:
            defaults = struct_type()
            getattr(self.c, f"{struct_type.__name__}_init")(defaults, ctypes.sizeof(defaults))
            self._defaults[struct_type] = defaults
        struct = struct_type.from_buffer_copy(defaults)
        struct._arrays = []
        if item is not None:
            fields.write(item, struct)
        return struct

    def _text_from(self, function: Any, *arguments: Any) -> str:
        text = ctypes.c_char_p()
        function(*arguments, ctypes.byref(text))
        try:
            return fields.decoded(text.value)
        finally:
            self.c.kiln_text_free(text)

    def _raise_on_failure(self, status: int, _function: Any, _arguments: Any) -> None:
        if status:
            raise KilnError(Status(status), fields.decoded(self.c.kiln_last_error()))


class Handle:
    """Owns one of Kiln's objects until close(), the end of a `with` block or its collection."""

    def __init__(
        self, library: Library, destroy: Callable[..., None], create: Any, *arguments: Any
    ) -> None:
        self.library = library
        self._pointer = ctypes.c_void_p()
        create(*arguments, ctypes.byref(self._pointer))
        self._destroy = weakref.finalize(self, destroy, self._pointer)

    @property
    def pointer(self) -> ctypes.c_void_p:
        if not self._destroy.alive:
            raise ValueError(f"this {type(self).__name__} is closed")
        return self._pointer

    @property
    def closed(self) -> bool:
        return not self._destroy.alive

    def close(self) -> None:
        self._destroy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
