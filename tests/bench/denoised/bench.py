"""What the two benchmarks share: their options, their Blender, and FLIP."""

import argparse
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import flip_evaluator
import numpy as np
from measures import shown

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "parity"))

from comparison import Comparison  # noqa: E402
from launcher import Blender  # noqa: E402

DEFAULT_THRESHOLD = 0.01  # Blender's, of adaptive sampling.


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--addon", type=Path, required=True, help="Kiln's extension zip")
    add("--blender", default="blender", help="command that starts Blender")
    add("--bpy", help="a Python that has the bpy module, used instead of --blender")
    add("--size", type=int, default=960, help="pixels on the longer side")
    add("--reference-samples", type=int, default=8192)
    add("--reference-engine", choices=("CYCLES", "KILN"), default="CYCLES")
    add("--cycles-samples", nargs="*", type=int, help="if other than Kiln's")
    add("--gpu", action="store_true", help="both engines on CUDA")
    add("--pictures", type=Path, default=Path("build/denoised"), help="folder for the plots")
    return parser


@contextmanager
def comparison_for(args):
    """With the references' samples, which are spent on two seeds."""
    args.pictures.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as profile:
        blender = Blender(args.bpy or args.blender, bool(args.bpy), Path(profile))
        blender.install(args.addon)
        yield Comparison(blender, args.size, args.reference_samples // 2, args.gpu, timeout=86400)


def flip(picture, references):
    """The mean of FLIP (Andersson and others, 2020), between the pictures as a display has them."""
    pair = (
        np.ascontiguousarray(shown(each), np.float32) for each in (references.mean(axis=0), picture)
    )
    return float(flip_evaluator.evaluate(*pair, "LDR", applyMagma=False)[1])
