"""One small scene per thing that artists do every day."""

import math
import random

import bpy
import numpy as np
from bpy.types import Scene

from stage import (
    CASES,
    aim,
    assign,
    ball,
    blank,
    case,
    finish,
    floor,
    grid,
    lamp,
    link,
    material,
    matte,
    monkey,
    node,
    picture,
    shape,
    sky,
    studio,
    surface,
)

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


def with_camera(scene: Scene, values: dict) -> None:
    trio(scene)
    scene.render.resolution_y = 96
    assign(scene.camera.data, **values)


def with_light(scene: Scene, values: dict) -> None:
    floor()
    monkey(surface("BsdfPrincipled", {"Roughness": 0.3}))
    lamp(color=(1, 0.8, 0.6), **values)


def with_principled(scene: Scene, values: dict) -> None:
    for roughness, centre in zip((0.0, 0.25, 0.55, 1.0), grid(scene, 4), strict=False):
        inputs = {"Base Color": (0.8, 0.35, 0.2, 1), "Roughness": roughness} | values
        ball(surface("BsdfPrincipled", inputs), location=centre, scale=(0.9,) * 3)
    floor()
    sky(scene, (0.3, 0.35, 0.4, 1))
    lamp("AREA", 300, size=3.0)


def with_settings(scene: Scene, values: dict) -> None:
    """A closed, bright room with glass and a mirror, where path limits show."""
    shape("cube", matte(0.8, 0.75, 0.7), location=(0, -1, 2.5), scale=(2.5, 5, 2.5))
    ball(surface("BsdfGlass", {"Roughness": 0.2}), location=(-0.9, -0.5, 0.8), scale=(0.8,) * 3)
    ball(
        surface("BsdfPrincipled", {"Metallic": 1, "Roughness": 0.2}),
        location=(1, 1, 0.8),
        scale=(0.8,) * 3,
    )
    lamp("AREA", 120, location=(0, 0, 4.5), size=2.0)
    assign(scene.cycles, **values)


variations(
    "core",
    "camera",
    with_camera,
    {
        "perspective": {"lens": 28},
        "orthographic": {"type": "ORTHO", "ortho_scale": 5},
        "shift_vertical_fit": {"shift_x": 0.15, "shift_y": -0.1, "sensor_fit": "VERTICAL"},
        "clipping": {"clip_start": 4.7, "clip_end": 8},
    },
)
variations(
    "scene",
    "camera",
    with_camera,
    {
        "equirectangular": {"type": "PANO", "panorama_type": "EQUIRECTANGULAR"},
        "fisheye": {"type": "PANO", "panorama_type": "FISHEYE_EQUISOLID"},
    },
)
variations(
    "core",
    "light",
    with_light,
    {
        "point": {"kind": "POINT", "energy": 600, "shadow_soft_size": 0},
        "sphere": {"kind": "POINT", "energy": 600, "shadow_soft_size": 1.0},
        "sphere_hard_falloff": {
            "kind": "POINT",
            "energy": 600,
            "shadow_soft_size": 1.0,
            "use_soft_falloff": False,
        },
        "sun": {"kind": "SUN", "energy": 3, "angle": 0.2},
        "spot": {
            "kind": "SPOT",
            "energy": 900,
            "spot_size": 0.8,
            "spot_blend": 0.4,
            "shadow_soft_size": 0.1,
        },
        "rectangle": {
            "kind": "AREA",
            "energy": 200,
            "shape": "RECTANGLE",
            "size": 3,
            "size_y": 0.3,
        },
        "ellipse_spread": {
            "kind": "AREA",
            "energy": 80,
            "shape": "ELLIPSE",
            "size": 2,
            "size_y": 1,
            "spread": 0.9,
        },
    },
)
variations(
    "core",
    "principled",
    with_principled,
    {
        "plastic": {},
        "metal": {"Metallic": 1},
        "glass": {"Transmission Weight": 1, "IOR": 1.5},
        "coat": {"Coat Weight": 1, "Coat Tint": (0.6, 0.9, 0.7, 1), "Coat Roughness": 0.1},
        "sheen": {"Sheen Weight": 1, "Sheen Roughness": 0.4},
        "specular_tint": {"Specular IOR Level": 1, "Specular Tint": (0.2, 0.4, 1, 1)},
        "alpha_emission": {
            "Alpha": 0.5,
            "Emission Color": (0.1, 0.6, 1, 1),
            "Emission Strength": 1,
        },
    },
)
variations(
    "nodes",
    "principled",
    with_principled,
    {
        "anisotropic": {"Metallic": 1, "Anisotropic": 0.8, "Anisotropic Rotation": 0.15},
        "thin_film": {
            "Base Color": (0.02, 0.02, 0.02, 1),
            "Thin Film Thickness": 400,
            "Thin Film IOR": 2.2,
        },
    },
)
variations(
    "subsurface",
    "principled",
    with_principled,
    {
        "skin": {"Subsurface Weight": 1, "Subsurface Scale": 0.5},
    },
)
variations(
    "core",
    "room",
    with_settings,
    {
        "default": {},
        "direct_only": {"max_bounces": 0},
        "bounce_limits": {"diffuse_bounces": 1, "glossy_bounces": 1, "transmission_bounces": 1},
        "no_caustics": {"caustics_reflective": False, "caustics_refractive": False},
        "exposure_wide_filter": {"film_exposure": 0.5, "filter_width": 5},
    },
)


