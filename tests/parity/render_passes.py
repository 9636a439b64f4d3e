"""Runs inside Blender: renders scenes with every pass, in both engines and with two seeds.

Its argument is a folder, which gets SCENE-ENGINE-SEED.exr.
"""

import math
import sys
from itertools import product
from pathlib import Path

import bpy

# isort: split
import _cycles

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().with_name("cases")))
from stage import (  # noqa: E402 # fmt: skip
    assign,
    ball,
    finish,
    lamp,
    material,
    matte,
    monkey,
    node,
    reset,
    shape,
    sky,
    studio,
    surface,
)
from strands import tuft  # noqa: E402

DATA_PASSES = [
    *("z", "mist", "position", "normal", "uv", "object_index", "material_index"),
    *("ambient_occlusion", "cryptomatte_object", "cryptomatte_material", "cryptomatte_asset"),
]
LIGHT_PASSES = ["emit", "environment"]
LIGHT_PASSES += [
    f"{kind}_{part}"
    for kind in ("diffuse", "glossy", "transmission")
    for part in ("direct", "indirect", "color")
]


def add_aovs(owner, colour):
    node(owner, "OutputAOV", {"Color": colour}, aov_name="Tint ü")
    node(owner, "OutputAOV", {"Value": 0.25}, aov_name="Mask")


def still_life(scene):
    layer = scene.view_layers[0]
    for name in LIGHT_PASSES:
        setattr(layer, f"use_pass_{name}", True)
    for name in ("key", "rest"):
        layer.lightgroups.add(name=name)
    assign(scene.cycles, volume_bounces=1, film_exposure=1.5)

    studio(scene).lightgroup = "key"
    sky(scene, lambda world: node(world, "TexChecker"), 0.4)
    scene.world.lightgroup = "rest"
    assign(scene.world.mist_settings, start=3, depth=8)
    scene.world.light_settings.distance = 1
    add_aovs(scene.world, (0, 0.5, 1, 1))
    paint = assign(material(), pass_index=3)
    checks = node(paint, "TexChecker", {"Color2": (0.8, 0.1, 0.1, 1)})
    finish(paint, "BsdfPrincipled", {"Base Color": checks, "Coat Weight": 0.5})
    add_aovs(paint, checks)
    head = monkey(paint, location=(-1.2, 0, 0.8), scale=(0.7,) * 3, pass_index=7)
    glass = surface("BsdfGlass", {"Color": (0.6, 0.9, 0.7, 1), "Roughness": 0.3})
    ball(glass, location=(0.2, -1.2, 0.5), scale=(0.5,) * 3)
    shape("plane", glass, location=(-1.6, 2, 1.9), rotation_euler=(1.5, 0, 0), scale=(0.6,) * 3)
    metal = surface("BsdfPrincipled", {"Metallic": 1, "Roughness": 0.05})
    ball(metal, location=(1.3, 0.3, 0.6), scale=(0.6,) * 3)
    glow = surface("Emission", {"Color": (1, 0.6, 0.2, 1), "Strength": 4})
    shape("cube", glow, location=(1.5, 0, 1.6), scale=(0.3,) * 3, parent=head, lightgroup="rest")
    veil = surface("BsdfPrincipled", {"Alpha": 0.3, "Base Color": (0.2, 0.3, 0.9, 1)})
    shape("plane", veil, location=(-0.8, -2, 1.2), rotation_euler=(1.4, 0, 0), scale=(0.4,) * 3)


def everything(scene):
    still_life(scene)
    layer = scene.view_layers[0]
    for name in DATA_PASSES:
        setattr(layer, f"use_pass_{name}", True)
    layer.cycles.denoising_store_passes = True
    layer.pass_cryptomatte_depth = 4
    assign(layer.aovs.add(), name="Tint ü")
    assign(layer.aovs.add(), name="Mask", type="VALUE")


def fog(scene):
    """Without data passes, which behind a volume show how often an engine chooses to scatter."""
    still_life(scene)
    assign(scene.view_layers[0].cycles, use_pass_volume_direct=True, use_pass_volume_indirect=True)
    shape(
        "cube", surface("VolumeScatter", {"Density": 2}), location=(1.3, 0, 1.8), scale=(0.4,) * 3
    )


def catcher(scene):
    studio(scene)
    lamp("SUN", 1, (-3, -1, 3))
    monkey(matte(0.9, 0.2, 0.1))
    scene.objects["Plane"].is_shadow_catcher = True
    scene.view_layers[0].cycles.use_pass_shadow_catcher = True


