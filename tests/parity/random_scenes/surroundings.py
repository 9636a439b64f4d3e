"""Lamps, worlds and the scene's settings."""

import bpy

from stage import assign, blank, lamp, matte, node, picture, sky

from .looks import rgba
from .recipe import part


def _lamp(kind, energy, **choices):
    def make(rng):
        place = (rng.uniform(-3, 3), rng.uniform(-3.5, 0.5), rng.uniform(2.6, 4.5))
        values = {name: rng.choice(options) for name, options in choices.items()}
        return lamp(kind, energy * rng.choice([0.3, 1, 3]), place, color=rgba(rng)[:3], **values)

    make.__name__ = kind.lower()
    part("lamp")(make)


_lamp("POINT", 300, shadow_soft_size=(0, 0.3), use_soft_falloff=(True, False))
_lamp("SPOT", 600, shadow_soft_size=(0, 0.3), spot_size=(0.7, 2), spot_blend=(0, 0.5))
_lamp("AREA", 120, size=(0.3, 2), shape=("SQUARE", "ELLIPSE"), spread=(3.1416, 3.1416, 1))
_lamp("SUN", 2, angle=(0, 0.01, 0.4))


@part("lamp trait")
def scaled(rng, obj):
    obj.scale[rng.randrange(3)] = rng.choice([0, -1, 0.5, 2])


@part("lamp trait")
def for_caustics(_rng, obj):
    obj.data.cycles.is_caustics_light = True


@part("lamp trait")
def shadowless(_rng, obj):
    obj.data.use_shadow = False


@part("lamp trait")
def only_sampled(_rng, obj):
    obj.data.cycles.use_multiple_importance_sampling = False


@part("lamp trait")
def few_bounces(rng, obj):
    obj.data.cycles.max_bounces = rng.randint(0, 1)


@part("lamp trait")
def hidden_from(rng, obj):
    rays = ["diffuse", "glossy", "transmission", "volume_scatter"]
    setattr(obj, f"visible_{rng.choice(rays)}", False)


@part("lamp trait")
def portal(_rng, obj):
    links = obj.light_linking  # Cycles crashes on a portal that has any, or no world.
    crashes = links.receiver_collection or links.blocker_collection or not bpy.context.scene.world
    obj.data.cycles.is_portal = obj.data.type == "AREA" and not crashes


@part("lamp trait")
def patterned(_rng, obj):
    light = blank(obj.data)
    pattern = node(light, "TexNoise", {0: node(light, "NewGeometry").outputs["Incoming"]})
    node(light, "OutputLight", {0: node(light, "Emission", {0: pattern.outputs["Color"]})})


@part("lamp trait")
def linked(rng, obj):
    obj.data.cycles.is_portal = False
    others = [other for other in bpy.context.scene.objects if other.type in {"MESH", "CURVES"}]
    chosen = bpy.data.collections.new("Linked")
    chosen.objects.link(rng.choice(others))
    chosen.collection_objects[0].light_linking.link_state = rng.choice(["INCLUDE", "EXCLUDE"])
    setattr(obj.light_linking, rng.choice(["receiver_collection", "blocker_collection"]), chosen)


@part("world")
def no_world(_rng, scene):
    scene.world = None


@part("world")
def plain(rng, scene):
    sky(scene, rgba(rng), 0.5)


@part("world")
def panorama(_rng, scene):
    sky(scene, lambda world: node(world, "TexEnvironment", image=picture()))


@part("world")
def daylight(rng, scene):
    sun = {"sun_elevation": rng.uniform(0.2, 1.2), "sun_rotation": rng.uniform(1, 5)}
    sky(scene, lambda world: node(world, "TexSky", **sun), 0.03)


def _setting(owner, **choices):
    def apply(rng, scene):
        for name, options in choices.items():
            setattr(scene.path_resolve(owner), name, rng.choice(options))

    apply.__name__ = next(iter(choices))
    part("setting")(apply)


_setting("cycles", sample_clamp_indirect=(0, 0.3, 1))
_setting("cycles", sample_clamp_direct=(0.5, 2))
_setting("cycles", use_light_tree=(False,))
_setting("cycles", max_bounces=(0, 1, 2), transparent_max_bounces=(1, 2, 8))
_setting("cycles", volume_bounces=(1, 3))
_setting("cycles", film_exposure=(0.5, 2), pixel_filter_type=("BOX", "GAUSSIAN"))
_setting("cycles", blur_glossy=(0, 5), caustics_refractive=(True, False))
_setting("cycles", use_fast_gi=(True,), fast_gi_method=("ADD", "REPLACE"))
_setting("render", film_transparent=(True,))
_setting("cycles_curves", shape=("THICK",))
_setting("camera.data", type=("ORTHO", "PANO"), shift_x=(0, 0.1))
_setting("camera.data.dof", use_dof=(True,), aperture_fstop=(0.2,), focus_distance=(4, 6))


@part("setting", bpy.app.version >= (5, 0))
def working_space(rng, _scene):
    bpy.ops.wm.set_working_color_space(working_space=rng.choice(["ACEScg", "Linear Rec.2020"]))


@part("setting")
def clay(_rng, scene):
    scene.view_layers[0].material_override = matte(0.6, 0.5, 0.4)


@part("setting")
def fog(_rng, scene):
    if world := scene.world:
        haze = node(world, "VolumeScatter", {"Density": 0.04})
        output = world.node_tree.get_output_node("CYCLES")
        world.node_tree.links.new(haze.outputs[0], output.inputs["Volume"])


@part("setting")
def data_passes(rng, scene):
    names = ["z", "mist", "normal", "position", "uv", "vector", "object_index", "ambient_occlusion"]
    assign(scene.view_layers[0], **{f"use_pass_{name}": True for name in rng.sample(names, 3)})


@part("setting")
def light_passes(rng, scene):
    kind = rng.choice(["diffuse", "glossy", "transmission"])
    names = [f"{kind}_direct", f"{kind}_indirect", f"{kind}_color", "emit", "environment"]
    assign(scene.view_layers[0], **{f"use_pass_{name}": True for name in names})
