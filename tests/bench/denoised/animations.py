#!/usr/bin/env python3
"""Measures the error, flicker and ghosting of four denoised shots, in Cycles and in Kiln.

docs/denoising.md explains the figures.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from measures import (
    figures_at,
    flicker,
    ghosting,
    relative_squared_error,
    samples_to_reach,
    write_strips,
)

from bench import comparison_for, flip, parser_for

HERE = Path(__file__).resolve().parent
SHOTS = ("still_camera", "fly_through", "fast_objects", "moving_light")
TEMPORAL, FIXED_SEED, STEERED = "Kiln, temporal", "Kiln, fixed seed", "Kiln, temporal and steered"
MOST_STEERED_SAMPLES = 512
BLUE_NOISE_STEP = 16  # Frames that are denoised alone do best at its multiples.
SETTINGS = {
    "Cycles": {"engine": "CYCLES"},
    "Kiln": {"engine": "KILN"},
    FIXED_SEED: {"engine": "KILN", "fixed_seed": True},
    TEMPORAL: {"engine": "KILN", "temporal": True},
    STEERED: {"engine": "KILN", "temporal": True},
}
HEADER = """\
Each cell has the mean of the frames, and the worst one.

| Shot | Engine | Samples | Seconds | FLIP | Relative squared error | Flicker | Ghosting |
|---|---|---|---|---|---|---|---|"""


def render(blender, job, out):
    device = "cuda" if job["gpu"] else "cpu"
    whole = json.dumps(job | {"out": str(out)})
    done = blender.run(HERE / "render_shot.py", whole, timeout=86400, KILN_DEVICE=device)
    if done.returncode or "not denoised" in done.stdout:
        sys.exit(done.stdout)


def rendered(blender, job):
    with tempfile.TemporaryDirectory() as folder:
        render(blender, job, out := Path(folder, "frames.npz"))
        with np.load(out) as stored:
            return stored["frames"], float(stored["seconds"]), round(float(stored["samples"]))


def kept(comparison, job):
    """Frames that are rendered once for each version of the shots."""
    sources = b"".join((HERE / name).read_bytes() for name in ("shots.py", "render_shot.py"))
    key = repr((comparison.blender.version, job)).encode() + sources
    path = comparison.cache / f"{hashlib.sha256(key).hexdigest()}.npy"
    if not path.exists():
        frames = rendered(comparison.blender, job)[0]
        comparison.cache.mkdir(parents=True, exist_ok=True)
        np.save(draft := path.with_suffix(".draft.npy"), frames)
        draft.replace(path)
    return np.load(path)


def figures_of(frames, references, motion):
    """For each frame."""
    pairs = list(zip(frames, references.swapaxes(0, 1), strict=True))
    return {
        "flip": np.array([flip(*pair) for pair in pairs]),
        "error": np.array([relative_squared_error(*pair) for pair in pairs]),
        "flicker": flicker(frames, references, motion),
        "ghosting": ghosting(frames, references),
    }


def verdict_of(steady, alone, found):
    text = f"{steady['flicker'].mean() / alone['flicker'].mean():.2f} of the flicker"
    for name in ("error", "flip"):
        shares = (steady[name] / alone[name])[1:]
        text += f"; {shares.mean():.2f} of the {name}, at worst {shares.max():.3f}"
    curve = [(n, each["flicker"].mean()) for (name, n), each in found.items() if name == "Cycles"]
    if len(curve) < 2:
        return text
    needed = samples_to_reach(steady["flicker"].mean(), curve)
    return f"{text}; Cycles is as steady with {needed:.0f} samples"


def measure_shot(comparison, shot, args):
    job = {"shot": shot, "frames": args.frames, "size": args.size, "gpu": args.gpu}
    plain = job | {"kind": "plain", "samples": comparison.samples, "engine": args.reference_engine}
    references = np.stack([kept(comparison, plain | {"seed": seed}) for seed in (1, 2)])
    motion = kept(comparison, job | {"kind": "motion", "samples": 1, "engine": "CYCLES"})
    found, rows = {}, [references.mean(axis=0)]

    def measure(name, samples, **more):
        """Returns the samples of the mean pixel."""
        trial = job | {"kind": "denoised", "samples": samples} | SETTINGS[name] | more
        frames, seconds, samples = rendered(comparison.blender, trial)
        found[name, samples] = figures = figures_of(frames, references, motion)
        cells = " | ".join(f"{each.mean():.3g}, {each.max():.3g}" for each in figures.values())
        print(f"| {shot} | {name} | {samples} | {seconds:.1f} | {cells} |", flush=True)
        rows.append(frames)
        return samples

    for samples in args.cycles_samples or args.samples:
        measure("Cycles", samples)
    verdicts = []

    def compare(name, samples, alone):
        text = verdict_of(found[name, samples], alone, found)
        verdicts.append(f"{shot}; {name}, {samples} samples: {text}")

    for samples in args.samples:
        measure("Kiln", samples)
        for name in (FIXED_SEED, TEMPORAL):
            compare(name, measure(name, samples), found["Kiln", samples])
    for threshold in args.thresholds:
        mean = measure(STEERED, MOST_STEERED_SAMPLES, steering_threshold=threshold)
        around = [(mean // BLUE_NOISE_STEP + step) * BLUE_NOISE_STEP for step in (0, 1)]
        for samples in around:
            if ("Kiln", samples) not in found:
                measure("Kiln", samples)
        compare(STEERED, mean, figures_at(mean, [(n, found["Kiln", n]) for n in around]))
    write_strips(args.pictures / f"{shot}.png", [row[-4:] for row in rows])
    return verdicts


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--shots", nargs="+", choices=SHOTS, default=SHOTS)
    parser.add_argument("--samples", nargs="+", type=int, default=[16, 64])
    parser.add_argument("--thresholds", nargs="*", type=float, default=[0.1], help="of steering")
    parser.add_argument("--frames", type=int, default=12, help="from the middle of 24")
    args = parser.parse_args()
    if not 3 <= args.frames <= 24:
        parser.error("--frames must be from 3 to 24")
    print(HEADER)
    with comparison_for(args) as comparison:
        verdicts = [line for shot in args.shots for line in measure_shot(comparison, shot, args)]
    print("\nBeside Kiln's frames of as many samples that are denoised alone:", *verdicts, sep="\n")


if __name__ == "__main__":
    main()
