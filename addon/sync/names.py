"""Reads Blender's text, which in old or imported files need not be UTF-8."""

from typing import Any

import bpy


def value_of(owner: bpy.types.bpy_struct, prop: str, errors: str = "replace") -> Any:
    try:
        return getattr(owner, prop)
    except UnicodeDecodeError as error:
        return error.object.decode(errors=errors)


def name_of(owner: bpy.types.bpy_struct) -> str:
    """For people, and as the engine's messages have it."""
    return value_of(owner, "name")


def exact_name(owner: bpy.types.bpy_struct) -> str:
    """For the engine, which gets the same bytes: random values and mattes are hashes of them."""
    return value_of(owner, "name", "surrogateescape")


def readable(name: str) -> str:
    """From `exact_name` to `name_of`."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def find_named(collection: bpy.types.bpy_prop_collection, name: str) -> Any:
    if "\ufffd" not in name:
        return collection.get(name)
    return next((each for each in collection if name_of(each) == name), None)
