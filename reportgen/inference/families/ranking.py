"""Statistics of how scores order the positives among the negatives."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from math import hypot, sqrt

import numpy as np

from reportgen.inference import constants, intervals, paired
from reportgen.inference.arrays import Ends, Flags, Floats
from reportgen.inference.contrasts import Contrast
from reportgen.inference.design import Uncertainty
from reportgen.inference.estimation import Estimation
from reportgen.inference.families.mean import Tail, row_mean
from reportgen.inference.families.statistic import Statistic
from reportgen.inference.orders import ScoreOrder, running_total, terms_over_classes
from reportgen.inference.schemes import MOST_UNITS
from reportgen.inference.tallies import Term
from reportgen.results import Reason
from reportgen.results.estimates import Counted

# With this many in each class, a replicate is its linear approximation to well within Monte Carlo error.
_FEWEST_FOR_LINEAR = 2_000


class RankStatistic(Statistic):
    """The mean of a measure over one order, or over each class's order against the rest."""

    merges_positives: bool

    def __init__(self, orders: Sequence[ScoreOrder]) -> None:
        self.orders = orders
        self.n = len(orders[0].step)
        self.values = [self._of_steps(order) for order in orders]
        self.value = float(np.mean(self.values))
        self.smallest_class = min(min(order.positive_rows, order.negative_rows) for order in orders)

    @staticmethod
    @abstractmethod
    def of_levels(positives: Floats, above: Floats, tied: Floats | None = None) -> Floats: ...

    @staticmethod
    @abstractmethod
    def influence_in(order: ScoreOrder, value: float) -> Floats: ...

    @cached_property
    def terms(self) -> tuple[Term, ...]:  # type: ignore[override]
        if self.n > MOST_UNITS and self.smallest_class >= _FEWEST_FOR_LINEAR:
            return row_mean(self.value + self.influence(), Tail(), self.orders[0].weights).terms
        if len(self.orders) > 1:
            return terms_over_classes(self.orders, self.of_levels)
        return (self.orders[0].term(self.of_levels, merges_positives=self.merges_positives),)

    def _of_steps(self, order: ScoreOrder) -> float:
        at_steps = (order.positives_at, np.zeros(len(order.positives_at)), order.negatives_at)
        return min(float(self.of_levels(*(counts[:, None] for counts in at_steps))[0]), 1.0)

    def influence(self) -> Floats:
        total = np.zeros(self.n)
        for order, value in zip(self.orders, self.values, strict=True):
            total += self.influence_in(order, value)
        return np.where(np.abs(total) > 1e-11, total, 0) / len(self.orders)

    def row_share(self) -> Floats:
        return np.asarray(sum(np.where(o.is_positive, 1 / o.positives, 1 / o.negatives) for o in self.orders))

    def scarcest(self) -> tuple[Counted, int]:
        first = self.orders[0]
        few_negatives = len(self.orders) == 1 and first.negative_rows < first.positive_rows
        return "negatives" if few_negatives else "positives", self.smallest_class

    def doubts(self, uncertainty: Uncertainty) -> list[Reason]:
        if too_few := super().doubts(uncertainty):
            return too_few
        (counted, count), carrying = self.scarcest(), uncertainty.n_over_kurtosis
        if count >= constants.AMPLE_FOR_A_RANKING or carrying >= constants.FEWEST_CARRYING_A_RANKING:
            return []
        if not uncertainty.naive_se:
            return [Reason("few", count=count, counted=counted)]
        return [Reason("few_rows_decide", count=max(1, round(carrying)))]

    def instability(self, own: Estimation, halved: Estimation) -> float:
        """A ranking ignores scale, so a model of pure noise and its half still correlate by 1/√2: a share of 2 − √2."""
        return super().instability(own, halved) / (2 - sqrt(2))

    def _score_interval(
        self, curve: Callable[[float], float], prior: constants.VariancePrior, uncertainty: Uncertainty
    ) -> Ends:
        """A score interval whose variance is the one seen at the value, and follows `curve` away from it.

        When few rows carry the variance it is often far too small, so it is raised towards the prior's.
        """
        value, z = self.value, uncertainty.z
        carrying = min(uncertainty.n_over_kurtosis, self.smallest_class)
        seen = 0.0
        if 0 < value < 1:
            variance = uncertainty.naive_se**2 / uncertainty.weighting_effect
            seen = variance / curve(value) * (1 + constants.RANKING_VARIANCE_BIAS / max(carrying, 2))
        trust = constants.PERFECT_ORDER_TRUST if value == 1 else carrying**2 / (carrying**2 + prior.strength**2)
        fraction = uncertainty.effective_fraction

        def variance_at(at: float) -> float:
            usual = min(prior.most, sqrt((1 - at) / prior.taper))
            return curve(at) * max(seen, trust * seen + (1 - trust) * usual) / fraction

        low, high = intervals.score_interval(value, variance_at, z, 0, 1)
        reach = constants.RANKING_UPPER_REACH * z * uncertainty.naive_se / sqrt(uncertainty.dependence_fraction)
        return low, max(high, min(value + reach, 1 - (1 - value) * constants.RANKING_UPPER_GAP))


