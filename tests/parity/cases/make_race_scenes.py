"""Generate the benchmark scenes from fixed seeds. Written for Blender 4.2 to 5.x.

    blender -b --factory-startup --python-exit-code 1 -P make_race_scenes.py -- DIR [NAME ...]

interior    a closed room with a window: 1 M unique triangles, glass, 200 small lights
forest      50,000 instances of four 20,000-triangle trees with alpha-cut leaves
procedural  60 different materials of 15 to 40 nodes
hair        three furry balls: 150,000 wavy strands of 8 points, with the Principled Hair BSDF
volume      procedural smoke and a spot light, in a haze
subsurface  eight waxy heads of 250,000 triangles, with Burley and both random walks

Each stresses one part of a path tracer.
"""

import math
import os
import random
import sys
from collections.abc import Callable, Sequence

import bpy
import numpy as np
from bpy.types import Material, Mesh, Node, NodeSocket, NodeTree, Object
from mathutils import Color, Vector

Triple = Sequence[float]


# --- Building blocks ---------------------------------------------------------------------------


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


# --- interior ----------------------------------------------------------------------------------


def add_table(x: float, y: float, half: tuple[float, float], top: float, wood: Material) -> None:
    dx, dy = half
    add_box((x - dx, y - dy, top - 0.04), (x + dx, y + dy, top), wood)
    for u in (x - dx + 0.04, x + dx - 0.04):
        for v in (y - dy + 0.04, y + dy - 0.04):
            add_box((u - 0.02, v - 0.02, 0), (u + 0.02, v + 0.02, top - 0.04), wood)


def add_vase(rng: random.Random, location: Triple, height: float, material: Material) -> None:
    waves, phase, flutes = rng.uniform(4, 9), rng.uniform(0, 2), rng.randint(5, 12)

    def radius(t: np.ndarray, angle: np.ndarray) -> np.ndarray:
        profile = 0.27 + 0.09 * np.sin(waves * t + phase)
        return height * profile * (1 + 0.05 * np.sin(flutes * angle + 6 * t))

    add_object(lathe(radius, height, 50, material), location)


