"""50,000 instances of four 20,000-triangle trees with alpha-cut leaves."""

import math
import random
from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Material, Mesh
from mathutils import Vector

from .blocks import (
    Triple,
    add_node,
    add_object,
    add_sun,
    add_surface,
    grid_faces,
    grid_mesh,
    make_mesh,
    node_tree,
    principled,
    start_scene,
)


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


def build(rng: random.Random) -> None:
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
