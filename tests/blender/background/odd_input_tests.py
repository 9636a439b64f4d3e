"""What Cycles renders without a word, Kiln renders too."""

import math

import bpy
import numpy as np
from inside import GREEN, RED, addon, assert_colour, filled, folder, glow_from, render, tile

from stage import assign, lamp, link, sky, surface


def reopen_in_latin_1():
    """Every "QQ" in the file's names becomes a byte that is no UTF-8, as in very old files."""
    path = folder() / "old.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    path.write_bytes(path.read_bytes().replace(b"zQQz", b"z\xe9\xe9z"))
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.context.scene


def test_names_that_are_not_utf_8(scene):
    name = "zQQz"
    chance = tile(assign(glow_from("ObjectInfo", "Random", name=name), name=name), -2, name=name)
    painted = tile(glow_from("Attribute", attribute_name=name), 2)
    colours = painted.data.color_attributes.new(name, "FLOAT_COLOR", "POINT").data
    colours.foreach_set("color", [*GREEN, 1] * 4)
    image = assign(filled(RED), name=name)
    image.pack()
    tile(glow_from("TexImage", image=image), 0, 2).data.uv_layers[0].name = name
    assign(lamp("SUN", 1), parent=chance, scale=(1, 1, 0), name=f"{name} sun").data.name = name
    scene.name = scene.view_layers[0].name = scene.camera.name = name
    scene.view_layers[0].use_pass_cryptomatte_asset = True
    scene = reopen_in_latin_1()
    ours = render()
    assert_colour(ours, GREEN, 2)
    assert_colour(ours, RED, 0, 2)
    assert bpy.ops.kiln.check_scene() == {"FINISHED"}
    assert [entry.difference.feature for entry in addon("render.outcome").report] == [
        "flattened_spot"
    ]
    scene.render.engine, scene.view_layers[0].name = "CYCLES", "Layer"
    assert_colour(render(), ours[16, 8, :3], -2)


def test_random_numbers_of_names_outside_ascii(scene):
    for x, name in ((-2, "Würfel"), (2, "立方体")):
        tile(glow_from("ObjectInfo", "Random"), x, name=name)
    ours, theirs = (render() for scene.render.engine in ("KILN", "CYCLES"))
    for x, column in ((-2, 8), (2, 24)):
        assert_colour(ours, theirs[16, column, :3], x)


def test_numbers_that_are_not_finite(scene):
    tile(RED, -2)
    for value in (math.nan, math.inf):
        odd = tile(glow_from("ObjectInfo", "Color"), 2)
        odd.color = (value, 0, 0, 1)
        odd.cycles.ao_distance = value
        lamp("AREA", 0, size=value).data.color = (value, 1, 1)
        scene.camera.data.dof.aperture_rotation = value
        scene.cycles.sample_clamp_indirect = value
        pixels = render()
        assert_colour(pixels, RED, -2)
        assert np.isfinite(pixels[:, :16]).all()


def test_large_groom_with_elliptic_hair(scene):
    """Its normals are an array that Blender frees early, and large enough to be unmapped."""
    count = 20_000
    hair = bpy.data.hair_curves.new("Groom")
    hair.add_curves([4] * count)
    roots = np.random.default_rng(1).uniform(-3, 3, (count, 1, 3))
    keys = roots + np.outer(range(4), (0.1, 0.05, 0))
    hair.points.foreach_set("position", keys.astype(np.float32).ravel())
    look = surface("BsdfHairPrincipled", model="HUANG")
    look.node_tree.nodes["Principled Hair BSDF"].inputs["Aspect Ratio"].default_value = 0.5
    hair.materials.append(look)
    link(hair)
    sky(scene, (1, 1, 1, 1))
    assert render()[..., :3].min() < 0.9
    expected = [normal.vector[:] for normal in hair.normals]
    np.testing.assert_array_equal(addon("sync.curves")._normals(hair), np.ravel(expected))


def test_format_that_only_blender_reads(scene):
    """HTJ2K came with an OpenEXR that is newer than most systems'. IRIS is rare."""
    settings = scene.render.image_settings
    codecs = settings.bl_rna.properties["exr_codec"].enum_items.keys()
    formats = [("OPEN_EXR", "HTJ2K")] * ("HTJ2K" in codecs) + [("IRIS", "")]
    for settings.file_format, codec in formats:
        if codec:
            settings.exr_codec = codec
        path = folder() / f"green{scene.render.file_extension}"
        filled(GREEN, float_buffer=True).save_render(str(path), scene=scene)
        for x, is_packed in ((-2, False), (2, True)):
            image = bpy.data.images.load(str(path))
            if is_packed:
                image.pack()
            tile(glow_from("TexImage", image=image), x)
        settings.file_format = "PNG"
        pixels = render()
        assert not addon("render.outcome").latest.warnings
        assert_colour(pixels, GREEN, -2)
        assert_colour(pixels, GREEN, 2)
        bpy.data.batch_remove([obj for obj in scene.objects if obj.type == "MESH"])
