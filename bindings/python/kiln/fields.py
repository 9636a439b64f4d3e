"""Copies the plain members of a C struct to or from the dataclass fields of the same names."""

import ctypes
import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from . import abi
from .items import Rect

T = TypeVar("T")
Conversion = Callable[[Any], Any]


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decoded(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def _rect(rect: Any) -> Rect:
    return Rect(x=rect.x, y=rect.y, width=rect.width, height=rect.height)


@cache
def _conversions(
    python_type: Any, struct_type: Any
) -> list[tuple[str, Conversion | None, Conversion]]:
    """Each member's name, and its conversions to and from C. Pointers are left to the caller."""
    c_types = dict(struct_type._fields_)
    types: dict[str, Any] = {field.name: field.type for field in dataclasses.fields(python_type)}
    conversions: list[tuple[str, Conversion | None, Conversion]] = []
    for name in struct_type._plain_:
        if name not in types:
            raise TypeError(f"{python_type.__name__} lacks {struct_type.__name__}.{name}")
        if c_types[name] is ctypes.c_char_p:
            conversions.append((name, encoded, decoded))
        elif c_types[name] is abi.Rect:
            conversions.append((name, tuple, _rect))
        elif issubclass(c_types[name], ctypes.Array):
            conversions.append((name, tuple, tuple))
        else:
            conversions.append((name, None, types[name]))
    return conversions


@cache
def _writer(python_type: Any, struct_type: Any) -> Callable[[Any, Any], None]:
    """Compiled, as a dataclass's own methods are: a loop over the names takes twice as long."""
    defaults = {field.name: field.default for field in dataclasses.fields(python_type)}
    scope: dict[str, Any] = {}
    lines = ["def write(item, struct):"]
    for name, to_c, _ in _conversions(python_type, struct_type):
        scope[f"default_{name}"], scope[f"convert_{name}"] = defaults[name], to_c
        value = f"convert_{name}(item.{name})" if to_c else f"item.{name}"
        lines.append(f"    if item.{name} is not default_{name}: struct.{name} = {value}")
    exec("\n".join(lines), scope)
    return scope["write"]


def write(item: Any, struct: Any) -> None:
    """The struct must hold its defaults, since fields that were left alone are skipped."""
    _writer(item.__class__, struct.__class__)(item, struct)


def read(python_type: Callable[..., T], struct: Any, **others: Any) -> T:
    """`others` must give every field that is not a plain member."""
    conversions = _conversions(python_type, struct.__class__)
    values = {name: from_c(getattr(struct, name)) for name, _, from_c in conversions} | others
    for field in dataclasses.fields(python_type):  # type: ignore[arg-type]
        if field.name not in values:
            raise TypeError(f"{struct.__class__.__name__} gives no value for {field.name}")
    return python_type(**values)
