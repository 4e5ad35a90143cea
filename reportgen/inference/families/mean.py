"""Statistics that are a mean of one number for each row, or a ratio of two such means."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import exp, expm1, hypot, log, sqrt
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from reportgen.inference import constants, contrasts, intervals
from reportgen.inference.arrays import Ends, Floats
from reportgen.inference.betting import betting_interval
from reportgen.inference.contrasts import Contrast
from reportgen.inference.design import SamplingDesign, Uncertainty
from reportgen.inference.design.uncertainty import moments
from reportgen.inference.estimation import Estimation
from reportgen.inference.families.statistic import Statistic, Undefined
from reportgen.inference.schemes import Scheme
from reportgen.inference.tallies import Formula, Tally, Term, slope
from reportgen.results import Reason

_RULES = {
    "signed": constants.SIGNED_TAIL,
    "positive": constants.POSITIVE_TAIL,
    "absolute_error": constants.POSITIVE_TAIL,
    "squared_error": constants.SQUARED_TAIL,
    "brier": constants.BRIER_TAIL,
    "log_loss": constants.LOG_LOSS_TAIL,
}


@dataclass(frozen=True)
class Tail:
    """What is known beforehand about the large values that a sample may have missed. Only "signed" can be negative."""

    kind: Literal["signed", "positive", "absolute_error", "squared_error", "brier", "log_loss"] = "signed"
    bounds: Ends | None = None


class RatioSums(Tally):
    """The sums for a ratio and for its standard error, in any resample of rows or of groups."""

    def __init__(self, numerator: Floats, denominator: Floats | None, tail: Tail, weights: Floats | None) -> None:
        self.numerator = numerator
        self.denominator = denominator
        self.tail = tail
        self.scale = 1.0 if denominator is None else float(np.average(denominator, weights=weights))
        if not self.scale:
            raise Undefined("too_large")
        with np.errstate(over="ignore", invalid="ignore"):
            self.ratio = float(np.average(numerator, weights=weights)) / self.scale
        # Fourth powers of the influence values must stay finite.
        if not max(abs(numerator.max()), abs(numerator.min()), self.scale) / min(self.scale, 1) < 1e70:
            raise Undefined("too_large")
        self.replicate = Term(self, lambda sums: self.ratio + sums[0] / sums[1])
        self.error = Term(self, _ratio_error)

    def deviations(self) -> Floats:
        if self.denominator is not None:
            return self.numerator - self.ratio * self.denominator
        # The computed mean of a constant can miss it in the last digit, which would pass for spread.
        return self.numerator - self.ratio if np.ptp(self.numerator) else np.zeros(len(self.numerator))

    def matrix(self, scheme: Scheme) -> Floats:
        top = scheme.sums(self.deviations())
        if self.denominator is None and scheme.codes is None and scheme.weights is None:
            return np.array([top, np.ones(scheme.size), top * top])
        bottom = scheme.sums(np.ones(len(self.numerator)) if self.denominator is None else self.denominator)
        return np.array([top, bottom, top * top, top * bottom, bottom * bottom])


def _ratio_error(sums: NDArray[Any]) -> NDArray[Any]:
    """The standard error within a resample, without the factor n/(n-1)."""
    top, bottom, squares = sums[:3]
    products, bottom_squares = sums[3:] if len(sums) > 3 else (top, bottom)
    shift = top / bottom
    variance = squares - 2 * shift * products + shift * shift * bottom_squares
    return np.asarray(np.sqrt(np.where(variance > 1e-12 * squares, variance, 0)) / bottom)


class Ratio(Statistic):
    """A ratio of means, passed through a monotone `transform`. `exact` replaces its replicates."""

    def __init__(
        self,
        sums: RatioSums,
        transform: Formula | None = None,
        *,
        exact: Term | None = None,
        is_linear: bool = True,
    ) -> None:
        self.sums = sums
        self.transform: Formula = transform or (lambda ratio: ratio)
        self.is_mean = is_linear and sums.denominator is None
        self.bounds = sums.tail.bounds if self.is_mean else None
        self.value = float(self.transform(np.array(sums.ratio)))
        self.n = len(sums.numerator)
        self.terms = (exact or Term(sums, lambda totals: self.transform(sums.replicate.formula(totals))),)
        self.helpers = (sums.replicate, sums.error)

    def influence(self) -> Floats:
        return self.sums.deviations() * (self._steepness() / self.sums.scale)

    def _steepness(self) -> float:
        """How fast the statistic moves with the ratio."""
        return float(slope(self.transform, np.array(self.sums.ratio)))

    def interval(self, uncertainty: Uncertainty) -> tuple[str, Ends] | None:
        """A score-type t interval for the ratio, whose variance grows towards the long tail, then transformed.

        A ratio with a denominator is done on the log scale, unless strata fix most of the denominator and leave it as
        good as a mean. Assumes that the sample shows the kinds of value that occur, but for the few large mistakes
        that `_room_for_the_unseen` allows.
        """
        tail, ratio, t = self.sums.tail, self.sums.ratio, uncertainty.t
        rule, effective_rows = _RULES[tail.kind], uncertainty.effective_rows
        steepness = self._steepness() if uncertainty.naive_se else 1.0
        error, skewness = uncertainty.corrected_se / abs(steepness), uncertainty.corrected_skewness * np.sign(steepness)
        if not error and tail.kind not in ("brier", "log_loss"):
            if tail.bounds is None:
                return None
            method, ends = "hoeffding", intervals.hoeffding(ratio, effective_rows, tail.bounds, uncertainty.confidence)
        elif self.sums.denominator is not None and not uncertainty.is_stratified:
            below, above = intervals.skewed_sides(error / ratio, skewness, constants.LOG_RATIO_LONG_SIDE, 0.0, t)
            method, ends = "skew_score", (ratio * exp(-below), ratio * exp(min(above, 50)))
        else:
            if rule.least_skewness:
                skewness = max(skewness, rule.least_skewness / sqrt(effective_rows))
            short_side = 0.0 if tail.kind == "signed" else constants.SHORT_SIDE
            below, above = intervals.skewed_sides(error, skewness, rule.long_side, short_side, t)
            room = _room_for_the_unseen(tail.kind, ratio, uncertainty)
            # Outliers come on top of the ordinary misses' own luck, whereas mistakes are most of a probability's loss.
            above = max(above, hypot(t * error, room) if tail.kind == "absolute_error" else room)
            if tail.kind == "absolute_error" and uncertainty.effective_clusters:
                above = max(above, _unseen_misses(ratio, uncertainty.z**2 / 2 / uncertainty.effective_clusters))
            method, ends = "skew_score", (ratio - below, ratio + above)
        ends = intervals.clip(ends, *(tail.bounds or (-np.inf if tail.kind == "signed" else 0, np.inf)))
        low, high = self.transform(np.array(ends))
        return method, (low, high)

    def with_extreme_clusters(self, share: float, clusters: float, limits: Ends) -> Ends:
        """An extreme cluster is all confident mistakes, lies at a known bound, or is the far end of the longer tail."""
        sums, kind = self.sums, self.sums.tail.kind
        if kind in ("brier", "log_loss"):
            extremes = sums.ratio, max(_confident_mistake(kind, sums.ratio), sums.ratio)
        elif sums.tail.bounds:
            extremes = sums.tail.bounds
        else:
            size = max(1, round(self.n / clusters))
            ordered = np.partition(sums.numerator, (size - 1, self.n - size)) / sums.scale
            lowest, highest = float(ordered[:size].mean()), float(ordered[-size:].mean())
            extremes = sums.ratio, max(lowest, highest, key=lambda extreme: abs(extreme - sums.ratio))
        low, high = self.transform(sums.ratio + share * (np.array(extremes) - sums.ratio))
        return float(low), float(high)

    def textbook_intervals(self, influence: Floats, uncertainty: Uncertainty) -> dict[str, Ends]:
        if self.bounds is None:
            return {}
        variance = uncertainty.naive_se**2 * self.n
        found = intervals.distribution_free(self.value, variance, self.n, self.bounds, uncertainty.confidence)
        return found | {"betting": betting_interval(self.sums.numerator, self.bounds, uncertainty.confidence)}

    def errors_in_resamples(self, replicates: Floats, drawn: Mapping[Term, Floats], design: SamplingDesign) -> Floats:
        return np.abs(slope(self.transform, drawn[self.sums.replicate])) * drawn[self.sums.error]

    def doubts(self, uncertainty: Uncertainty) -> list[Reason]:
        if too_few := super().doubts(uncertainty):
            return too_few
        if not uncertainty.naive_se:
            return [Reason("no_variation")]
        rule, numerator = _RULES[self.sums.tail.kind], self.sums.numerator
        carrying = uncertainty.n_over_kurtosis
        if self.sums.denominator is not None and np.ptp(numerator):
            # The spread of the denominator can hide a long tail in the numerator.
            carrying = min(carrying, moments(numerator - numerator.mean()).n_over_kurtosis)
        if carrying < rule.fewest_carrying and self.n >= min(rule.fewest_rows, constants.POSITIVE_TAIL.fewest_rows):
            return [Reason("few_rows_decide", count=max(1, round(carrying)), enough=rule.fewest_carrying)]
        if self.n < rule.fewest_rows:
            code = "unseen_tail" if self.sums.tail.kind == "squared_error" else "few"
            return [Reason(code, count=self.n, counted="cases", enough=rule.fewest_rows)]
        is_squared = self.sums.tail.kind == "squared_error"
        if is_squared and uncertainty.effective_clusters and uncertainty.units < rule.fewest_rows:
            return [Reason("unseen_tail", count=uncertainty.units, counted="clusters", enough=rule.fewest_rows)]
        return []

    def compare(self, own: Estimation, other: Estimation) -> Contrast:
        difference, (_, uncertainty) = own.value - other.value, own.difference_from(other)
        if difference and not uncertainty.naive_se and own.ends:
            # The same gap on every row: all that is left to doubt is its sign, as in a run of coin tosses.
            p_value = min(1.0, 2 * 0.5 ** (uncertainty.units / uncertainty.inflation))
            return Contrast(difference, (difference, difference), "sign_test", p_value, "sign_test")
        return contrasts.paired_t(difference, uncertainty, other.statistic.unseen_se(other))

    def compare_with_baseline(self, own: Estimation, baseline: Estimation) -> Contrast:
        return self.compare(own, baseline)


def _room_for_the_unseen(kind: str, mean_loss: float, uncertainty: Uncertainty) -> float:
    """What the few large mistakes that a sample can happen to lack would add to its mean."""
    lacking = constants.UNSEEN_MISTAKES * intervals.t_value(uncertainty.confidence, max(uncertainty.rows - 1, 1)) ** 2
    if kind in ("brier", "log_loss"):
        return lacking * _confident_mistake(kind, mean_loss) / uncertainty.effective_rows
    if kind == "absolute_error":
        return _unseen_misses(mean_loss, lacking * uncertainty.weighting_effect / uncertainty.rows)
    return 0.0


def _unseen_misses(mean_miss: float, share: float) -> float:
    return mean_miss * (constants.UNSEEN_MISS_SIZE - 1) * min(share, 1 / constants.UNSEEN_MISS_RARITY)


def _confident_mistake(kind: str, mean_loss: float) -> float:
    """The loss of a probability that is as confident as the typical one, but wrong."""
    if kind == "brier":
        return max(1 - sqrt(mean_loss), constants.UNSEEN_BRIER_MISS) ** 2
    return max(-log(-expm1(-max(mean_loss, 1e-6))), constants.UNSEEN_LOG_LOSS)


def row_mean(values: Floats, tail: Tail, weights: Floats | None) -> Ratio:
    return Ratio(RatioSums(values, None, tail, weights))
