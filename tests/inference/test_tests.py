import numpy as np
import pytest
from scipy import signal
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from reportgen.inference.design.time import correlation_time
from reportgen.inference.intervals import mover, wilson
from reportgen.inference.paired import holm


@pytest.mark.parametrize("seed", range(5))
def test_holm_matches_statsmodels(seed):
    p_values = np.random.default_rng(seed).beta(0.3, 2, 12).round(3)
    assert holm(list(p_values)) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_combined_wilson_ranges_are_newcombes_interval():
    ours = mover(9 / 10, wilson(9, 10, 0.95), 3 / 25, wilson(3, 25, 0.95))
    assert ours == pytest.approx(confint_proportions_2indep(9, 10, 3, 25, method="newcomb"))


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_correlation_time_of_an_autoregression(rho):
    series = signal.lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=60_000))
    assert correlation_time(series) == pytest.approx((1 + rho) / (1 - rho), rel=0.15)
