"""What a forecast of a number is measured against: the naive forecast, and the meaning of "up"."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.inference.arrays import Floats, Integers
from reportgen.table import Table
from reportgen.tasks import TASKS

# A series that spends at least this share of its time on each side of zero is taken for changes or returns.
_BOTH_SIGNS = 0.05


@dataclass(frozen=True, eq=False)
class Forecast:
    naive_kind: Literal["zero", "previous"] | None
    naive: Floats | None
    direction: Literal["sign", "change"] | None
    origin: Floats | None

    def take(self, rows: Integers) -> "Forecast":
        return replace(
            self,
            naive=None if self.naive is None else self.naive[rows],
            origin=None if self.origin is None else self.origin[rows],
        )


def forecast_for(table: Table) -> Forecast | None:
    """For returns, the naive forecast is the better of zero and the last value. For levels it is the last value."""
    if TASKS[table.task].outcome != "numbers":
        return None
    previous = _previous(table)
    if min(np.mean(table.truth > 0), np.mean(table.truth < 0)) < _BOTH_SIGNS:
        return (
            Forecast(None, None, None, None) if previous is None else Forecast("previous", previous, "change", previous)
        )
    zeros = np.zeros(len(table))
    if previous is not None and np.nanmean(np.abs(table.truth - previous) - np.abs(table.truth)) < 0:
        return Forecast("previous", previous, "sign", zeros)
    return Forecast("zero", zeros, "sign", zeros)


def _previous(table: Table) -> Floats | None:
    """Each row's truth one step earlier in its own cluster. None when rows share a time, so that there is no one."""
    if table.time is None:
        return None
    series = table.cluster.codes if table.cluster else np.zeros(len(table), np.int8)
    order = np.lexsort((table.time.values, series))
    follows = np.diff(series[order]) == 0
    if not follows.any() or (follows & (np.diff(table.time.values[order]) == 0)).any():
        return None
    previous = np.full(len(table), np.nan)
    previous[order[1:][follows]] = table.truth[order[:-1][follows]]
    return previous
