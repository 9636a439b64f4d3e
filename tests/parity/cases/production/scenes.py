"""The scenes. Each draws from its generator in a fixed order, so a seed always gives the same."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import bpy
import numpy as np

from node_builder import NodeAdder, built_by_nodes
from stage import aim, assign, finish, lamp, link, material, node, shape, surface

from .blocks import Order, outdoors, paint, rock, spread, write_texture


def scanned(scene: bpy.types.Scene, order: Order) -> None:
    """16 photoscans of 500,000 triangles, each with 4K colour, roughness and normal maps."""
    rng, count = order.rng, order.count
    outdoors(scene, 6)
    maps = {"colour": (150, 120, 90), "roughness": (130, 130, 130), "normal": (128, 128, 240)}
    files = {
        (i, kind): order.folder / f"scan{i}_{kind}.png" for i in range(count(16)) for kind in maps
    }
    write = partial(write_texture, size=4096 if order.share == 1 else 256)
    seeds = rng.integers(0, 1 << 30, len(files))
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, files.values(), [maps[kind] for _, kind in files], seeds))
    meshes = []
    for i in range(count(16)):
        look = material()
        images = {
            kind: node(look, "TexImage", image=bpy.data.images.load(str(files[i, kind])))
            for kind in maps
        }
        for kind in ("roughness", "normal"):
            images[kind].image.colorspace_settings.name = "Non-Color"
        inputs = {"Base Color": images["colour"], "Roughness": images["roughness"]}
        inputs["Normal"] = node(look, "NormalMap", {"Color": images["normal"]})
        meshes.append(rock(rng, count(500), finish(look, "BsdfPrincipled", inputs)))
    spread(rng, meshes, 6)


def assembly(scene: bpy.types.Scene, order: Order) -> None:
    """A CAD import: 20,000 parts with a mesh each, in 500 materials."""
    rng, count = order.rng, order.count
    outdoors(scene, 10)
    looks = [paint(rng) for _ in range(count(500))]
    spread(rng, [rock(rng, 12, looks[i % len(looks)]) for i in range(count(20_000))], 10)


def scatter(scene: bpy.types.Scene, order: Order) -> None:
    """A million geometry-nodes instances, each tinted by an attribute of its own."""
    rng, count = order.rng, order.count
    outdoors(scene, 30)
    look = material()
    tint = node(look, "Attribute", attribute_type="INSTANCER", attribute_name="tint")
    source = link(
        rock(rng, 20, finish(look, "BsdfPrincipled", {"Base Color": tint})), hide_render=True
    )
    points, total = bpy.data.meshes.new("Points"), count(1_000_000)
    points.vertices.add(total)
    points.vertices.foreach_set(
        "co", rng.uniform((-30, -30, 0), (30, 30, 0.3), (total, 3)).astype(np.float32).ravel()
    )
    tints = points.attributes.new("tint", "FLOAT_COLOR", "POINT")
    tints.data.foreach_set("color", rng.uniform(0.1, 0.8, total * 4).astype(np.float32))
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = (
        "NodeGroupInput",
        "GeometryNodeObjectInfo",
        "GeometryNodeInstanceOnPoints",
        "NodeGroupOutput",
    )
    start, info, copies, end = map(tree.nodes.new, kinds)
    info.inputs["Object"].default_value = source
    copies.inputs["Scale"].default_value = (0.04,) * 3
    tree.links.new(start.outputs[0], copies.inputs["Points"])
    tree.links.new(info.outputs["Geometry"], copies.inputs["Instance"])
    tree.links.new(copies.outputs[0], end.inputs[0])
    link(points).modifiers.new("Scatter", "NODES").node_group = tree


def village(scene: bpy.types.Scene, order: Order) -> None:
    """5,000 collection instances of a 20-object asset."""
    rng, count = order.rng, order.count
    outdoors(scene, 40)
    asset = bpy.data.collections.new("Asset")
    for _ in range(20):
        part = bpy.data.objects.new("Part", rock(rng, 16, paint(rng)))
        asset.objects.link(
            assign(part, location=rng.uniform((-0.4, -0.4, 0), (0.4, 0.4, 1)), scale=(0.15,) * 3)
        )
    for _ in range(count(5_000)):
        link(
            None,
            instance_type="COLLECTION",
            instance_collection=asset,
            location=(*rng.uniform(-40, 40, 2), 0),
        )


def lanterns(scene: bpy.types.Scene, order: Order) -> None:
    """A night lit by 1,000 linked copies of one glowing mesh of 5,000 triangles."""
    rng, count = order.rng, order.count
    outdoors(scene, 12, sun=0)
    bulb = rock(rng, 50, surface("Emission", {"Color": (1, 0.6, 0.3, 1), "Strength": 20.0}))
    for _ in range(count(1_000)):
        link(bulb, location=rng.uniform((-12, -12, 0.3), (12, 12, 2)), scale=(0.05,) * 3)
    spread(rng, [rock(rng, 30, paint(rng)) for _ in range(count(100))], 12)


def beams(scene: bpy.types.Scene, order: Order) -> None:
    """Spot lights and small bulbs in the world's fog."""
    rng = order.rng
    outdoors(scene, 5, sun=0)
    output = next(each for each in scene.world.node_tree.nodes if each.type == "OUTPUT_WORLD")
    scene.world.node_tree.links.new(
        node(scene.world, "VolumeScatter", {"Density": 0.03}).outputs[0], output.inputs["Volume"]
    )
    for x in (-4, 0, 4):
        lamp("SPOT", 800, (x * 0.5, rng.uniform(0, 2), 2.6), spot_size=0.7)
        lamp("POINT", 30, (x * 0.4, rng.uniform(-2, 0), 1.9), shadow_soft_size=0.02)
    spread(rng, [rock(rng, 30, paint(rng)) for _ in range(4)], 1)
    scene.camera.location.z = 1.5
    aim(scene.camera, (0, 0, 1.3))


