"""Runs inside Blender for preparation.py: saves one kind of content at a share of its full size."""

import sys
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "parity/cases"))

from displacement import displacing, subdivide  # noqa: E402
from production.blocks import Order, outdoors, paint, rock, spread  # noqa: E402
from production.scenes import SCENES  # noqa: E402
from stage import assign, finish, lamp, link, material, node, reset, shape  # noqa: E402


def curves(scene, order):
    """500,000 strands of eight points."""
    outdoors(scene, 3)
    count, hair = order.count(500_000), bpy.data.hair_curves.new("Hair")
    hair.add_curves([8] * count)
    roots = order.rng.uniform((-3, -3, 0), (3, 3, 0), (count, 1, 3))
    points = roots + order.rng.normal((0, 0, 0.03), 0.01, (count, 8, 3)).cumsum(axis=1)
    hair.attributes["position"].data.foreach_set("vector", points.astype(np.float32).ravel())
    hair.materials.append(paint(order.rng))
    link(hair)


def particle_hair(scene, order):
    """100,000 children of nine points."""
    outdoors(scene, 3)
    emitter = link(rock(order.rng, 30, paint(order.rng)), location=(0, 0, 1))
    settings = emitter.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, type="HAIR", count=order.count(1_000), hair_length=0.3, render_step=3)
    assign(settings, child_type="INTERPOLATED", rendered_child_count=100)


def materials(scene, order):
    """2,000 materials of six nodes."""
    outdoors(scene, 10)
    meshes = []
    for _ in range(order.count(2_000)):
        look = material()
        place = node(look, "TexCoord").outputs["Object"]
        noise = node(look, "TexNoise", {"Vector": place, "Scale": order.rng.uniform(1, 9)})
        inputs = {"Base Color": node(look, "ValToRGB", {0: noise})}
        inputs["Normal"] = node(look, "Bump", {"Height": noise})
        meshes.append(rock(order.rng, 3, finish(look, "BsdfPrincipled", inputs)))
    spread(order.rng, meshes, 10)


def lamps(scene, order):
    """1,000 lamps of three types."""
    outdoors(scene, 10, sun=0)
    for i in range(order.count(1_000)):
        place = tuple(order.rng.uniform((-10, -10, 1), (10, 10, 3)))
        lamp(("POINT", "SPOT", "AREA")[i % 3], 10, place)


def dicing(scene, order):
    """A displaced monkey of ten million triangles, by adaptive subdivision. It needs Blender 5."""
    outdoors(scene, 3)
    obj = shape("monkey", displacing("DISPLACEMENT", "Object"), smooth=True)
    subdivide(obj, "CATMULL_CLARK")
    length = 1.35 / order.count(1_000_000) ** 0.5
    assign(obj.modifiers[0], adaptive_space="OBJECT", adaptive_object_edge_length=length)


def animation(scene, order):
    """Frames of 500 objects with a million triangles in all, of which 50 objects move."""
    outdoors(scene, 8)
    looks = [paint(order.rng) for _ in range(order.count(100))]
    meshes = [rock(order.rng, 32, looks[i % len(looks)]) for i in range(order.count(500))]
    for obj in spread(order.rng, meshes, 8)[: order.count(50)]:
        obj.keyframe_insert("location", frame=1)
        obj.location.x += 1
        obj.keyframe_insert("location", frame=scene.frame_end)


def persistent_animation(scene, order):
    animation(scene, order)
    scene.render.use_persistent_data = True


def main():
    path, kind, share, frames = sys.argv[-4:]
    others = (curves, particle_hair, materials, lamps, dicing, animation, persistent_animation)
    build = (SCENES | {each.__name__: each for each in others})[kind]
    scene = assign(reset(), frame_end=int(frames) if kind.endswith("animation") else 1)
    build(scene, Order(np.random.default_rng(1), float(share), Path(path).parent))
    bpy.ops.wm.save_as_mainfile(filepath=path)


main()
