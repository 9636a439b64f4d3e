"""Instances of every kind, and the values that shaders read of objects and meshes."""

import bpy
from bpy.types import Scene

from props import geometry_nodes, trio, variations
from stage import aim, assign, ball, case, finish, link, material, monkey, node, shape, studio
from strands import shown, tuft


def attribute(kind: str, name: str) -> bpy.types.Material:
    return shown("Attribute", "Color", attribute_type=kind, attribute_name=name)


def step(tree: bpy.types.NodeTree, kind: str, inputs: dict, **properties: object) -> object:
    """Adds a geometry node, and returns its first output."""
    made = assign(tree.nodes.new(kind if "Node" in kind else "GeometryNode" + kind), **properties)
    for name, value in inputs.items():
        socket = next(s for s in made.inputs if s.name == name and s.enabled)
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, bpy.types.NodeSocket):
                tree.links.new(part, socket)
            else:
                socket.default_value = part
    return next(socket for socket in made.outputs if socket.enabled)


def hidden(obj: bpy.types.Object) -> bpy.types.Object:
    obj.users_collection[0].objects.unlink(obj)
    return assign(obj, location=(0, 0, 0), use_fake_user=True)


@case("scene")
def pointiness_and_islands(scene: Scene) -> None:
    studio(scene)
    look = material()
    pointiness = node(look, "NewGeometry").outputs["Pointiness"]
    finish(look, "BsdfDiffuse", {"Color": node(look, "MapRange", {0: pointiness, 1: 0.4, 2: 0.6})})
    shape("monkey", look, location=(-0.9, 0, 0.6), scale=(0.6,) * 3)
    monkey(look, location=(0.9, 0, 0.6), scale=(0.6,) * 3).modifiers.new("Split", "EDGE_SPLIT")
    row = monkey(
        shown("NewGeometry", "Random Per Island"), location=(-1.2, 0, 1.7), scale=(0.3,) * 3
    )
    row.modifiers.new("Row", "ARRAY").count = 4


