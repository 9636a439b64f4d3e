"""Which links of a node tree carry a value in Cycles."""

from collections.abc import Iterator

import bpy

from ..behaviours import blender_has
from .names import name_of

Links = dict[bpy.types.NodeSocket, bpy.types.NodeLink]  # By the input that each ends in.

# EEVEE's and Freestyle's. Cycles leaves them out, so an input that they feed keeps its own value.
OTHER_ENGINES = {
    "ShaderNodeEeveeSpecular",
    "ShaderNodeLightAccumulation",
    "ShaderNodeLightEvaluation",
    "ShaderNodeLightInfo",
    "ShaderNodeShaderToRGB",
    "ShaderNodeShadowRaycast",
    "ShaderNodeSqueeze",
    "ShaderNodeUVAlongStroke",
}
UNDEFINED = "NodeUndefined"  # From a newer Blender, or from an add-on that is not enabled.


def links_of(tree: bpy.types.NodeTree) -> Links:
    """One pass over the links: `socket.links` searches them all for each socket."""
    return {
        link.to_socket: link
        for link in tree.links
        if not link.is_muted and link.from_socket.enabled and link.to_socket.enabled
    }


def only_passes_on(node: bpy.types.Node) -> bool:
    return node.mute or node.bl_idname == "NodeReroute"


def _input_behind(output: bpy.types.NodeSocket) -> bpy.types.NodeSocket | None:
    node = output.node
    if node.bl_idname == "NodeReroute":
        return node.inputs[0]
    return next((k.from_socket for k in node.internal_links if k.to_socket == output), None)


def carries_value(link: bpy.types.NodeLink, links: Links) -> bool:
    """Whether anything arrives over the link, through reroutes and muted nodes."""
    if not link.is_valid:
        return False
    while only_passes_on(link.from_node):
        if (behind := _input_behind(link.from_socket)) is None:
            return False
        if blender_has("DanglingRerouteCarriesZero"):
            return True
        if behind not in links or not links[behind].is_valid:
            return False
        link = links[behind]
    return link.from_node.bl_idname not in OTHER_ENGINES and link.from_node.bl_idname != UNDEFINED


def active_group_output(tree: bpy.types.NodeTree) -> bpy.types.Node | None:
    outputs = (node for node in tree.nodes if node.bl_idname == "NodeGroupOutput")
    return next((node for node in outputs if node.is_active_output), None)


def undefined_nodes(
    tree: bpy.types.NodeTree, output: bpy.types.Node | None, seen: set[bpy.types.NodeTree]
) -> Iterator[str]:
    """The names of those that feed the output, through sockets of any type."""
    feeders: dict[bpy.types.Node, list[bpy.types.Node]] = {}
    for link in tree.links:
        if not link.is_muted:
            feeders.setdefault(link.to_node, []).append(link.from_node)
    waiting, reached = [output] if output else [], {output}
    for node in waiting:  # It grows as links are followed.
        group = None if node.mute else getattr(node, "node_tree", None)
        if node.bl_idname == UNDEFINED and not node.mute:
            yield name_of(node)
        elif group and group not in seen:
            seen.add(group)
            for name in undefined_nodes(group, active_group_output(group), seen):
                yield f"{name_of(node)}/{name}"
        for feeder in feeders.get(node, ()):
            if feeder not in reached:
                reached.add(feeder)
                waiting.append(feeder)
