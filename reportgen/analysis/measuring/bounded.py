"""Scores from 0 to 1 whose range nobody stated."""

from dataclasses import replace

from reportgen.results import Results
from reportgen.table import Table
from reportgen.tasks import TASKS

_INFERRED = (
    "Every value lies from 0 to 1, so they were taken as scores that cannot leave that range. If they can, give their "
    "range with --bounds."
)


def as_bounded_scores(table: Table, results: Results) -> Table | None:
    """The table with that choice stated, if every value lies from 0 to 1 and yet an interval does not."""
    if not TASKS[table.task].is_plain_mean:
        return None
    values = (run.measured for model in table.models for run in model.runs or (model,))
    escapes = any((e.low or 0) < 0 or (e.high or 0) > 1 for e in results.estimates)
    if not escapes or any(each.min() < 0 or each.max() > 1 for each in values):
        return None
    return replace(table, inferred=(*table.inferred, _INFERRED))
