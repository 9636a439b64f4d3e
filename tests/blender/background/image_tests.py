"""Images as people have them give Cycles' colours."""

import ctypes
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import bpy
import numpy as np
from inside import (
    BLUE,
    GREEN,
    RED,
    Skip,
    addon,
    assert_colour,
    assert_looks_as_in_cycles,
    both_ways,
    fill,
    folder,
    glow_from,
    load_pixels,
    render,
    replaced,
    require_image_module,
    tile,
    write_png,
)

from stage import assign, finish, material, node, picture

runtime = addon("runtime")
BYTE_STEP = 0.012  # What one of 255 sRGB steps can be worth.


def showing(image, span=(1, 1, 1), user=None, with_alpha=False, **properties):
    look = material()
    uv = node(look, "TexCoord").outputs["UV"]
    pixel = node(look, "VectorMath", {0: uv, 1: (1 / 8,) * 3}, operation="SNAP")  # No jitter.
    inputs = {0: pixel, 1: span, 2: [part / 15 for part in span]}
    place = node(look, "VectorMath", inputs, operation="MULTIPLY_ADD")
    texture = node(look, "TexImage", {"Vector": place}, image=image, **properties)
    assign(texture.image_user, **(user or {}))
    strength = texture.outputs["Alpha"] if with_alpha else 1
    return finish(look, "Emission", {"Color": texture, "Strength": strength})


def assert_is_reported(look, words):
    shown = tile(look)
    render()
    assert words in addon("render.outcome").latest.warnings[0]
    bpy.data.objects.remove(shown)


def load(path, **properties):
    return assign(bpy.data.images.load(str(path)), **properties)


def saved(scene, path, **settings):
    assign(scene.render.image_settings, **settings)
    picture("Linear Rec.709", floats=True, size=32).save_render(str(path), scene=scene)
    return path


def every_kind_of_file(scene):
    settings, place = scene.render.image_settings, folder()
    for item in settings.bl_rna.properties["file_format"].enum_items:
        if item.identifier.startswith(("FFMPEG", "AVI_", "OPEN_EXR_")):
            continue
        for mode in ("BW", "RGB", "RGBA"):
            for depth in ("8", "10", "12", "16", "32"):
                with suppress(TypeError, RuntimeError):  # The format has no such mode or depth.
                    assign(settings, file_format=item.identifier, color_mode=mode)
                    if settings.color_depth != depth:
                        settings.color_depth = depth
                    name = f"{item.identifier} {mode} {depth}{scene.render.file_extension}"
                    yield saved(scene, place / name)


def test_every_format(scene):
    looks = {}
    for path in list(every_kind_of_file(scene)):
        looks[path.name] = showing(load(path))
        if path.name.startswith("IRIS") and bpy.app.version < (5, 0):
            continue  # Cycles takes it for missing once it is packed.
        (packed := load(path)).pack()
        looks[f"packed {path.name}"] = showing(packed)
    assert len(looks) > 80
    if (4, 5) <= bpy.app.version < (5, 1):
        assert_is_reported(looks.pop("WEBP RGBA 8.webp"), "WebP")
    assert_looks_as_in_cycles(scene, looks, BYTE_STEP)


def decoded_by_blender(images):
    """The paths of those whose pixels Blender reads for a render with Kiln."""
    pixels, paths = addon("sync.image_pixels"), set()
    own_pixels = pixels.own_pixels
    for image in images:
        tile(showing(image))
        image.buffers_free()
    with replaced(pixels, "own_pixels", lambda it: paths.add(it.filepath) or own_pixels(it)):
        render()
    return sorted(paths | {image.filepath for image in images if image.has_data})


def require_own_openimageio():
    if not addon("sync.image_library").IS_IN_EXTENSION:
        raise Skip("this build has the system's OpenImageIO, or none")


def test_kiln_decodes_every_file_but_avif_outside_of_blender(scene):
    require_own_openimageio()
    images = [load(path) for path in list(every_kind_of_file(scene))]
    assert len(images) > 40
    assert decoded_by_blender(images) == sorted(it.filepath for it in images if "AVIF" in it.name)
    if sys.platform == "win32":
        assert not ctypes.windll.kernel32.GetModuleHandleW("kiln_image.dll")
    else:
        assert "kiln/openimageio" not in Path("/proc/self/maps").read_text()


def test_kiln_converts_every_colour_space(scene):
    require_own_openimageio()
    colour_space_looks(scene)
    images = [image for image in bpy.data.images if image.filepath]
    assert len(images) > 15
    assert decoded_by_blender(images) == []


