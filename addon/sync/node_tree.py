"""Describes a node tree as docs/graph-format.md lays it out, knowing no particular node."""

import json
from typing import Any

import bpy

from .node_properties import ImageIds, describe_properties, plain

_SOCKET_TYPES = {"VALUE", "INT", "BOOLEAN", "VECTOR", "RGBA", "SHADER"}
_SHADER_NODES = ("ShaderNode", "NodeReroute", "NodeGroupInput", "NodeGroupOutput")


def graph_text(trees: list[dict[str, Any]]) -> str:
    return json.dumps({"version": 1, "trees": trees}, separators=(",", ":"))


def chain(*nodes: dict[str, Any]) -> str:
    """The graph of a hand-made list of nodes, whose last is the output."""
    return graph_text([{"output": len(nodes) - 1, "nodes": nodes}])


def describe_tree(owner: bpy.types.ID, image_ids: ImageIds) -> str:
    """Leaves out nodes that feed no output, and all layout, so that those edits change nothing."""
    writer = _Writer(image_ids)
    writer.add_tree(owner.node_tree, owner.node_tree.get_output_node("CYCLES"))
    # Blender flattens zones, closures, bundles and menus for Cycles. It also folds constants, which
    # would let a slider change the graph's shape, so only trees that need it take this way.
    if writer.has_foreign_nodes and hasattr(owner, "inline_shader_nodes"):
        inlined = owner.inline_shader_nodes()  # Its tree dies with it.
        writer = _Writer(image_ids)
        writer.add_tree(inlined.node_tree, inlined.node_tree.get_output_node("CYCLES"))
    return graph_text(writer.trees)


def _socket(socket: bpy.types.NodeSocket) -> dict[str, Any]:
    described = {"type": socket.type}
    if (value := getattr(socket, "default_value", None)) is not None:
        described["value"] = plain(value)
    return described


def _available(sockets: Any) -> list[bpy.types.NodeSocket]:
    return [socket for socket in sockets if socket.enabled and socket.type in _SOCKET_TYPES]


class _Writer:
    def __init__(self, image_ids: ImageIds) -> None:
        self.trees: list[dict[str, Any]] = []
        self.has_foreign_nodes = False
        self._image_ids = image_ids
        self._groups: dict[bpy.types.NodeTree, int] = {}

    def add_tree(self, tree: bpy.types.NodeTree, output: bpy.types.Node | None) -> None:
        nodes: list[dict[str, Any]] = []
        self.trees.append({"output": 0, "nodes": nodes} if output else {"nodes": nodes})
        # One pass over the links: `socket.links` searches them all for each socket.
        links = {
            link.to_socket: link
            for link in tree.links
            if link.is_valid and not link.is_muted and link.from_socket.enabled
        }
        reached = [output] if output else []
        indices = {output: 0}
        for node in reached:  # It grows as links are followed.
            described = self._node(node)
            for socket in _available(node.inputs):
                entry = described["inputs"][socket.identifier] = _socket(socket)
                if "tree" in described and socket.hide_value:
                    entry["hide_value"] = True
                if link := links.get(socket):
                    source = link.from_node
                    if source not in indices:
                        indices[source] = len(reached)
                        reached.append(source)
                    entry["link"] = [indices[source], link.from_socket.identifier]
            nodes.append(described)

    def _node(self, node: bpy.types.Node) -> dict[str, Any]:
        outputs = {socket.identifier: _socket(socket) for socket in _available(node.outputs)}
        described = {"type": node.bl_idname, "name": node.name, "inputs": {}, "outputs": outputs}
        is_group = hasattr(node, "node_tree")  # Also the custom groups of other add-ons.
        if is_group:
            described["type"] = "ShaderNodeGroup"
        if not described["type"].startswith(_SHADER_NODES):
            self.has_foreign_nodes = True
        if node.mute:
            described["mute"] = True
            for link in node.internal_links:
                if output := outputs.get(link.to_socket.identifier):
                    output["through"] = link.from_socket.identifier
        elif is_group:
            described["tree"] = self._group(node.node_tree)
        elif properties := describe_properties(node, self._image_ids):
            described["properties"] = properties
        return described

    def _group(self, tree: bpy.types.NodeTree | None) -> int:
        if tree not in self._groups:
            self._groups[tree] = len(self.trees)
            if tree is None:  # Its library is missing.
                self.trees.append({"nodes": []})
            else:
                outputs = (node for node in tree.nodes if node.bl_idname == "NodeGroupOutput")
                self.add_tree(tree, next((node for node in outputs if node.is_active_output), None))
        return self._groups[tree]