def interior(rng: random.Random) -> None:
    start_scene((2.9, -4.5, 1.6), (-0.7, 1.5, 1.15), 22, (2.0, 2.6, 3.6))
    add_sun((1, -0.25, -0.55), 10)
    plaster = principled((0.72, 0.7, 0.66), 0.9)
    wood = principled((0.3, 0.15, 0.06), 0.35)
    finishes = [principled(random_color(rng), 0.9) for _ in range(8)]
    finishes += [principled(random_color(rng), rng.uniform(0.05, 0.3)) for _ in range(6)]
    finishes += [principled((0.9, 0.7, 0.4), rng.uniform(0.1, 0.4), metal=1) for _ in range(4)]
    finishes += [principled((0.95, 1, 0.98), rough, glass=1) for rough in (0, 0, 0, 0, 0.1, 0.2)]

    # An 8 x 10 x 3 m room, with the window in the wall at x = -4.
    add_box((-4.2, -5.2, -0.2), (4.2, 5.2, 0), principled((0.35, 0.24, 0.15), 0.22))
    add_box((-4.2, -5.2, 3), (4.2, 5.2, 3.2), plaster)
    add_box((-4, -5.2, 0), (4, -5, 3), plaster)
    add_box((-4, 5, 0), (4, 5.2, 3), plaster)
    add_box((4, -5.2, 0), (4.2, 5.2, 3), plaster)
    for y0, y1, z0, z1 in [(-5.2, -1, 0, 3), (3, 5.2, 0, 3), (-1, 3, 0, 0.9), (-1, 3, 2.6, 3)]:
        add_box((-4.2, y0, z0), (-4, y1, z1), plaster)
    for y in (0, 1, 2):
        add_box((-4.13, y - 0.03, 0.9), (-4.07, y + 0.03, 2.6), wood)
    along, up = np.linspace(0, 1, 200)[None, :], np.linspace(0.1, 2.8, 50)[:, None]
    for y in (-1.8, 2.8):
        folds = -3.85 + 0.06 * np.sin(50 * along + 0.7 * np.sin(2 * up))
        add_object(grid_mesh("curtain", (folds, y + along, up), finishes[0]))

    # Shelves along the back wall, then tables and chairs: 192 vases of 5,000 triangles.
    for shelf in range(6):
        z = 0.15 + 0.45 * shelf
        add_box((-3.6, 4.6, z - 0.03), (3.6, 5, z), wood)
        for slot in range(22):
            x = -3.45 + 0.32 * slot
            add_vase(rng, (x, 4.72, z), rng.uniform(0.2, 0.36), rng.choice(finishes))
            book_top = z + rng.uniform(0.18, 0.3)
            add_box((x + 0.14, 4.8, z), (x + 0.18, 4.98, book_top), rng.choice(finishes[:8]))
    for x, y in [(1.2, -2.0), (-1.8, -1.6), (-1.9, 2.0), (1.4, 1.6)]:
        add_table(x, y, (0.9, 0.5), 0.75, wood)
        for slot in range(15):
            location = (x + 0.34 * (slot % 5 - 2), y + 0.32 * (slot // 5 - 1), 0.75)
            add_vase(rng, location, rng.uniform(0.14, 0.4), rng.choice(finishes))
        for dx, side in [(-0.45, -1), (0.45, -1), (-0.45, 1), (0.45, 1)]:
            paint, back = rng.choice(finishes[:14]), y + side * 1.02
            add_table(x + dx, y + side * 0.8, (0.21, 0.21), 0.45, paint)
            add_box((x + dx - 0.21, back - 0.01, 0.45), (x + dx + 0.21, back + 0.01, 0.85), paint)

    for _ in range(200):
        bulb = bpy.data.lights.new("bulb", "POINT")
        bulb.energy, bulb.shadow_soft_size = rng.uniform(0.3, 1.7), 0.02
        bulb.color = 1, rng.uniform(0.65, 0.9), rng.uniform(0.35, 0.7)
        add_object(bulb, (rng.uniform(-3.6, 3.8), rng.uniform(-4.8, 4.4), rng.uniform(2.1, 2.8)))


# --- forest ------------------------------------------------------------------------------------


def leaf_image() -> bpy.types.Image:
    """A veined leaf with a toothed edge, cut out by its alpha."""
    size = 256
    v, u = np.mgrid[0 : 1 : size * 1j, -1 : 1 : size * 1j]
    inside = np.abs(u) < np.sin(math.pi * v**0.8) * (0.85 + 0.1 * np.sin(50 * v))
    shade = 0.85 + 0.15 * np.sin(40 * (v - 0.4 * np.abs(u)))
    image = bpy.data.images.new("leaf", size, size, alpha=True)
    pixels = np.stack([shade, shade, shade, inside], -1)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    return image


def leaf_material(image: bpy.types.Image, color: Triple) -> Material:
    material = bpy.data.materials.new("leaf")
    tree = node_tree(material)
    texture = add_node(tree, "TexImage", image=image)
    tint = add_node(tree, "VectorMath", {0: texture.outputs[0], 1: color}, operation="MULTIPLY")
    inputs = {"Base Color": tint.outputs[0], "Roughness": 0.5, "Alpha": texture.outputs["Alpha"]}
    add_surface(tree, inputs)
    return material


def tree_mesh(rng: random.Random, bark: Material, leaf: Material) -> Mesh:
    """A trunk and 49 branches of 80 triangles each, and 8,000 leaves of two."""
    points: list[Vector] = []
    faces: list[Sequence[int]] = []

    def random_direction() -> Vector:
        return Vector([rng.gauss(0, 1) for _ in range(3)]).normalized()

    def add_limb(start: Vector, end: Vector, radius: float) -> None:
        turn = (end - start).to_track_quat("Z", "Y")
        faces.extend(grid_faces(6, 8, wrap=True) + len(points))
        for t in np.linspace(0, 1, 6).tolist():
            for a in np.linspace(0, math.tau, 8, endpoint=False).tolist():
                offset = turn @ Vector((math.cos(a), math.sin(a), 0)) * radius * (1 - 0.85 * t)
                points.append(start.lerp(end, t) + offset)

    height = rng.uniform(7, 11)
    add_limb(Vector((0, 0, -0.5)), Vector((0, 0, height)), 0.22)
    branches = []
    for _ in range(49):
        t, angle = rng.uniform(0.3, 0.95), rng.uniform(0, math.tau)
        start = Vector((0, 0, t * height))
        reach = rng.uniform(2.6, 4) * (1.2 - t)
        branches.append((start, start + Vector((math.cos(angle), math.sin(angle), 0.45)) * reach))
        add_limb(*branches[-1], 0.05)
    wood_faces = len(faces)
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    for _ in range(8000):
        start, end = rng.choice(branches)
        stem = start.lerp(end, rng.uniform(0.35, 1)) + random_direction() * rng.uniform(0, 0.5)
        turn = (random_direction() + Vector((0, 0, 0.8))).to_track_quat("Z", "Y")
        faces.append(range(len(points), len(points) + 4))
        points.extend(stem + turn @ Vector((0.16 * (u - 0.5), 0.24 * v, 0)) for u, v in corners)

    mesh = make_mesh("tree", points, faces, bark)
    mesh.materials.append(leaf)
    mesh.polygons.foreach_set("material_index", [0] * wood_faces + [1] * 8000)
    mesh.uv_layers.new().data.foreach_set("uv", np.tile(np.ravel(corners), len(faces)).tolist())
    return mesh


def forest(rng: random.Random) -> None:
    def ground(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return 9 * np.sin(x / 70) * np.sin(y / 55) + 1.3e-4 * y**2

    start_scene((0, 0, 17), (0, 100, 0), 28, (0.45, 0.62, 0.95))
    add_sun((0.8, 0.35, -0.7), 5)
    x, y = np.linspace(-650, 650, 128)[None, :], np.linspace(-40, 900, 128)[:, None]
    add_object(grid_mesh("ground", (x, y, ground(x, y)), principled((0.1, 0.09, 0.04), 1)))
    image, bark = leaf_image(), principled((0.12, 0.08, 0.05), 0.9)
    for color in [(0.08, 0.25, 0.03), (0.16, 0.32, 0.04), (0.05, 0.17, 0.05), (0.42, 0.3, 0.04)]:
        # Each face of the scatter mesh places one tree, turned and scaled like the face.
        points = []
        for _ in range(12_500):
            x, y = rng.uniform(-640, 640), rng.uniform(-30, 890)
            size, turn = rng.uniform(0.6, 1.05), rng.uniform(0, math.tau)
            for a in (turn, turn + math.tau / 3, turn - math.tau / 3):
                points.append((x + size * math.cos(a), y + size * math.sin(a), ground(x, y)))
        faces = np.arange(len(points)).reshape(-1, 3)
        scatter = add_object(make_mesh("scatter", points, faces, bark))
        scatter.instance_type = "FACES"
        scatter.use_instance_faces_scale = True
        scatter.show_instancer_for_render = False
        add_object(tree_mesh(rng, bark, leaf_material(image, color))).parent = scatter


# --- procedural --------------------------------------------------------------------------------


def add_pattern(rng: random.Random, tree: NodeTree, position: NodeSocket) -> NodeSocket:
    """One texture node, with values of about 0 to 1."""
    kind = rng.choice(["TexNoise", "TexNoise", "TexVoronoi", "TexVoronoi", "TexWave"])
    node = add_node(tree, kind, {"Vector": position, "Scale": rng.uniform(2, 12)})
    if kind == "TexVoronoi":
        node.feature = rng.choice(["F1", "F1", "F2", "SMOOTH_F1", "DISTANCE_TO_EDGE"])
        return node.outputs["Distance"]
    node.inputs["Detail"].default_value = rng.randint(1, 6)
    node.inputs["Distortion"].default_value = rng.choice([0, rng.uniform(0.5, 3)])
    return node.outputs[0 if kind == "TexNoise" else 1]


def add_ramp(tree: NodeTree, value: NodeSocket, colors: list[Triple]) -> NodeSocket:
    node = add_node(tree, "ValToRGB", {0: value})
    stops = node.color_ramp.elements
    stops.remove(stops[1])
    stops[0].position, stops[0].color = 0.15, (*colors[0], 1)
    for index, color in enumerate(colors[1:], 1):
        stops.new(0.15 + 0.7 * index / (len(colors) - 1)).color = (*color, 1)
    return node.outputs[0]


def procedural_material(rng: random.Random, node_count: int) -> Material:
    """A random graph of exactly node_count nodes, each of which reaches the output."""
    material = bpy.data.materials.new("procedural")
    tree = node_tree(material)

    def calculate(operation: str, *operands: NodeSocket | float) -> NodeSocket:
        return add_node(tree, "Math", dict(enumerate(operands)), operation=operation).outputs[0]

    turn = [rng.uniform(0, math.tau) for _ in range(3)]
    coordinates = add_node(tree, "TexCoord").outputs["Object"]
    position = add_node(tree, "Mapping", {"Vector": coordinates, "Rotation": turn}).outputs[0]
    value = height = add_pattern(rng, tree, position)
    color = add_ramp(tree, value, [random_color(rng, 0.05) for _ in range(4)])
    while (left := node_count - 4 - len(tree.nodes)) > 0:  # The last four nodes follow below.
        if left < 5:
            value = calculate("POWER", value, rng.uniform(0.85, 1.2))
            continue
        pattern = add_pattern(rng, tree, position)
        value = calculate(rng.choice(["ADD", "SUBTRACT", "MULTIPLY", "MAXIMUM"]), value, pattern)
        value = calculate("PINGPONG", value, rng.uniform(0.6, 1))
        layer = add_ramp(tree, value, [random_color(rng, 0.05) for _ in range(3)])
        inputs = {0: rng.uniform(0.15, 0.45), 6: color, 7: layer}  # Factor, colours A and B.
        blend = rng.choice(["MIX", "MIX", "OVERLAY", "SOFT_LIGHT"])
        color = add_node(tree, "Mix", inputs, data_type="RGBA", blend_type=blend).outputs[2]
        if len(tree.nodes) < 12:  # The bump follows the first two patterns.
            height = value
    bump = add_node(tree, "Bump", {"Height": height, "Strength": 0.6, "Distance": 0.02})
    roughness = calculate("MULTIPLY_ADD", value, 0.4, rng.uniform(0.1, 0.4))
    inputs = {"Base Color": color, "Roughness": roughness, "Normal": bump.outputs[0]}
    add_surface(tree, {**inputs, "Metallic": float(rng.random() < 0.25)})
    assert len(tree.nodes) == node_count
    return material


def procedural(rng: random.Random) -> None:
    start_scene((0, -6.2, 8.2), (0, -0.6, 0), 27, (0.5, 0.55, 0.65))
    add_sun((0.6, 0.5, -1), 3)
    node_counts = [15 + index * 25 // 59 for index in range(60)]
    rng.shuffle(node_counts)
    add_box((-30, -30, -1), (30, 30, -0.05), principled((0.3, 0.3, 0.3), 0.8))
    for index, node_count in enumerate(node_counts):
        material = procedural_material(rng, node_count)
        x, y = 1.1 * (index % 10 - 4.5), 1.2 * (index // 10 - 2.5)
        add_object(lathe(lambda t, angle: 0.45, 0.9, 48, material), (x, y, 0))
        add_box((x - 0.54, y - 0.59, -0.05), (x + 0.54, y + 0.59, 0), material)


# --- hair --------------------------------------------------------------------------------------


def fur(rng: random.Random, strands: int, length: float, melanin: float) -> bpy.types.Curves:
    """On a ball of radius 1. Strands start straight out, wave and droop."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    roots = numbers.normal(size=(strands, 1, 3))
    roots /= np.linalg.norm(roots, axis=-1, keepdims=True)
    along = np.linspace(0, 1, 8).reshape(1, 8, 1) * numbers.uniform(0.7, 1, (strands, 1, 1))
    waves = 0.08 * np.sin(9 * roots[..., [1, 2, 0]] + 7 * along)
    stray = 0.08 * numbers.normal(size=(strands, 1, 3))
    points = roots + length * along * (roots + waves + stray - along * (0, 0, 0.6))
    curves = bpy.data.hair_curves.new("fur")
    curves.add_curves([8] * strands)
    curves.points.foreach_set("position", points.astype(np.float32).ravel())
    radii = np.tile(np.linspace(0.0016, 0.0004, 8, dtype=np.float32), strands)
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", radii)
    material = bpy.data.materials.new("fur")
    tree = node_tree(material)
    inputs = {"Melanin": melanin, "Random Color": 0.3}
    shader = add_node(tree, "BsdfHairPrincipled", inputs, model="CHIANG", parametrization="MELANIN")
    add_node(tree, "OutputMaterial", {0: shader.outputs[0]})
    curves.materials.append(material)
    return curves


def hair(rng: random.Random) -> None:
    start_scene((0, -10, 3.5), (0, 0, 1.5), 36, (0.5, 0.55, 0.65))
    add_sun((0.5, 0.7, -1), 3)
    add_box((-30, -30, -1), (30, 30, 0), principled((0.3, 0.3, 0.3), 0.8))
    skin = principled((0.3, 0.2, 0.15), 0.6)
    for x, length, melanin in ((-3.1, 0.4, 0.15), (0, 0.9, 0.4), (3.2, 0.6, 0.8)):
        add_object(fur(rng, 50_000, length, melanin), (x, 0, 1.7))
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, location=(x, 0, 1.7))
        bpy.context.object.data.materials.append(skin)


def add_shaded(kind: str, socket: str, build: Callable, **placing: object) -> bpy.types.Object:
    """A primitive whose material's output gets the node that `build` adds to its tree."""
    material = bpy.data.materials.new(kind)
    tree = node_tree(material)
    add_node(tree, "OutputMaterial", {socket: build(tree).outputs[0]})
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**placing)
    bpy.context.object.data.materials.append(material)
    return bpy.context.object


def volume(rng: random.Random) -> None:
    """Procedural smoke, in a haze that a spot shines through."""
    start_scene((0, -11, 3.5), (0, 0, 1.8), 36, (0.1, 0.12, 0.18))
    bpy.context.scene.cycles.volume_bounces = 2
    add_sun((0.5, 0.7, -1), 1.5)
    add_box((-30, -30, -1), (30, 30, 0), principled((0.4, 0.4, 0.4), 0.6))
    spot = bpy.data.lights.new("spot", "SPOT")
    spot.energy, spot.spot_size, spot.color = 6000, 0.7, (1, 0.7, 0.4)
    add_object(spot, (0, 0, 7))

    def smoke(tree: bpy.types.NodeTree) -> bpy.types.Node:
        noise = add_node(tree, "TexNoise", {"Scale": rng.uniform(3, 5), "Detail": 4})
        density = add_node(tree, "MapRange", {0: noise.outputs[0], 1: 0.5, 2: 0.65, 4: 6})
        return add_node(
            tree, "VolumePrincipled", {"Density": density.outputs[0], "Anisotropy": 0.3}
        )

    def haze(tree: bpy.types.NodeTree) -> bpy.types.Node:
        return add_node(tree, "VolumeScatter", {"Density": 0.03})

    for x in (-3.3, 3.3):
        add_shaded("uv_sphere", "Volume", smoke, radius=1.8, location=(x, 0, 2))
    add_shaded("cube", "Volume", haze, size=16, location=(0, 2, 7.5))
    for _ in range(12):
        x, y = rng.uniform(-1.5, 1), rng.uniform(-2, 3)
        add_box(
            (x, y, 0), (x + 0.4, y + 0.4, rng.uniform(0.5, 3)), principled((0.7, 0.6, 0.5), 0.4)
        )


def subsurface(rng: random.Random) -> None:
    start_scene((0, -9, 4), (0, 0, 0.9), 40, (0.3, 0.33, 0.4))
    add_sun((-0.4, -0.5, -1), 3)
    add_box((-30, -30, -1), (30, 30, 0), principled((0.3, 0.3, 0.3), 0.6))
    methods = ("RANDOM_WALK", "RANDOM_WALK_SKIN", "RANDOM_WALK", "BURLEY")
    for index in range(8):

        def wax(tree: bpy.types.NodeTree, method: str = methods[index % 4]) -> bpy.types.Node:
            colour = (rng.uniform(0.7, 0.95), rng.uniform(0.3, 0.8), rng.uniform(0.2, 0.7), 1)
            inputs = {"Base Color": colour, "Subsurface Weight": 1, "Subsurface Scale": 0.15}
            return add_node(tree, "BsdfPrincipled", inputs, subsurface_method=method)

        row, column = divmod(index, 4)
        head = add_shaded(
            "monkey", "Surface", wax, location=(2.4 * column - 3.9 + row, 3 * row - 1, 1 + row)
        )
        head.data.shade_smooth()
        head.modifiers.new("Smooth", "SUBSURF").render_levels = 4


SCENES = {
    "interior": (interior, 1),
    "forest": (forest, 2),
    "procedural": (procedural, 3),
    "hair": (hair, 4),
    "volume": (volume, 5),
    "subsurface": (subsurface, 6),
}


def main() -> None:
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if not arguments or not SCENES.keys() >= set(arguments[1:]):
        sys.exit(__doc__)
    folder = os.path.abspath(arguments[0])
    os.makedirs(folder, exist_ok=True)
    for name in arguments[1:] or SCENES:
        build, seed = SCENES[name]
        build(random.Random(seed))
        bpy.ops.wm.save_as_mainfile(filepath=os.path.join(folder, name + ".blend"))
        triangles = sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in bpy.data.meshes)
        print(f"{name}: {triangles} unique triangles, {len(bpy.data.lights)} lights")


if __name__ == "__main__":
    main()
