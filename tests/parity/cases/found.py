"""What random scenes have found, each shrunk to its cause."""

from bpy.types import Scene

from props import RED
from stage import assign, ball, case, floor, lamp, matte, node, shape, sky, studio, surface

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
