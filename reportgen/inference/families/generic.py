"""Any statistic that can evaluate itself under row weights. All that is known of it comes from resampling."""

from dataclasses import replace
from math import sqrt

import numpy as np

from reportgen.inference import bootstrap, constants, contrasts, intervals
from reportgen.inference.arrays import Ends, Floats
from reportgen.inference.contrasts import Contrast
from reportgen.inference.design import Uncertainty
from reportgen.inference.design.uncertainty import moments
from reportgen.inference.estimation import Estimation
from reportgen.inference.families.statistic import Statistic, Undefined
from reportgen.inference.tallies import Term
from reportgen.results import Reason
from reportgen.results.estimates import Counted

# The resamples' shape is read at this level at most, since further out there are too few of them.
_SHAPE_LEVEL = 0.95


class Resampled(Statistic):
    """Assumes that the bootstrap is consistent for the statistic, and is fragile where its resamples show otherwise.

    It has no influence values, so a per-row loss of the same model stands in for them. From that the design takes
    its degrees of freedom, its small-sample corrections and its doubts; the variance itself is the resamples'.
    """

    needs_resamples = True

    def __init__(
        self, value: float, term: Term, stand_in: Floats, scarcest: tuple[Counted, int], *, may_have_tail: bool = False
    ) -> None:
        """With `may_have_tail`, a few extreme rows may decide it, as they cannot a quantile or a bounded measure."""
        if not np.isfinite(value):
            raise Undefined("no_value")
        self.value, self.terms, self.n = value, (term,), len(stand_in)
        self._stand_in, self._scarcest, self.may_have_tail = stand_in, scarcest, may_have_tail

    def influence(self) -> Floats:
        return self._stand_in

    def scarcest(self) -> tuple[Counted, int]:
        return self._scarcest

    def refine(self, uncertainty: Uncertainty) -> Uncertainty:
        assert uncertainty.replicates is not None
        values = bootstrap.usable(uncertainty.replicates)
        # Sums in another order differ in their last digits, which is no variation.
        if len(values) < 2 or values[-1] - values[0] <= 1e-12 * abs(self.value):
            return replace(uncertainty, naive_se=0.0, se=0.0, skewness=0.0, row_skewness=0.0)
        spread = moments(values - values.mean())
        se = sqrt(spread.squares / (len(values) - 1) * uncertainty.units / max(uncertainty.units - 1, 1))
        skewness = spread.skewness * sqrt(len(values))
        # The stand-in tells how much of the design effect the resamples hold already, and the rest is added to them.
        resampled_effect = (uncertainty.se / uncertainty.naive_se) ** 2 if uncertainty.naive_se else np.inf
        naive_se = se / sqrt(min(max(resampled_effect, 1), uncertainty.design_effect))
        return replace(uncertainty, naive_se=naive_se, se=se, skewness=skewness, row_skewness=skewness)

    def interval(self, uncertainty: Uncertainty) -> tuple[str, Ends] | None:
        """On each side, the further of a t interval that leans with the skewness, and the percentile expanded to t.

        The percentile interval alone is too narrow for a small sample (Hesterberg 2015), most of all on the long side.
        """
        if not uncertainty.naive_se:
            return None
        assert uncertainty.replicates is not None
        ordered, level = bootstrap.usable(uncertainty.replicates), min(uncertainty.confidence, _SHAPE_LEVEL)
        error, t = uncertainty.corrected_se, uncertainty.t
        leans = constants.POSITIVE_TAIL.long_side, constants.SHORT_SIDE
        below, above = intervals.skewed_sides(error, _tail_skewness(uncertainty), *leans, t)
        expansion = t / intervals.z_value(level) * error / uncertainty.se
        low, high = bootstrap.percentile(ordered, level)
        below, above = max(below, (self.value - low) * expansion), max(above, (high - self.value) * expansion)
        # Many resamples at the very edge mark a limit that the statistic cannot pass, such as a share of 1.
        limits = low if low == ordered[0] else -np.inf, high if high == ordered[-1] else np.inf
        return "expanded_bootstrap", intervals.clip((self.value - below, self.value + above), *limits)

    def doubts(self, uncertainty: Uncertainty) -> list[Reason]:
        counted, count = self._scarcest
        enough = constants.FEWEST_TO_RESAMPLE_A_TAIL if self.may_have_tail else constants.FEWEST_TO_RESAMPLE
        if self.n < enough:
            return [Reason("few", count=self.n, counted="cases", enough=enough)]
        if count < constants.FEWEST_OF_A_CLASS_TO_RESAMPLE:
            return [Reason("few", count=count, counted=counted, enough=constants.FEWEST_OF_A_CLASS_TO_RESAMPLE)]
        if fault := _fault_of_resamples(self.value, uncertainty):
            return [fault]
        is_lopsided = self.may_have_tail and abs(_tail_skewness(uncertainty)) > constants.MOST_RESAMPLED_SKEWNESS
        return [Reason("lopsided_resamples")] if is_lopsided else []

    def compare(self, own: Estimation, other: Estimation) -> Contrast:
        difference, (_, uncertainty) = own.value - other.value, own.difference_from(other)
        if any(_fault_of_resamples(side.value, side.uncertainty) for side in (own, other)):
            # Resamples that cannot be believed for one side cannot be for the difference.
            return Contrast(difference)
        if not uncertainty.naive_se:
            # The stand-ins are equal, which the two statistics need not be.
            uncertainty = replace(
                own.design.uncertainty(own.influence, own.confidence), replicates=uncertainty.replicates
            )
        carrying = uncertainty.n_over_kurtosis or self.n
        return contrasts.paired_bootstrap(difference, replace(self.refine(uncertainty), n_over_kurtosis=carrying))

    def compare_with_baseline(self, own: Estimation, baseline: Estimation) -> Contrast:
        return self.compare(own, baseline)


def _tail_skewness(uncertainty: Uncertainty) -> float:
    """The skewness that tells of a long tail. A quantile's resamples take few values, and are skewed by chance gaps.

    A rounded value or a count takes few too, but they are evenly spaced, and its skewness is real.
    """
    assert uncertainty.replicates is not None
    values = bootstrap.usable(uncertainty.replicates)
    gaps = np.diff(np.unique(values))
    is_evenly_spaced = len(gaps) > 1 and np.isclose(gaps.min(), np.median(gaps), atol=0)
    return uncertainty.skewness if len(gaps) >= len(values) / 2 or is_evenly_spaced else 0.0


def _fault_of_resamples(value: float, uncertainty: Uncertainty) -> Reason | None:
    """A sign that the bootstrap fails for this statistic, as it does for a maximum (Bickel and Freedman 1981)."""
    assert uncertainty.replicates is not None
    ordered, drawn = bootstrap.usable(uncertainty.replicates), len(uncertainty.replicates)
    if (failed := 1 - len(ordered) / drawn) > constants.MOST_FAILED_RESAMPLES:
        return Reason("failed_resamples", count=failed)
    if not uncertainty.naive_se:
        return Reason("no_variation")
    if (tied := np.unique(ordered, return_counts=True)[1].max() / len(ordered)) > constants.MOST_TIED_RESAMPLES:
        return Reason("tied_resamples", count=float(tied))
    low, high = bootstrap.percentile(ordered, _SHAPE_LEVEL)
    if low == ordered[0] or high == ordered[-1]:
        return Reason("resamples_at_edge")
    return None if low <= value <= high else Reason("shifted_resamples")
