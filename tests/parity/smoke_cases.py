"""Runs inside Blender: simulates smoke and fire, and renders them with both engines.

blender -b -P smoke_cases.py -- FOLDER [PREFIX ...]
"""

import ctypes
import os
import sys
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().with_name("cases")))
from stage import assign, finish, material, node, reset, shape, studio  # noqa: E402

MRO_OFFSET = 344  # Of tp_mro in a PyTypeObject.
FRAME = 12


def mend_mantaflow():
    """In the bpy module its grids' classes lack their bases, and every simulation fails."""
    import manta

    def inherit(kind, *bases):
        order = (kind, *bases, manta.GridBase, object)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(order))
        ctypes.c_void_p.from_address(id(kind) + MRO_OFFSET).value = id(order)
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))

    if not issubclass(manta.RealGrid, manta.GridBase):
        for plain, derived in (("Real", "Levelset"), ("Vec", "MAC"), ("Int", "Flag")):
            inherit(base := getattr(manta, f"{plain}Grid"))
            inherit(getattr(manta, f"{derived}Grid"), base)


def simulate(folder, style="SMOKE", **settings):
    scene = reset()
    studio(scene)
    source = shape("ico_sphere", location=(0, 0, 0.5), scale=(0.35,) * 3)
    bpy.ops.object.quick_smoke(style=style)
    source.hide_render = True
    assign(source.modifiers[0].flow_settings, smoke_color=(0.9, 0.3, 0.1), temperature=5)
    domain = assign(
        bpy.context.object, location=(0, 0, 1.2), scale=(1, 0.8, 1.1), rotation_euler=(0, 0, 0.3)
    )
    assign(
        domain.modifiers[0].domain_settings,
        resolution_max=20,
        cache_directory=str(folder),
        cache_frame_end=FRAME,
        **settings,
    )
    for frame in range(1, FRAME + 1):
        scene.frame_set(frame)
    return scene, domain


def glow_of(name):
    look = material()
    color = node(look, "Attribute", attribute_name=name).outputs["Color"]
    node(
        look,
        "OutputMaterial",
        {
            "Volume": node(
                look,
                "Emission",
                {"Color": node(look, "VectorMath", {0: color}, operation="ABSOLUTE")},
            )
        },
    )
    return look


def cases(folder):
    """Leaves each case in the scene as it yields its name."""
    scene, domain = simulate(folder / "fire", "BOTH")
    yield "fire"
    scene.frame_set(FRAME // 2)
    yield "from_the_cache"
    scene.frame_set(FRAME)
    looks = domain.data.materials
    looks[0].cycles.volume_interpolation = "CUBIC"
    yield "cubic"
    for name in ("color", "flame", "heat", "temperature", "velocity"):
        looks[0] = glow_of(name)
        yield f"grid_{name}"
    looks[0] = finish(material(), "VolumePrincipled", {"Density": 8, "Color Attribute": "color"})
    yield "coloured"
    scene.render.use_motion_blur = scene.cycles.volume_biased = True
    domain.modifiers[0].domain_settings.velocity_scale = 8
    yield "motion_blur"
    scene.render.use_motion_blur = scene.cycles.volume_biased = False
    looks.clear()
    yield "no_material"
    simulate(folder / "noise", use_noise=True, use_adaptive_domain=True)
    yield "noise_in_adaptive_domain"


def rendered(engine, exr):
    scene, pictures = bpy.context.scene, []
    assign(scene.render, engine=engine, resolution_x=64, resolution_y=64, filepath=exr)
    assign(scene.cycles, samples=16, use_adaptive_sampling=False)
    scene.render.image_settings.file_format = "OPEN_EXR"
    for scene.cycles.seed in (1, 2) if engine == "CYCLES" else (3, 4):
        bpy.ops.render.render(write_still=True)
        pictures.append(np.array(bpy.data.images.load(exr).pixels, np.float32).reshape(64, 64, 4))
    return np.stack(pictures)


def main():
    folder, *prefixes = sys.argv[sys.argv.index("--") + 1 if "--" in sys.argv else 1 :]
    os.chdir(folder)  # Mantaflow leaves its noise there.
    mend_mantaflow()
    for name in cases(Path(folder)):
        if name.startswith(tuple(prefixes) or ""):
            bpy.ops.preferences.addon_enable(module="bl_ext.user_default.kiln")
            exr = f"{folder}/picture.exr"
            np.savez(f"{folder}/{name}.npz", **{it: rendered(it, exr) for it in ("CYCLES", "KILN")})
    sys.stdout.flush()
    os._exit(0)  # Mantaflow aborts as Python ends.


main()
