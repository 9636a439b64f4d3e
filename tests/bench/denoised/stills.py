#!/usr/bin/env python3
"""Plots the error of denoised pictures against their time: Cycles, Kiln, and Kiln with steering.

The first two use Blender's default Noise Threshold, with more and more samples, and Kiln ends with
a lower threshold. Steering has the most of those samples, and a falling threshold.
docs/denoising.md explains the figures.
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
FIXED_COST = "Kiln, one sample"  # Export, preparation and denoising. It is not plotted.
LOW_THRESHOLD = 0.003  # Where the default stops every pixel early, more samples change nothing.
SHORT_SECONDS = 0.8  # Such a render is timed thrice, since chance could be most of its time.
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
    renders = [checked(trial.candidates([blend], engine, tweak, seeds=[3]))]
    if renders[0].seconds[0] < SHORT_SECONDS:
        renders += [checked(trial.candidates([blend], engine, tweak, seeds=[3])) for _ in range(2)]
    seconds = statistics.median(render.seconds[0] for render in renders)
    picture = renders[0].pixels[0, ..., :3]
    point = {"samples": trial.samples, "threshold": trial.threshold, "seconds": seconds}
    point |= {measure: measured(picture, references) for measure, measured in MEASURES.items()}
    point["brightness"] = float(picture.mean() / references.mean() - 1)
    print(blend.stem, name, *(f"{key} {value:.4g}" for key, value in point.items()), sep="; ")
    return point


def curves_of(comparison, blend, args):
    if args.reference_engine == "KILN":  # Quicker, but blind to a difference from Cycles.
        references = checked(comparison.candidates([blend], seeds=[1, 2])).pixels[..., :3]
    else:
        references = checked(comparison.references([blend])).pixels[..., :3]

    def plain(ladder):
        return [replace(comparison, samples=n, threshold=DEFAULT_THRESHOLD) for n in ladder]

    steered = [replace(comparison, samples=max(args.samples), threshold=t) for t in args.thresholds]
    ladders = {
        "Cycles": plain(args.cycles_samples or args.samples),
        "Kiln": [*plain(args.samples), replace(steered[-1], threshold=LOW_THRESHOLD)],
    }
    return {
        name: [point_of(trial, blend, name, references) for trial in trials]
        for name, trials in (ladders | {STEERED: steered, FIXED_COST: plain([1])}).items()
    }


def curve_of(points, measure, less_seconds=0):
    return [(max(point["seconds"] - less_seconds, 0.01), point[measure]) for point in points]


def plot(results, measure, path):
    columns = min(len(results), 5)
    rows = math.ceil(len(results) / columns)
    figure = pyplot.figure(figsize=(2 * columns, 0.5 + 1.7 * rows), layout="constrained")
    for place, (scene, curves) in enumerate(results.items(), start=1):
        axes = figure.add_subplot(rows, columns, place)
        for name in ("Cycles", "Kiln", STEERED):
            axes.loglog(*zip(*curve_of(curves[name], measure), strict=True), ".-", label=name)
        axes.set_title(scene, fontsize="small")
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.tick_params(which="both", labelsize="xx-small")
    figure.supxlabel("Seconds", fontsize="medium")
    figure.supylabel(measure, fontsize="medium")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(path)


def summary_of(results, measure, name, baseline, without_fixed_cost=False):
    found = {}
    for scene, curves in results.items():
        less = curves[FIXED_COST][0]["seconds"] if without_fixed_cost else 0
        found[scene] = speed_up(
            *(curve_of(curves[each], measure, less) for each in (name, baseline))
        )
    text = ", ".join(f"{scene} x{each:.2f}" for scene, each in found.items())
    if not (known := [each for each in found.values() if not math.isnan(each)]):
        return f"{text}; no curves have errors in common"
    mean = statistics.geometric_mean(known)
    return f"{text}; geometric mean of {len(known)} x{mean:.2f}, worst x{min(known):.2f}"


def main():
    parser = parser_for(__doc__)
    parser.add_argument("blends", nargs="+", type=Path)
    parser.add_argument("--samples", nargs="+", type=int, default=[128, 512, 4096])
    parser.add_argument("--thresholds", nargs="+", type=float, default=[0.08, 0.03, 0.01, 0.004])
    parser.add_argument("--resume", action="store_true", help="keep the scenes of stills.json")
    args = parser.parse_args()
    stored = args.pictures / "stills.json"
    results = json.loads(stored.read_text()) if args.resume else {}
    with comparison_for(args) as comparison:
        for blend in map(Path.resolve, args.blends):
            if blend.stem not in results:
                results[blend.stem] = curves_of(comparison, blend, args)
                stored.write_text(json.dumps(results))
    for measure in MEASURES:
        plot(results, measure, args.pictures / f"{measure.lower().replace(' ', '_')}.png")
        for name, baseline in (("Kiln", "Cycles"), (STEERED, "Cycles"), (STEERED, "Kiln")):
            summary = summary_of(results, measure, name, baseline)
            print(f"{measure}; speed-up of {name} over {baseline} at equal error: {summary}")
        summary = summary_of(results, measure, STEERED, "Kiln", without_fixed_cost=True)
        print(f"{measure}; the same, without the time of a render of one sample: {summary}")


if __name__ == "__main__":
    main()
