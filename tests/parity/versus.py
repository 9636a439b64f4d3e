#!/usr/bin/env python3
"""Renders .blend files with Cycles and with Kiln in one Blender, and compares picture and time.

Needs numpy alone. Exits 0 when every file matches. docs/testing.md explains the figures.
"""

import argparse
import math
import statistics
import struct
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np

from comparison import Comparison, Outcome
from judge import judge
from launcher import Blender

FILES_PER_START = 8


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("scenes", nargs="+", type=Path, help=".blend files, or folders to search for them")
    add("--blender", default="blender", help="command that starts Blender")
    add("--bpy", help="a Python that has the bpy module, used instead of --blender")
    add("--addon", type=Path, help="Kiln's extension zip; without it Cycles meets itself")
    add("--size", type=int, default=128, help="pixels on the longer side")
    add("--samples", type=int, default=64)
    add("--threshold", type=float, default=0, help="of adaptive sampling; 0 turns that off")
    add("--gpu", action="store_true", help="both engines on CUDA")
    add("--race", action="store_true", help="report speed; never reuses a stored Cycles render")
    add("--tweak", default="", help="Python run on the candidate's scene, to test the judge")
    add("--pictures", type=Path, help="folder for Cycles | candidate | difference PNGs")
    add("--timeout", type=float, default=900, help="seconds for one engine on one file")
    add("--verbose", action="store_true", help="show what Blender prints")
    return parser.parse_args()


def write_picture(path: Path, reference: np.ndarray, candidate: np.ndarray) -> None:
    left, middle = (np.nan_to_num(pair.mean(axis=0)[..., :3]) for pair in (reference, candidate))
    strip = np.hstack([left, middle, np.abs(left - middle)]).clip(0, 1) ** (1 / 2.2)
    rows = b"".join(b"\0" + row.tobytes() for row in (strip * 255).astype(np.uint8))
    header = struct.pack(">IIBBBBB", strip.shape[1], strip.shape[0], 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def speed_up_of(theirs: np.ndarray, ours: np.ndarray, noise_ratio: float) -> float:
    """The candidate's first render counts, since its second reuses the worker and the images."""
    return float(theirs.min() / ours[0] / noise_ratio)


def race_summary(speed_ups: list[tuple[Path, float]]) -> str:
    mean = statistics.geometric_mean(speed_up for _, speed_up in speed_ups)
    blend, worst = min(speed_ups, key=lambda pair: pair[1])
    return f"geometric mean speed-up x{mean:.2f}, worst x{worst:.2f} ({name_of(blend)})"


def name_of(blend: Path) -> str:
    return f"{blend.parent.name}/{blend.stem}"


def report(args: argparse.Namespace, blend: Path, reference: Outcome, candidate: Outcome) -> float:
    """Prints one line. Returns the speed-up at equal noise, or NaN unless the pictures match."""
    name = name_of(blend)
    if isinstance(reference, str):
        print(f"skip {name}: Cycles: {reference}", flush=True)
        return math.nan
    if isinstance(candidate, str):
        print(f"FAIL {name}: {candidate}", flush=True)
        return math.nan
    verdict = judge(reference.pixels, candidate.pixels)
    if args.pictures and reference.pixels.shape == candidate.pixels.shape:
        picture = args.pictures / f"{name.replace('/', '-')}.png"
        write_picture(picture, reference.pixels, candidate.pixels)
    theirs, ours = reference.seconds, candidate.seconds
    speed_up = speed_up_of(theirs, ours, verdict.noise_ratio)
    notes = list(verdict.faults)
    if args.race:
        notes.append(
            f"Cycles {theirs[0]:.2f} s then {theirs[1]:.2f} s, "
            f"candidate {ours[0]:.2f} s then {ours[1]:.2f} s, "
            f"variance x{verdict.noise_ratio:.2f}, speed-up at equal noise x{speed_up:.2f}"
        )
    line = name + ": " * bool(notes) + "; ".join(notes)
    print("FAIL" if verdict.faults else "ok  ", line, flush=True)
    return math.nan if verdict.faults else speed_up


def compare(args: argparse.Namespace, comparison: Comparison, blends: list[Path]) -> list[float]:
    references = (comparison.fresh_references if args.race else comparison.references)(blends)
    candidates = comparison.candidates(blends, "KILN" if args.addon else "CYCLES", args.tweak)
    return [report(args, *row) for row in zip(blends, references, candidates, strict=True)]


def main() -> int:
    args = parse_arguments()
    found = (
        blend.resolve()
        for scene in args.scenes
        for blend in (sorted(scene.rglob("*.blend")) if scene.is_dir() else [scene])
    )
    blends = list(dict.fromkeys(found))
    if not blends:
        sys.exit("no .blend file found")
    speed_ups = []
    with tempfile.TemporaryDirectory() as profile:
        blender = Blender(args.bpy or args.blender, bool(args.bpy), Path(profile))
        if args.addon:
            blender.install(args.addon)
        comparison = Comparison(
            blender, args.size, args.samples, args.gpu, args.timeout, args.verbose, args.threshold
        )
        step = 1 if args.race else FILES_PER_START  # Each race includes a cold start.
        for start in range(0, len(blends), step):
            speed_ups += compare(args, comparison, blends[start : start + step])
    matches = [pair for pair in zip(blends, speed_ups, strict=True) if not math.isnan(pair[1])]
    summary = f"{len(matches)} of {len(blends)} match"
    if args.race and matches:
        summary += f", {race_summary(matches)}"
    print(summary)
    return 0 if len(matches) == len(blends) else 1


if __name__ == "__main__":
    sys.exit(main())
