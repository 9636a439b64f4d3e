#!/usr/bin/env python3
"""Plots the error of denoised pictures against their time: Cycles, Kiln, and Kiln with steering.

The first two use Blender's default Noise Threshold, with more and more samples. Steering has the
most of those samples, and a falling threshold. docs/denoising.md explains the figures.
"""

import json
import math
import statistics
import sys
from dataclasses import replace
from pathlib import Path

from matplotlib import pyplot, ticker
from measures import relative_squared_error, speed_up

from bench import DEFAULT_THRESHOLD, comparison_for, flip, parser_for

MEASURES = {"Relative squared error": relative_squared_error, "FLIP": flip}
STEERED = "Kiln, steered"
DENOISE = """
scene.cycles.use_denoising, scene.cycles.denoiser = True, "OPENIMAGEDENOISE"
scene.cycles.denoising_use_gpu = {gpu}
for layer in scene.view_layers:
    layer.cycles.use_denoising = True
if {steers}:
    scene.kiln.steer_by_denoiser = True
"""


def checked(outcomes):
    if isinstance(outcome := outcomes[0], str):
        sys.exit(outcome)
    if lacks := [each for each in outcome.warnings if "denoise" in each.lower()]:
        sys.exit(lacks[0])
    return outcome


def point_of(trial, blend, name, references):
    """From the first render of a new Blender."""
    tweak = DENOISE.format(gpu=trial.gpu, steers=name == STEERED)
    engine = "CYCLES" if name == "Cycles" else "KILN"
    render = checked(trial.candidates([blend], engine, tweak, seeds=[3]))
    picture = render.pixels[0, ..., :3]
    point = {"samples": trial.samples, "threshold": trial.threshold, "seconds": render.seconds[0]}
    point |= {measure: measured(picture, references) for measure, measured in MEASURES.items()}
    point["brightness"] = float(picture.mean() / references.mean() - 1)
    print(blend.stem, name, *(f"{key} {value:.4g}" for key, value in point.items()), sep="; ")
    return point


def curves_of(comparison, blend, args):
    references = checked(comparison.references([blend])).pixels[..., :3]

    def plain(ladder):
        return [replace(comparison, samples=n, threshold=DEFAULT_THRESHOLD) for n in ladder]

    steered = [replace(comparison, samples=max(args.samples), threshold=t) for t in args.thresholds]
    ladders = {"Cycles": plain(args.cycles_samples or args.samples), "Kiln": plain(args.samples)}
    return {
        name: [point_of(trial, blend, name, references) for trial in trials]
        for name, trials in (ladders | {STEERED: steered}).items()
    }


def curve_of(points, measure):
    return [(point["seconds"], point[measure]) for point in points]


def plot(results, path):
    size = (2.2 * len(results), 2.6 * len(MEASURES))
    figure, rows = pyplot.subplots(
        len(MEASURES), len(results), figsize=size, squeeze=False, layout="constrained"
    )
    for row, measure in zip(rows, MEASURES, strict=True):
        row[0].set_ylabel(measure)
        for axes, (scene, curves) in zip(row, results.items(), strict=True):
            for name, points in curves.items():
                axes.loglog(*zip(*curve_of(points, measure), strict=True), "o-", label=name)
            axes.set_title(scene, fontsize="medium")
            axes.set_xlabel("Seconds")
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_formatter("")
            axes.tick_params(which="both", labelsize="x-small")
    figure.legend(*rows[0][0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(path)


def summary_of(results, measure, name, baseline):
    found = {
        scene: speed_up(curve_of(curves[name], measure), curve_of(curves[baseline], measure))
        for scene, curves in results.items()
    }
    text = ", ".join(f"{scene} x{each:.2f}" for scene, each in found.items())
    if any(map(math.isnan, found.values())):
        return f"{text}; no mean, as not all curves have errors in common"
    mean, worst = statistics.geometric_mean(found.values()), min(found.values())
    return f"{text}; geometric mean x{mean:.2f}, worst x{worst:.2f}"


def main():
    parser = parser_for(__doc__)
    parser.add_argument("blends", nargs="+", type=Path)
    parser.add_argument("--samples", nargs="+", type=int, default=[256, 1024, 4096])
    parser.add_argument("--thresholds", nargs="+", type=float, default=[0.04, 0.02, 0.01])
    parser.add_argument("--resume", action="store_true", help="keep the scenes of stills.json")
    args = parser.parse_args()
    stored = args.pictures / "stills.json"
    results = json.loads(stored.read_text()) if args.resume else {}
    with comparison_for(args) as comparison:
        for blend in map(Path.resolve, args.blends):
            if blend.stem not in results:
                results[blend.stem] = curves_of(comparison, blend, args)
                stored.write_text(json.dumps(results))
    plot(results, args.pictures / "stills.png")
    for measure in MEASURES:
        for name, baseline in (("Kiln", "Cycles"), (STEERED, "Cycles"), (STEERED, "Kiln")):
            summary = summary_of(results, measure, name, baseline)
            print(f"{measure}; speed-up of {name} over {baseline} at equal error: {summary}")


if __name__ == "__main__":
    main()
