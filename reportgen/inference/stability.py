"""The population stability index of two independent samples, and how large chance alone makes it."""

from typing import NamedTuple

import numpy as np
from scipy import special

from reportgen.inference.arrays import Floats, Integers
from reportgen.inference.design import SamplingDesign


class Banded(NamedTuple):
    """A sample, with the band that each of its rows falls in."""

    codes: Integers
    design: SamplingDesign

    def totals(self, bands: int) -> Floats:
        return np.bincount(self.codes, self.design.weights, bands).astype(np.float64)


def stability_index(first: Banded, second: Banded, bands: int) -> float:
    """Σ (a − b) ln(a / b) over the bands' shares. An empty band counts as half a case, to keep it finite."""
    totals = (sample.totals(bands) for sample in (first, second))
    a, b = (np.where(total > 0, total, 0.5) / total.sum() for total in totals)
    return float((a - b) @ np.log(a / b))


def by_chance(first: Banded, second: Banded, bands: int, confidence: float) -> tuple[float, float]:
    """The index's mean and upper quantile when both samples come from one population.

    For independent rows it is (1/n + 1/m) χ² on one degree fewer than the bands (Yurdakul and Naranjo 2020). For other
    designs the χ² is scaled to the mean and variance that they imply (Rao and Scott 1981).
    """
    shares = (first.totals(bands) + second.totals(bands)) / (len(first.codes) + len(second.codes))
    scaled = (_covariance(first, shares) + _covariance(second, shares)) / np.sqrt(np.outer(shares, shares))
    mean = float(np.trace(scaled))
    degrees = mean**2 / float((scaled**2).sum())
    return mean, mean / degrees * float(special.chdtri(degrees, 1 - confidence))


def _covariance(sample: Banded, shares: Floats) -> Floats:
    """Of the sample's shares: the design's sandwich estimate, unless that is less than for independent equal rows."""
    rows, bands, design = len(sample.codes), len(shares), sample.design
    plain = (np.diag(shares) - np.outer(shares, shares)) / rows
    if design.has_plain_rows:
        return plain
    own = sample.totals(bands) / rows
    if design.units:
        count = design.units.count
        totals = np.bincount(design.units.codes * np.intp(bands) + sample.codes, design.weights, count * bands)
        totals = totals.reshape(count, bands)
        deviations = totals - np.outer(totals.sum(axis=1), own)
        seen = deviations.T @ deviations * count / max(count - 1, 1) / rows**2
    else:
        assert design.weights is not None
        deviations = np.eye(bands) - own
        seen = (deviations.T * np.bincount(sample.codes, design.weights**2, bands)) @ deviations / rows**2
    return np.asarray(max(seen, plain, key=lambda covariance: float(np.diag(covariance) @ (1 / shares))))
