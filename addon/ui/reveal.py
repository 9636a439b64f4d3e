"""Takes the user to an entry of the report: selects its objects and shows its node."""

import re
from collections.abc import Iterator
from functools import partial

import bpy

from ..render.report import Entry
from ..sync.differences import Block, Difference
from ..sync.names import name_of

_COLLECTIONS = {"OBJECT": "objects", "MATERIAL": "materials", "LIGHT": "lights", "WORLD": "worlds"}


def _find(block: Block | None) -> bpy.types.ID | None:
    blocks = getattr(bpy.data, _COLLECTIONS[block.type]) if block else ()
    return next((data for data in blocks if block and data.session_uid == block.uid), None)


def _follow(tree: bpy.types.NodeTree, path: str) -> list[bpy.types.Node]:
    """The group nodes on the way, then the node. Names may hold slashes themselves."""
    if path in tree.nodes:
        return [tree.nodes[path]]
    for node in tree.nodes:
        group, prefix = getattr(node, "node_tree", None), f"{name_of(node)}/"
        if group and path.startswith(prefix) and (rest := _follow(group, path[len(prefix) :])):
            return [node, *rest]
    return []


def _search(tree: bpy.types.NodeTree, name: str) -> list[bpy.types.Node]:
    ways, seen = [(tree, list[bpy.types.Node]())], {tree}
    for each, way in ways:  # It grows as groups are found.
        if name in each.nodes:
            return [*way, each.nodes[name]]
        for node in each.nodes:
            if (group := getattr(node, "node_tree", None)) and group not in seen:
                seen.add(group)
                ways.append((group, [*way, node]))
    return []


def _way_to(tree: bpy.types.NodeTree, path: str) -> list[bpy.types.Node]:
    # A tree that Blender has flattened has lost its groups, and numbers the copies of a node.
    return _follow(tree, path) or _search(tree, path) or _search(tree, re.sub(r"\.\d+$", "", path))


def _select_objects(context: bpy.types.Context, entry: Entry, look: bpy.types.ID | None) -> bool:
    layer, uids = context.view_layer, {block.uid for block in entry.objects}
    found = [obj for obj in layer.objects if obj.session_uid in uids]
    if not found:
        return False
    if context.mode != "OBJECT" and bpy.ops.object.mode_set.poll():
        bpy.ops.object.mode_set(mode="OBJECT")
    for obj in layer.objects:
        obj.select_set(obj.session_uid in uids, view_layer=layer)
    active = layer.objects.active = found[0]
    slots = [slot.material for slot in active.material_slots]
    if look and look in slots and not active.library:
        active.active_material_index = slots.index(look)
    return True


def _shader_editors() -> Iterator[bpy.types.Area]:
    for window in bpy.context.window_manager.windows:
        yield from (area for area in window.screen.areas if area.ui_type == "ShaderNodeTree")


def _enter_groups(found: Difference, tries: int) -> None:
    """Waits until the editors have followed the selection, which makes them leave their groups."""
    if not (look := _find(found.material)) or not look.node_tree:
        return
    areas = list(_shader_editors())
    ready = [area for area in areas if area.spaces.active.id == look]
    for area in ready:
        path = area.spaces.active.path
        while len(path) > 1:
            path.pop()
        for group in _way_to(look.node_tree, found.node)[:-1]:
            path.append(group.node_tree, node=group)
        area.tag_redraw()
    if len(ready) < len(areas) and tries:
        bpy.app.timers.register(partial(_enter_groups, found, tries - 1), first_interval=0.1)


def _show_in_editors(look: bpy.types.ID, found: Difference) -> None:
    for area in _shader_editors():
        area.spaces.active.pin = False
        area.spaces.active.shader_type = "WORLD" if look.id_type == "WORLD" else "OBJECT"
        area.tag_redraw()
    _enter_groups(found, tries=10)


def reveal(context: bpy.types.Context, entry: Entry) -> bool:
    """False if none of it is in this view layer, or in the file any more."""
    if (window := context.window) and (scene := bpy.data.scenes.get(entry.scene)):
        window.scene = scene
        if name_of(window.view_layer) not in entry.view_layers:
            window.view_layer = scene.view_layers.get(entry.view_layers[0], window.view_layer)
    look = _find(entry.difference.material)
    is_selected = _select_objects(context, entry, look)
    way = _way_to(look.node_tree, entry.difference.node) if look and look.node_tree else []
    for node in way:
        for other in node.id_data.nodes:
            other.select = other == node
        node.id_data.nodes.active = node
    if look and way:
        _show_in_editors(look, entry.difference)
    return is_selected or bool(way)
