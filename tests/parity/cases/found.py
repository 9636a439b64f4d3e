"""What random scenes have found, each shrunk to its cause."""

import bpy
from bpy.types import Scene

from props import RED
from stage import (
    assign,
    ball,
    case,
    finish,
    floor,
    lamp,
    material,
    matte,
    node,
    shape,
    sky,
    studio,
    surface,
)
from strands import tuft

found = case("found")


def foggy(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = 48
    fog = node(scene.world, "VolumeScatter", {"Density": 0.04})
    output = scene.world.node_tree.get_output_node("CYCLES")
    scene.world.node_tree.links.new(fog.outputs[0], output.inputs["Volume"])


@found
def catcher_in_fog(scene: Scene) -> None:
    foggy(scene)
    ball(matte(*RED)).is_shadow_catcher = True


@found
def fast_gi_in_fog(scene: Scene) -> None:
    foggy(scene)
    assign(scene.cycles, use_fast_gi=True, fast_gi_method="REPLACE")


@found
def sun_behind_fog(scene: Scene) -> None:
    foggy(scene)
    lamp("SUN", 50)


@found
def clip_end_in_a_volume(scene: Scene) -> None:
    studio(scene)
    scene.camera.data.clip_end = 6
    shape("cube", surface("VolumeAbsorption", {"Color": (*RED, 1)}), location=(0, 0, 1.1))


@found
def clamped_occlusion(scene: Scene) -> None:
    studio(scene)
    ball(matte(*RED))
    assign(scene.cycles, use_fast_gi=True, fast_gi_method="ADD", sample_clamp_direct=0.5)


@found
def large_emitter_under_a_clamp(scene: Scene) -> None:
    floor()
    ball(surface("Emission", {"Strength": 3}), location=(0, 0, 1.1))
    scene.cycles.sample_clamp_direct = 0.5


@found
def velocity_of_one_number(scene: Scene) -> None:
    sky(scene, (1, 1, 1, 1))
    speeds = ball(matte(*RED)).data.attributes.new("velocity", "FLOAT", "POINT").data
    speeds.foreach_set("value", [30] * len(speeds))
    scene.render.use_motion_blur = True


@found
def holdouts_past_the_transparent_bounces(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y, scene.cycles.transparent_max_bounces = 48, 1
    ball(surface("BsdfPrincipled", {"Alpha": 0.4}), location=(-1, 0, 1), is_holdout=True)
    ball(surface("Holdout"), location=(1, 1, 1))
    shape("plane", surface("BsdfTransparent"), location=(1, -1, 1), rotation_euler=(1.5, 0, 0))


@found
def sun_inside_an_open_volume(scene: Scene) -> None:
    floor()
    lamp("SUN", 6, (-1, 0, 4))
    scene.render.resolution_y = 48
    look = material()
    inside = node(look, "VolumeAbsorption", {"Density": 0.2})
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfGlass"), "Volume": inside})
    shape("plane", look, location=(0, -2, 1.5), rotation_euler=(1.5, 0, 0))


@found
def close_split_of_lamps_under_a_clamp(scene: Scene) -> None:
    floor()
    scene.render.resolution_y, scene.cycles.sample_clamp_direct = 48, 0.5
    lamp("AREA", 36, (0.05, -0.87, 3.27), size=0.3, spread=1, color=(0.307, 0.75, 0.374))
    lamp("AREA", 120, (2.54, -1.18, 3.7), size=2, spread=1, color=(0.359, 0.659, 0.673))
    lamp("POINT", 900, (-0.93, -1.33, 3.12), shadow_soft_size=0.3, color=(0.747, 0.157, 0.232))


@found
def displaced_faces_that_are_warped(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = 48
    look = assign(material(), displacement_method="BOTH")
    offset = node(look, "Displacement", {"Height": node(look, "TexGradient"), "Scale": 0.02})
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfDiffuse"), "Displacement": offset})
    shape("cube", look).modifiers.new("Twist", "SIMPLE_DEFORM").angle = 1.5


@found
def texture_under_velocity(scene: Scene) -> None:
    scene.render.resolution_y, scene.render.use_motion_blur = 48, True
    look = material()
    mesh = shape("cube", finish(look, "Emission", {"Color": node(look, "TexChecker")})).data
    values = [part for vertex in mesh.vertices for part in (vertex.co.z * 30, 0, 0)]
    mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values)


@found
def spot_in_fog_under_a_sky(scene: Scene) -> None:
    foggy(scene)
    bpy.data.batch_remove([obj for obj in scene.objects if obj.type == "LIGHT"])
    lamp("SPOT", 600, (-1.2, 0.5, 2.2), shadow_soft_size=0, spot_size=1)


@found
def holdout_that_tints(scene: Scene) -> None:
    scene.render.resolution_y = 48
    look = material()
    clear = node(look, "BsdfTransparent", {"Color": (1, 0.1, 0.1, 1)})
    ball(
        finish(look, "MixShader", {0: 0.1, 1: clear, 2: node(look, "BsdfDiffuse")}), is_holdout=True
    )


def displaced_look() -> bpy.types.Material:
    look = assign(material(), displacement_method="DISPLACEMENT")
    height = node(look, "TexNoise", {"Scale": 1.5})
    offset = node(look, "Displacement", {"Height": height, "Scale": 0.8})
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfDiffuse"), "Displacement": offset})
    return look


@found
def displaced_flat_faces_with_custom_normals(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = 48
    cube = shape("cube", displaced_look())
    cube.modifiers.new("Bevel", "BEVEL").width = 0.3
    cube.modifiers.new("Normals", "WEIGHTED_NORMAL")


@found
def displaced_flat_faces_beside_smooth_ones(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = 48
    for face in shape("monkey", displaced_look(), smooth=True).data.polygons:
        face.use_smooth = face.center.x > 0


@found
def white_huang_hair(scene: Scene) -> None:
    scene.render.resolution_y = 48
    lamp("SUN", 2)
    look = finish(material(), "BsdfHairPrincipled", {"Color": (1, 1, 1, 1)}, model="HUANG")
    tuft(look, (0, 0, -0.2), strands=150)


@found
def sun_that_pierces_fog(scene: Scene) -> None:
    foggy(scene)
    lamp("SUN", 4, use_shadow=False)


@found
def lamp_hidden_from_one_lobe_among_others(scene: Scene) -> None:
    scene.render.resolution_y, scene.cycles.use_light_tree = 48, False
    floor()
    ball(surface("BsdfPrincipled", {"Transmission Weight": 0.6, "Roughness": 0.5}))
    lamp("AREA", 300, (0, 3, 3), size=4).visible_transmission = False
    for x in range(-2, 2):
        lamp("POINT", 2, (x, -2, 3))
