"""The arithmetic of the race."""

from pathlib import Path

import numpy as np

from versus import race_summary, speed_up_of


def test_cycles_gets_its_better_render_and_the_candidate_its_first():
    assert speed_up_of(np.array([12.0, 8.0]), np.array([4.0, 1.0]), noise_ratio=0.5) == 4


def test_the_summary_names_the_worst_scene():
    speed_ups = [(Path("big/village.blend"), 8.0), (Path("big/scanned.blend"), 0.5)]
    assert race_summary(speed_ups) == "geometric mean speed-up x2.00, worst x0.50 (big/scanned)"
