"""Finds settings that change Cycles' picture, but neither what Kiln is given nor its report.

    blender -b -P ignored_settings.py      or      python-with-bpy ignored_settings.py

Kiln must be installed. It tries every plain property of the scene and of what is in it, one at a
time, which takes a minute or two. Run it for each new version of Blender.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "blender"))
import inside  # noqa: E402

from stage import (  # noqa: E402
    assign,
    ball,
    finish,
    lamp,
    link,
    material,
    matte,
    monkey,
    node,
    picture,
    reset,
    shape,
    studio,
    surface,
)

# Blender applies these around the engine, or they choose the engine, the device or the size.
NOT_THE_ENGINES = ("engine", "device", "resolution_", "use_stamp", "use_freestyle", "debug_")
NOT_THE_ENGINES += ("use_denoising", "denoiser", "use_multiview", "source")
NOT_THE_ENGINES += ("show_", "lock_", "stamp_", "bake_", "preview_", "display_", "use_mesh_mirror")
NOT_THE_ENGINES += ("use_render_cache", "compositor_", "simplify_gpencil", "empty_", "custom_")
# These converge to the same picture.
ONLY_NOISE = {"sampling_pattern", "scrambling_distance", "auto_scrambling_distance"}
ONLY_NOISE |= {"light_sampling_threshold", "use_guiding", "volume_sampling", "shading_system"}


def build() -> dict[str, Any]:
    scene = reset()
    assign(scene.render, resolution_x=16, resolution_y=16, use_motion_blur=True, use_simplify=True)
    scene.cycles.samples = 4
    lights = [studio(scene), lamp("SPOT", 300), lamp("SUN", 1), lamp("POINT", 90, (-1, -2, 2))]
    image = picture()
    look = inside.glow_from("TexImage", image=image)
    hero = monkey(matte(0.8, 0.3, 0.2))
    for frame, hero.location.x in ((0, -0.5), (2, 0.5)):
        hero.keyframe_insert("location", frame=frame)
    ball(surface("BsdfGlass"), location=(1.4, -1, 0.6), scale=(0.6, 0.6, 0.6))
    shape("cube", look, location=(-1.6, 0, 0.5), scale=(0.5, 0.5, 0.5))
    fog = material()
    finish(fog, "VolumeScatter", {"Density": node(fog, "TexNoise")})
    hair = bpy.data.hair_curves.new("Hair")
    hair.add_curves([4])
    hair.points.foreach_set("position", [-1, -2, 0, -1.5, -2, 1, -0.5, -2, 2, -1, -2, 3])
    hair.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", [0.2] * 4)
    link(hair)
    shape("cube", fog, location=(0, 2, 1))
    layer, world, camera = scene.view_layers[0], scene.world, scene.camera.data
    camera.dof.use_dof = True
    owners = {
        "render": scene.render,
        "curves": scene.cycles_curves,
        "depth of field": camera.dof,
        "stereo": camera.stereo,
        "camera": camera,
        "image": image,
        "image node": look.node_tree.nodes["Image Texture"],
        "world visibility": world.cycles_visibility,
        "world light": world.light_settings,
        "scene cycles": scene.cycles,
        "mesh": hero.data,
    }
    both = {"layer": layer, "world": world, "object": hero, "lamp object": lights[0]}
    both |= {"material": look, "fog": fog} | {it.data.type: it.data for it in lights}
    return owners | both | {f"{name} cycles": it.cycles for name, it in both.items()}


def changes(owner: Any) -> Iterator[tuple[str, Any]]:
    for name, prop in owner.bl_rna.properties.items():
        is_general = name in bpy.types.ID.bl_rna.properties
        if prop.is_readonly or is_general or name.startswith(NOT_THE_ENGINES):
            continue
        if getattr(prop, "is_array", False) or name in ONLY_NOISE:
            continue
        value = getattr(owner, name)
        if prop.type == "BOOLEAN":
            yield name, not value
        elif prop.type == "ENUM" and not prop.is_enum_flag:
            yield from ((name, it.identifier) for it in prop.enum_items if it.identifier != value)
        elif prop.type == "INT":
            yield name, value // 4 if value > 1 else value + 2
        elif prop.type == "FLOAT":
            yield name, value / 3 if value else 0.4


def given_to_kiln() -> object:
    path, found = inside.folder() / "scene.kiln", []

    def keep(sync: Any) -> None:
        sync.scene.save(path)
        found.extend(sync.target.differences())

    inside.addon("render.dry_run").run(bpy.context, keep)
    return path.read_bytes(), found


def is_same(pixels: np.ndarray, base: np.ndarray) -> bool:
    return pixels.shape == base.shape and np.allclose(pixels, base, atol=1e-4)


def main() -> int:
    owners = build()
    inside.enable()
    base, ignored, effective = inside.render(), [], 0
    given = given_to_kiln()
    for place, owner in owners.items():
        for name, value in changes(owner):
            original = getattr(owner, name)
            try:
                setattr(owner, name, value)
                if is_same(inside.render(), base):
                    continue
                changed = given_to_kiln()
            except (TypeError, RuntimeError):  # Not a valid value, or there is nothing to render.
                continue
            finally:
                setattr(owner, name, original)
            effective += 1
            if changed == given:
                ignored.append(name)
                print(f"IGNORED {place}: {name} = {value}", flush=True)
            base, given = inside.render(), given_to_kiln()  # Setting it back may not undo all.
    print(f"{effective} changes show in Cycles; Kiln ignores {len(ignored)} of them")
    return 1 if ignored or not effective else 0


if __name__ == "__main__":
    sys.exit(main())
