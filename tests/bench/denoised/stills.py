#!/usr/bin/env python3
"""Plots the error of denoised pictures against their time, for Cycles and for Kiln.

Both use Blender's default adaptive sampling and denoiser. docs/testing.md explains the figures.
"""

import math
import statistics
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from measures import relative_squared_error, speed_up

from bench import DEFAULT_THRESHOLD, ENGINES, comparison_for, flip, parser_for

MEASURES = {"FLIP": flip, "Relative squared error": relative_squared_error}
DENOISE = """
scene.cycles.use_denoising, scene.cycles.denoiser = True, "OPENIMAGEDENOISE"
scene.cycles.denoising_use_gpu = {gpu}
for layer in scene.view_layers:
    layer.cycles.use_denoising = True
"""


def checked(outcomes):
    if isinstance(outcome := outcomes[0], str):
        sys.exit(outcome)
    if undenoised := [warning for warning in outcome.warnings if "not denoised" in warning]:
        sys.exit(undenoised[0])
    return outcome


def curves_of(comparison, blend, engine, ladder, references):
    """For each measure, a point of seconds and error for each number of samples."""
    curves = {name: [] for name in MEASURES}
    for samples in ladder:
        trial = replace(comparison, samples=samples, threshold=DEFAULT_THRESHOLD)
        render = checked(trial.candidates([blend], engine, DENOISE.format(gpu=trial.gpu)))
        seconds = render.seconds.min() if engine == "CYCLES" else render.seconds[0]
        pictures = render.pixels[..., :3]
        for name, measure in MEASURES.items():
            error = np.mean([measure(each, references) for each in pictures])
            curves[name].append((seconds, error))
        errors = ", ".join(f"{name} {curve[-1][1]:.3g}" for name, curve in curves.items())
        brightness = f"brightness {pictures.mean() / references.mean() - 1:+.1%}"
        print(f"{blend.stem}, {engine}, {samples}: {seconds:.2f} s, {errors}, {brightness}")
    return curves


def plot(results, path):
    size = (3.5 * len(results), 3 * len(MEASURES))
    figure, rows = pyplot.subplots(
        len(MEASURES), len(results), figsize=size, squeeze=False, layout="constrained"
    )
    for row, measure in zip(rows, MEASURES, strict=True):
        row[0].set_ylabel(measure)
        for axes, (blend, engines) in zip(row, results.items(), strict=True):
            for name, curves in engines.items():
                axes.loglog(*zip(*curves[measure], strict=True), "o-", label=name)
            axes.set(title=blend.stem, xlabel="Seconds")
    rows[0][0].legend()
    figure.savefig(path)


def summary_of(results, measure):
    found = {
        blend.stem: speed_up(engines["Kiln"][measure], engines["Cycles"][measure])
        for blend, engines in results.items()
    }
    text = ", ".join(f"{name} x{each:.2f}" for name, each in found.items())
    if any(map(math.isnan, found.values())):
        return f"{text}; no mean, as not all curves have errors in common"
    mean, worst = statistics.geometric_mean(found.values()), min(found.values())
    return f"{text}; geometric mean x{mean:.2f}, worst x{worst:.2f}"


def main():
    parser = parser_for(__doc__)
    parser.add_argument("blends", nargs="+", type=Path)
    parser.add_argument("--samples", nargs="+", type=int, default=[16, 64, 256, 1024])
    args = parser.parse_args()
    results = {}
    with comparison_for(args) as comparison:
        for blend in map(Path.resolve, args.blends):
            references = checked(comparison.references([blend])).pixels[..., :3]
            results[blend] = {
                name: curves_of(comparison, blend, engine, args.samples, references)
                for name, engine in ENGINES.items()
            }
    plot(results, args.pictures / "stills.png")
    for measure in MEASURES:
        print(f"{measure}, Kiln's speed-up at equal error: {summary_of(results, measure)}")


if __name__ == "__main__":
    main()
