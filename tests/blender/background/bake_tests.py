"""What a bake does besides its pictures, which tests/parity compares with Cycles'."""

import bpy
import numpy as np
from inside import GREEN, RED, Skip, addon, assert_colour, glow, render, replaced, tile

from stage import assign, lamp, matte, node


def target(obj, size=16):
    image = bpy.data.images.new("Baked", size, size, float_buffer=True)
    look = obj.data.materials[0]
    look.node_tree.nodes.active = assign(node(look, "TexImage", image=image), select=True)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    return image


def texels(image):
    return np.array(image.pixels).reshape(-1, 4)[:, :3]


def test_meshes_are_sent_once_for_all_objects(scene):
    images = {colour: target(tile(glow(colour), x)) for colour, x in ((RED, -2), (GREEN, 2))}
    kind, sent = addon("sync.finite").ForgivingScene, []
    send = kind.set_mesh
    with replaced(kind, "set_mesh", lambda *given: (sent.append(given[1]), send(*given))):
        bpy.ops.object.bake(type="EMIT")
    assert all(np.allclose(texels(image), colour) for colour, image in images.items())
    assert len(sent) == 2, sent


def test_next_bake_and_next_render_see_an_edit(scene):
    obj = tile(glow(RED))
    image = target(obj)
    bpy.ops.object.bake(type="EMIT")
    obj.data.materials[0].node_tree.nodes["Emission"].inputs[0].default_value = (*GREEN, 1)
    bpy.ops.object.bake(type="EMIT")
    assert np.allclose(texels(image), GREEN)
    assert_colour(render(), GREEN)


def test_esc_stops_a_bake_under_way(scene):
    image, shown = target(tile(matte(1, 1, 1)), 256), []
    lamp("POINT", 100, shadow_soft_size=1)
    scene.cycles.samples = 1 << 22
    session = addon("binding").Session
    work = session.render

    def watched(self, *given, on_progress, **others):
        def note(progress):
            shown.append(progress.fraction)
            on_progress(progress)

        return work(self, *given, on_progress=note, **others)

    with (
        replaced(session, "render", watched),
        replaced(addon("render.job").Job, "_is_stopped", lambda _: any(shown)),
    ):
        bpy.ops.object.bake(type="COMBINED")
    assert 0 < max(shown) < 0.5
    scene.cycles.samples = 1
    bpy.ops.object.bake(type="COMBINED")
    assert texels(image).min() > 0


def test_denoising_follows_the_scene(scene):
    image, noises = target(tile(matte(1, 1, 1)), 64), []
    lamp("AREA", 20, (0, 0, 1), size=8)
    scene.cycles.samples = 1
    for scene.cycles.use_denoising in (False, True):
        bpy.ops.object.bake(type="COMBINED")
        noises.append(np.abs(np.diff(texels(image)[:, 0])).mean())
    if warnings := addon("render.outcome").latest.warnings:
        assert "Denoise" in warnings[0]
        raise Skip(warnings[0])
    assert noises[1] < noises[0] / 3, noises


def test_differences_from_cycles_are_named(scene):
    target(tile(RED))
    for kind, words in (("POSITION", ["summing"]), ("UV", ["black"]), ("EMIT", [])):
        bpy.ops.object.bake(type=kind)
        warnings = addon("render.outcome").latest.warnings
        assert len(warnings) == len(words)
        assert all(word in text for word, text in zip(words, warnings, strict=True))
