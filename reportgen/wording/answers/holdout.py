"""Whether the results held on the test set, and whether the scores moved."""

from collections.abc import Callable
from dataclasses import replace

from reportgen.results import HoldoutCheck, Results
from reportgen.wording.answers import probabilities
from reportgen.wording.answers.point import Point
from reportgen.wording.findings.holdout import check_clause
from reportgen.wording.focus import followed_metrics
from reportgen.wording.vocabulary import Vocabulary


def compared_metrics(results: Results) -> list[str]:
    calibration = probabilities.CALIBRATION_CHECKS if results.is_of_test_set and results.calibrations else ()
    return list(dict.fromkeys([*followed_metrics(results), results.primary, *calibration]))


def tested(results: Results, model: str) -> list[HoldoutCheck]:
    """The checks of those measures that have a result on the test set."""
    checks = {check.metric: check for check in results.holdout_checks if check.model == model and check.outcome}
    return [checks[metric] for metric in compared_metrics(results) if metric in checks]


def point(say: Vocabulary) -> Point | None:
    results, lead = say.results, say.results.lead_model
    checks = tested(results, lead)
    if not checks:
        return None
    if probabilities.have_slipped(results):
        # The next point tells that, and the probabilities' other measures would only repeat it.
        checks = [check for check in checks if say.record(check.metric).needs == "scores"]
        if not any(check.outcome == "worse" for check in checks):
            return Point(doubts=(say("holdout.ranking_held"),), tells=("holdout_miss",)) if checks else None

    def is_firm(check: HoldoutCheck) -> bool:
        if check.metric in probabilities.CALIBRATION_CHECKS:
            return False
        # Only headline measures are marked as decisive, and the others here stand in for them.
        return check.outcome != "inside" and (check.decisive or check.metric not in results.headline)

    check = max(checks, key=lambda c: (c.outcome in ("worse", "outside"), is_firm(c), c.outcome == "better"))
    outcome = check.outcome if is_firm(check) or check.outcome in ("inside", "better") else "mixed"
    is_bad = outcome in ("worse", "outside")
    return Point(
        verdict=say(f"holdout.verdict.{outcome}"),
        gist="" if outcome == "inside" else check_clause(say, check),
        tone="bad" if is_bad else "good",
        certainty=say(f"holdout.certainty.{outcome}", size=say.counted(check.cases)),
        is_sure=is_bad,
        step=say("holdout.step"),
        tells=("holdout_miss",),
    )


def probabilities_point(say: Vocabulary) -> Point | None:
    return probabilities.on_test_set(say) if probabilities.have_slipped(say.results) else None


def where_known(make: Callable[[Vocabulary], Point | None]) -> Callable[[Vocabulary], Point | None]:
    """A point on sites, subgroups or periods, from the development sample if the test set lacks their columns."""

    def made(say: Vocabulary) -> Point | None:
        results = say.results
        found = make(say) if results.broken_down is results else None
        if found or not results.is_of_test_set:
            return found
        found = make(type(say)(results.whole))
        if found and found.verdict:
            return replace(found, verdict=say("holdout.in_development", clause=found.verdict))
        return found

    return made
