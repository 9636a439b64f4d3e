"""Copies the fields that a dataclass and a C struct have in common, in either direction."""

import ctypes
import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from . import abi
from .items import Rect

T = TypeVar("T")
Conversion = Callable[[Any], Any]

_NUMBERS = (
    ctypes.c_uint32,
    ctypes.c_int32,
    ctypes.c_uint64,
    ctypes.c_int64,
    ctypes.c_float,
    ctypes.c_double,
)


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decoded(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def _rect(rect: Any) -> Rect:
    return Rect(rect.x, rect.y, rect.width, rect.height)


@cache
def _shared(python_type: Any, struct_type: Any) -> list[tuple[str, Conversion | None, Conversion]]:
    """Each field's name, and its conversions to and from C. Pointers are left to the caller."""
    c_types = dict(struct_type._fields_)
    shared: list[tuple[str, Conversion | None, Conversion]] = []
    for field in dataclasses.fields(python_type):
        c_type = c_types.get(field.name)
        if c_type is ctypes.c_char_p:
            shared.append((field.name, encoded, decoded))
        elif c_type is abi.Rect:
            shared.append((field.name, tuple, _rect))
        elif c_type in _NUMBERS:
            shared.append((field.name, None, field.type))  # type: ignore[arg-type]
        elif c_type and issubclass(c_type, ctypes.Array):
            shared.append((field.name, tuple, tuple))
    return shared


def write(item: Any, struct: Any) -> None:
    for name, to_c, _ in _shared(item.__class__, struct.__class__):
        value = getattr(item, name)
        setattr(struct, name, to_c(value) if to_c else value)


def read(python_type: Callable[..., T], struct: Any, **others: Any) -> T:
    shared = _shared(python_type, struct.__class__)
    values = {name: from_c(getattr(struct, name)) for name, _, from_c in shared}
    return python_type(**values, **others)
