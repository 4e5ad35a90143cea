"""Intervals for each rate over the highest one, when the data also say which is the highest.

The ratio of p[i] to the largest p is the least of the p[i] / p[j], so its ends are the least of those ratios' ends.
docs/impact.md says why the two ends have different levels.
"""

from typing import NamedTuple

import numpy as np

from reportgen.inference.arrays import Floats, Integers


class Bound(NamedTuple):
    ends: Floats
    #: The category whose rate sets each end.
    rivals: Integers


def level_for_upper_ends(confidence: float, categories: int) -> float:
    """Bonferroni's correction over all pairs, since both the highest and the lowest rate are picked by eye."""
    return 1 - (1 - confidence) / (categories * (categories - 1) / 2)


def lower_ends(rates: Floats, lows: Floats, highs: Floats, correlations: Floats) -> Bound:
    return _least(_pairwise_lows(rates, lows, highs, correlations))


def upper_ends(rates: Floats, lows: Floats, highs: Floats, correlations: Floats) -> Bound:
    with np.errstate(divide="ignore"):
        return _least(1 / _pairwise_lows(rates, lows, highs, correlations).T)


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