@case("scene")
def object_attributes(scene: Scene) -> None:
    studio(scene)
    scene["mood"], scene.view_layers[0]["level"], scene.world["mood"] = (0.1, 0.6, 0.3), 0.7, 0.2
    looks = [
        attribute("OBJECT", name) for name in ("tint", "color", '["count"]', "of_mesh", "none")
    ]
    looks += [attribute("VIEW_LAYER", name) for name in ("mood", "level", "camera.location")]
    looks += [attribute("INSTANCER", "tint")]
    for i, look in enumerate(looks):
        obj = ball(look, location=(i % 3 - 1.5, 0, i // 3 * 0.8 + 0.4), scale=(0.35,) * 3)
        obj["tint"], obj["count"], obj.data["of_mesh"] = (0.8, 0.2, 0.1), 1, (0.2, 0.9)
        obj.color = (0.1, 0.3, 0.9, 1)
    group = bpy.data.collections.new("Group")
    group.objects.link(obj)
    for i in range(2):
        copy = link(None, instance_type="COLLECTION", instance_collection=group)
        assign(copy, location=(1, 0, -0.8 * i))["tint" if i else "other"] = (0.1, 0.8, 0.8, 1.0)


@case("scene")
def instances_of_every_kind(scene: Scene) -> None:
    """Nested, mirrored and vanished ones among them."""
    studio(scene)
    look = shown("ObjectInfo", "Random")
    group = bpy.data.collections.new("Group")
    group.objects.link(hidden(monkey(look, scale=(-0.3, 0.3, 0.3))))
    group.objects.link(hidden(tuft(look, (0, 0, 0), 4)))
    group.objects.link(hidden(link(assign(bpy.data.lights.new("Spark", "POINT"), energy=2))))
    words = hidden(
        link(assign(bpy.data.curves.new("Words", "FONT"), body="Hi", extrude=0.1, size=0.6))
    )
    tree, corners, end = geometry_nodes(shape("plane", location=(0, 0, 0.4)))
    cone = step(
        tree,
        "SetMaterial",
        {
            "Geometry": step(tree, "MeshCone", {"Radius Bottom": 0.2, "Depth": 0.4}),
            "Material": look,
        },
    )
    beads = step(tree, "MeshToPoints", {"Mesh": cone, "Radius": 0.03})
    words_info = step(tree, "ObjectInfo", {"Object": words, "As Instance": True}).node
    parts = [step(tree, "CollectionInfo", {"Collection": group}), words_info.outputs["Geometry"]]
    parts.append(
        step(
            tree,
            "Transform",
            {
                "Geometry": step(tree, "JoinGeometry", {"Geometry": [cone, beads]}),
                "Translation": (0, -0.5, 0),
            },
        )
    )
    size = step(
        tree, "ShaderNodeMath", {"Value": step(tree, "InputIndex", {})}, operation="MULTIPLY"
    )
    inputs = {
        "Points": corners,
        "Instance": step(tree, "JoinGeometry", {"Geometry": parts}),
        "Scale": size,
    }
    tree.links.new(step(tree, "InstanceOnPoints", inputs), end)


def instance_attributes(scene: Scene, repeated_ids: bool) -> None:
    """On two levels, beside a mesh."""
    studio(scene)
    look = material()
    outer, inner = (
        node(look, "Attribute", attribute_type="INSTANCER", attribute_name=n) for n in "ab"
    )
    mixed = node(look, "MixRGB", {"Fac": 0.5, "Color1": outer, "Color2": inner})
    finish(look, "BsdfDiffuse", {"Color": mixed})
    tree, plane, end = geometry_nodes(shape("plane", look, location=(0, 0, 0.5)))
    flowing = step(
        tree,
        "SetMaterial",
        {"Geometry": step(tree, "MeshCube", {"Size": (0.3,) * 3}), "Material": look},
    )
    line = step(tree, "MeshLine", {"Count": 3, "Offset": (0, 0, 0.4)})
    for name, points, kind in (("b", line, "FLOAT"), ("a", plane, "FLOAT_VECTOR")):
        flowing = step(tree, "InstanceOnPoints", {"Points": points, "Instance": flowing})
        inputs = {
            "Geometry": flowing,
            "Name": name,
            "Value": step(tree, "FunctionNodeRandomValue", {}, data_type=kind),
        }
        flowing = step(tree, "StoreNamedAttribute", inputs, domain="INSTANCE", data_type=kind)
    if repeated_ids:
        flowing = step(
            tree,
            "SetID",
            {"Geometry": flowing, "ID": step(tree, "FunctionNodeInputInt", {}, integer=5)},
        )
    tree.links.new(step(tree, "JoinGeometry", {"Geometry": [plane, flowing]}), end)


if bpy.app.version >= (4, 5):
    variations(
        "scene", "instance_attributes", instance_attributes, {"nested": False, "repeated_ids": True}
    )


def spray(look: bpy.types.Material, place: tuple) -> bpy.types.ParticleSettings:
    emitter = shape("plane", location=place, scale=(0.3,) * 3, show_instancer_for_render=False)
    settings = emitter.modifiers.new("Spray", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, count=24, frame_start=1, frame_end=8, lifetime=5, normal_factor=4)
    assign(settings, render_type="OBJECT", particle_size=0.12, size_random=0.5, factor_random=1)
    return assign(settings, instance_object=hidden(shape("ico_sphere", look)))


def simulate(scene: Scene) -> None:
    """Blender saves a cache in memory with the file."""
    for frame in (*range(1, 10), 7):
        scene.frame_set(frame)


@case("scene")
def particle_info(scene: Scene) -> None:
    studio(scene)
    looks = [shown("ParticleInfo", name) for name in ("Random", "Location", "Size", "Velocity")]
    looks += [shown("TexCoord", name, from_instancer=True) for name in ("Generated", "UV")]
    aged = material()
    info = node(aged, "ParticleInfo").outputs
    share = node(aged, "Math", {0: info["Age"], 1: info["Lifetime"]}, operation="DIVIDE")
    looks += [finish(aged, "BsdfDiffuse", {"Color": share}), attribute("INSTANCER", "tint")]
    for i, look in enumerate(looks):
        spray(look, (i % 4 - 1.5, 0, i // 4))["tint"] = (0.9, 0.5, 0.1)
    simulate(scene)


@case("scene")
def culling(scene: Scene) -> None:
    """What is culled casts no shadow into the picture."""
    head, cube, sphere = trio(scene)
    assign(scene.cycles, use_camera_cull=True, use_distance_cull=True, distance_cull_margin=6.5)
    scene.render.use_simplify, scene.cycles.camera_cull_margin = True, 0.02
    head.cycles.use_distance_cull = sphere.cycles.use_distance_cull = True
    cube.cycles.use_camera_cull = True
    group = bpy.data.collections.new("Group")
    group.objects.link(cube)
    for place in ((2.2, -2.1, 2.9), (1.2, -1, 0)):
        link(None, instance_type="COLLECTION", instance_collection=group, location=place)


@case("scene")
def terminator_offsets(scene: Scene) -> None:
    assign(studio(scene), location=(4, -1, 2)).data.size = 0.1
    aim(next(obj for obj in scene.objects if obj.type == "LIGHT"))
    for i, (shading, geometry) in enumerate(((0, 0), (0.5, 0), (0, 0.8))):
        obj = shape("ico_sphere", smooth=True, location=(i * 1.2 - 1.2, 0, 1), scale=(0.55,) * 3)
        if hasattr(obj, "shadow_terminator_shading_offset"):
            assign(
                obj,
                shadow_terminator_shading_offset=shading,
                shadow_terminator_geometry_offset=geometry,
            )
        else:
            assign(
                obj.cycles,
                shadow_terminator_offset=shading,
                shadow_terminator_geometry_offset=geometry,
            )


def carried(scene: Scene, values: dict) -> None:
    trio(scene)
    tuft(shown("HairInfo", "Intercept"), (1, -1, 0))
    carrier, size = link(None, **values), values["scale"][0]
    for obj in scene.objects:
        if obj != carrier:
            obj.parent = carrier
        if obj.type == "LIGHT":
            obj.data.energy *= size**2
    assign(scene.camera.data, clip_start=0.1 * size, clip_end=100 * size)


variations(
    "scene",
    "precision",
    carried,
    {"far": {"location": (3000, -2000, 500), "scale": (1,) * 3}, "tiny": {"scale": (1e-4,) * 3}},
)


@case("scene")
def geometry_node_instances(scene: Scene) -> None:
    studio(scene)
    look = material()
    finish(look, "BsdfDiffuse", {"Color": node(look, "ObjectInfo").outputs["Random"]})
    tree, points, end = geometry_nodes(shape("grid", scale=(1.8,) * 3, location=(0, 0, 0.3)))
    cube, paint, scatter = (
        tree.nodes.new("GeometryNode" + k) for k in ("MeshCube", "SetMaterial", "InstanceOnPoints")
    )
    cube.inputs["Size"].default_value, paint.inputs["Material"].default_value = (0.15,) * 3, look
    for source, target in (
        (cube.outputs[0], paint.inputs[0]),
        (paint.outputs[0], scatter.inputs["Instance"]),
        (points, scatter.inputs["Points"]),
        (scatter.outputs[0], end),
    ):
        tree.links.new(source, target)
