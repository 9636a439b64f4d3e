"""Errors of denoised pictures and animations. Pictures are linear RGB, with the top row first.

`references` are always two independent renders. Squares are taken as the product of one difference
from each, so the references' own noise cancels.
"""

import numpy as np

# Keeps black pixels from counting without bound: Rousselle, Knaus and Zwicker, 2011.
DARKEST_SQUARE = 0.01
STILL = 1e-4  # With a mean squared change below this from frame to frame, no trail could show.


def relative_squared_error(picture, references):
    squares = (picture - references).prod(axis=0)
    return float(np.mean(squares / (references.mean(axis=0) ** 2 + DARKEST_SQUARE)))


def seconds_to_reach(error, curve):
    """From a curve's (seconds, error) points, on logarithmic axes. NaN beyond its ends."""
    seconds, errors = np.log(sorted(curve)).T
    best = np.minimum.accumulate(errors)
    keeps = np.diff(best, prepend=np.inf) < 0
    found = np.interp(-np.log(error), -best[keeps], seconds[keeps], left=np.nan, right=np.nan)
    return float(np.exp(found))


def speed_up(curve, baseline):
    """The geometric mean over the range of errors that both reach, or NaN if there is none."""
    low = max(min(error for _, error in each) for each in (curve, baseline))
    high = min(min(each)[1] for each in (curve, baseline))
    if low >= high:
        return float("nan")
    errors = np.geomspace(low, high, 9)[1:-1]
    ratios = [seconds_to_reach(each, baseline) / seconds_to_reach(each, curve) for each in errors]
    return float(np.exp(np.mean(np.log(ratios))))


def shown(frames):
    """Roughly as on a display, so that no highlight outweighs the rest."""
    light = np.maximum(frames, 0)
    return (light / (1 + light)) ** (1 / 2.2)


def write_strips(path, rows):
    """A row of frames for each render."""
    from matplotlib import pyplot

    pyplot.imsave(path, shown(np.vstack([np.hstack(frames) for frames in rows])))


def samples_to_reach(figure, curve):
    """From (samples, figure) points, by a power law through the two that are nearest."""
    nearest = sorted(curve, key=lambda point: abs(np.log(point[1] / figure)))[:2]
    samples, figures = np.log(nearest).T
    return float(np.exp(np.polyval(np.polyfit(figures, samples, 1), np.log(figure))))


def figures_at(samples, curve):
    """Between two (samples, figures by name) points, along the logarithm of the samples."""
    (fewer, first), (more, second) = curve
    share = np.log(samples / fewer) / np.log(more / fewer)
    return {name: first[name] + share * (second[name] - first[name]) for name in first}


def flicker(frames, references, motion):
    """For each frame but the first, the RMS change of the error since the one before.

    `motion` gives each pixel's way to where its surface was, as rows and columns. An error that
    stays on its surface is no flicker.
    """
    errors = shown(frames) - shown(references)
    size = np.array(frames.shape[1:3])
    here = np.moveaxis(np.indices(size), 0, -1)
    found = []
    for i in range(1, len(frames)):
        # The nearest pixel, since a blend of several would hide their noise.
        there = np.rint(here + motion[i]).astype(int)
        was_seen = ((there >= 0) & (there < size)).all(axis=-1)
        one, other = (each[i][was_seen] - each[i - 1][tuple(there[was_seen].T)] for each in errors)
        found.append(np.sqrt(max(np.mean(one * other), 0)))
    return np.array(found)


def ghosting(frames, references):
    """For each frame but the first and last, the share of its two neighbours that shows in it.

    Blur alone looks a little like both neighbours of a moving picture, so compare the figure with
    that of frames that were denoised one by one.
    """
    seen, truths = shown(frames), shown(references)
    found = []
    for i in range(1, len(frames) - 1):
        one, other = ((each[[i - 1, i + 1]] - each[i]).reshape(2, -1) for each in truths)
        changes = one @ other.T / one.shape[1]
        traces = one @ (seen[i] - truths[1, i]).ravel() / one.shape[1]
        moves = changes.diagonal().mean() > STILL
        found.append(np.linalg.lstsq(changes, traces, rcond=0.01)[0].sum() if moves else 0.0)
    return np.array(found)
