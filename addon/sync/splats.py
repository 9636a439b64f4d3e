"""Point clouds of Gaussian splats."""

import bpy

from .. import binding as kiln
from .attributes import Wanted
from .node_tree import chain

DEFAULT_SPLAT = (1 << 32) + 2  # A material's id, above every uid.
_SHAPE = frozenset({"scale", "rotation", "radiance:base"})
_HIGHER_TERMS = frozenset(f"radiance:sh_{term}" for term in range(15))


def are_splats(data: object) -> bool:
    return getattr(data, "type", "") == "GAUSSIAN_SPLAT" and isinstance(data, bpy.types.PointCloud)


def with_splat_attributes(wanted: Wanted) -> Wanted:
    return wanted | Wanted(_SHAPE | _HIGHER_TERMS if "radiance" in wanted.names else _SHAPE)


def default_splat() -> kiln.Material:
    """What Blender gives splats without a material."""
    radiance = {"type": "ShaderNodeAttribute", "properties": {"attribute_name": "radiance"}}
    inputs = {"Color": {"link": [0, "Color"]}, "Strength": {"value": 1.0}}
    output = {"type": "ShaderNodeOutputMaterial", "inputs": {"Surface": {"link": [1, "Emission"]}}}
    graph = chain(radiance, {"type": "ShaderNodeEmission", "inputs": inputs}, output)
    return kiln.Material(name="Default Gaussian Splat", graph=graph)
