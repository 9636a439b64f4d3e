"""Decides whether two engines' passes match. Each is (2, height, width, channels), of two seeds."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from judge import judge

# A pixel takes these from its centre, so they have no noise.
EXACT = {"Depth", "Position", "IndexOB", "IndexMA", "Object Index", "Material Index"}

Passes = dict[str, np.ndarray]


def gathered(channels: Iterable[tuple[str, np.ndarray]]) -> Passes:
    """From the channels of one file and then the other, named as in "Layer.Pass.R"."""
    found = defaultdict(lambda: defaultdict(list))
    for name, pixels in channels:
        _, pass_name, letter = name.split(".")
        found[pass_name][letter].append(pixels)
    return {
        name: np.stack([of[c] for c in sorted(of, key=lambda c: "RGBXYZUVWA".index(c.upper()))], -1)
        for name, of in found.items()
    }


def as_picture(values: np.ndarray) -> np.ndarray:
    return np.resize(np.moveaxis(values, -1, 0), (4, *values.shape[:-1])).transpose(1, 2, 3, 0)


def as_composited(passes: Passes, name: str) -> np.ndarray:
    """Light times its colour. Alone it is a ratio, which one sample decides at an edge."""
    colour = re.sub(" (Direct|Indirect)$", " Color", re.sub("(Dir|Ind)$", "Col", name))
    return passes[name] * (passes.get(colour, 1) if colour != name else 1)


def _differing_share(found: np.ndarray, expected: np.ndarray) -> float:
    return 1 - np.isclose(found, expected, rtol=1e-3, atol=2e-3).all(-1).mean()


def pass_faults(cycles: Passes, kiln: Passes, is_blurred: bool = False) -> dict[str, list[str]]:
    """Blur gives a pixel's first sample a random time and place on the lens. Then the exact passes
    may differ where Cycles' own two seeds do."""
    faults = {}
    for name in cycles:
        expected, found = as_composited(cycles, name), as_composited(kiln, name)
        if name in EXACT:
            # A veil lets a sample through, or not.
            share = _differing_share(found, expected) - is_blurred * _differing_share(*expected)
            faults[name] = [f"{share:.0%} of pixels differ"] if share > 0.04 else []
        elif not name.startswith("Crypto"):
            faults[name] = judge(as_picture(expected), as_picture(found)).faults
    return {name: found for name, found in faults.items() if found}
