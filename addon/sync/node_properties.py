"""A node's own settings, as docs/graph-format.md lays them out."""

from collections.abc import Callable
from functools import cache
from math import isfinite
from pathlib import Path
from typing import Any

import bpy

from .common import rows
from .finite import finite
from .names import value_of

# The ids of the pictures that an image node shows, by their UDIM number or under 0.
ImageIds = Callable[[bpy.types.Node], dict[int, int]]

TABLE_SIZE = 257
_AS_THEY_ARE = (int, str)
_PLAIN_TYPES = {"BOOLEAN", "INT", "FLOAT", "STRING", "ENUM"}
_NEUTRAL_MAPPING = {
    "translation": [0, 0, 0],
    "rotation": [0, 0, 0],
    "scale": [1, 1, 1],
    "mapping_x": "X",
    "mapping_y": "Y",
    "mapping_z": "Z",
}


def plain(value: Any) -> Any:
    """A property's value for JSON, which has no infinity. Typing "inf" gives one."""
    if isinstance(value, float):
        return value if isfinite(value) else finite(value)
    if isinstance(value, _AS_THEY_ARE):
        return value
    parts = sorted(value) if isinstance(value, set) else value[:]
    if parts and type(parts[0]) is float and isfinite(sum(parts)):
        return list(parts)
    return [plain(part) for part in parts]


def _ramp(ramp: bpy.types.ColorRamp) -> dict[str, Any]:
    interpolate = ramp.interpolation != "CONSTANT"
    if ramp.color_mode == "RGB" and ramp.interpolation == "LINEAR":  # A table is slow to write.
        stops = [part for stop in ramp.elements for part in (stop.position, *stop.color)]
        return {"interpolate": interpolate, "stops": plain(stops)}
    table = [part for i in range(TABLE_SIZE) for part in ramp.evaluate(i / (TABLE_SIZE - 1))]
    return {"interpolate": interpolate, "table": plain(table)}


def _curves(mapping: bpy.types.CurveMapping) -> dict[str, Any]:
    mapping.initialize()
    curves, evaluate = list(mapping.curves), mapping.evaluate
    ends = [point.location[0] for curve in curves for point in curve.points]
    low, high = min(ends), max(ends)
    table: list[float] = []
    for i in range(TABLE_SIZE):
        x = low + (high - low) * i / (TABLE_SIZE - 1)
        if len(curves) == 4:
            x = evaluate(curves[3], x)
        values = [evaluate(curve, x) for curve in curves[:3]]
        table += [*values * (3 // len(values)), 0]
    extrapolate = mapping.extend == "EXTRAPOLATED"
    return {"min": low, "max": high, "extrapolate": extrapolate, "table": plain(table)}


def _texture_mapping(mapping: bpy.types.TexMapping) -> dict[str, Any] | None:
    found = {name: plain(getattr(mapping, name)) for name in _NEUTRAL_MAPPING}
    return None if found == _NEUTRAL_MAPPING else found | {"vector_type": mapping.vector_type}


_WRITERS: dict[str, Callable[[Any], Any]] = {
    "ColorRamp": _ramp,
    "CurveMapping": _curves,
    "TexMapping": _texture_mapping,
    "Object": lambda obj: plain(rows(obj.matrix_world)),
}


@cache
def _own_properties(node_type: Any) -> list[tuple[str, Callable[[Any], Any]]]:
    inherited = bpy.types.ShaderNode.bl_rna.properties
    found: list[tuple[str, Callable[[Any], Any]]] = []
    for prop in node_type.bl_rna.properties:
        if prop.identifier in inherited:
            continue
        if prop.type in _PLAIN_TYPES:
            found.append((prop.identifier, plain))
        elif prop.type == "POINTER" and (writer := _WRITERS.get(prop.fixed_type.identifier)):
            found.append((prop.identifier, writer))
    return found


@cache
def _declares(node_type: Any, name: str) -> bool:
    """Asking a node for a property that it lacks is slow."""
    return name in node_type.bl_rna.properties


def _light_profile(node: bpy.types.ShaderNodeTexIES) -> str | None:
    if node.mode == "INTERNAL":
        return node.ies.as_string() if node.ies else None
    as_on_linux = node.filepath.replace("\\", "/")
    path = Path(bpy.path.abspath(as_on_linux, library=node.id_data.library))
    try:
        return path.read_text(encoding="latin-1")  # Only its numbers are used.
    except OSError:
        return None  # Kiln names the file in its warning.


def describe_properties(node: bpy.types.Node, image_ids: ImageIds) -> dict[str, Any]:
    found = {}
    for name, writer in _own_properties(node.__class__):
        if (value := value_of(node, name)) is not None and (written := writer(value)) is not None:
            found[name] = written
    if _declares(node.__class__, "image_user") and node.image:
        ids = image_ids(node)
        found["image"] = next(iter(ids.values()))
        if 0 not in ids:
            found["tiles"] = {str(number): image_id for number, image_id in ids.items()}
    if _declares(node.__class__, "ies") and (profile := _light_profile(node)) is not None:
        found["ies"] = profile
    return found
