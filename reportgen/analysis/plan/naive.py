"""What a forecast of a number is measured against: the naive forecast, and the meaning of "up"."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.inference.arrays import Floats, Integers
from reportgen.table import Table
from reportgen.tasks import TASKS

# A series that spends at least this share of its time on each side of zero is taken for changes or returns.
_BOTH_SIGNS = 0.05
# Months and quarters differ in length by about a tenth.
_UNEVEN_STEPS = 1.15


@dataclass(frozen=True, eq=False)
class Forecast:
    """The arrays hold NaN where there is no earlier value to go by."""

    naive_kind: Literal["zero", "previous", "at_cutoff", "given"] | None = None
    naive: Floats | None = None
    direction: Literal["sign", "change"] | None = None
    origin: Floats | None = None

    def take(self, rows: Integers) -> "Forecast":
        return replace(
            self,
            naive=None if self.naive is None else self.naive[rows],
            origin=None if self.origin is None else self.origin[rows],
        )


def is_judged_by_naive(table: Table) -> bool:
    """Whether the rows are declared to be forecasts, for which one fixed value would be too easy a rival."""
    return bool(table.series or table.made_at or table.lacks_cutoff) or table.naive is not None


def forecast_for(table: Table) -> Forecast | None:
    """For returns, the naive forecast is the better of zero and the last value. For levels it is the last value."""
    if not TASKS[table.task].is_numeric:
        return None
    last = (
        None if table.time is None or table.lacks_cutoff else _at_cutoff(table) if table.made_at else _previous(table)
    )
    kind: Literal["previous", "at_cutoff"] = "at_cutoff" if table.made_at else "previous"
    found = Forecast() if last is None else Forecast(kind, last, "change", last)
    if _are_returns(table):
        zeros = np.zeros(len(table))
        if last is None or not _in_most_series(table, np.abs(table.truth) - np.abs(table.truth - last)):
            found = Forecast("zero", zeros)
        found = replace(found, direction="sign", origin=zeros)
    if table.naive is None:
        return found
    # Tools keep their forecasts in single precision.
    if last is not None and (np.isclose(table.naive, last, rtol=1e-5) | np.isnan(last)).all():
        return Forecast(
            kind, table.naive, found.direction, table.naive if found.direction == "change" else found.origin
        )
    return replace(found, naive_kind="given", naive=table.naive)


def _are_returns(table: Table) -> bool:
    return all(_in_most_series(table, side - _BOTH_SIGNS + 1e-12) for side in (table.truth > 0, table.truth < 0))


def _in_most_series(table: Table, values: Floats) -> bool:
    """Whether their sum is above zero. Each series has one vote, so that the largest does not decide for all."""
    series = table.series.codes if table.series else np.zeros(len(table), np.int8)
    return bool(np.sign(np.bincount(series, np.nan_to_num(values))).sum() > 0)


def _series_of(table: Table) -> Integers:
    """Clusters in time order are series too."""
    factor = table.series or table.cluster
    return factor.codes.astype(np.int64) if factor else np.zeros(len(table), np.int64)


def _previous(table: Table) -> Floats | None:
    """Each row's truth one step earlier in its own series. None when rows share a time, so that there is no one."""
    assert table.time
    series = _series_of(table)
    order = np.lexsort((table.time.values, series))
    follows = np.diff(series[order]) == 0
    if not follows.any() or (follows & (np.diff(table.time.values[order]) == 0)).any():
        return None
    previous = np.full(len(table), np.nan)
    previous[order[1:][follows]] = table.truth[order[:-1][follows]]
    return previous


def _observations(table: Table) -> tuple[Integers, Integers, Integers]:
    """Lists each series' times in order, one series after another.

    Returns a row for each entry of that list, each row's own entry, and the first entry after each row's cutoff.
    """
    assert table.time and table.made_at
    moments, ranks = np.unique([table.time.values, table.made_at.values], return_inverse=True)
    forecast_at, made_at = ranks.reshape(2, -1) + _series_of(table) * len(moments)
    entries, rows, own = np.unique(forecast_at, return_index=True, return_inverse=True)
    return rows, own, np.searchsorted(entries, made_at, "right")


def _at_cutoff(table: Table) -> Floats | None:
    """The last truth of each row's series at its cutoff, where the table holds that very one.

    A later value was not known, and an earlier one would make the naive forecast too easy to beat.
    """
    assert table.time and table.made_at
    rows, own, first = _observations(table)
    if not np.allclose(table.truth, table.truth[rows[own]], rtol=1e-6):
        return None  # Several series that nothing tells apart.
    times, series = table.time.values, _series_of(table)
    before, after = rows[np.maximum(first - 1, 0)], rows[np.minimum(first, own)]
    # A cutoff may fall between two observations. They must be no further apart than those within a forecast.
    steps = (times - times[rows[own - 1]])[own > first]
    are_neighbours = times[after] - times[before] <= _UNEVEN_STEPS * (steps.max() if len(steps) else 0)
    is_known = (first > 0) & (own >= first) & (series[before] == series)
    is_known &= (times[before] == table.made_at.values) | are_neighbours
    return np.where(is_known, table.truth[before], np.nan) if is_known.any() else None


def steps_ahead(table: Table) -> Integers | None:
    """How many of its series' times each row lies after its cutoff. None unless some cutoff has several forecasts."""
    if not (table.time and table.made_at):
        return None
    _, own, first = _observations(table)
    by_cutoff = np.lexsort((own, table.made_at.values, _series_of(table)))
    is_same_cutoff = (np.diff(table.made_at.values[by_cutoff]) == 0) & (np.diff(first[by_cutoff]) == 0)
    return own - first + 1 if (is_same_cutoff & (np.diff(own[by_cutoff]) > 0)).any() else None