def composite(scene: bpy.types.Scene, order: Order) -> None:
    """A shot for the compositor: 300 moving objects, motion blur, light passes and Cryptomatte."""
    rng, count = order.rng, order.count
    outdoors(scene, 8)
    for obj in spread(rng, [rock(rng, count(60), paint(rng)) for _ in range(count(300))], 8):
        obj.keyframe_insert("location", frame=0)
        obj.location.x += rng.uniform(-0.6, 0.6)
        obj.keyframe_insert("location", frame=2)
    scene.render.use_motion_blur = True
    light = [
        f"{kind}_{part}"
        for kind in ("diffuse", "glossy")
        for part in ("direct", "indirect", "color")
    ]
    for name in (
        "z",
        "normal",
        "mist",
        "emit",
        "cryptomatte_object",
        "cryptomatte_material",
        *light,
    ):
        setattr(scene.view_layers[0], "use_pass_" + name, True)


def cloudscape(scene: bpy.types.Scene, order: Order) -> None:
    """Dense, wispy clouds from noise, in boxes that are mostly empty."""
    rng = order.rng
    outdoors(scene, 8)
    look = material()
    noise = node(
        look, "TexNoise", {"Vector": node(look, "NewGeometry"), "Scale": 0.45, "Detail": 6.0}
    )
    density = node(look, "MapRange", {0: noise, 1: 0.58, 2: 0.62, 4: 40.0})
    finish(look, "VolumePrincipled", {"Color": (0.95, 0.95, 0.95, 1), "Density": density})
    for x in (-5, 0, 5):
        shape("cube", look, location=(x, rng.uniform(-2, 2), 2.1), scale=(2.4, 3, 2))
    scene.cycles.volume_bounces = 4


def cumulus(scene: bpy.types.Scene, order: Order) -> None:
    """One billowing cloud from an OpenVDB file, of 512 voxels cubed."""
    outdoors(scene, 7)
    aim(scene.camera, (0, 0, 2.3))
    shift = tuple(order.rng.uniform(-50, 50, 3))

    def billows(add: NodeAdder, _: bpy.types.NodeSocket) -> bpy.types.Node:
        place = add("InputPosition")
        shifted = add("ShaderNodeVectorMath", {0: place, 1: shift})
        noise = add("ShaderNodeTexNoise", {"Vector": shifted, "Scale": 1.8, "Detail": 5})
        noise.inputs["Roughness"].default_value = 0.6
        radius = add("ShaderNodeVectorMath", {0: place}, operation="LENGTH")
        edge = add("ShaderNodeMath", {0: noise, 1: -2, 2: radius}, operation="MULTIPLY_ADD")
        density = add("ShaderNodeMapRange", {0: edge, 1: -0.2, 2: -0.3})
        sides = {f"Resolution {axis}": order.count(512) for axis in "XYZ"}
        return add("VolumeCube", {"Density": density} | sides)

    source = built_by_nodes(shape("cube"), None, billows)
    path = order.folder / "cumulus.vdb"
    voxels = source.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    assert voxels.volume.grids.save(str(path))
    bpy.data.objects.remove(source)
    volume = assign(bpy.data.volumes.new("Cumulus"), filepath=str(path))
    white = {"Color": (0.97, 0.97, 0.97, 1), "Density": 50.0, "Anisotropy": 0.5}
    volume.materials.append(surface("VolumePrincipled", white))
    link(volume, location=(0, 0, 2.4), scale=(3.6, 3, 2.3))
    scene.cycles.volume_bounces = 8


SCENES = {
    build.__name__: build
    for build in (
        *(scanned, assembly, scatter, village, lanterns, composite),
        *(cloudscape, beams, cumulus),
    )
}
