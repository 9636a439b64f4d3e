"""Describes a node tree as docs/graph-format.md lays it out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import isfinite
from typing import Any

import bpy
from mathutils import Color

from . import color, node_links
from .names import name_of, value_of
from .node_inlining import can_inline, inlined, output_nodes
from .node_properties import ImageIds, describe_properties, plain

_SOCKET_TYPES = {"VALUE", "INT", "BOOLEAN", "VECTOR", "RGBA", "SHADER", "STRING"}
_SHADER_NODES = ("ShaderNode", "NodeReroute", "NodeGroupInput", "NodeGroupOutput")
_SCENE_TIME = "GeometryNodeInputSceneTime"
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Description:
    graph: str
    undefined_nodes: tuple[str, ...] = ()  # The graph leaves them out, as Cycles does.
    reads_time: bool = False
    could_be_inlined: bool = False


@cache
def _working_space(_probe: tuple[float, ...]) -> dict[str, Any]:
    """Cached by a colour in that space, which is much quicker to get than the answer."""
    return {} if color.is_rec709() else {"from_xyz": color.xyz_to_working_space()}


def graph_text(trees: list[dict[str, Any]]) -> str:
    space = _working_space(Color((0.9, 0.1, 0.4)).from_xyz_d65_to_scene_linear()[:])
    return _encode({"version": 1, "trees": trees} | space)


def chain(*nodes: dict[str, Any]) -> str:
    """The graph of a hand-made list of nodes, whose last is the output."""
    return graph_text([{"output": len(nodes) - 1, "nodes": nodes}])


def describe_tree(
    owner: bpy.types.ID, scene: bpy.types.Scene, image_ids: ImageIds, inline: bool = False
) -> Description:
    """Leaves out nodes that feed no output, and all layout, so that those edits change nothing."""
    tree = owner.node_tree
    output = tree.get_output_node("CYCLES")
    if output and output.mute and not can_inline(owner):
        output = None
    writer = _Writer(scene, image_ids)
    writer.add_tree(tree, output)
    undefined = tuple(node_links.undefined_nodes(tree, output, set())) if writer.is_unusual else ()
    # Inlining also folds constants, which would let a slider change the graph's shape, and it
    # loses the names of groups. So only trees that need it take this way.
    inline = can_inline(owner) and (
        inline or writer.is_unusual or any(node.id_data != tree for node in output_nodes(tree))
    )
    if inline:
        writer = _Writer(scene, image_ids)
        with inlined(owner) as flat:
            writer.add_tree(*flat)
    return Description(
        graph_text(writer.trees), undefined, writer.reads_time, can_inline(owner) and not inline
    )


def _sockets(sockets: Any) -> Iterator[tuple[bpy.types.NodeSocket, dict[str, Any]]]:
    """Those that are available, each with its description."""
    for socket in sockets:
        if not socket.enabled or (kind := socket.type) not in _SOCKET_TYPES:
            continue
        if kind == "STRING":
            yield socket, {"type": kind, "value": value_of(socket, "default_value")}
        elif kind == "SHADER" or (value := getattr(socket, "default_value", None)) is None:
            yield socket, {"type": kind}
        else:
            is_plain = type(value) is float and isfinite(value)
            yield socket, {"type": kind, "value": value if is_plain else plain(value)}


def _conversion_shows(link: bpy.types.NodeLink) -> bool:
    """Blender 5 skips most conversions at sockets that only pass a value on."""
    given, taken = link.from_socket.type, link.to_socket.type
    return given != taken and (given != "VALUE" or taken not in {"VECTOR", "RGBA"})


class _Writer:
    def __init__(self, scene: bpy.types.Scene, image_ids: ImageIds) -> None:
        self.trees: list[dict[str, Any]] = []
        self.is_unusual = False  # It has nodes or links whose meaning only Blender knows.
        self.reads_time = False
        self._scene = scene
        self._image_ids = image_ids
        self._side_outputs_by_tree: dict[bpy.types.NodeTree, list[bpy.types.Node]] = {}
        self._groups: dict[bpy.types.NodeTree, int] = {}

    def add_tree(self, tree: bpy.types.NodeTree, output: bpy.types.Node | None) -> None:
        nodes: list[dict[str, Any]] = []
        self.trees.append({"output": 0, "nodes": nodes} if output else {"nodes": nodes})
        reached = [output] if output else []
        own_kind = output and output.bl_idname  # A flattened tree may hold rivals of its output.
        if others := [node for node in self._side_outputs(tree) if node.bl_idname != own_kind]:
            self.trees[-1]["side_outputs"] = list(range(len(reached), len(reached) + len(others)))
            reached += others
        indices = {node: index for index, node in enumerate(reached)}
        links = node_links.links_of(tree)
        self.is_unusual |= not all(link.is_valid for link in links.values())
        for node in reached:  # It grows as links are followed.
            described = self._node(node)
            passes_on = node.mute or "tree" in described or node.bl_idname == "NodeGroupOutput"
            has_own_values, is_group = not node_links.only_passes_on(node), "tree" in described
            for socket, entry in _sockets(node.inputs):
                described["inputs"][socket.identifier] = entry
                if is_group and socket.hide_value:
                    entry["hide_value"] = True
                link = links.get(socket)
                if link and node_links.carries_value(link, links):
                    self.is_unusual |= entry["type"] == "STRING"
                    source = link.from_node
                    self.is_unusual |= passes_on and _conversion_shows(link)
                    if source not in indices:
                        indices[source] = len(reached)
                        reached.append(source)
                    entry["link"] = [indices[source], link.from_socket.identifier]
                    continue
                if link:
                    self.is_unusual = True
                if not has_own_values:
                    entry.pop("value", None)
            nodes.append(described)

    def _node(self, node: bpy.types.Node) -> dict[str, Any]:
        outputs = {socket.identifier: entry for socket, entry in _sockets(node.outputs)}
        described = {
            "type": node.bl_idname,
            "name": name_of(node),
            "inputs": {},
            "outputs": outputs,
        }
        is_group = hasattr(node, "node_tree")  # Also the custom groups of other add-ons.
        if is_group:
            described["type"] = "ShaderNodeGroup"
        elif node.bl_idname == _SCENE_TIME:
            described["type"] = "ShaderNodeValue"
            self._write_time(outputs)
        if not described["type"].startswith(_SHADER_NODES):
            self.is_unusual = True
        if node.mute:
            described["mute"] = True
            for link in node.internal_links:
                if output := outputs.get(link.to_socket.identifier):
                    output["through"] = link.from_socket.identifier
                    self.is_unusual |= _conversion_shows(link)
        elif is_group:
            described["tree"] = self._group(node.node_tree)
        elif properties := describe_properties(node, self._image_ids):
            described["properties"] = properties
        return described

    def _side_outputs(self, tree: bpy.types.NodeTree) -> list[bpy.types.Node]:
        """Its AOV outputs, its output for Cycles, and the groups that hold either."""
        if tree not in self._side_outputs_by_tree:
            output = tree.get_output_node("CYCLES")
            self._side_outputs_by_tree[tree] = [
                node
                for node in tree.nodes
                if not node.mute
                and (
                    node == output
                    or node.bl_idname == "ShaderNodeOutputAOV"
                    or ((group := getattr(node, "node_tree", None)) and self._side_outputs(group))
                )
            ]
        return self._side_outputs_by_tree[tree]

    def _write_time(self, outputs: dict[str, Any]) -> None:
        frame, render = self._scene.frame_current_final, self._scene.render
        outputs["Frame"]["value"] = frame
        outputs["Seconds"]["value"] = frame * render.fps_base / render.fps
        self.reads_time = True

    def _group(self, tree: bpy.types.NodeTree | None) -> int:
        if tree not in self._groups:
            self._groups[tree] = len(self.trees)
            if tree is None:  # Its library is missing.
                self.trees.append({"nodes": []})
            else:
                self.add_tree(tree, node_links.active_group_output(tree))
        return self._groups[tree]
