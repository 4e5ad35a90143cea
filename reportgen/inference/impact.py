"""Intervals for each rate over the highest one, when the data also say which is the highest.

The ratio of p[i] to the largest p is the least of the p[i] / p[j], so its ends are the least of those ratios' ends.
docs/methods.md says why the two ends have different levels.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reportgen.inference.arrays import Flags, Floats, Integers


class Bound(NamedTuple):
    ends: Floats
    #: The category whose rate sets each end.
    rivals: Integers


def ratio_ends(
    rates: Floats, ends_at: Callable[[float], Floats], correlations: Floats, confidence: float
) -> tuple[Bound, Bound]:
    """The lower and the upper ends. `ends_at` gives the rates' own lows and highs, as two rows, at any level."""
    count = len(rates)

    def lows_at(level: float) -> Floats:
        lows, highs = ends_at(level)
        return _pairwise_lows(rates, lows, highs, correlations)

    def upper_ends(is_rival: Flags) -> Bound:
        # Bonferroni's correction for setting every category against each rival. A two-sided level pays for two.
        comparisons = max(int(is_rival.sum()) * (count - 1), 2)
        with np.errstate(divide="ignore"):
            highs = 1 / lows_at(1 - 2 * (1 - confidence) / comparisons).T
        return _least(np.where(is_rival, highs, np.inf))

    could_be_highest = upper_ends(np.ones(count, bool)).ends == 1
    return _least(lows_at(confidence)), upper_ends(could_be_highest)


def _pairwise_lows(rates: Floats, lows: Floats, highs: Floats, correlations: Floats) -> Floats:
    """The lower end of rates[i] / rates[j], from each rate's own ends (Donner and Zou 2012).

    It is the smaller root of their quadratic, in the form that stays finite when a rate is 0.
    """
    constant = (lows * (2 * rates - lows))[:, None]
    leading = (highs * (2 * rates - highs))[None, :]
    middle = np.outer(rates, rates) - correlations * np.outer(rates - lows, highs - rates)
    divisor = middle + np.sqrt(np.maximum(middle**2 - constant * leading, 0))
    return np.asarray(np.divide(constant, divisor, out=np.zeros_like(divisor), where=divisor > 0))


def _least(pairwise: Floats) -> Bound:
    others = np.where(np.eye(len(pairwise), dtype=bool), np.inf, pairwise)
    return Bound(np.minimum(others.min(axis=1), 1), others.argmin(axis=1))