def panorama(scene):
    studio(scene)
    monkey(surface("BsdfPrincipled", {"Roughness": 0.2}))
    assign(scene.camera.data, type="PANO", clip_start=1)
    layer = assign(scene.view_layers[0], use_pass_z=True, use_pass_mist=True)
    layer.cycles.denoising_store_passes, scene.cycles.samples = True, 16


def elliptic_hair(scene):
    studio(scene)
    tuft(surface("BsdfHairPrincipled", model="HUANG"), (0, 0, 1), 30)
    scene.view_layers[0].use_pass_normal, scene.cycles.samples = True, 32


def no_world(scene):
    monkey(surface("Emission"))
    scene.world = None
    # The hash of "View Layer.CryptoMaterial" is no normal float, and so not that name's id.
    assign(
        scene.view_layers[0],
        name="View Layer",
        use_pass_mist=True,
        use_pass_cryptomatte_material=True,
    )
    scene.cycles.samples = 16


def swatches(scene):
    """A row for each material, and a column for each roughness and angle. Each fills 8x8 pixels."""
    principled = [
        {},
        {"IOR": 2.2, "Specular IOR Level": 0.8},
        {"Metallic": 1, "Specular Tint": (0.2, 0.5, 0.9, 1)},
        {"Transmission Weight": 1},
        {"Coat Weight": 1, "Coat Roughness": 0.3},
        {"Sheen Weight": 1},
        {"Thin Film Thickness": 400},
    ]
    colour = (0.8, 0.3, 0.05, 1)
    rows = [("BsdfPrincipled", {"Base Color": colour} | each) for each in principled]
    rows += [(kind, {"Color": colour}) for kind in ("BsdfGlass", "BsdfAnisotropic", "BsdfSheen")]
    columns = list(product((0.05, 0.3, 0.7), (0.9, 0.5, 0.2, 0.1)))
    for (y, (kind, inputs)), (x, (roughness, cosine)) in product(*map(enumerate, (rows, columns))):
        plane = shape("plane", surface(kind, inputs | {"Roughness": roughness}), location=(x, y, 0))
        assign(plane, rotation_euler=(0, math.acos(cosine), 0), scale=(0.45 / cosine, 0.45, 1))
    middle = ((len(columns) - 1) / 2, (len(rows) - 1) / 2, 20)
    assign(scene.camera, location=middle, rotation_euler=(0, 0, 0))
    assign(scene.camera.data, type="ORTHO", ortho_scale=len(columns))
    assign(scene.render, resolution_x=8 * len(columns), resolution_y=8 * len(rows))
    colours = (name for name in LIGHT_PASSES if name.endswith("_color"))
    assign(scene.view_layers[0], **{f"use_pass_{name}": True for name in colours})
    scene.cycles.samples = 1


def denoised(scene):
    catcher(scene)
    assign(scene.cycles, use_denoising=True, samples=8)


def adaptive(scene):
    studio(scene)
    monkey(surface("BsdfPrincipled", {"Base Color": (0.8, 0.2, 0.1, 1)}))
    scene.view_layers[0].cycles.pass_debug_sample_count = True
    assign(scene.cycles, use_adaptive_sampling=True, adaptive_threshold=0.01, samples=256)


BUILDS = (
    everything,
    fog,
    catcher,
    panorama,
    elliptic_hair,
    no_world,
    swatches,
    adaptive,
    *[denoised] * _cycles.with_openimagedenoise,
)
for build in BUILDS:
    scene = reset()
    bpy.ops.preferences.addon_enable(module="bl_ext.user_default.kiln")
    assign(scene.render, resolution_x=64, resolution_y=64)
    assign(scene.cycles, use_adaptive_sampling=False, samples=128)
    build(scene)
    output = scene.render.image_settings
    if hasattr(output, "media_type"):
        output.media_type = "MULTI_LAYER_IMAGE"
    assign(output, file_format="OPEN_EXR_MULTILAYER", color_depth="32")
    for engine, seed in (("CYCLES", 1), ("CYCLES", 2), ("KILN", 3), ("KILN", 4)):
        scene.cycles.seed = seed
        assign(
            scene.render, engine=engine, filepath=f"{sys.argv[-1]}/{build.__name__}-{engine}-{seed}"
        )
        bpy.ops.render.render(write_still=True)