@case("core")
def default_cube(scene: Scene) -> None:
    bpy.ops.wm.read_factory_settings()
    bpy.context.scene.render.engine = "CYCLES"


@case("core")
def depth_of_field(scene: Scene) -> None:
    near = trio(scene)[0]
    assign(
        scene.camera.data.dof,
        use_dof=True,
        focus_object=near,
        aperture_fstop=0.08,
        aperture_blades=5,
    )


@case("core")
def border_and_pixel_aspect(scene: Scene) -> None:
    trio(scene)
    assign(scene.render, use_border=True, use_crop_to_border=True, pixel_aspect_x=1.5)
    assign(scene.render, border_min_x=0.1, border_max_x=0.83, border_min_y=0.27, border_max_y=0.9)


@case("core")
def transparent_film(scene: Scene) -> None:
    trio(scene)
    scene.render.film_transparent = True


@case("core")
def environment_with_hot_spot(scene: Scene) -> None:
    floor()
    monkey(surface("BsdfPrincipled"))
    image = bpy.data.images.new("Sky", 256, 128, float_buffer=True)
    pixels = np.full((128, 256, 4), (0.1, 0.15, 0.3, 1), np.float32)
    pixels[95:97, 170:172, :3] = (3000, 2500, 1800)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    sky(scene, lambda world: node(world, "TexEnvironment", image=image))


@case("core")
def mesh_lights(scene: Scene) -> None:
    floor()
    shape(
        "torus",
        surface("Emission", {"Color": (1, 0.4, 0.1, 1), "Strength": 4}),
        scale=(1.5, 0.6, 1),
    )
    look = material()
    ball(
        finish(look, "Emission", {"Color": node(look, "TexImage", image=picture()), "Strength": 6}),
        scale=(0.4,) * 3,
    )


@case("core")
def many_lights(scene: Scene) -> None:
    floor()
    chance = random.Random(1)
    for _ in range(300):
        where = (chance.uniform(-6, 6), chance.uniform(-6, 6), chance.uniform(0.15, 0.5))
        lamp("POINT", 1.5, where, color=[chance.random() for _ in range(3)], shadow_soft_size=0.03)


@case("core")
def image_colour_spaces(scene: Scene) -> None:
    sky(scene, (1, 1, 1, 1))
    images = [
        picture(),
        picture("Non-Color"),
        picture("Linear Rec.709", floats=True),
        picture("ACEScg", floats=True),
    ]
    for image, centre in zip(images, grid(scene, 4), strict=False):
        shape("plane", textured(image), location=centre)


