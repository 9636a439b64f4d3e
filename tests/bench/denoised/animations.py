#!/usr/bin/env python3
"""Measures the error, flicker and ghosting of four denoised shots, in Cycles and in Kiln.

docs/testing.md explains the figures.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from measures import flicker, ghosting, relative_squared_error

from bench import ENGINES, comparison_for, flip, parser_for

HERE = Path(__file__).resolve().parent
SHOTS = ("still_camera", "fly_through", "fast_objects", "moving_light")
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
            return stored["frames"], float(stored["seconds"])


def kept(comparison, job):
    """Cycles' frames, rendered once for each version of the shots."""
    sources = b"".join((HERE / name).read_bytes() for name in ("shots.py", "render_shot.py"))
    key = repr((comparison.blender.version, job)).encode() + sources
    path = comparison.cache / f"{hashlib.sha256(key).hexdigest()}.npy"
    if not path.exists():
        frames = rendered(comparison.blender, job | {"engine": "CYCLES"})[0]
        comparison.cache.mkdir(parents=True, exist_ok=True)
        np.save(draft := path.with_suffix(".draft.npy"), frames)
        draft.replace(path)
    return np.load(path)


def cells_of(frames, references, motion):
    pairs = list(zip(frames, references.swapaxes(0, 1), strict=True))
    figures = [[measure(*pair) for pair in pairs] for measure in (flip, relative_squared_error)]
    figures += [flicker(frames, references, motion), ghosting(frames, references)]
    return " | ".join(f"{np.mean(each):.3g}, {max(each):.3g}" for each in figures)


def write_strips(path, rows):
    """A row of frames for each render."""
    sheet = np.vstack([np.hstack(frames) for frames in rows])
    pyplot.imsave(path, sheet.clip(0, 1) ** (1 / 2.2))


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--shots", nargs="+", choices=SHOTS, default=SHOTS)
    parser.add_argument("--samples", nargs="+", type=int, default=[16, 64, 256])
    parser.add_argument("--frames", type=int, default=8)
    args = parser.parse_args()
    if args.frames < 3:
        parser.error("ghosting needs at least 3 frames")
    print(HEADER)
    with comparison_for(args) as comparison:
        for shot in args.shots:
            job = {"shot": shot, "frames": args.frames, "size": args.size, "gpu": args.gpu}
            plain = job | {"kind": "plain", "samples": comparison.samples}
            references = np.stack([kept(comparison, plain | {"seed": seed}) for seed in (1, 2)])
            motion = kept(comparison, job | {"kind": "motion", "samples": 1})
            rows = [references.mean(axis=0)]
            for samples in args.samples:
                for name, engine in ENGINES.items():
                    trial = job | {"kind": "denoised", "samples": samples, "engine": engine}
                    frames, seconds = rendered(comparison.blender, trial)
                    cells = cells_of(frames, references, motion)
                    print(f"| {shot} | {name} | {samples} | {seconds:.1f} | {cells} |", flush=True)
                    rows.append(frames)
            write_strips(args.pictures / f"{shot}.png", rows)


if __name__ == "__main__":
    main()
