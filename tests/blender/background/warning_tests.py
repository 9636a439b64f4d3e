"""Nothing differs from Cycles silently, and nothing that Kiln supports is warned about."""

import bpy
from inside import RED, addon, filled, render, start_scene, tile

import features
from stage import CASES, assign, finish, lamp, link, material, node, sky

outcome = addon("render.outcome")
assert features  # It fills CASES.


def check():
    assert bpy.ops.kiln.check_scene() == {"FINISHED"}
    return outcome.latest.warnings


def assert_warned(*words):
    warnings = check()
    assert any(all(word in warning for word in words) for warning in warnings), (words, warnings)


def test_plain_scene_has_no_warning(scene):
    tile(RED)
    lamp("POINT", 10)
    sky(scene, (1, 1, 1, 1))
    link(assign(bpy.data.curves.new("Text", "FONT"), body="Kiln"))
    assign(link(bpy.data.hair_curves.new("Hidden")), hide_render=True)
    render()
    assert outcome.latest.warnings == ()
    assert check() == ()


def test_unsupported_cases_are_named(scene):
    expected = {
        "hair/curves_diffuse": ['"Object', "hair curves"],
        "hair/particle_hair": ['"Sphere"', "particle hair"],
        "scene/displacement_true": ['"Material', "isplacement"],
        "scene/holdout_and_shadow_catcher": ['"Cube"', "holdout"],
        "scene/light_linking": ['"Object', "linking"],
        "scene/motion_blur": ["motion blur"],
        "scene/point_cloud": ['"Suzanne"', "point clouds"],
        "volume/box_absorption": ['"Material', "olume"],
    }
    for name, words in expected.items():
        CASES[name](start_scene())
        assert_warned(*words)


def test_settings_are_named(scene):
    obj, layer = tile(RED), scene.view_layers[0]
    obj.is_shadow_catcher = obj.cycles.is_caustics_caster = obj.cycles.use_camera_cull = True
    link(bpy.data.volumes.new("Smoke"), name="Smoke")
    scene.render.use_simplify = layer.use_pass_z = layer.use_pass_cryptomatte_object = True
    assign(scene.cycles, use_fast_gi=True, use_camera_cull=True)
    layer.aovs.add().name = "Dirt"
    for words in (
        ['"Tile"', "shadow catcher"],
        ['"Tile"', "caustics"],
        ['"Tile"', "culling"],
        ['"Smoke"', "volumes"],
        ["Fast GI"],
        ['"ViewLayer"', "Cryptomatte Object", "Dirt"],
    ):
        assert_warned(*words)


def test_node_is_named_with_its_material_only_when_it_counts(scene):
    look = assign(material(), name="Ink")
    script = assign(node(look, "Script"), name="Toon step")
    script.outputs.new("NodeSocketColor", "Ink")
    node(look, "TexImage", image=filled(RED))
    tile(finish(look, "Emission"))
    assert check() == ()
    look.node_tree.links.new(script.outputs[0], look.node_tree.nodes["Emission"].inputs[0])
    assert_warned("Ink", "Toon step")
    render()
    (warning,) = outcome.latest.warnings
    assert "Ink" in warning
    assert "Toon step" in warning