@case("core")
def alpha_cutout_shadow(scene: Scene) -> None:
    studio(scene)
    look = material()
    finish(
        look, "BsdfPrincipled", {"Alpha": node(look, "TexImage", image=picture()).outputs["Alpha"]}
    )
    for height in (0.8, 1.1, 1.4):
        shape("plane", look, location=(0, 0, height), rotation_euler=(0, 0, height * 3))


@case("core")
def negative_and_uneven_scale(scene: Scene) -> None:
    studio(scene)
    first = monkey(
        surface("BsdfGlass", {"Roughness": 0.3}), location=(-1, 0, 1), scale=(-0.7, 0.4, 1)
    )
    link(first.data, location=(1, 0, 1), scale=(0.7, 1, 0.5))


@case("core")
def material_slots(scene: Scene) -> None:
    studio(scene)
    first = shape("ico_sphere", matte(*RED), location=(-1, 0, 1), scale=(0.9,) * 3)
    first.data.materials.append(None)
    first.data.materials.append(matte(*GREEN))
    for face in first.data.polygons:
        face.material_index = face.index % 4
    second = link(first.data, location=(1, 0, 1), scale=(0.9,) * 3)
    assign(second.material_slots[0], link="OBJECT", material=matte(*BLUE))


@case("core")
def collection_instances(scene: Scene) -> None:
    studio(scene)
    source, collection = monkey(matte(*RED), scale=(0.4,) * 3), bpy.data.collections.new("Props")
    scene.collection.objects.unlink(source)
    collection.objects.link(source)
    for x in (-1.3, 0, 1.3):
        link(
            None,
            instance_type="COLLECTION",
            instance_collection=collection,
            location=(x, 0, 0),
            rotation_euler=(0, x / 3, x),
        )


@case("core")
def render_only_state(scene: Scene) -> None:
    head, cube, sphere = trio(scene)
    assign(
        head.modifiers.new("Array", "ARRAY"),
        show_viewport=False,
        relative_offset_displace=(0, 0, 1),
    )
    assign(cube.modifiers.new("Smooth", "SUBSURF"), levels=0, render_levels=3)
    sphere.hide_render = True


@case("core")
def sharp_edges_and_text(scene: Scene) -> None:
    studio(scene)
    shape(
        "cylinder", surface("BsdfPrincipled", {"Roughness": 0.3}), smooth=True, scale=(0.6,) * 3
    ).data.set_sharp_from_angle(angle=0.6)
    text = assign(bpy.data.curves.new("Text", "FONT"), body="Kiln", extrude=0.1)
    link(text, location=(-1.4, -1.2, 0), rotation_euler=(math.pi / 2, 0, 0), scale=(1.6,) * 3)


