"""Intervals from replicates, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import stats

from reportgen.inference import bootstrap


@pytest.mark.parametrize("size", [1, 2, 37, 200])
def test_quantiles_are_numpys_weibull_quantiles(size):
    ordered, levels = np.sort(np.random.default_rng(0).lognormal(size=size)), np.linspace(0, 1, 41)
    found = [bootstrap.quantile(ordered, level) for level in levels]
    assert found == pytest.approx(np.quantile(ordered, levels, method="weibull"))


@pytest.mark.parametrize("origin", [0, 1e9, -1e9])
def test_bca_is_scipys_on_the_same_resamples_wherever_zero_lies(origin):
    values = np.random.default_rng(0).lognormal(size=30)
    expected = stats.bootstrap((values,), np.mean, n_resamples=20_000, random_state=np.random.default_rng(1))
    acceleration = stats.skew(values) / np.sqrt(30) / 6
    ordered = bootstrap.usable(expected.bootstrap_distribution + origin)
    ends = bootstrap.bca(ordered, values.mean() + origin, acceleration, 0.95)
    # SciPy interpolates between other neighbours, which moves an end by less than one resample.
    assert np.subtract(ends, origin) == pytest.approx(tuple(expected.confidence_interval), abs=0.002)
