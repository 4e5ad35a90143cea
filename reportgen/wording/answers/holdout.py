"""Whether the results held on the test set."""

from reportgen.results import HoldoutCheck, Results
from reportgen.wording.answers.point import Point
from reportgen.wording.findings.certainty import check_clause
from reportgen.wording.focus import followed_metrics
from reportgen.wording.vocabulary import Vocabulary


def tested(results: Results, model: str) -> list[HoldoutCheck]:
    """The checks of page one's measures that have a result on the test set."""
    metrics = dict.fromkeys([*followed_metrics(results), results.primary])
    checks = {check.metric: check for check in results.holdout_checks if check.model == model and check.outcome}
    return [checks[metric] for metric in metrics if metric in checks]


def point(say: Vocabulary) -> Point | None:
    results = say.results
    checks = tested(results, results.lead_model)
    if not checks:
        return None

    def is_firm(check: HoldoutCheck) -> bool:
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