class RocAuc(RankStatistic):
    """The chance that a positive outscores a negative, with ties counted half."""

    merges_positives = True

    @staticmethod
    def of_levels(positives: Floats, above: Floats, tied: Floats | None = None) -> Floats:
        passed = running_total(above, tied)
        positives = positives.astype(np.float64)
        misordered = np.einsum("ij,ij->j", positives, passed if tied is None else passed - tied / 2)
        return np.asarray(1 - misordered / (np.einsum("ij->j", positives) * passed[-1]))

    @staticmethod
    def influence_in(order: ScoreOrder, value: float) -> Floats:
        """From the placement values of DeLong, DeLong and Clarke-Pearson (1988)."""
        positives, negatives = order.positives_at, order.negatives_at
        beats = 1 - (np.cumsum(negatives) - negatives / 2) / order.negatives
        beaten_by = (np.cumsum(positives) - positives / 2) / order.positives
        rows = len(order.step)
        return order.by_row((beats - value) * (rows / order.positives), (beaten_by - value) * (rows / order.negatives))

    def interval(self, uncertainty: Uncertainty) -> tuple[str, Ends]:
        def newcombe(auc: float) -> float:
            variances = (intervals.newcombe_variance(auc, order.positives, order.negatives) for order in self.orders)
            return sum(variances) / len(self.orders) ** 2

        return "delong_newcombe", self._score_interval(newcombe, constants.AUC_PRIOR, uncertainty)

    def textbook_intervals(self, influence: Floats, uncertainty: Uncertainty) -> dict[str, Ends]:
        if len(self.orders) > 1:
            return {}
        order, found = self.orders[0], {}
        if (error := delong_error(influence, order.is_positive)) is not None:
            found["delong"] = intervals.clip(intervals.around(self.value, uncertainty.z * error), 0, 1)
            if 0 < self.value < 1:
                found["delong_logit"] = intervals.on_logit_scale(self.value, uncertainty.z * error)
        sizes = order.positive_rows, order.negative_rows
        return found | {"newcombe_score": intervals.newcombe_score(self.value, *sizes, uncertainty.confidence)}

    def compare(self, own: Estimation, other: Estimation) -> Contrast:
        difference = own.value - other.value
        error = self._delong(own.difference_from(other)[0].values, own.uncertainty)
        if error and self.smallest_class >= constants.FEWEST_FOR_DELONG:
            contrast = Contrast(difference, intervals.around(difference, own.uncertainty.z * error), "delong")
        else:
            contrast = super().compare(own, other)
        return replace(contrast, p_value=paired.two_sided_p(difference / error), test="delong") if error else contrast

    def compare_with_constant(self, own: Estimation, constant: float) -> Contrast:
        contrast = super().compare_with_constant(own, constant)
        if error := self._delong(own.influence.values, own.uncertainty):
            return replace(contrast, p_value=paired.two_sided_p((own.value - constant) / error), test="delong")
        return contrast

    def _delong(self, influence: Floats, uncertainty: Uncertainty) -> float | None:
        """DeLong's test is for one order of plain independent rows."""
        if uncertainty.sources or len(self.orders) > 1:
            return None
        return delong_error(influence, self.orders[0].is_positive)


class AveragePrecision(RankStatistic):
    """The mean, over the positives, of the precision at each one's own score."""

    merges_positives = False

    @staticmethod
    def of_levels(positives: Floats, above: Floats, tied: Floats | None = None) -> Floats:
        found, flagged = running_total(positives), running_total(above, tied)
        flagged += found
        total = found[-1].copy()
        # The first levels of a resample can be empty, and then add nothing.
        found /= np.maximum(flagged, 1e-300, out=flagged)
        return np.asarray(np.einsum("ij,ij->j", positives.astype(np.float64), found) / total)

    @staticmethod
    def influence_in(order: ScoreOrder, value: float) -> Floats:
        positives = order.positives_at
        flagged = np.cumsum(positives + order.negatives_at)
        precision = np.cumsum(positives) / flagged
        at_or_below = np.cumsum((positives / flagged)[::-1])[::-1]
        diluted = np.cumsum((positives * precision / flagged)[::-1])[::-1]
        scale = len(order.step) / order.positives
        return order.by_row((precision - value + at_or_below - diluted) * scale, -diluted * scale)

    def interval(self, uncertainty: Uncertainty) -> tuple[str, Ends]:
        """A score interval on a binomial curve over the positives, with room for the estimate's upward bias."""
        classes = len(self.orders)
        trials = classes**2 / sum(1 / order.positives for order in self.orders)
        low, high = self._score_interval(
            lambda ap: ap * (1 - ap) / trials, constants.AVERAGE_PRECISION_PRIOR, uncertainty
        )
        rows = np.array([order.positive_rows for order in self.orders])
        if classes > 1:
            # The other classes say nothing of a tiny one, whose own value could be almost anything.
            variance = float((constants.TINY_CLASS_VARIANCE / rows[rows < constants.FEWEST_OF_A_KIND]).sum())
            unseen = uncertainty.z * sqrt(variance / uncertainty.dependence_fraction) / classes
            low, high = min(low, self.value - unseen), self.value + hypot(high - self.value, unseen)
        # Each positive counts towards its own precision, which flatters a class that has few. Against
        # heavier negatives it has as few as would weigh the same.
        values = np.array(self.values)
        effective = np.minimum(rows, [order.positives / order.usual_negative_weight() for order in self.orders])
        bias = (1 - values) * np.minimum(1, constants.AVERAGE_PRECISION_BIAS_FADE * values) / effective
        return "score", (low - float(bias.mean()), high)


def delong_error(influence: Floats, is_positive: Flags) -> float | None:
    """DeLong's standard error, from the influence values of an AUC or of a difference of two."""
    sides = (influence[is_positive], influence[~is_positive])
    if min(map(len, sides)) < 2:
        return None
    return float(np.sqrt(sum(side @ side * len(side) / (len(side) - 1) for side in sides)) / len(influence))
