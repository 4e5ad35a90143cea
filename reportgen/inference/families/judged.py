"""A mean of human labels that only a random few rows have, sharpened by a judge's score on every row."""

from dataclasses import replace
from math import hypot, sqrt

import numpy as np

from reportgen.inference import constants, contrasts, intervals
from reportgen.inference.arrays import Ends, Floats
from reportgen.inference.contrasts import Contrast
from reportgen.inference.design import Uncertainty
from reportgen.inference.estimation import Estimation
from reportgen.inference.families.proportion import modified_wilson
from reportgen.inference.families.statistic import Statistic, Undefined
from reportgen.results import Reason
from reportgen.results.estimates import Counted


class JudgedMean(Statistic):
    """Prediction-powered inference with power tuning (Angelopoulos, Duchi and Zrnic 2023).

    The value is the mean of λ·judge over the unlabelled rows, plus the mean of human − λ·judge over the labelled ones.
    It assumes nothing of the judge, but that the labelled rows are a random choice. `human` is NaN on the others.
    """

    def __init__(
        self, human: Floats, judge: Floats, weights: Floats | None, limits: Ends | None = None, is_share: bool = False
    ) -> None:
        self.human, self.judge, self.weights = human, judge, weights
        self.is_share = is_share
        self.limits = (0.0, 1.0) if is_share else limits
        self.is_labelled = labelled = ~np.isnan(human)
        self.n = int(labelled.sum())
        if self.n < constants.FEWEST_OF_A_KIND:
            raise Undefined("too_few_labels")
        each = np.ones(len(human)) if weights is None else weights
        self.judge_weight = _tuned_weight(human, judge, each)
        terms = np.where(labelled, human - self.judge_weight * judge, self.judge_weight * judge)
        total, self._influence = 0.0, np.zeros(len(human))
        for part in (labelled, ~labelled) if self.judge_weight else (labelled,):
            mean = float(np.average(terms[part], weights=each[part]))
            total += mean
            if np.ptp(terms[part]):
                self._influence[part] = (terms[part] - mean) * each.sum() / each[part].sum()
        self.value = float(np.clip(total, *self.limits)) if self.limits else total

    def influence(self) -> Floats:
        """With λ held fixed, as its own noise is of a lower order."""
        return self._influence

    def row_share(self) -> Floats:
        return self.is_labelled.astype(np.float64)

    def scarcest(self) -> tuple[Counted, int]:
        return "labels", self.n

    def refine(self, uncertainty: Uncertainty) -> Uncertainty:
        """The labels alone fit the mean and λ."""
        return replace(uncertainty, degrees=min(uncertainty.degrees, self.n - 2))

    def unseen_se(self, own: Estimation) -> float:
        return self._unseen_se(own.uncertainty)

    def _unseen_se(self, uncertainty: Uncertainty) -> float:
        """A few labels can happen to lack the rows on which the judge is wrong, and λ was fitted to them."""
        size = 1.0 if self.is_share else 2 * float(np.nanstd(self.human))
        labels = self.n / (uncertainty.design_effect * uncertainty.kish_effect)
        disagreements = constants.UNSEEN_DISAGREEMENTS * (self.judge_weight * size / labels) ** 2
        return sqrt(disagreements + uncertainty.corrected_se**2 * 2 / (self.n - 2))

    def interval(self, uncertainty: Uncertainty) -> tuple[str, Ends] | None:
        """For a share, Wilson's on the labels that would give this standard error. Otherwise the skew-adjusted t."""
        error, value = hypot(uncertainty.corrected_se, self._unseen_se(uncertainty)), self.value
        if self.is_share:
            trials = self.n * uncertainty.effective_fraction
            if error and 0 < value < 1:
                trials = min(value * (1 - value) * (uncertainty.z / uncertainty.t / error) ** 2, uncertainty.rows)
            return "ppi_adjusted", modified_wilson(value * trials, trials, uncertainty.confidence)[1]
        if not error:
            return None
        long_side = constants.SIGNED_TAIL.long_side
        below, above = intervals.skewed_sides(error, uncertainty.corrected_skewness, long_side, 0.0, uncertainty.t)
        return "ppi_adjusted", intervals.clip((value - below, value + above), *(self.limits or (-np.inf, np.inf)))

    def textbook_intervals(self, influence: Floats, uncertainty: Uncertainty) -> dict[str, Ends]:
        return {"ppi": intervals.around(self.value, uncertainty.z * sqrt(influence @ influence) / len(influence))}

    def doubts(self, uncertainty: Uncertainty) -> list[Reason]:
        if self.n < constants.FEWEST_HUMAN_LABELS:
            return [Reason("few", count=self.n, counted="labels", enough=constants.FEWEST_HUMAN_LABELS)]
        if self.is_share:
            return []
        if not uncertainty.naive_se:
            return [Reason("no_variation")]
        if (carrying := uncertainty.n_over_kurtosis) < (enough := constants.SIGNED_TAIL.fewest_carrying):
            return [Reason("few_rows_decide", count=max(1, round(carrying)), enough=enough)]
        return []

    def compare(self, own: Estimation, other: Estimation) -> Contrast:
        """Where the same rows are labelled, λ is tuned afresh on the differences.

        A judge that only knows which questions are hard helps with each mean, but would add noise to their difference.
        """
        rival = other.statistic
        if not isinstance(rival, JudgedMean) or not np.array_equal(self.is_labelled, rival.is_labelled):
            return super().compare(own, other)
        gap = JudgedMean(self.human - rival.human, self.judge - rival.judge, self.weights)
        uncertainty = replace(own, statistic=gap, limits=(-np.inf, np.inf), choice=None).uncertainty
        return contrasts.paired_t(gap.value, uncertainty, gap._unseen_se(uncertainty))


def _tuned_weight(human: Floats, judge: Floats, weights: Floats) -> float:
    """The λ from 0 to 1 with the least variance: cov(human, judge) / ((1 + n/N)·var(judge)), for n labelled rows."""
    labelled = ~np.isnan(human)
    if np.count_nonzero(~labelled) < 2 or not np.ptp(judge) or not np.ptp(human[labelled]):
        return 0.0
    covariance = np.cov(human[labelled], judge[labelled], ddof=0, aweights=weights[labelled])[0, 1]
    unlabelled_share = weights[~labelled].sum() / weights.sum()
    return float(np.clip(unlabelled_share * covariance / np.cov(judge, aweights=weights), 0, 1))
