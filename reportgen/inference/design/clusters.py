"""Clusters: rows that share a patient, a user or a document."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from reportgen.inference import constants, intervals
from reportgen.inference.arrays import Ends, Floats, Integers
from reportgen.inference.design.design import Influence, Units
from reportgen.inference.design.uncertainty import Uncertainty, moments
from reportgen.results import Reason


@dataclass(frozen=True, eq=False)
class Clusters(Units):
    """Assumes that the clusters are independent draws from those of interest. Rows, not clusters, count equally."""

    codes: Integers
    count: int
    prefix = "cluster"

    def allow_for(self, found: Uncertainty, influence: Influence) -> Uncertainty:
        found, shares = over_units(found, influence, self)
        doubts = found.doubts + _doubts(found.units, shares)
        return replace(found, effective_clusters=1 / float(shares @ shares), doubts=doubts)

    def textbook_intervals(
        self, value: float, influence: Influence, found: Uncertainty, bounds: Ends | None
    ) -> dict[str, Ends]:
        if self.count < 2:
            return {}
        t = intervals.t_value(found.confidence, self.count - 1)
        return {"cluster_robust": intervals.around(value, t * found.se)}


def clusters_of(codes: Integers) -> Clusters:
    present = np.bincount(codes) > 0
    return Clusters((np.cumsum(present) - 1)[codes], int(present.sum()))


def over_units(found: Uncertainty, influence: Influence, units: Units) -> tuple[Uncertainty, Floats]:
    """The uncertainty when only whole units are independent, and each unit's share of the say.

    `se` is Liang and Zeger's (1986) sandwich over the units' totals. The design effect takes the larger of two
    small-sample variances: a first-order jackknife over units, and the one that the correlation pooled over all units
    implies.
    """

    def by_unit(values: Floats | None) -> Floats:
        return np.bincount(units.codes, values, units.count).astype(np.float64)

    values, row_share, n = influence.values, influence.row_share, found.rows
    squares = float(values @ values)
    totals = by_unit(values)
    totals[np.abs(totals) < 1e-11 * sqrt(squares)] = 0
    of_units = moments(totals)
    # Each unit's share of the say, and of the variance if its rows were independent, or were copies.
    shares, if_independent = by_unit(row_share), by_unit(None if row_share is None else row_share**2)
    if_independent /= shares.sum() ** 2
    shares /= shares.sum()
    if_copies = shares**2
    concentration = float(if_copies.sum())

    # Leaving each unit out in turn undoes the pull of large units towards the estimate.
    left_out = totals / (1 - np.minimum(shares, constants.MOST_LEFT_OUT_SHARE))
    variance = float(left_out @ left_out) * (1 - min(concentration, constants.MOST_CONCENTRATION))
    # A few large units can look tame by chance, so also ask what the correlation seen in all units implies for them.
    per_share = np.divide(1, shares, out=np.zeros(units.count), where=shares > 1e-12)
    possible = squares * float(per_share @ (if_copies - if_independent)) / if_independent.sum()
    seen = float(per_share @ (left_out * totals - by_unit(values**2)))
    correlation = min(max(seen / possible, 0), 1) if possible > 1e-9 * squares else 0.0
    expected = (1 - correlation) * if_independent + correlation * if_copies
    variance = max(variance, squares * expected.sum() / if_independent.sum())

    # Between Satterthwaite's degrees of freedom and the number of equal units; fewer when few carry the variance.
    degrees = sqrt(expected.sum() ** 2 / float(expected @ expected) / concentration) - 1
    if of_units.n_over_kurtosis:
        degrees = min(degrees, constants.DEGREES_PER_CARRYING_UNIT * (of_units.n_over_kurtosis + 1))
    # With no variation to measure it by, the rows of a unit count as copies.
    effect = max(1.0, variance / (n * found.naive_se) ** 2) if found.naive_se else concentration / if_independent.sum()
    found = replace(
        found,
        se=sqrt(of_units.squares * units.count / max(units.count - 1, 1)) / n,
        design_effect=float(effect),
        degrees=max(degrees, 1),
        skewness=of_units.skewness,
        units=int(np.count_nonzero(per_share)),
        is_grouped=True,
        allows_interval=units.count > 1,
    )
    return found, shares


def _doubts(clusters: int, shares: Floats) -> tuple[Reason, ...]:
    effective = 1 / float(shares @ shares)
    if clusters < constants.FEWEST_CLUSTERS:
        return (Reason("few_clusters", count=clusters, counted="clusters", enough=constants.FEWEST_CLUSTERS),)
    if shares.max() > constants.LARGEST_CLUSTER_SHARE:
        return (Reason("dominant_cluster", count=float(shares.max())),)
    if effective < constants.FEWEST_EFFECTIVE_CLUSTERS:
        return (Reason("uneven_clusters", count=round(effective), counted="clusters"),)
    return ()