def test_webp_alpha_modes(scene):
    path = saved(scene, folder() / "a.webp", file_format="WEBP", color_mode="RGBA")
    if (4, 5) <= bpy.app.version < (5, 1):
        assert_is_reported(showing(load(path)), "WebP")
        return
    modes = ("STRAIGHT", "PREMUL", "CHANNEL_PACKED", "NONE")
    looks = {mode: showing(load(path, alpha_mode=mode)) for mode in modes}
    assert_looks_as_in_cycles(scene, looks, BYTE_STEP)


def test_multilayer_and_truncated_files(scene):
    place, settings = folder(), scene.render.image_settings
    tile(showing(picture())).scale = (4, 4, 4)
    scene.render.engine, scene.view_layers[0].use_pass_normal = "CYCLES", True
    bpy.ops.render.render()
    kinds = {"media_type": "MULTI_LAYER_IMAGE"} if hasattr(settings, "media_type") else {}
    assign(settings, **kinds, file_format="OPEN_EXR_MULTILAYER")
    bpy.data.images["Render Result"].save_render(str(place / "layers.exr"), scene=scene)
    assign(settings, **dict.fromkeys(kinds, "IMAGE"))
    bpy.data.objects.remove(scene.objects["Tile"])
    (packed := load(place / "layers.exr")).pack()
    looks = {"layers": showing(load(place / "layers.exr"))}
    if bpy.app.version >= (5, 0):  # Before, Cycles takes it for missing.
        looks["packed layers"] = showing(packed)
    assert_looks_as_in_cycles(scene, looks)
    if bpy.app.version < (5, 0):
        return  # Cycles overlooks a read that fails halfway, and shows whatever its buffer held.
    for kind in ("PNG", "JPEG", "OPEN_EXR"):
        path = saved(scene, place / f"half.{kind}", file_format=kind)
        path.write_bytes(path.read_bytes()[:-200])
        looks[path.name] = showing(load(path))
    assert_looks_as_in_cycles(scene, looks, warnings=["half.PNG", "half.OPEN_EXR"])


def test_every_alpha_mode_projection_and_filter(scene):
    looks, place = {}, folder()
    kinds = [("PNG", "8", "8.png"), ("PNG", "16", "16.png"), ("OPEN_EXR", "16", "half.exr")]
    if "AVIF" in scene.render.image_settings.bl_rna.properties["file_format"].enum_items:
        kinds[:0] = [("AVIF", "8", "8.avif"), ("AVIF", "10", "10.avif")]
    for kind, depth, name in kinds:
        path = saved(scene, place / name, file_format=kind, color_mode="RGBA", color_depth=depth)
        for mode in ("STRAIGHT", "PREMUL", "CHANNEL_PACKED", "NONE"):
            for used in (False, True):
                image = load(path, alpha_mode=mode)
                looks[f"{name} {mode} {used}"] = showing(image, with_alpha=used)
    for extension in ("REPEAT", "EXTEND", "CLIP", "MIRROR"):
        for smooth in ("Closest", "Linear", "Cubic", "Smart"):
            options = {"extension": extension, "interpolation": smooth}
            looks[f"{extension} {smooth}"] = showing(load(path), (2.13, 1.07, 1), **options)
    for projection in ("BOX", "SPHERE", "TUBE"):
        looks[projection] = showing(load(path), projection=projection)
    assert_looks_as_in_cycles(scene, looks, BYTE_STEP)


def colour_space_looks(scene):
    path = saved(scene, folder() / "8.png", file_format="PNG", color_mode="RGB", color_depth="8")
    looks = {}
    for item in load(path).colorspace_settings.bl_rna.properties["name"].enum_items:
        image = load(path)
        image.colorspace_settings.name = item.identifier
        looks[item.identifier] = showing(image)
    return looks


def test_every_colour_space(scene):
    require_image_module()
    looks = colour_space_looks(scene)
    assert len(looks) > 15
    assert_looks_as_in_cycles(scene, looks, BYTE_STEP)


def test_working_spaces(scene):
    if bpy.app.version < (5, 0):
        raise Skip("they came with Blender 5")
    every = colour_space_looks(scene)
    looks = {name: every[name] for name in ("sRGB", "Linear Rec.709", "ACEScg", "Non-Color")}
    looks |= {"packed": showing(picture()), "generated": showing(generated("COLOR_GRID"))}
    sky = {"Vector": (0.3, 0.2, 0.5)}
    for name, kind, inputs, properties in (
        ("blackbody", "Blackbody", {0: 2500}, {}),
        ("wavelength", "Wavelength", {0: 580}, {}),
        ("grey", "RGBToBW", {0: (0.9, 0.1, 0.3, 1)}, {}),
        ("Preetham", "TexSky", sky, {"sky_type": "PREETHAM"}),
        ("Hosek", "TexSky", sky, {"sky_type": "HOSEK_WILKIE"}),
        ("scattering", "TexSky", sky, {"sun_disc": False}),
    ):
        look = material()
        looks[name] = finish(look, "Emission", {"Color": node(look, kind, inputs, **properties)})
    for space in ("ACEScg", "Linear Rec.2020"):
        bpy.ops.wm.set_working_color_space(working_space=space, convert_colors=False)
        assert bpy.data.colorspace.working_space == space
        assert_looks_as_in_cycles(scene, looks, 0.02)


