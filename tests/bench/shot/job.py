#!/usr/bin/env python3
"""Takes one shot with many features from the zip to a farm's frames, and checks each step.

docs/testing.md lists the steps.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = map(str, (HERE.parents[1] / "parity", HERE.parents[1] / "farm"))

from node import read_exr, with_mattes_by_id  # noqa: E402
from schedule import CUT_FRAME, FRAMES  # noqa: E402

from launcher import Blender  # noqa: E402
from pass_judge import gathered, pass_faults  # noqa: E402

STILL = 17
LAYERS = ("Set", "Hair")
TEMPORAL = {"temporal_denoising": True}
ROUNDING = 1e-3  # A GPU adds a pixel's samples in any order.
MOST_OF_THE_NOISE = 0.5  # What other rounding may change, as a share of what another seed does.
MOST_GROWTH = 1.1  # Of the memory, from the first frames to the last.


@dataclass
class Frames:
    folder: Path
    seconds: list[float]
    megabytes: list[float]
    differences: list[str]

    def read(self, frame):
        return read_exr(self.folder / f"{frame:04}.exr")

    def __getitem__(self, frame):
        return self.read(frame)[0]


def pickable_names(channels, header):
    """Of each Cryptomatte, the ids of the names that show. Each engine lists unseen ones too."""
    found = {}
    for key in (key.removesuffix("manifest") for key in header if key.endswith("/manifest")):
        matte = header[key + "name"]
        shown = {f"{each:08x}" for each in np.unique(channels[f"{matte}00.r"].view(np.uint32))}
        manifest = json.loads(header[key + "manifest"])
        found |= {(matte, name): digits for name, digits in manifest.items() if digits in shown}
    return found


def colours_of(channels, name):
    return np.stack([channels[f"{name}.{letter}"] for letter in "RGB"])


def distance(one, other):
    """The root mean square of the relative differences."""
    return float(np.sqrt(np.mean(((one - other) / (np.abs(other) + 0.1)) ** 2)))


def unequal_passes(one, other):
    one, other = with_mattes_by_id(one), with_mattes_by_id(other)
    worst = defaultdict(float)
    for name in one:
        if not (apart := distance(one[name], other[name])) < ROUNDING:
            whole = name.rpartition(".")[0]
            worst[whole] = max(apart, worst[whole])
    return [f"{name} is {apart:.2g} away" for name, apart in sorted(worst.items())]


class Job:
    def __init__(self, blender, args):
        self.blender, self.args, self.folder = blender, args, args.folder.resolve()
        self.has_failed = False

    def run_script(self, name, order, shading="auto"):
        variables = {"KILN_DEVICE": "cuda" if self.args.gpu else "cpu", "KILN_SHADING": shading}
        done = self.blender.run(HERE / name, json.dumps(order), timeout=86400, **variables)
        if done.returncode or "Traceback" in done.stdout or "not denoised" in done.stdout:
            sys.exit(done.stdout)

    def render(self, name, engines=("KILN",), frames=(STILL,), shading="generated", **more):
        """In a new Blender. Frames repeat exactly only if one kind of `shading` made them all."""
        out = self.folder / name
        order = {"shot": str(self.folder / "shot.blend"), "out": str(out), "gpu": self.args.gpu}
        order |= {"engines": engines, "frames": list(frames), "seed": 0, "settings": {}}
        self.run_script("render_frames.py", order | {"wants_report": False} | more, shading)
        return Frames(out, **json.loads((out / "notes.json").read_text()))

    def note(self, step, faults, figures=""):
        self.has_failed |= bool(faults)
        print(f"| {step} | {'; '.join(faults) or 'Right'} | {figures} |", flush=True)


def unbalanced_layers(channels):
    """Those whose light passes do not add up to the noisy picture."""
    for layer in LAYERS:

        def of(name, layer=layer):
            return colours_of(channels, f"{layer}.{name}")

        total = of("Emission") + of("Volume Direct") + of("Volume Indirect")
        for kind in ("Diffuse", "Glossy", "Transmission"):
            total += (of(f"{kind} Direct") + of(f"{kind} Indirect")) * of(f"{kind} Color")
        if not (found := distance(total, of("Noisy Image"))) < ROUNDING:
            yield f"{layer} is {found:.2g} from the sum of its passes"


def unlike_cycles(cycles, kiln):
    """Each has the channels of two seeds. The report names the denoiser's guides in a volume."""
    for layer in LAYERS:
        passes = [
            gathered(
                (name, pixels)
                for channels in pair
                for name, pixels in channels.items()
                if name.startswith(f"{layer}.") and ".Denoising " not in name
            )
            for pair in (cycles, kiln)
        ]
        for name, faults in pass_faults(*passes, is_blurred=True).items():
            yield f"{layer}.{name}: {', '.join(faults)}"


