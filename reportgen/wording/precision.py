"""How many digits a result is printed with: enough that the numbers bear out the verdicts beside them."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.metrics import MetricDefinition
from reportgen.results import Comparison, Drift, Estimate, Gap, Results
from reportgen.wording import numbers
from reportgen.wording.numbers import Digits


def digits_of_difference(change: Comparison | Gap | Drift, record: MetricDefinition, percent: bool) -> Digits:
    digits = _by_width(change.difference, change, record, percent)
    margin = change.margin if isinstance(change, Comparison) else None
    return replace(digits, marks=(-margin, margin)) if margin else digits


def digits_of_estimate(results: Results, estimate: Estimate, record: MetricDefinition, percent: bool) -> Digits:
    digits = _of_level(estimate, record, percent)
    lead = results.estimate(results.lead_model, estimate.metric, estimate.subset)
    if lead and lead.model != estimate.model:
        digits = _in_step(digits, _of_level(lead, record, percent), estimate)
    marks = [requirement.bound for requirement in results.requirements if requirement.metric == estimate.metric]
    # Which side of the ideal a value lies on says nothing when its range holds the ideal.
    low, ideal, high = estimate.low, record.ideal, estimate.high
    if ideal is not None and (low is None or high is None or not low < ideal < high):
        marks.append(ideal)
    baseline = None if estimate.subset else results.baseline(estimate.metric)
    if baseline and baseline.value in (0.5, 1):
        marks.append(baseline.value)
    digits = replace(digits, marks=tuple(marks))
    for rival in _decided_rivals(results, estimate):
        digits = digits.apart(estimate.value, rival.value)
    contest = results.comparison(estimate.model, None, estimate.metric)
    is_decided = contest is not None and contest.outcome in ("a", "b")
    return digits.apart(estimate.value, baseline.value) if baseline and is_decided else digits


def _decided_rivals(results: Results, estimate: Estimate) -> Iterator[Estimate]:
    """The results that this one is said to be clearly ahead of or behind, and so must not look equal to."""
    for model in () if estimate.subset else results.models:
        test = results.comparison(estimate.model, model.name, estimate.metric)
        if test and test.outcome in ("a", "b") and (rival := results.estimate(model.name, estimate.metric)):
            yield rival


def _by_width(
    value: float | None, result: Estimate | Comparison | Gap | Drift, record: MetricDefinition, percent: bool
) -> Digits:
    digits = numbers.digits_for(value, result.low, result.high, percent)
    # Scores that run to 1, and the ratio to the naive forecast, are known by two decimals, however wide their range.
    if not percent and abs(value or 0) < 10 and (record.high == 1 or record.key == "relative_mae"):
        return Digits(max(digits.places, 2), ceiling=1 if record.high == 1 else None)
    return digits


def _of_level(estimate: Estimate, record: MetricDefinition, percent: bool) -> Digits:
    """A small percentage keeps a decimal, since 1.6% and 2.4% would otherwise both be 2%."""
    digits = _by_width(estimate.value, estimate, record, percent)
    is_small = percent and 0 < abs(estimate.value or 0) < numbers.SMALL_SHARE
    return replace(digits, places=max(digits.places, 1)) if is_small else digits


def _in_step(own: Digits, lead: Digits, estimate: Estimate) -> Digits:
    """Models are read side by side, so each takes the leader's digits where those are near its own."""
    if estimate.low is None or estimate.high is None or abs(own.places - lead.places) != 1:
        return own
    is_small = own.percent and abs(estimate.value or 0) < numbers.SMALL_SHARE
    is_too_coarse = estimate.high - estimate.low < 2 * lead.step or (is_small and lead.places < 1)
    return own if lead.places < own.places and is_too_coarse else replace(own, places=lead.places)
