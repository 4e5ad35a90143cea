"""Whether a prediction interval, or a quantile, holds the share of outcomes that it promises."""

from dataclasses import dataclass, replace
from typing import Literal

from reportgen.results import Estimate, Subset
from reportgen.wording import numbers
from reportgen.wording.vocabulary import Vocabulary

# A promise is broken when the rarer side is off by this share of itself: for 90%, under 88% or over 92%.
_MATTERS = 0.2
# It is shown to be kept when the whole range lies within this share of the rarer side.
_NEAR = 0.5


@dataclass(frozen=True)
class Promise:
    estimate: Estimate
    outcome: Literal["under", "over", "kept", "open"]
    #: The slots `value`, `span` and `promised`.
    slots: dict[str, str]


def broken_in_group(say: Vocabulary, model: str, metric: str) -> Promise | None:
    """The lowest group that breaks it. Its gap must be clear too, which allows for having looked at every group."""
    gaps = [gap for gap in say.results.gaps if (gap.model, gap.metric) == (model, metric) and gap.matters]
    for gap in sorted(gaps, key=lambda gap: gap.difference or 0):
        promise = promise_of(say, model, metric, {"group": {gap.column: gap.level}})
        if promise and promise.outcome in ("under", "over"):
            return replace(promise, slots=promise.slots | {"group": say.group(gap.column, gap.level)})
    return None


def promise_of(say: Vocabulary, model: str, metric: str, subset: Subset | None = None) -> Promise | None:
    estimate, promised = say.results.estimate(model, metric, subset), say.record(metric).ideal
    if estimate is None or estimate.value is None or promised is None:
        return None
    low, high, rarer = estimate.low or 0, 1 if estimate.high is None else estimate.high, min(promised, 1 - promised)
    outcome: Literal["under", "over", "kept", "open"] = "open"
    if abs(estimate.value - promised) > _MATTERS * rarer and not low <= promised <= high:
        outcome = "under" if high < promised else "over"
    elif estimate.verdict != "fragile" and max(promised - low, high - promised) <= _NEAR * rarer:
        outcome = "kept"
    slots = {"value": say.value(estimate), "span": say.span(estimate), "promised": numbers.as_given(promised, True)}
    return Promise(estimate, outcome, slots)
