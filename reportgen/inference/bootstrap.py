"""Intervals from bootstrap replicates."""

import numpy as np
from scipy import special

from reportgen.inference.arrays import Ends, Floats
from reportgen.inference.intervals import z_value


def usable(replicates: Floats) -> Floats:
    """The defined replicates, in order, as the functions below take them."""
    return np.sort(replicates[np.isfinite(replicates)])


def quantile(ordered: Floats, level: float) -> float:
    """The (B + 1)·level-th of B values, which keeps the level when B is small. np.quantile would sort again."""
    place = min(max((len(ordered) + 1) * level - 1, 0), len(ordered) - 1)
    below = int(place)
    above = min(below + 1, len(ordered) - 1)
    return float(ordered[below] + (place - below) * (ordered[above] - ordered[below]))


def percentile(ordered: Floats, confidence: float) -> Ends:
    """The central share of the replicates (Efron 1979). Assumes that they lie evenly about the value on some scale."""
    return quantile(ordered, (1 - confidence) / 2), quantile(ordered, (1 + confidence) / 2)


def bca(ordered: Floats, value: float, acceleration: float, confidence: float) -> Ends | None:
    """Efron's (1987) percentile interval, corrected for median bias and for a variance that moves with the value.

    Replicates that tie with the value count half. None where the method is undefined.
    """
    tolerance = 1e-9 * (ordered[-1] - ordered[0])
    below = np.searchsorted(ordered, [value - tolerance, value + tolerance]).mean() / len(ordered)
    if not tolerance or not 0 < below < 1:
        return None
    bias = special.ndtri(below)
    shifted = bias + z_value(confidence) * np.array([-1, 1])
    if (acceleration * shifted >= 1).any():
        return None
    low, high = special.ndtr(bias + shifted / (1 - acceleration * shifted))
    return quantile(ordered, low), quantile(ordered, high)


def studentized(shifts: Floats, errors: Floats, value: float, error: float, confidence: float) -> Ends | None:
    """The bootstrap-t interval, from each replicate's shift from the value and its own standard error.

    None when so many resamples have no spread that an end would be infinite.
    """
    with np.errstate(all="ignore"):
        pivots = shifts / errors
    if not error or np.isinf(pivots).mean() > (1 - confidence) / 2 or not np.isfinite(pivots).any():
        return None
    low, high = percentile(usable(pivots), confidence)
    return value - error * high, value - error * low