def check_still(job):
    cycles = [job.render(f"cycles{seed}", ["CYCLES"], seed=seed) for seed in (0, 1)]
    kiln = [
        job.render(f"kiln{seed}", shading="auto", seed=seed, wants_report=not seed)
        for seed in (0, 1)
    ]
    ours, theirs = kiln[0].seconds[0], min(each.seconds[0] for each in cycles)
    (found, header), (expected, their_header) = kiln[0].read(STILL), cycles[0].read(STILL)
    names_smoke = ['"Smoke"' in message for message in kiln[0].differences]
    job.note(
        "The report names the passes behind the smoke, and no more",
        [] if names_smoke == [True] else kiln[0].differences or ["it is empty"],
    )
    job.note(
        "F12 gives Cycles' picture and passes",
        list(unlike_cycles([expected, cycles[1][STILL]], [found, kiln[1][STILL]])),
        f"{ours:.1f} s, and {theirs:.1f} s in Cycles: {theirs / ours:.2f} times as fast",
    )
    faults = [f"only one engine has {name}" for name in sorted(found.keys() ^ expected.keys())]
    names = pickable_names(found, header)
    if not names or names != pickable_names(expected, their_header):
        faults.append("Cryptomatte has other names or ids")
    job.note("The passes", [*faults, *unbalanced_layers(found)], f"{len(found)} channels")
    back = job.render("back", ["KILN", "CYCLES"])
    job.note("Switching back to Cycles", unequal_passes(back[STILL], expected))
    return found, kiln[1][STILL]


def check_shadings(job, generated, usual, other_seed):
    """The interpreter, with which a GPU begins, rounds otherwise. So some paths take other ways."""
    shares = {
        name: distance(*(colours_of(each, name) for each in (generated, usual)))
        / distance(*(colours_of(each, name) for each in (other_seed, usual)))
        for name in (f"{layer}.{kind}" for layer in LAYERS for kind in ("Noisy Image", "Combined"))
    }
    job.note(
        "Generated materials change less than a seed does",
        [name for name, share in shares.items() if not share < MOST_OF_THE_NOISE],
        f"At worst {max(shares.values()):.2f} as much",
    )


def check_animation(job, still):
    frames = job.render("animation", frames=range(1, FRAMES + 1))
    early, late = max(frames.megabytes[:5]), max(frames.megabytes[-5:])
    job.note(
        f"Frame {STILL} of a run equals that frame alone",
        unequal_passes(frames[STILL], still),
        f"{frames.seconds[0]:.1f} s for the first frame, then {np.median(frames.seconds[1:]):.1f}",
    )
    job.note(
        "The memory stays level",
        ["it climbs"] if late > MOST_GROWTH * early else [],
        f"{early:.0f} MB at first, {late:.0f} MB at last",
    )


def check_farm(job):
    """Two tasks, the later frames first, against one run of them all across the cut."""
    frames = range(CUT_FRAME - 3, CUT_FRAME + 4)
    steady = job.render("steady", frames=frames, settings=TEMPORAL)
    for task in (frames[5:], frames[:5]):
        farm = job.render("farm", frames=task, settings=TEMPORAL)
    program = job.blender.profile / "extensions/user_default/kiln/bin/kiln"
    program.chmod(0o755)
    out = job.folder / "denoised"
    command = [program, "denoise", farm.folder, "-o", out, "--library", job.args.library]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    faults, worst = [], 0.0
    for frame in frames:
        found, expected = read_exr(out / f"{frame:04}.exr")[0], steady[frame]
        for name in (f"{layer}.Combined" for layer in LAYERS):
            apart = distance(colours_of(found, name), colours_of(expected, name))
            worst = max(worst, apart)
            if not apart < ROUNDING:
                faults.append(f"{name} of frame {frame} is {apart:.2g} away")
    job.note("A farm's frames, denoised, equal one run's", faults, f"At worst {worst:.2g} apart")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="a new one, for the shot and its frames")
    add("--addon", type=Path, required=True, help="Kiln's extension zip")
    add("--library", type=Path, required=True, help="Blender's folder with Open Image Denoise")
    add("--blender", default="blender", help="command that starts Blender")
    add("--bpy", help="a Python that has the bpy module, used instead of --blender")
    add("--size", type=int, default=1920, help="pixels across; the assets grow with it")
    add("--samples", type=int, default=128)
    add("--gpu", action="store_true", help="both engines on CUDA")
    args = parser.parse_args()
    if args.folder.exists():
        parser.error(f"{args.folder} exists already")
    args.folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as profile:
        job = Job(Blender(args.bpy or args.blender, bool(args.bpy), Path(profile)), args)
        job.blender.install(args.addon)
        order = {"folder": str(job.folder), "size": args.size, "samples": args.samples}
        job.run_script("make_shot.py", order)
        print("| Step | Result | Figures |\n|---|---|---|")
        still = job.render("alone")[STILL]
        check_shadings(job, still, *check_still(job))
        check_animation(job, still)
        check_farm(job)
    sys.exit(job.has_failed)


if __name__ == "__main__":
    main()
