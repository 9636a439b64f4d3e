"""The Attribute node's values that are no part of geometry: custom and built-in properties."""

from collections.abc import Iterable

import bpy
import numpy as np

from .. import binding as kiln

Rgba = tuple[float, ...]
MISSING: Rgba = (0.0, 0.0, 0.0, 0.0)

# What the engine puts before such a name; see docs/c-api.md.
OBJECT = ".object:"
INSTANCER = ".instancer:"
VIEW_LAYER = ".view_layer:"


def _as_rgba(value: object) -> Rgba | None:
    if isinstance(value, int | float):
        return (value, value, value, 1.0)
    if isinstance(value, str | bytes | set) or not hasattr(value, "__getitem__"):
        return None
    try:
        parts = tuple(value[:])
    except (TypeError, KeyError):  # A group of properties, or a data-block.
        return None
    if not 0 < len(parts) <= 4 or any(type(part) not in {int, float} for part in parts):
        return None
    return parts + (0.0, 0.0, 0.0, 1.0)[len(parts) :]


def _property_of(owner: bpy.types.bpy_struct, name: str) -> Rgba | None:
    if name in owner:
        return _as_rgba(owner[name])
    try:
        return _as_rgba(owner.path_resolve(name))
    except ValueError:
        return None


def find_property(name: str, owners: Iterable[bpy.types.bpy_struct | None]) -> Rgba | None:
    """From the first owner that has numbers under this name or data path."""
    return next(filter(None, (_property_of(o, name) for o in owners if o is not None)), None)


def packed(name: str, domain: kiln.Domain, values: Iterable) -> kiln.Attribute:
    """As bytes, so that items compare by value."""
    array = np.asarray(values, np.float32)
    components = array.shape[-1]
    return kiln.Attribute(name=name, domain=domain, components=components, values=array.tobytes())


def view_layer_attributes(
    depsgraph: bpy.types.Depsgraph, names: Iterable[str]
) -> tuple[kiln.Attribute, ...]:
    scene = depsgraph.scene_eval
    owners = (depsgraph.view_layer_eval, scene, scene.world)
    return tuple(
        packed(name, kiln.Domain.WHOLE, value)
        for name in sorted(names)
        if name.startswith(VIEW_LAYER)
        and (value := find_property(name.removeprefix(VIEW_LAYER), owners))
    )
