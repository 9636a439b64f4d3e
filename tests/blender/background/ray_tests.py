"""Where the rays of panoramic eyes and of the Raycast node go, against Cycles."""

import bpy
import numpy as np
from inside import Skip, assert_looks_as_in_cycles, folder, glow, load_pixels, render

from stage import assign, finish, lamp, material, matte, node, shape


def test_spherical_stereo(scene):
    look = material()
    place = {0: node(look, "NewGeometry").outputs["Position"], 1: (0.2,) * 3, 2: (0.5,) * 3}
    finish(look, "Emission", {"Color": node(look, "VectorMath", place, operation="MULTIPLY_ADD")})
    shape("cube", look, location=(0, 0, 0), scale=(2, 2, 2))
    assign(scene.camera, location=(0.2, 0.3, 0.1), rotation_euler=(1.2, 0.2, 0.5))
    camera = assign(scene.camera.data, panorama_type="EQUIRECTANGULAR", lens=14)
    assign(camera.stereo, use_spherical_stereo=True, interocular_distance=0.6)
    assign(camera.stereo, convergence_distance=1, pole_merge_angle_from=0.4)
    assign(scene.cycles, pixel_filter_type="GAUSSIAN", filter_width=0.01, samples=1)
    assign(scene.render, use_multiview=True, filepath=str(folder() / "eye"))
    # Blender 4 cannot read back an OpenEXR file of one view.
    assign(scene.render.image_settings, file_format="PNG", color_depth="16")

    def eyes(engine):
        scene.render.engine = engine
        bpy.ops.render.render(write_still=True)
        return np.stack([load_pixels(f"{scene.render.filepath}_{eye}.png") for eye in "LR"])

    for kind, mode, merges in (
        ("PANO", "PARALLEL", False),
        ("PANO", "OFFAXIS", True),
        ("PERSP", "OFFAXIS", True),
    ):
        camera.type = kind
        assign(camera.stereo, convergence_mode=mode, use_pole_merge=merges)
        theirs, ours = eyes("CYCLES"), eyes("KILN")
        assert np.abs(theirs[0] - theirs[1]).max() > 0.05
        np.testing.assert_allclose(ours, theirs, atol=0.004, err_msg=f"{kind} {mode}")


def test_raycast_reads_attributes_and_follows_visibility(scene):
    if not hasattr(bpy.types, "NodeRaycastSampleAttributeItem"):
        raise Skip("its Raycast node samples no attributes")
    below = shape("plane", location=(2, 2, -2), scale=(2.5, 9, 1), rotation_euler=(0.1, 0, 0))
    colours = below.data.attributes.new("paint", "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", np.random.default_rng(1).random(16))
    for kind in ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow"):
        setattr(below, f"visible_{kind}", False)
    shape("plane", location=(2, 2, -1), scale=(9, 9, 1)).visible_raycast = False

    def cast(output, kind="RGBA", name="paint"):
        look = material()
        down = node(look, "CombineXYZ", {"Z": -1})  # Unlinked, the direction is the normal.
        here = node(look, "NewGeometry").outputs["Position"]
        start = node(look, "VectorMath", {0: here, 1: (0, 0, -0.1)})
        made = node(look, "Raycast", {"Position": start, "Direction": down, "Length": 5})
        made.sample_attribute_items.new(kind, "Found")
        made.inputs["Found"].default_value = name
        return finish(look, "Emission", {"Color": made.outputs[output]})

    looks = {name: cast(name) for name in ("Found", "Found Alpha", "Hit Distance", "Hit Normal")}
    looks["number"] = cast("Found", "FLOAT")
    looks["uv"] = cast("Found", "VECTOR", "UVMap")
    looks["missing"] = cast("Found Alpha", name="none")
    assert_looks_as_in_cycles(scene, looks)


def test_lights_hidden_from_raycast_shine_as_before(scene):
    if "visible_raycast" not in bpy.types.Object.bl_rna.properties:
        raise Skip("it has no Raycast visibility")
    shape("plane", matte(1, 1, 1), location=(0, 0, 0), scale=(4, 4, 1))
    lights = [lamp("POINT", 100), shape("cube", glow((4, 0, 0)), location=(-2, 0, 2))]
    before = render()
    for light in lights:
        light.visible_raycast = False
    assert before[..., 1].mean() > 0.02
    np.testing.assert_allclose(render(), before, atol=1e-4)
