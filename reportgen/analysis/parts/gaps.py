"""How one set of rows differs from another: a subgroup from the rest, or some periods from the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, hypot, isinf, log

from reportgen.analysis.measuring.evidence import Evidence, as_sides_of_a_gap
from reportgen.analysis.measuring.unseen import TAIL_DOUBTS
from reportgen.analysis.measuring.verdicts import usual_tolerance
from reportgen.analysis.plan.plan import AnalysisPlan
from reportgen.inference.arrays import Ends
from reportgen.inference.constants import SMALL_GROUP
from reportgen.inference.intervals import mover
from reportgen.metrics import MetricDefinition
from reportgen.results.estimates import GapOutcome, Verdict


@dataclass(frozen=True)
class Difference:
    value: float | None
    ends: Ends | None
    outcome: GapOutcome
    verdict: Verdict
    matters: bool
    margin: float | None


def difference(own: Evidence, other: Evidence, key: str, plan: AnalysisPlan, chance: float = 0.0) -> Difference:
    """The two sides are taken as independent. Clusters that span both make the interval err on the wide side.

    The interval reaches at least `chance` to each side: a gap that dependence between the sides could make.
    """
    own, other = as_sides_of_a_gap(own, other)
    if own.value is None or other.value is None:
        return Difference(None, None, "too_few", "fragile", False, None)
    gap, margin = own.value - other.value, _margin(other, key, plan)
    if own.strict_ends is None or other.strict_ends is None or isinf(chance):
        return Difference(gap, None, "too_few", "fragile", False, margin)
    low, high = mover(own.value, own.strict_ends, other.value, other.strict_ends)
    low, high = min(low, gap - chance), max(high, gap + chance)
    doubts = [reason.code for reason in own.doubts + other.doubts]
    better = plan.better(key)
    smaller, larger = sorted((own, other), key=lambda side: side.cases)
    # A small side that merely missed a long tail looks too good, so its doubt is waived only when it looks worse.
    looks_worse = better is not None and ((smaller.value or 0) > (larger.value or 0)) == (better == "lower")
    only_tails = smaller.cases >= SMALL_GROUP and all(code in TAIL_DOUBTS for code in doubts)
    is_believable = not doubts or (only_tails and (looks_worse or not smaller.doubts))
    verdict: Verdict = "fragile" if doubts else "solid" if (high - low) / 2 <= margin else "rough"
    outcome: GapOutcome
    if is_believable and not low <= 0 <= high:
        if better:
            outcome = "better" if (gap > 0) == (better == "higher") else "worse"
        else:
            outcome = "higher" if gap > 0 else "lower"
        return Difference(gap, (low, high), outcome, verdict, abs(gap) >= margin, margin)
    if not (is_believable or only_tails) or min(own.n, other.n) < SMALL_GROUP:
        outcome = "too_few"
    else:
        outcome = "similar" if not doubts and -margin < low and high < margin else "undecided"
    return Difference(gap, (low, high), outcome, verdict, False, margin)


def average_of(groups: Sequence[Evidence]) -> Evidence:
    """The mean of independent groups' own values, each weighted by the count of what it has fewest of.

    Fragile groups are left out unless all are fragile. The strict intervals combine by MOVER (Zou and Donner 2008).
    """
    usable = [
        (group, group.value, group.strict_ends) for group in groups if group.value is not None and group.strict_ends
    ]
    usable = [each for each in usable if not each[0].doubts] or [each for each in usable if each[0].count]
    if not usable:
        return replace(groups[0], value=None, ends=None, strict_ends=None)
    counted = [group for group, _, _ in usable]
    total = sum(group.count for group in counted)
    mean = sum(group.count * value for group, value, _ in usable) / total
    below, above = (hypot(*(g.count * (ends[side] - value) for g, value, ends in usable)) / total for side in (0, 1))
    return replace(
        max(counted, key=lambda group: group.count),
        cases=sum(group.cases for group in counted),
        n=sum(group.n for group in counted),
        value=mean,
        ends=None,
        strict_ends=(mean - below, mean + above),
    )


def ratio(own: Evidence, other: Evidence, metric: MetricDefinition) -> tuple[float | None, float | None, float | None]:
    """The ratio and its ends, for a metric that has a true zero. An end that is unbounded is None."""
    own, other = as_sides_of_a_gap(own, other)
    if own.value is None or not other.value or min(own.value, other.value) < 0:
        return None, None, None
    if metric.low != 0 and metric.tasks != ("mean",):
        return None, None, None
    if own.strict_ends is None or other.strict_ends is None or other.strict_ends[0] <= 0:
        return own.value / other.value, None, None
    if own.value == 0:
        return 0.0, 0.0, own.strict_ends[1] / other.strict_ends[0]
    own_logs, other_logs = ((log(max(low, 1e-30)), log(high)) for low, high in (own.strict_ends, other.strict_ends))
    low, high = mover(log(own.value), own_logs, log(other.value), other_logs)
    return own.value / other.value, exp(low) if own.strict_ends[0] > 0 else 0.0, exp(high)


def _margin(other: Evidence, key: str, plan: AnalysisPlan) -> float:
    """Unless `margin` says: 5 points or 0.05, a tenth of an error, or a fifth of the rows' standard deviation."""
    is_in_spreads = plan.definitions[key].within_of == "spread" and not other.is_share
    return plan.margins.get(key, usual_tolerance(other, plan.definitions[key]) * (2 if is_in_spreads else 1))
