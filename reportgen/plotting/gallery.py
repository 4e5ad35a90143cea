"""Every figure, in the report's order."""

from collections.abc import Callable
from functools import partial

from reportgen.plotting import (
    certainty,
    comparison,
    confusion,
    datasets,
    folds,
    glance,
    groups,
    horizons,
    performance,
    probabilities,
    sites,
    teaching,
)
from reportgen.plotting.draft import Draft
from reportgen.plotting.figure import Figure

#: Each returns None when the results hold nothing for it.
DRAWINGS: dict[str, Callable[[Draft], Figure | None]] = {
    "glance": glance.glance,
    "confusion": confusion.confusion,
    "classes": performance.classes,
    "curves": performance.curves,
    "residuals": performance.residuals,
    "horizons": horizons.horizons,
    "intervals": certainty.intervals,
    "bootstrap": teaching.bootstrap,
    "outlook": certainty.outlook,
    "folds": folds.folds,
    "holdout": folds.holdout,
    "differences": comparison.differences,
    "ranking": comparison.ranking,
    "calibration": probabilities.calibration,
    "cutoffs": probabilities.cutoffs,
    "decisions": probabilities.decisions,
    **{f"groups_{index + 1}": partial(groups.groups, index=index) for index in range(groups.MOST_GROUPINGS)},
    "sites": sites.sites,
    "datasets": datasets.datasets,
    "time": groups.time,
    "teach_intervals": teaching.repeated_intervals,
}
