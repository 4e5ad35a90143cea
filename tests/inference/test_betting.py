import numpy as np
import pytest
from scipy import optimize, stats

from reportgen.inference.betting import betting_interval, betting_interval_for_share


def hoeffding_width(n):
    return 2 * np.sqrt(np.log(40) / (2 * n))


def sequential_lower_end(x):
    """The paper's own recipe (its Theorem 3), which learns each bet from the rows before it."""
    steps = np.arange(2, len(x) + 2)
    variances = (0.25 + np.cumsum((x - (0.5 + np.cumsum(x)) / steps) ** 2)) / steps
    bets = np.sqrt(2 * np.log(40) / (len(x) * np.append(0.25, variances[:-1])))
    return optimize.brentq(lambda m: np.log1p(np.minimum(bets, 0.5 / m) * (x - m)).sum() - np.log(40), 1e-6, 1)


@pytest.mark.parametrize("trials", [1, 7, 60])
def test_a_shares_interval_holds_the_exact_one_and_lies_within_hoeffdings(trials):
    for successes in range(trials + 1):
        low, high = betting_interval_for_share(successes, trials, 0.95)
        exact = stats.binomtest(successes, trials).proportion_ci()
        assert 0 <= low <= exact.low
        assert exact.high <= high <= 1
        assert high - low <= 1.01 * hoeffding_width(trials)


@pytest.mark.parametrize("usual", [0.02, 0.5])
def test_the_guarantee_holds_when_a_sample_can_miss_the_rare_large_value(usual):
    """With two possible values, the chance of a miss can be added up exactly."""
    counts = np.arange(41)
    lows, highs = np.array([betting_interval(np.where(np.arange(40) < k, 1, usual), (0, 1), 0.9) for k in counts]).T
    for share in np.linspace(0.001, 0.999, 300):
        mean, chances = usual + share * (1 - usual), stats.binom.pmf(counts, 40, share)
        assert max(chances[lows > mean].sum(), chances[highs < mean].sum()) <= 0.05


@pytest.mark.parametrize(("shape", "most"), [((1, 1), 0.7), ((0.3, 2), 0.5), ((10, 30), 0.25)])
def test_it_is_far_tighter_than_hoeffdings_and_near_the_sequential_recipe(shape, most):
    values = np.random.default_rng(0).beta(*shape, 500)
    low, high = betting_interval(values, (0, 1), 0.95)
    assert high - low < most * hoeffding_width(500)
    assert high - low == pytest.approx(1 - sequential_lower_end(1 - values) - sequential_lower_end(values), rel=0.25)


def test_it_follows_the_scale_and_not_the_order():
    values = np.random.default_rng(0).beta(2, 5, 80)
    low, high = betting_interval(values, (0, 1), 0.95)
    assert betting_interval(1 + 4 * np.sort(values), (1, 5), 0.95) == pytest.approx((1 + 4 * low, 1 + 4 * high))