def generated(kind="BLANK", **options):
    return assign(bpy.data.images.new("Made", 16, 16, **options), generated_type=kind)


def tiles_on_disk(pattern, names):
    place = folder()
    for name, colour in zip(names, (RED, GREEN, BLUE), strict=False):
        write_png(place / pattern.replace("<UDIM>", name).replace("<UVTILE>", name), colour)
    first = pattern.replace("<UDIM>", names[0]).replace("<UVTILE>", names[0])
    bpy.ops.image.open(filepath=str(place / first), directory=str(place), use_udim_detecting=True)
    image = next(it for it in bpy.data.images if it.source == "TILED" and place.name in it.filepath)
    assert len(image.tiles) == len(names)
    if sys.platform == "win32":  # Under Wine, Cycles hangs Blender if no colour space is set yet.
        image.colorspace_settings.name = "sRGB"
    return image


def test_udim_tiles(scene):
    numbers = ("1001", "1002", "1012")
    images = {
        "files": tiles_on_disk("skin.<UDIM>.png", numbers),
        "rows and columns": tiles_on_disk("skin_<UVTILE>.png", ("u1_v1", "u3_v1", "u2_v2")),
        "late start": tiles_on_disk("skin.<UDIM>.png", ("1003", "1011")),
        "packed": tiles_on_disk("skin.<UDIM>.png", numbers),
        "generated": generated("UV_GRID", tiled=True),
    }
    images["packed"].pack()
    with bpy.context.temp_override(edit_image=images["generated"]):
        bpy.ops.image.tile_add(number=1002, color=(0.2, 0.5, 0.9, 1), width=8, height=8)
    looks = {name: showing(image, (4, 2, 1)) for name, image in images.items()}
    if bpy.app.version < (4, 3):
        assert_is_reported(looks.pop("generated"), "generated UDIM tiles")
    looks["box"] = showing(images["files"], (4, 2, 1), projection="BOX")
    looks["tube"] = showing(images["files"], (4, 2, 1), projection="TUBE")
    for _ in both_ways():
        assert_looks_as_in_cycles(scene, looks, BYTE_STEP)


def test_sequences(scene):
    place = folder()
    for number, colour in ((8, RED), (9, GREEN), (10, BLUE)):
        write_png(place / f"shot2_{number:04}.png", colour)
    image = load(place / "shot2_0008.png", source="SEQUENCE")
    users = {
        "offset": {"frame_offset": 7, "frame_duration": 3},
        "held": {"frame_offset": 7, "frame_duration": 2},
        "cyclic": {"frame_offset": 8, "frame_duration": 2, "use_cyclic": True},
        "early": {"frame_offset": 7, "frame_duration": 3, "frame_start": 0},
    }
    looks = {name: showing(image, user=user) for name, user in users.items()}
    for _ in both_ways():
        for frame in (3, 1):
            scene.frame_set(frame)
            assert_looks_as_in_cycles(scene, looks)


def test_movies(scene):
    path, world = folder() / "clip.mkv", bpy.data.worlds.new("Film")
    scene.world = assign(world, use_nodes=True)
    colour = world.node_tree.nodes["Background"].inputs["Color"]
    for frame, colour.default_value in ((1, (1, 0.1, 0, 1)), (4, (0, 0.4, 1, 1))):
        colour.keyframe_insert("default_value", frame=frame)
    settings = scene.render.image_settings
    kinds = {"media_type": "VIDEO"} if hasattr(settings, "media_type") else {}
    assign(settings, **kinds, file_format="FFMPEG")
    assign(scene.render.ffmpeg, format="MKV", codec="FFV1")
    scene.frame_end, scene.render.filepath = 4, str(path)
    bpy.ops.render.render(animation=True)
    assign(settings, **dict.fromkeys(kinds, "IMAGE"))
    scene.world, image = None, load(path)
    assert image.source == "MOVIE"
    users = {"plain": {}, "offset": {"frame_offset": 1}, "past the end": {"frame_offset": 9}}
    looks = {name: showing(image, user={"frame_duration": 4} | it) for name, it in users.items()}
    for frame in (3, 1):
        scene.frame_set(frame)
        assert_looks_as_in_cycles(scene, looks, BYTE_STEP)


