"""Nothing differs from Cycles silently, and nothing that Kiln supports is warned about."""

import bpy
from inside import RED, addon, filled, render, start_scene, tile

import displacement
import features
import instancing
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
        "scene/holdout_and_shadow_catcher": ['"Cube"', "holdout"],
        "scene/light_linking": ['"Object', "linking"],
        "volume/box_absorption": ['"Material', "olume"],
    }
    for name, words in expected.items():
        CASES[name](start_scene())
        assert_warned(*words)


def test_settings_are_named(scene):
    obj, layer = tile(RED), scene.view_layers[0]
    obj.is_shadow_catcher = obj.cycles.is_caustics_caster = True
    link(bpy.data.volumes.new("Smoke"), name="Smoke")
    scene.render.use_simplify = layer.use_pass_z = layer.use_pass_cryptomatte_object = True
    assign(scene.cycles, use_fast_gi=True)
    layer.aovs.add().name = "Dirt"
    for words in (
        ['"Tile"', "shadow catcher"],
        ['"Tile"', "caustics"],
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


def test_what_python_cannot_read_is_named(scene):
    instancing.instance_attributes(scene, repeated_ids=False)
    assert bool(check()) == (bpy.app.version < (4, 5))
    displacement.subdivide(obj := tile(RED), "CATMULL_CLARK")
    assert not any("Tile" in warning for warning in check())
    obj.modifiers[0].render_levels = 0
    assert_warned('"Tile"', "limit surface")
