"""The rows that weigh most on the primary metric. They are for the analyst, and never enter the results."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.forecast import forecast_for
from reportgen.analysis.options import AnalysisOptions
from reportgen.analysis.plan import make_plan
from reportgen.analysis.sample import Sample
from reportgen.inference.arrays import Floats
from reportgen.inference.families.statistic import Statistic
from reportgen.metrics import MetricDefinition
from reportgen.metrics.scored import Scored
from reportgen.results import Results
from reportgen.table import Model, Table

MOST_CASES = 100


@dataclass(frozen=True)
class WorstCase:
    model: Model
    position: int
    #: About how far the row moves the primary metric. None for a metric that has no influence values.
    effect: float | None


def worst_cases(table: Table, options: AnalysisOptions, results: Results) -> Iterator[WorstCase]:
    """Each model's in turn, worst first. Rows that do equal harm are ordered by the size of their miss."""
    forecast = forecast_for(table)
    plan = make_plan(table, options, forecast)
    sample = Sample(table, plan, forecast=forecast, within_folds=bool(results.design.within_folds))
    metric = plan.definitions[results.primary]
    # With follow-up, only the rows whose outcome is known are scored.
    positions = np.arange(len(table))[sample.censoring.known if sample.censoring else slice(None)]
    for index, (model, rows) in enumerate(zip(table.models, sample.scored, strict=True)):
        statistic = None if metric.uses_censored_rows else sample.statistic(index, results.primary)
        misses = _misses(rows)
        if not isinstance(statistic, Statistic) or statistic.needs_resamples:
            effects, harm = None, misses
        else:
            effects = statistic.influence() * (1 if rows.weights is None else rows.weights) / len(rows)
            harm = effects * _harmful_side(statistic, metric)
        # Rounded, so that the last digits do not part rows that are tied.
        harm = (harm / float(np.abs(harm).max() or 1)).round(12)
        for position in np.lexsort((-misses, -harm))[:MOST_CASES].tolist():
            if harm[position] > 0 or (not harm.any() and misses[position] >= 0.5):
                yield WorstCase(model, int(positions[position]), None if effects is None else float(effects[position]))


def _harmful_side(statistic: Statistic, metric: MetricDefinition) -> int:
    if metric.better:
        return 1 if metric.better == "lower" else -1
    return 1 if metric.ideal is None or statistic.value >= metric.ideal else -1


def _misses(rows: Scored) -> Floats:
    """For classes, 1 for a wrong answer, plus how far the scores lean away from the truth."""
    if rows.values is not None:
        return np.abs(rows.errors)
    wrong = np.zeros(len(rows)) if rows.labels is None else rows.label_loss
    return wrong if rows.scores is None else wrong + rows.score_loss / 2