def test_paths(scene):
    place = folder()
    (place / "assets/贴图 é").mkdir(parents=True)
    write_png(place / "assets/贴图 é/holz.png", GREEN)
    image = load(place / "assets/贴图 é/holz.png", filepath="//贴图 é/holz.png")
    wood = assign(showing(image), name="Wood")
    bpy.data.libraries.write(str(place / "assets/library.blend"), {wood}, path_remap="NONE")
    bpy.data.batch_remove([wood, image])
    bpy.ops.wm.save_as_mainfile(filepath=str(place / "shot.blend"))
    with bpy.data.libraries.load(str(place / "assets/library.blend"), link=True) as (_, linked):
        linked.materials = ["Wood"]
    looks = {"linked": linked.materials[0]}
    for path in ("//assets\\贴图 é\\holz.png", "//assets/../assets//贴图 é/holz.png"):
        looks[path] = showing(assign(generated(), source="FILE", filepath=path))
    shutil.copy(place / "assets/贴图 é/holz.png", place / "really a png.jpg")
    looks["wrong extension"] = showing(load(place / "really a png.jpg"))
    for _ in both_ways():
        assert_looks_as_in_cycles(scene, looks)


def test_missing_and_broken_images(scene):
    place = folder()
    (place / "empty.png").touch()
    (place / "text.jpg").write_text("<html>Not found</html>")
    (place / "folder.png").mkdir()
    paths = [str(place / name) for name in ("gone.png", "empty.png", "text.jpg", "folder.png")]
    images = {path: assign(generated(), source="FILE", filepath=path) for path in paths}
    images["wood.png"] = assign(generated(), source="FILE", filepath="C:\\Textures\\wood.png")
    images["gone.mp4"] = assign(generated(), source="MOVIE", filepath=str(place / "gone.mp4"))
    images["skin.1002.png"] = tiles_on_disk("skin.<UDIM>.png", ("1001", "1003"))
    images["skin.1002.png"].tiles[1].number = 1002
    looks = {name: showing(image, (2, 1, 1), with_alpha=True) for name, image in images.items()}
    for _ in both_ways():
        assert_looks_as_in_cycles(scene, looks, warnings=list(images))


def test_simplify_limits_textures(scene):
    looks, noise = {}, np.random.default_rng(1)
    for floats in (False, True):
        image = bpy.data.images.new("Noise", 300, 520, float_buffer=floats)
        texels = noise.random((520, 300, 4), np.float32)
        texels[..., 3] = 1
        image.pixels.foreach_set(texels.ravel())
        image.pack()
        looks[f"floats: {floats}"] = showing(image, (0.05, 0.05, 1))
    looks["small"] = showing(fill(generated(), GREEN))
    scene.render.use_simplify = True
    scene.cycles.texture_limit_render = "256"
    assert_looks_as_in_cycles(scene, looks, BYTE_STEP)
    if hasattr(scene.cycles, "texture_resolution_render"):
        assign(scene.cycles, texture_limit_render="OFF", texture_resolution_render=0.4)
        assert_looks_as_in_cycles(scene, looks, BYTE_STEP)


def test_stereo_image_shows_its_first_picture_to_both_eyes(scene):
    place = folder()
    for suffix, colour in (("L", RED), ("R", GREEN)):
        write_png(place / f"eye_{suffix}.png", colour)
    scene.render.use_multiview = True
    tile(showing(load(place / "eye_L.png", use_multiview=True)))
    for engine in ("CYCLES", "KILN"):
        assign(scene.render, engine=engine, filepath=str(place / engine))
        bpy.ops.render.render(write_still=True)
        for suffix in "LR":
            assert_colour(load_pixels(place / f"{engine}_{suffix}.png"), RED)


def test_texture_cache_is_made_where_cycles_looks_for_it(scene):
    if not hasattr(scene.render, "use_texture_cache"):
        raise Skip("it came with Blender 5.2")
    require_image_module()
    place, paths = folder(), bpy.context.preferences.filepaths
    checks = np.indices((256, 256)).sum(axis=0) % 2
    image = assign(bpy.data.images.new("Checker", 256, 256), file_format="PNG")
    image.pixels.foreach_set(np.stack([checks] * 3 + [checks * 0 + 1], -1).astype("f").ravel())
    image.save(filepath=str(place / "checker é.png"))
    tile(glow_from("TexImage", image=load(place / "checker é.png"), interpolation="Closest"))
    scene.cycles.samples = 1

    def is_filtered():
        return np.abs(render()[13:19, 13:19, 0] - 0.5).max() < 0.3

    for chosen in ("", "near", str(folder())):
        with replaced(paths, "texture_cache_directory", chosen):
            assert not is_filtered()
            scene.render.use_auto_generate_texture_cache = True
            assert is_filtered()
            (made,) = (place / (chosen or "blender_tx")).glob("*.tx")
            scene.render.use_auto_generate_texture_cache = False
            assert is_filtered()
            with replaced(scene.render, "use_texture_cache", False):
                assert not is_filtered()
            made.unlink()
