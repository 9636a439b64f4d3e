"""Volume objects. Python sees no voxels, so Kiln gets their OpenVDB file."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from ..behaviours import blender_has
from .attributes import Wanted
from .common import node_tree_of
from .names import name_of
from .node_tree import chain

Bounds = tuple[NDArray, NDArray]
DEFAULT_VOLUME = (1 << 32) + 1  # A material's id, above every uid.


def default_volume() -> kiln.Material:
    """What Cycles gives a volume object without a material."""
    inputs = {"Color": {"value": 0.5}, "Density": {"value": 1.0}}
    node = {
        "type": "ShaderNodeVolumePrincipled",
        "inputs": inputs,
        "properties": {"Density Attribute": "density"},
    }
    output = {"type": "ShaderNodeOutputMaterial", "inputs": {"Volume": {"link": [0, "Volume"]}}}
    return kiln.Material(name="default_volume", graph=chain(node, output))


def has_volume(material: bpy.types.Material) -> bool:
    tree = node_tree_of(material)
    output = tree and tree.get_output_node("CYCLES")
    return bool(output and output.inputs["Volume"].is_linked)


def bounds_of(obj: bpy.types.Object) -> Bounds:
    """Blender loads every grid for this."""
    corners = np.array(obj.bound_box)
    return corners.min(axis=0), corners.max(axis=0)


def read_volume(
    volume: bpy.types.Volume, obj: bpy.types.Object, wanted: Wanted, bounds: Bounds | None
) -> kiln.Mesh:
    """Without `bounds`, they are the object's."""
    render, grids = volume.render, volume.grids
    item = kiln.Mesh(
        name=name_of(obj),
        voxel_clipping=render.clipping,
        voxel_density_in_object=render.space == "OBJECT",
    )
    if render.space == "OBJECT":
        item.voxel_step = render.step_size
    else:
        item.voxel_world_step = render.step_size
    if kiln.Role.GENERATED in wanted.roles and blender_has("VolumeGeneratedCoordinates"):
        low, high = bounds or bounds_of(obj)
        scale = np.divide(1, high - low, out=np.zeros(3), where=high > low)
        item.generated_scale, item.generated_offset = scale.tolist(), (-low * scale).tolist()
    original = obj.original
    is_as_in_file = original.type == "VOLUME" and not original.modifiers
    if is_as_in_file and not original.data.packed_file:
        if grids.load():
            item.voxel_path = grids.frame_filepath
        else:  # Kiln names the file and the cause.
            item.voxel_path = bpy.path.abspath(volume.filepath, library=original.data.library)
    elif grids.load() and len(grids):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "grids.vdb")
            if not grids.save(str(path)):
                raise OSError(f'Blender cannot write the voxels of "{name_of(obj)}" to {path}')
            item.voxel_file = path.read_bytes()
    return item
