"""The variance of a series' sum, against the known variances of AR(1) series."""

import numpy as np
import pytest
from scipy import linalg, signal, stats

from reportgen.inference.design.changes import Stretches
from reportgen.inference.design.spectrum import candidates, variance_of_sum


def ar1(rho, length, rng):
    shocks = rng.normal(size=length)
    shocks[1:] *= (1 - rho**2) ** 0.5
    return signal.lfilter([1], [1, -rho], shocks)


def test_a_candidates_variances_are_those_of_its_covariance_matrix():
    length, decay, share = 400, 8.0, 1 / (1 + np.exp(-4))
    spectra = candidates(length, decay)
    covariance = share * linalg.toeplitz(np.exp(-np.arange(length) / decay)) + (1 - share) * np.eye(length)
    cosines = np.sqrt(2 / length) * np.cos(np.pi * np.arange(1, 129)[:, None] * (np.arange(length) + 0.5) / length)
    assert spectra.of_sum[-1] == pytest.approx(covariance.sum() / length)
    assert spectra.of_terms[-1] == pytest.approx(np.diag(cosines @ covariance @ cosines.T), rel=0.05)


@pytest.mark.parametrize(("rho", "share"), [(0, 1), (0.8, 1), (0.95, 0.2)])
def test_the_interval_holds_and_is_not_much_wider_than_it_need_be(rho, share):
    rng, length, held, halves = np.random.default_rng(0), 500, [], []
    for _ in range(200):
        series = share**0.5 * ar1(rho, length, rng) + (1 - share) ** 0.5 * rng.normal(size=length)
        (variance, degrees), _ = variance_of_sum(series - series.mean())
        halves.append(stats.t.ppf(0.975, degrees) * variance**0.5)
        held.append(abs(series.sum()) <= halves[-1])
    least = 1.96 * np.sqrt(share * linalg.toeplitz(rho ** np.arange(length)).sum() + (1 - share) * length)
    assert np.mean(held) >= 0.91
    assert np.mean(halves) <= (1.3 if share == 1 else 1.6) * least


def _changes_shown(series):
    period = np.arange(len(series)) * 5 // len(series)
    stretches = Stretches(np.arange(len(series)) * 1.0, None, [period >= 2, period >= 4, period == 2])
    deviations = series - series.mean()
    return (np.abs(stretches.gaps(deviations)) > stretches.half_widths(deviations, 0.99)).any()


def test_a_slow_swing_is_seldom_taken_for_a_change():
    rng = np.random.default_rng(1)
    assert sum(_changes_shown(ar1(0.9, 300, rng)) for _ in range(40)) <= 4


@pytest.mark.parametrize("size", [1.5, 6])
@pytest.mark.parametrize(
    "shape",
    [lambda t: t > 0.63, lambda t: t, lambda t: abs(t - 0.5) < 0.3, lambda t: 4 * (t - 0.5) ** 2, lambda t: t**3],
)
def test_a_large_change_does_not_hide_itself(shape, size):
    assert _changes_shown(size * shape(np.arange(600) / 600) + np.random.default_rng(2).normal(size=600))
