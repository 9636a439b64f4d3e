"""Builds geometry nodes as tersely as stage.node() builds shaders."""

from collections.abc import Callable
from typing import Any

import bpy

from props import geometry_nodes
from stage import assign


class NodeAdder:
    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self._tree = tree

    def __call__(self, kind: str, inputs: dict | None = None, **properties: Any) -> bpy.types.Node:
        """An input is a constant, a socket, or a node (its first output)."""
        name = kind if "Node" in kind else f"GeometryNode{kind}"
        made = assign(self._tree.nodes.new(name), **properties)
        for socket, value in (inputs or {}).items():
            if isinstance(value, bpy.types.Node | bpy.types.NodeSocket):
                self.link(value, made.inputs[socket])
            else:
                made.inputs[socket].default_value = value
        return made

    def link(self, source: Any, target: bpy.types.NodeSocket) -> None:
        if isinstance(source, bpy.types.Node):
            source = next(socket for socket in source.outputs if socket.enabled)
        self._tree.links.new(source, target)


def built_by_nodes(
    obj: bpy.types.Object, look: bpy.types.Material | None, build: Callable
) -> bpy.types.Object:
    """`build(add, geometry)` returns the last node."""
    tree, start, end = geometry_nodes(obj)
    add = NodeAdder(tree)
    last = build(add, start)
    add.link(add("SetMaterial", {0: last, "Material": look}) if look else last, end)
    return obj
