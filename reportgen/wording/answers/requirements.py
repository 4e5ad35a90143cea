"""Pass or fail, when the user has said what is good enough."""

from reportgen.results import Requirement, Results
from reportgen.wording import numbers
from reportgen.wording.answers.point import Point, is_within_reach
from reportgen.wording.vocabulary import Vocabulary

_ORDER = ("not_met", "not_shown", "met")
_OPERATORS = {">=": "at_least", ">": "above", "<=": "at_most", "<": "below"}


def worst_first(results: Results) -> list[Requirement]:
    return sorted(results.requirements, key=lambda r: (_ORDER.index(r.status), bool(r.subset)))


def point(say: Vocabulary) -> Point | None:
    ordered = worst_first(say.results)
    if not ordered:
        return None
    worst, status = ordered[0], ordered[0].status
    alike = sum(item.status == status for item in ordered)
    can_settle = worst.needed and is_within_reach(say, worst.needed)
    return Point(
        question=say("requirements.question"),
        verdict=say(f"requirements.only.{status}")
        if len(ordered) == 1
        else say(f"requirements.verdict.{status}", n=alike, all=len(ordered)),
        evidence=()
        if status == "met"
        else (say("requirements.asked", rule=rule(say, worst), result=result(say, worst)),),
        gist=rule(say, worst) if status == "met" and len(ordered) == 1 else "",
        tone="good" if status == "met" else "bad",
        certainty=say(f"requirements.certainty.{status}"),
        is_sure=status != "not_shown",
        doubts=(say(f"requirements.doubt.{status}"), *borderline(say, [i for i in ordered if i.status == status])),
        step=say(f"requirements.step.{status}"),
        advice=(say("answers.advice.settle", need=say.need(worst.needed, worst.subset)),)
        if worst.needed and can_settle
        else (say(f"requirements.advice.{status}"),),
    )


def borderline(say: Vocabulary, items: list[Requirement]) -> list[str]:
    close = next((item for item in items if item.borderline), None)
    return [say("requirements.borderline", rule=rule(say, close))] if close else []


def rule(say: Vocabulary, item: Requirement) -> str:
    """ "recall at least 80% (sex: female)"."""
    text = say(
        f"requirements.rule.{_OPERATORS[item.operator]}",
        metric=say.metric_of(item.metric, item.model),
        bound=numbers.as_given(item.bound, say.is_percent(item.metric)),
    )
    return f"{text} ({say.subset(item.subset)})" if item.subset else text


def result(say: Vocabulary, item: Requirement) -> str:
    """What was measured, and for an open requirement which end of the range is in the way."""
    estimate = say.results.estimate(item.model, item.metric, item.subset)
    if not estimate or estimate.value is None:
        return say("requirements.result.none")
    value = say.value(estimate)
    if estimate.low is None or (item.status == "not_shown" and estimate.verdict == "fragile"):
        return say("requirements.result.fragile", value=value)
    if item.status != "not_shown":
        return say("requirements.result.settled", value=value, span=say.span(estimate))
    is_above = estimate.value > item.bound or (estimate.value == item.bound and ">" in item.operator)
    end = say.digits(estimate).value(estimate.low if is_above else estimate.high)
    return say(f"requirements.result.{'low' if is_above else 'high'}", value=value, end=end)
