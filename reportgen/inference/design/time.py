"""Time: rows whose errors resemble those of their neighbours."""

from dataclasses import dataclass, replace
from math import ceil, sqrt

import numpy as np

from reportgen.inference import constants, intervals
from reportgen.inference.arrays import Ends, Floats, Integers
from reportgen.inference.design.clusters import over_units
from reportgen.inference.design.design import Influence, Units
from reportgen.inference.design.uncertainty import Uncertainty
from reportgen.results import Reason

_MOST_STEPS = 2**16


@dataclass(frozen=True, eq=False)
class TimeBlocks(Units):
    """Consecutive stretches, treated as clusters (batch means). Assumes a stationary series whose dependence fades."""

    codes: Integers
    count: int
    #: Each row's place among the distinct times.
    steps: Integers
    #: How many correlation times the slowest per-row series spans.
    effective_length: float
    prefix = "block"

    def allow_for(self, found: Uncertainty, influence: Influence) -> Uncertainty:
        series = _by_step(influence.values, self.steps)
        memory = correlation_time(series)
        across_edges = (memory - 1 / memory) * self.count / (2 * len(series))
        found, _ = over_units(found, influence, self, min(across_edges, constants.MOST_HIDDEN_VARIANCE))
        length = min(
            len(series) / memory,
            constants.SLOWEST_SERIES_SLACK * self.effective_length,
            constants.CORRELATION_TIMES_PER_BLOCK * found.units,
        )
        if length >= (enough := constants.FEWEST_CORRELATION_TIMES):
            return found
        too_short = Reason("few_blocks", count=max(1, round(length)), counted="blocks", enough=enough)
        return replace(found, doubts=(*found.doubts, too_short))

    def textbook_intervals(
        self, value: float, influence: Influence, found: Uncertainty, bounds: Ends | None
    ) -> dict[str, Ends]:
        ends = {"newey_west": intervals.around(value, found.z * newey_west_error(influence.values, self.steps))}
        if bounds:
            # Rows at one time may move together, so each time is one step, with a range in step with its rows.
            rows_at = np.bincount(self.steps)
            ends["azuma"] = intervals.hoeffding(
                value, found.rows**2 / float(rows_at @ rows_at), bounds, found.confidence
            )
        return ends


def time_blocks(times: Floats, series: list[Floats]) -> TimeBlocks:
    """Stretches long enough for the slowest of the per-row `series` to forget its past."""
    steps = np.unique(times, return_inverse=True)[1]
    distinct = int(steps.max()) + 1
    totals = [_by_step(values - values.mean(), steps) for values in series]
    length = min(len(total) / correlation_time(total) for total in totals)
    wanted = min(length / constants.CORRELATION_TIMES_PER_BLOCK, 2 * sqrt(distinct))
    count = min(distinct, max(constants.FEWEST_BLOCKS, ceil(wanted)))
    return TimeBlocks(steps * count // distinct, count, steps, length)


def _by_step(values: Floats, steps: Integers) -> Floats:
    """Totals at each time. A very long series is coarsened, which keeps its memory as a share of its length."""
    series = np.bincount(steps, values).astype(np.float64)
    return np.add.reduceat(series, np.arange(0, len(series), -(-len(series) // _MOST_STEPS)))


def newey_west_error(influence: Floats, steps: Integers, lag: int | None = None) -> float:
    """Newey and West's (1987) standard error, of the totals at each time. The default lag is ⌊4·(T/100)^(2/9)⌋."""
    series = np.bincount(steps, influence)
    lag = int(4 * (len(series) / 100) ** (2 / 9)) if lag is None else lag
    covariances = sum((1 - k / (lag + 1)) * (series[k:] @ series[:-k]) for k in range(1, min(lag + 1, len(series))))
    return sqrt(max(float(series @ series + 2 * covariances), 0)) / len(influence)


def correlation_time(series: Floats) -> float:
    """The sum of a series' autocorrelations over all lags: the steps that are worth one independent step.

    It is cut off where pairs of them stop being positive and falling (Geyer's initial monotone sequence).
    """
    n = len(series)
    if n < 4 or not np.ptp(series):
        return 1.0
    centred = series - series.mean()
    size = 1 << (2 * n - 1).bit_length()
    covariances = np.fft.irfft(np.abs(np.fft.rfft(centred / np.abs(centred).max(), size)) ** 2, size)[: n // 2 * 2]
    pairs = np.minimum.accumulate(covariances.reshape(-1, 2).sum(axis=1))
    return max(1.0, float(2 * pairs[pairs > 0].sum() / covariances[0] - 1))