@case("nodes")
def groups_reroutes_and_muting(scene: Scene) -> None:
    studio(scene)
    group = bpy.data.node_groups.new("Tint", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Colour", in_out=side, socket_type="NodeSocketColor")
    turned = node(
        group, "HueSaturation", {"Color": group.nodes.new("NodeGroupInput").outputs[0], "Hue": 0.8}
    )
    group.links.new(turned.outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    look = material()
    reroute = look.node_tree.nodes.new("NodeReroute")
    look.node_tree.links.new(
        node(look, "Group", {0: (*RED, 1)}, node_tree=group).outputs[0], reroute.inputs[0]
    )
    muted = node(
        look,
        "Invert",
        {"Color": node(look, "Group", {0: reroute.outputs[0]}, node_tree=group)},
        mute=True,
    )
    node(look, "OutputMaterial", {"Surface": node(look, "Emission")}, target="EEVEE")
    node(
        look,
        "OutputMaterial",
        {"Surface": node(look, "BsdfDiffuse", {"Color": muted})},
        target="CYCLES",
    )
    monkey(look)


@case("nodes")
def light_path_glass(scene: Scene) -> None:
    studio(scene)
    look = material()
    shadow = node(look, "LightPath").outputs["Is Shadow Ray"]
    ball(
        finish(
            look,
            "MixShader",
            {
                0: shadow,
                1: node(look, "BsdfGlass"),
                2: node(look, "BsdfTransparent", {"Color": (*GREEN, 1)}),
            },
        )
    )


@case("nodes")
def deep_shader_mix(scene: Scene) -> None:
    studio(scene)
    look, chance = material(), random.Random(2)
    mixed = node(look, "BsdfDiffuse")
    for i in range(8):
        layer = node(
            look,
            "BsdfPrincipled",
            {"Base Color": [chance.random() for _ in range(4)], "Metallic": i % 2},
        )
        mask = node(
            look,
            "Math",
            {0: node(look, "TexNoise", {"Scale": 2 + i}), 1: 0.6},
            operation="MULTIPLY",
        )
        mixed = node(look, "MixShader", {0: mask, 1: mixed, 2: layer})
    monkey(finish(look, "AddShader", {0: mixed, 1: node(look, "Emission", {"Strength": 0.05})}))


@case("nodes")
def attributes(scene: Scene) -> None:
    sky(scene, (1, 1, 1, 1))
    kinds = [("BYTE_COLOR", "CORNER"), ("FLOAT_COLOR", "POINT"), ("FLOAT_COLOR", "FACE")]
    centres = grid(scene, 4)
    for (kind, domain), centre in zip(kinds, centres, strict=False):
        look = material()
        finish(look, "BsdfDiffuse", {"Color": node(look, "Attribute", attribute_name="paint")})
        data = (
            shape("ico_sphere", look, location=centre)
            .data.attributes.new("paint", kind, domain)
            .data
        )
        data.foreach_set("color", np.random.default_rng(3).random(len(data) * 4, np.float32))
    look = material()
    finish(
        look,
        "BsdfDiffuse",
        {"Color": node(look, "Attribute", attribute_name="tint", attribute_type="OBJECT")},
    )
    ball(look, location=centres[3])["tint"] = [0.9, 0.5, 0.1]


@case("nodes")
def light_with_nodes(scene: Scene) -> None:
    floor()
    light = blank(lamp("SPOT", 900, spot_size=1.0, shadow_soft_size=0.02).data)
    gobo = node(
        light, "TexChecker", {"Vector": node(light, "TexCoord").outputs["Normal"], "Scale": 8.0}
    )
    node(light, "OutputLight", {"Surface": node(light, "Emission", {"Color": gobo})})


@case("nodes")
def sky_lights_the_scene(scene: Scene) -> None:
    floor()
    monkey(matte(0.6, 0.6, 0.6))
    aim(assign(scene.camera, location=(0, -5, 0.8)), (0, 0, 1.3))
    sky(scene, lambda world: node(world, "TexSky", sun_elevation=0.3, sun_rotation=2.0), 0.08)


def displaced(scene: Scene, values: dict) -> None:
    studio(scene)
    look = assign(material(), **values)
    height = node(
        look,
        "Displacement",
        {"Height": node(look, "TexNoise", {"Scale": 3.0, "Detail": 0.0}), "Scale": 0.5},
    )
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfDiffuse"), "Displacement": height})
    ball(look).modifiers.new("Smooth", "SUBSURF").render_levels = 3


variations("nodes", "displacement", displaced, {"bump": {"displacement_method": "BUMP"}})
variations("scene", "displacement", displaced, {"true": {"displacement_method": "DISPLACEMENT"}})


@case("scene")
def ray_visibility(scene: Scene) -> None:
    head, cube, sphere = trio(scene)
    head.visible_camera = cube.visible_shadow = sphere.visible_diffuse = False


@case("scene")
def holdout_and_shadow_catcher(scene: Scene) -> None:
    trio(scene)[1].is_holdout = True
    scene.objects["Plane"].is_shadow_catcher = scene.render.film_transparent = True


@case("scene")
def light_linking(scene: Scene) -> None:
    receivers = bpy.data.collections.new("Receivers")
    receivers.objects.link(trio(scene)[1])
    lamp("POINT", 900, (-2, -3, 3)).light_linking.receiver_collection = receivers


@case("scene")
def material_override(scene: Scene) -> None:
    trio(scene)
    scene.view_layers[0].material_override = matte(0.7, 0.7, 0.4)


def animate(owner: object, path: str, first: object, last: object) -> None:
    for frame, value in ((0, first), (2, last)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


@case("scene")
def motion_blur(scene: Scene) -> None:
    head, cube, sphere = trio(scene)
    assign(scene.render, use_motion_blur=True, motion_blur_shutter=1.0)
    animate(head, "location", (-1.2, -1, 0.4), (-1.2, -1, 1.6))
    animate(cube, "rotation_euler", (0, 0, 0), (0, 0, 1.6))
    animate(sphere.modifiers.new("Grow", "DISPLACE"), "strength", -1.0, 1.5)
    scene.frame_set(1)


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


@case("scene")
def point_cloud(scene: Scene) -> None:
    studio(scene)
    chain(monkey(None), matte(*RED), ("MeshToPoints", {"Radius": 0.07}))


def with_hair(scene: Scene, values: dict) -> None:
    studio(scene)
    hair, strands = bpy.data.hair_curves.new("Hair"), 2500
    hair.add_curves([4] * strands)
    roots = np.random.default_rng(4).normal(size=(strands, 1, 3))
    roots /= np.linalg.norm(roots, axis=-1, keepdims=True)
    along = np.linspace(0, 1, 4).reshape(1, 4, 1)
    points = roots * (0.4 + 0.7 * along) - along**2 * (0, 0, 0.3)
    hair.points.foreach_set("position", points.astype(np.float32).ravel())
    hair.attributes.new("radius", "FLOAT", "POINT").data.foreach_set(
        "value", [0.012, 0.01, 0.007, 0.002] * strands
    )
    hair.materials.append(surface(**values))
    link(hair, location=(0, 0, 1.3))


variations(
    "hair",
    "curves",
    with_hair,
    {
        "diffuse": {"kind": "BsdfDiffuse"},
        "chiang": {
            "kind": "BsdfHairPrincipled",
            "model": "CHIANG",
            "parametrization": "MELANIN",
            "inputs": {"Melanin": 0.4},
        },
        "huang": {
            "kind": "BsdfHairPrincipled",
            "model": "HUANG",
            "inputs": {"Color": (0.6, 0.3, 0.1, 1)},
        },
    },
)


@case("hair")
def particle_hair(scene: Scene) -> None:
    studio(scene)
    system = (
        ball(matte(*RED), scale=(0.6,) * 3).modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system
    )
    assign(
        system.settings,
        type="HAIR",
        count=300,
        hair_length=0.8,
        radius_scale=0.04,
        child_type="SIMPLE",
        rendered_child_count=4,
    )


def with_volume(scene: Scene, values: dict) -> None:
    studio(scene)
    scene.cycles.volume_bounces = 4
    shape("cube", surface(**values), location=(0, 0, 1.05))


variations(
    "volume",
    "box",
    with_volume,
    {
        "absorption": {"kind": "VolumeAbsorption", "inputs": {"Color": (*RED, 1)}},
        "forward_scatter": {"kind": "VolumeScatter", "inputs": {"Density": 1.5, "Anisotropy": 0.6}},
        "fire": {
            "kind": "VolumePrincipled",
            "inputs": {"Blackbody Intensity": 1, "Temperature": 1300},
        },
    },
)


@case("volume")
def procedural_cloud(scene: Scene) -> None:
    studio(scene)
    look = material()
    density = node(
        look, "MapRange", {0: node(look, "TexNoise", {"Scale": 3.0}), 1: 0.5, 2: 0.7, 4: 8.0}
    )
    shape("cube", finish(look, "VolumePrincipled", {"Density": density}), location=(0, 0, 1.05))


@case("volume")
def camera_inside_fog(scene: Scene) -> None:
    floor()
    monkey(matte(*RED))
    lamp("SPOT", 3000, spot_size=0.6)
    shape("cube", surface("VolumeScatter", {"Density": 0.06}), scale=(8,) * 3)


@case("volume")
def voxel_grid(scene: Scene) -> None:
    studio(scene)
    chain(monkey(None), surface("VolumePrincipled", {"Density": 6}), ("MeshToVolume", {}))
