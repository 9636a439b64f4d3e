"""Renders random scenes with both engines. Each must match, or make Kiln warn.

    python-with-bpy search_scenes.py FIRST COUNT [--step N] [--keep FOLDER] [--bake]

Kiln must be installed. A scene that differs is shrunk to the parts that it takes.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE / "cases")]
bpy.utils.expose_bundled_modules()

import OpenImageIO  # noqa: E402

from baking import aim_at, baked, pixels_of, select  # noqa: E402
from pass_judge import Passes, gathered, pass_faults  # noqa: E402
from random_scenes.building import Builder  # noqa: E402
from random_scenes.recipe import Recipe, recipe_of, shrunk  # noqa: E402
from stage import aim, assign, link  # noqa: E402

ADDON = "bl_ext.user_default.kiln"
SIZE = 48
# Two seeds say little about rare bright samples, so a difference must also show with many more.
SAMPLES, CONFIRMING_SAMPLES = 24, 192
SHRINKING_SAMPLES = 48
Take = Callable[[bpy.types.Scene, str, int], Passes]


def channels_of(path: Path) -> list[tuple[str, np.ndarray]]:
    file, found, part = OpenImageIO.ImageInput.open(str(path)), [], 0
    while file.seek_subimage(part, 0):
        pixels = np.moveaxis(file.read_image("float"), -1, 0)
        found += zip(file.spec().channelnames, pixels, strict=True)
        part += 1
    file.close()
    return found


def build(recipe: Recipe) -> bpy.types.Scene:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    scene.camera = aim(link(bpy.data.cameras.new("Camera"), location=(0.8, -6, 2.8)), (0, 0, 0.9))
    assign(scene.render, engine="CYCLES", resolution_x=SIZE, resolution_y=SIZE)
    assign(scene.cycles, use_denoising=False, use_adaptive_sampling=False)
    output = scene.render.image_settings
    if hasattr(output, "media_type"):
        output.media_type = "MULTI_LAYER_IMAGE"
    assign(output, file_format="OPEN_EXR_MULTILAYER", color_depth="32", exr_codec="NONE")
    Builder(scene).add(recipe)
    return scene


def render(scene: bpy.types.Scene, engine: str, samples: int) -> Passes:
    scene.render.engine, scene.cycles.samples, channels = engine, samples, []
    with tempfile.TemporaryDirectory() as folder:
        for scene.cycles.seed in (1, 2) if engine == "CYCLES" else (3, 4):
            bpy.ops.render.render()
            path = Path(folder, "passes.exr")
            bpy.data.images["Render Result"].save_render(str(path), scene=scene)
            channels += channels_of(path)
    return gathered(channels)


def bake(scene: bpy.types.Scene, engine: str, samples: int) -> Passes:
    """The floor's."""
    scene.cycles.samples = samples
    select(floor := scene.objects["Plane"])
    image = aim_at(floor)
    return {"Combined": baked(engine, "COMBINED", lambda: pixels_of(image))}


class Trial:
    """The outcome is "match", "reported" or "differs"."""

    def __init__(self, recipe: Recipe, rounds: tuple[int, ...], take: Take) -> None:
        scene, self.pictures = build(recipe), {}
        is_blurred = scene.render.use_motion_blur or scene.camera.data.dof.use_dof
        for samples in rounds:
            try:
                ours = take(scene, "KILN", samples)
            except RuntimeError as error:
                self.outcome, self.notes = "differs", str(error).strip()
                return
            if warnings := sys.modules[f"{ADDON}.render.outcome"].latest.warnings:
                self.outcome, self.notes = "reported", warnings[0]
                return
            theirs = take(scene, "CYCLES", samples)
            faults = pass_faults(theirs, ours, is_blurred)
            self.outcome, self.notes = "differs" if faults else "match", str(faults or "")
            if not faults:
                return
            name = next(iter(faults))
            self.pictures = {"cycles": theirs[name], "kiln": ours[name]}


def report_difference(seed: int, recipe: Recipe, keep: Path | None, take: Take) -> None:
    least = shrunk(
        recipe, lambda rest: Trial(rest, (SHRINKING_SAMPLES,), take).outcome == "differs"
    )
    trial = Trial(least, (CONFIRMING_SAMPLES,), take)
    print(f"seed {seed} shrinks to: {' '.join(map(str, least))}: {trial.notes}", flush=True)
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(keep / f"{seed}.npz", **trial.pictures)
        bpy.ops.wm.save_as_mainfile(filepath=str(keep.resolve() / f"{seed}.blend"), compress=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="search_scenes.py", description=__doc__)
    parser.add_argument("first", type=int, help="seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--step", type=int, default=1, help="between seeds, to share out a search")
    parser.add_argument("--keep", type=Path, help="a folder for the shrunk scenes and their pixels")
    parser.add_argument("--no-shrinking", action="store_true")
    parser.add_argument("--bake", action="store_true", help="bake the floor in place of a render")
    args = parser.parse_args(sys.argv[sys.argv.index("--") + 1 if "--" in sys.argv else 1 :])
    bpy.ops.preferences.addon_enable(module=ADDON)
    take = bake if args.bake else render
    outcomes: Counter[str] = Counter()
    for seed in range(args.first, args.first + args.count * args.step, args.step):
        recipe = recipe_of(seed)
        trial = Trial(recipe, (SAMPLES, CONFIRMING_SAMPLES), take)
        outcomes[trial.outcome] += 1
        print(f"seed {seed} {trial.outcome} {trial.notes}", flush=True)
        if trial.outcome == "differs" and not args.no_shrinking:
            report_difference(seed, recipe, args.keep, take)
    print(", ".join(f"{outcomes[each]} {each}" for each in ("match", "reported", "differs")))
    return 1 if outcomes["differs"] else 0


if __name__ == "__main__" and (status := main()):
    sys.exit(status)
