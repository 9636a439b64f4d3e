"""Has Blender 5 flatten zones, closures, bundles and switches, as it does for Cycles."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from .names import find_named, name_of

_OUTPUTS = {"ShaderNodeOutputMaterial", "ShaderNodeOutputWorld", "ShaderNodeOutputLight"}


def can_inline(owner: bpy.types.ID) -> bool:
    return hasattr(owner, "inline_shader_nodes")


def output_nodes(tree: bpy.types.NodeTree) -> Iterator[bpy.types.Node]:
    """Also those inside groups, which count since Blender 5."""
    trees = [tree]
    for each in trees:  # It grows as groups are found.
        for node in each.nodes:
            if node.bl_idname in _OUTPUTS:
                yield node
            elif (group := getattr(node, "node_tree", None)) and group not in trees:
                trees.append(group)


@contextmanager
def inlined(owner: bpy.types.ID) -> Iterator[tuple[bpy.types.NodeTree, bpy.types.Node | None]]:
    """The flat tree of an evaluated material, light or world, and its output for Cycles."""
    # For Python, Blender keeps only outputs that target all engines. These are evaluated copies.
    aimed = [node for node in output_nodes(owner.node_tree) if node.target == "CYCLES"]
    chosen = owner.node_tree.get_output_node("CYCLES")
    if aimed and chosen not in aimed:
        chosen = aimed[0]
    for node in aimed:
        node.target = "ALL"
    try:
        flat = owner.inline_shader_nodes()  # Its tree dies with it.
    finally:
        for node in aimed:
            node.target = "CYCLES"
    tree = flat.node_tree
    yield tree, find_named(tree.nodes, name_of(chosen)) if aimed else tree.get_output_node("CYCLES")
