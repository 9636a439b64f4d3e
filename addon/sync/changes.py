"""Sorts Blender's list of updated data-blocks by what each one means for the render."""

from dataclasses import dataclass, field

import bpy

from .common import uid


@dataclass
class Changes:
    moved: dict[int, bpy.types.Object] = field(default_factory=dict)
    reshaped: dict[int, bpy.types.Object] = field(default_factory=dict)
    # Their colour, visibility or slots changed, or only one of their materials did.
    restyled: list[bpy.types.Object] = field(default_factory=list)
    node_owners: dict[int, bpy.types.ID] = field(default_factory=dict)
    images: set[int] = field(default_factory=set)
    scene: bool = False  # A setting, the selection, or what is hidden.
    collections: bool = False  # Something was added, deleted or undone.


def read_changes(depsgraph: bpy.types.Depsgraph) -> Changes:
    changes, types = Changes(), bpy.types
    object_type, mesh_type = types.Object, types.Mesh
    flagged, same_shape = [], set()
    for update in depsgraph.updates:  # A slider lists every user of its material, so keep it lean.
        data = update.id
        kind = data.__class__
        if kind is object_type:
            if update.is_updated_transform:
                changes.moved[uid(data)] = data
            if update.is_updated_geometry:
                flagged.append(data)
            elif update.is_updated_shading or not update.is_updated_transform:
                changes.restyled.append(data)
        elif kind is mesh_type or isinstance(data, types.Curve):
            if not update.is_updated_geometry:
                same_shape.add(data)
        elif isinstance(data, types.Material | types.World | types.Light):
            changes.node_owners[uid(data)] = data
        elif kind is types.Image:
            changes.images.add(uid(data))
        elif kind is types.Scene:
            changes.scene = True
        elif kind is types.Collection:
            changes.collections = True
    # Blender 5 flags an object's geometry for any change to its data, even to a material of it.
    for obj in flagged:
        data = obj.data
        if data in same_shape and (data.__class__ is mesh_type or not obj.modifiers):
            changes.restyled.append(obj)
        else:
            changes.reshaped[uid(obj)] = obj
    return changes
