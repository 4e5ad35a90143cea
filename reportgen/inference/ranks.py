"""Rank tests over data sets, as Demšar (2006) recommends for comparing methods."""

from functools import lru_cache

import numpy as np
from scipy import special

from reportgen.inference.arrays import Floats

# Values that differ by less than this share of their size differ only by floating-point error.
_NOISE = 1e-10


def midranks(values: Floats) -> Floats:
    """From 1 for the smallest. Tied values share the mean of their ranks."""
    order = np.argsort(values, kind="stable")
    is_new = ~np.isclose(values[order][1:], values[order][:-1], rtol=_NOISE, atol=0)
    tie = np.concatenate([[0], np.cumsum(is_new)])
    sizes = np.bincount(tie)
    ranks = np.empty(len(values))
    ranks[order] = (np.cumsum(sizes) - (sizes - 1) / 2)[tie]
    return ranks


def differences(first: Floats, second: Floats) -> Floats:
    return np.where(np.isclose(first, second, rtol=_NOISE, atol=0), 0, first - second)


def signed_rank(gaps: Floats) -> tuple[float, float]:
    """Wilcoxon's (1945) test: the rank sum's excess over its expectation, and the exact two-sided p-value.

    Zeros are left out. Assumes independent differences that, if neither side is better, are symmetric about 0.
    """
    gaps = gaps[gaps != 0]
    if not len(gaps):
        return 0.0, 1.0
    doubled = np.rint(2 * midranks(np.abs(gaps))).astype(int)
    above, below = int(doubled[gaps > 0].sum()), int(doubled[gaps < 0].sum())
    tail = _rank_sum_distribution(tuple(sorted(doubled.tolist())))[min(above, below)]
    return (above - below) / 4, min(1.0, 2 * float(tail))


@lru_cache(maxsize=64)
def _rank_sum_distribution(ranks: tuple[int, ...]) -> Floats:
    """The chance of each sum or less, when every rank counts with probability one half."""
    chances = np.ones(1)
    for rank in ranks:
        chances = (np.concatenate([chances, np.zeros(rank)]) + np.concatenate([np.zeros(rank), chances])) / 2
    return np.cumsum(chances)


def friedman(ranks: Floats) -> float | None:
    """The p-value of Friedman's (1937) chi-squared test, corrected for ties. `ranks` has a row for each data set."""
    blocks, methods = ranks.shape
    centred = ranks - (methods + 1) / 2
    if blocks < 2 or methods < 3 or not centred.any():
        return None
    statistic = (methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(special.chdtrc(methods - 1, statistic))
