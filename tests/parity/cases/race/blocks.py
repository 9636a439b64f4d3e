"""What the benchmark scenes are built from."""

import math
import random
from collections.abc import Callable, Sequence

import bpy
import numpy as np
from bpy.types import Material, Mesh, Node, NodeSocket, NodeTree, Object
from mathutils import Color, Vector

Triple = Sequence[float]


def add_object(data: bpy.types.ID, location: Triple = (0, 0, 0)) -> Object:
    obj = bpy.data.objects.new(data.name, data)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    return obj


def aim(obj: Object, direction: Triple) -> None:
    obj.rotation_euler = Vector(direction).to_track_quat("-Z", "Y").to_euler()


def node_tree(owner: Material | bpy.types.World) -> NodeTree:
    if bpy.app.version < (5, 0):  # Later versions always use nodes.
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner.node_tree


def add_node(tree: NodeTree, kind: str, inputs: dict | None = None, **properties: object) -> Node:
    """Add a ShaderNode<kind>. Each input is a constant, or a socket to link from."""
    node = tree.nodes.new("ShaderNode" + kind)
    for name, value in properties.items():
        setattr(node, name, value)
    for key, value in (inputs or {}).items():
        if isinstance(value, NodeSocket):
            tree.links.new(value, node.inputs[key])
        else:
            node.inputs[key].default_value = value
    return node


def add_surface(tree: NodeTree, inputs: dict) -> None:
    add_node(tree, "OutputMaterial", {0: add_node(tree, "BsdfPrincipled", inputs).outputs[0]})


def principled(color: Triple, roughness: float, metal: float = 0, glass: float = 0) -> Material:
    material = bpy.data.materials.new("plain")
    inputs = {"Base Color": (*color, 1), "Roughness": roughness, "Metallic": metal}
    add_surface(node_tree(material), {**inputs, "Transmission Weight": glass})
    return material


def random_color(rng: random.Random, low: float = 0.25, high: float = 0.8) -> Triple:
    color = Color()
    color.hsv = rng.random(), rng.uniform(0.3, 0.85), rng.uniform(low, high)
    return tuple(color)


def make_mesh(name: str, points: Sequence, faces: Sequence, material: Material) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.asarray(points).tolist(), [], np.asarray(faces).tolist())
    mesh.materials.append(material)
    return mesh


def grid_faces(rows: int, columns: int, wrap: bool) -> np.ndarray:
    index = np.arange(rows * columns).reshape(rows, columns)
    if wrap:
        index = np.hstack([index, index[:, :1]])
    corners = [index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]]
    return np.stack(corners, -1).reshape(-1, 4)


def grid_mesh(name: str, xyz: Sequence, material: Material, wrap: bool = False) -> Mesh:
    points = np.stack(np.broadcast_arrays(*xyz), -1)
    mesh = make_mesh(name, points.reshape(-1, 3), grid_faces(*points.shape[:2], wrap), material)
    mesh.shade_smooth()
    return mesh


def add_box(low: Triple, high: Triple, material: Material) -> None:
    xs, ys, zs = zip(low, high, strict=False)
    points = [(x, y, z) for x in xs for y in ys for z in zs]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    add_object(make_mesh("box", points, faces, material))


def lathe(radius: Callable, height: float, steps: int, material: Material) -> Mesh:
    """A closed solid of 2 * steps^2 triangles; radius(t, angle) goes from bottom to top."""
    polar = np.linspace(0, math.pi, steps + 1)[:, None]
    angle = np.linspace(0, math.tau, steps, endpoint=False)[None, :]
    t = (1 - np.cos(polar)) / 2
    r = radius(t, angle) * np.sin(polar)
    return grid_mesh("solid", (r * np.cos(angle), r * np.sin(angle), t * height), material, True)


def start_scene(eye: Triple, target: Triple, lens: float, sky: Triple) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.preferences.filepaths.save_version = 0
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = 1920, 1080
    cycles = scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = 8
    cycles.transmission_bounces = 8
    cycles.transparent_max_bounces = 32
    scene.camera = add_object(bpy.data.cameras.new("camera"), eye)
    scene.camera.data.lens = lens
    scene.camera.data.clip_end = 5000
    aim(scene.camera, Vector(target) - Vector(eye))
    scene.world = bpy.data.worlds.new("sky")
    tree = node_tree(scene.world)
    add_node(tree, "OutputWorld", {0: add_node(tree, "Background", {0: (*sky, 1)}).outputs[0]})


def add_sun(direction: Triple, strength: float) -> None:
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy, sun.angle, sun.color = strength, math.radians(1), (1, 0.94, 0.84)
    aim(add_object(sun), direction)


def add_shaded(kind: str, socket: str, build: Callable, **placing: object) -> bpy.types.Object:
    """A primitive whose material's output gets the node that `build` adds to its tree."""
    material = bpy.data.materials.new(kind)
    tree = node_tree(material)
    add_node(tree, "OutputMaterial", {socket: build(tree).outputs[0]})
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**placing)
    bpy.context.object.data.materials.append(material)
    return bpy.context.object
