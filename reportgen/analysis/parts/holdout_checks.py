"""The range that the main rows predict for a test set, and where the test set fell."""

from math import sqrt
from typing import Literal

import numpy as np
from scipy import special

from reportgen.analysis.measuring.evidence import Evidence
from reportgen.analysis.measuring.measure import Measurement
from reportgen.analysis.plan.plan import AnalysisPlan
from reportgen.inference import intervals
from reportgen.inference.arrays import Ends
from reportgen.metrics import MetricDefinition
from reportgen.results import HoldoutCheck
from reportgen.table import Table


def holdout_checks(main: Measurement, test: Measurement | None, table: Table, plan: AnalysisPlan) -> list[HoldoutCheck]:
    """With no test set, the checks say what to expect of one a quarter of the size."""
    checks, keys = [], [*plan.part_metrics, *(("oe_ratio", "calibration_slope") if test else ())]
    for slot, evidence in main.evidence.items():
        if slot.of_class is not None or slot.metric not in keys or plan.definitions[slot.metric].per_case:
            continue
        tested = test.evidence[slot] if test else None
        cases = tested.cases if tested else _round_size(evidence.cases / 4)
        ends = _predicted_range(evidence, tested, cases, plan.definitions[slot.metric])
        value = tested.value if tested else None
        outcome, decisive = None, False
        if tested and value is not None and ends and not any(doubt.code == "classes_absent" for doubt in tested.doubts):
            outcome = _where(value, ends, plan.better(slot.metric))
            decisive = outcome != "inside" and _is_decisive(slot.metric, value, evidence.value or 0, ends, plan)
        checks.append(
            HoldoutCheck(
                table.models[slot.model].name,
                slot.metric,
                cases,
                ends[0] if ends else None,
                ends[1] if ends else None,
                value,
                outcome,
                decisive,
            )
        )
    return checks


def _is_decisive(key: str, value: float, expected: float, ends: Ends, plan: AnalysisPlan) -> bool:
    """Among many metrics one is bound to miss, so all but the primary must miss by more."""
    if key == plan.per_case(plan.primary):
        return True
    stretch = intervals.strict_stretch(plan.options.confidence, 2 * len(plan.headline))
    return key in plan.headline and abs(value - expected) > stretch * abs(ends[value > expected] - expected)


def _round_size(cases: float) -> int:
    return max(10, int(float(f"{cases:.1g}")))


def _predicted_range(evidence: Evidence, tested: Evidence | None, cases: int, metric: MetricDefinition) -> Ends | None:
    """Both the doubt about the long-run value and the luck of the test set's own draw."""
    uncertainty = evidence.uncertainty
    if evidence.value is None or evidence.ends is None or uncertainty is None:
        return None
    if evidence.successes is not None and not uncertainty.is_grouped:
        trials = tested.n if tested and tested.value is not None else max(1, round(evidence.n * cases / evidence.cases))
        effective = evidence.n * uncertainty.effective_fraction
        return _beta_binomial(
            evidence.value * effective + 0.5, (1 - evidence.value) * effective + 0.5, trials, uncertainty.confidence
        )
    # What is scarce in the test set decides its luck, when that is known.
    smaller = evidence.count / tested.count if tested and tested.count else evidence.cases / cases
    if tested and tested.uncertainty and tested.uncertainty.is_grouped:
        # A test set of a few large clusters is worth far fewer cases than it holds.
        smaller *= uncertainty.dependence_fraction * uncertainty.inflation / tested.uncertainty.dependence_fraction
    stretch = sqrt(1 + smaller / uncertainty.inflation)
    low, high = (evidence.value + stretch * (end - evidence.value) for end in evidence.ends)
    return intervals.clip((low, high), metric.low, metric.high)


def _beta_binomial(a: float, b: float, trials: int, confidence: float) -> Ends:
    """As scipy.stats.betabinom.interval, which takes a second to import."""
    counts = np.arange(trials + 1)
    logs = special.betaln(counts + a, trials - counts + b) - special.betaln(counts + 1, trials - counts + 1)
    cumulative = np.cumsum(np.exp(logs - logs.max()))
    low, high = np.searchsorted(cumulative / cumulative[-1], [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low / trials), float(high / trials)


def _where(value: float, ends: Ends, better: str | None) -> Literal["inside", "better", "worse", "outside"]:
    if ends[0] <= value <= ends[1]:
        return "inside"
    if better is None:
        return "outside"
    return "better" if (value > ends[1]) == (better == "higher") else "worse"
