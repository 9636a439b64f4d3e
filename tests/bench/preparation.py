#!/usr/bin/env python3
"""Times what comes before the first sample, in Cycles and in Kiln, for each kind of content.

Each render has a new Blender, and by default so few samples that preparing is nearly all of it.
"Viewport" is the time until Kiln's first picture, of a scene that Blender has evaluated. CPU time
and peak memory are those of Blender and Kiln's worker together. "Export" is the add-on's share of
the CPU time. "Floor" is that of a bare loop, which fetches each instance's matrix and each
geometry's arrays or hair points, but no settings and no nodes. Reading in bulk can beat it.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent / "parity"))

from launcher import Blender  # noqa: E402

KINDS = (
    *("scanned", "assembly", "scatter", "village", "lanterns", "composite"),
    *("curves", "particle_hair", "materials", "lamps", "dicing"),
    *("animation", "persistent_animation"),
)
HEADER = """\
| Content | Size | Cycles, s | Kiln, s | Viewport, s | Cycles, CPU s | Kiln, CPU s \
| Export, CPU s | Floor, CPU s | Cycles, MiB | Kiln, MiB |
|---|---|---|---|---|---|---|---|---|---|---|"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("addon", type=Path, help="Kiln's extension zip")
    add("--blender", default="blender", help="command that starts Blender")
    add("--bpy", help="a Python that has the bpy module, used instead of --blender")
    add("--kinds", nargs="+", choices=KINDS, default=KINDS)
    add("--sizes", nargs="+", type=float, default=[0.1, 1], help="shares of the full size")
    add("--pixels", type=int, default=32, help="the picture's width and height")
    add("--samples", type=int, default=1)
    add("--frames", type=int, default=10, help="of the animations")
    add("--gpu", action="store_true", help="both engines on CUDA")
    return parser.parse_args()


def run(blender: Blender, script: str, *arguments: object, **variables: str) -> str:
    done = blender.run(HERE / script, *arguments, timeout=3600, **variables)
    if done.returncode:
        sys.exit(done.stdout)
    return done.stdout


def measure(
    blender: Blender, blend: Path, engine: str, args: argparse.Namespace
) -> dict[str, float]:
    figures = blend.with_suffix(".json")
    variables = {"KILN_DEVICE": "cuda" if args.gpu else "cpu", "KILN_TIMELINE": "1"}
    arguments = (blend, engine, args.pixels, args.samples, figures)
    log = run(blender, "preparation_render.py", *arguments, **variables)
    steps = [line.split() for line in log.splitlines() if line.startswith("Kiln timeline:")]
    export = sum(float(words[4]) for words in steps if "Export:" in words)
    return json.loads(figures.read_text()) | {"export": export}


def row(blender: Blender, kind: str, size: float, args: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as folder:
        blend = Path(folder) / "scene.blend"
        run(blender, "preparation_scenes.py", blend, kind, size, args.frames)
        cycles, kiln, viewport, floor = (
            measure(blender, blend, engine, args)
            for engine in ("CYCLES", "KILN", "VIEWPORT", "FLOOR")
        )
    seconds = [each["seconds"] for each in (cycles, kiln, viewport)]
    seconds += [cycles["cpu"], kiln["cpu"], kiln["export"], floor["floor"]]
    cells = [f"{value:.2f}" for value in seconds]
    cells += [f"{each['mebibytes']:.0f}" for each in (cycles, kiln)]
    return f"| {kind} | {size:g} | {' | '.join(cells)} |"


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as profile:
        blender = Blender(args.bpy or args.blender, bool(args.bpy), Path(profile))
        blender.install(args.addon)
        print(f"{blender.version}\n\n{HEADER}")
        for kind in args.kinds:
            for size in args.sizes:
                print(row(blender, kind, size, args), flush=True)


if __name__ == "__main__":
    main()
