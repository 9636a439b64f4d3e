"""Objects and helpers that cases of several kinds share."""

import bpy
from bpy.types import Scene

from stage import CASES, ball, finish, material, matte, monkey, node, picture, shape, studio

RED, GREEN, BLUE = (0.8, 0.1, 0.1), (0.1, 0.7, 0.1), (0.1, 0.2, 0.8)


def trio(scene: Scene) -> list[bpy.types.Object]:
    """The studio with three coloured objects at three depths."""
    studio(scene)
    return [
        monkey(matte(*RED), location=(-1.2, -1, 0.7), scale=(0.6,) * 3),
        shape(
            "cube",
            matte(*GREEN),
            location=(0, 0.3, 0.6),
            scale=(0.6,) * 3,
            rotation_euler=(0, 0, 0.5),
        ),
        ball(matte(*BLUE), location=(1.3, 2, 0.7), scale=(0.7,) * 3),
    ]


def textured(image: bpy.types.Image | None = None) -> bpy.types.Material:
    look = material()
    return finish(look, "BsdfDiffuse", {"Color": node(look, "TexImage", image=image or picture())})


def variations(group: str, stem: str, build: object, table: dict[str, dict]) -> None:
    for name, values in table.items():
        CASES[f"{group}/{stem}_{name}"] = lambda scene, values=values: build(scene, values)


def animate(owner: object, path: str, first: object, last: object) -> None:
    for frame, value in ((0, first), (2, last)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def geometry_nodes(
    obj: bpy.types.Object,
) -> tuple[bpy.types.NodeTree, bpy.types.NodeSocket, bpy.types.NodeSocket]:
    tree = obj.modifiers.new("Nodes", "NODES").node_group = bpy.data.node_groups.new(
        "Nodes", "GeometryNodeTree"
    )
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    return (
        tree,
        tree.nodes.new("NodeGroupInput").outputs[0],
        tree.nodes.new("NodeGroupOutput").inputs[0],
    )


def chain(obj: bpy.types.Object, look: bpy.types.Material, *steps: tuple[str, dict]) -> None:
    tree, flowing, end = geometry_nodes(obj)
    for kind, inputs in (*steps, ("SetMaterial", {"Material": look})):
        step = tree.nodes.new("GeometryNode" + kind)
        for name, value in inputs.items():
            step.inputs[name].default_value = value
        tree.links.new(flowing, step.inputs[0])
        flowing = step.outputs[0]
    tree.links.new(flowing, end)
