"""The measures give the known answers for faults that are planted in made-up frames."""

import math

import numpy as np
import pytest
from measures import (
    figures_at,
    flicker,
    ghosting,
    relative_squared_error,
    samples_to_reach,
    seconds_to_reach,
    speed_up,
)

SIDE, COUNT, SPEED = 64, 5, 3


def as_light(shown):
    squeezed = shown**2.2
    return squeezed / (1 - squeezed)


def panned(picture):
    """It moves to the right."""
    return np.stack([np.roll(picture, SPEED * frame, axis=1) for frame in range(COUNT)])


def references_of(shown, rng):
    """As noisy as the faults that are planted."""
    return as_light(shown + rng.normal(0, 0.01, (2, *shown.shape)))


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def truth(rng):
    return panned(rng.uniform(0.3, 0.7, (SIDE, SIDE, 3)))


@pytest.mark.parametrize(("light", "expected"), [(0.1, 0.5), (3, 0.01 / 9.01)])
def test_relative_error_weighs_dark_pixels_more(light, expected):
    references = np.full((2, 4, 4, 3), float(light))
    assert relative_squared_error(references[0] + 0.1, references) == pytest.approx(expected)


def test_relative_error_leaves_out_the_noise_of_the_references(rng):
    picture = np.ones((SIDE, SIDE, 3))
    references = picture + rng.normal(0, 0.1, (2, *picture.shape))
    assert relative_squared_error(picture, references) == pytest.approx(0, abs=5e-4)


def test_times_are_compared_at_equal_error():
    slow = [(seconds, 1 / seconds) for seconds in (1, 4, 16, 64)]
    fast = [(seconds, 1 / (3 * seconds)) for seconds in (1, 2, 50)]
    assert seconds_to_reach(1 / 8, slow) == pytest.approx(8)
    assert math.isnan(seconds_to_reach(1 / 100, slow))
    assert speed_up(fast, slow) == pytest.approx(3)
    assert speed_up(fast, [*slow, (200, 1 / 60)]) == pytest.approx(3)
    assert math.isnan(speed_up([(1, 1e-3), (2, 1e-4)], slow))


def test_flicker_is_error_that_does_not_stay_on_its_surface(rng, truth):
    motion = np.broadcast_to((0, -SPEED), (COUNT, SIDE, SIDE, 2))
    fresh, stuck = rng.normal(0, 0.01, truth.shape), panned(rng.normal(0, 0.01, truth.shape[1:]))

    def of(error, way):
        return flicker(as_light(truth + error), references_of(truth, rng), way)

    np.testing.assert_allclose(of(fresh, motion), 0.01 * math.sqrt(2), rtol=0.03)
    np.testing.assert_allclose(of(stuck, motion), 0, atol=0.003)
    np.testing.assert_allclose(of(stuck, -motion), 0.01 * math.sqrt(2), rtol=0.03)


@pytest.mark.parametrize("lag", [1, -1])
def test_ghosting_is_the_share_of_a_neighbour(rng, truth, lag):
    noise = rng.normal(0, 0.01, truth.shape)
    trailing = 0.8 * truth + 0.2 * np.roll(truth, lag, axis=0)
    references = references_of(truth, rng)
    np.testing.assert_allclose(ghosting(as_light(trailing + noise), references), 0.2, atol=0.01)
    np.testing.assert_allclose(ghosting(as_light(truth + noise), references), 0, atol=0.01)


def test_a_still_picture_has_no_ghosts(rng, truth):
    still = truth[[0] * COUNT]
    assert not ghosting(as_light(still), references_of(still, rng)).any()


def test_samples_follow_the_power_law_of_the_nearest_points():
    curve = [(4, 5), (16, 1), (64, 0.5), (256, 0.25)]
    assert samples_to_reach(0.5**0.5, curve) == pytest.approx(32)
    assert samples_to_reach(0.125, curve) == pytest.approx(1024)


def test_figures_lie_between_those_of_two_counts_of_samples():
    curve = [(16, {"flicker": np.array([4, 8])}), (64, {"flicker": np.array([2, 2])})]
    assert figures_at(16, curve)["flicker"] == pytest.approx([4, 8])
    assert figures_at(32, curve)["flicker"] == pytest.approx([3, 5])
