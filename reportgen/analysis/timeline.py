"""Performance over time, and whether it drifts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reportgen.analysis import gaps
from reportgen.analysis.measure import Request, Slot, measure
from reportgen.analysis.plan import AnalysisPlan
from reportgen.analysis.sample import Sample
from reportgen.analysis.verdicts import estimates
from reportgen.inference.arrays import Floats
from reportgen.progress import progress
from reportgen.results import Drift, Estimate
from reportgen.table import Times

_PERIODS = 5
_FEWEST_IN_A_PERIOD = 10
_DAY = 86_400


@dataclass
class Timeline:
    periods: list[str] = field(default_factory=list)
    estimates: list[Estimate] = field(default_factory=list)
    drifts: list[Drift] = field(default_factory=list)


def timeline(repeats: Sequence[Sample], plan: AnalysisPlan) -> Timeline:
    table = repeats[0].table
    assert table.time
    ordered = np.sort(table.time.values)
    count = min(_PERIODS, len(ordered) // _FEWEST_IN_A_PERIOD)
    starts = np.unique(ordered[np.arange(count) * len(ordered) // max(count, 1)])
    if len(starts) < 2:
        return Timeline()
    ends = ordered[np.append(np.searchsorted(ordered, starts[1:]), len(ordered)) - 1]
    found = Timeline(_names(starts, ends, table.time))
    period_of = [np.searchsorted(starts[1:], s.table.time.values, "right") for s in repeats if s.table.time]

    def rows_in(periods: Sequence[int]) -> list[Sample]:
        chosen = [np.flatnonzero(np.isin(codes, periods)) for codes in period_of]
        return [sample.where(rows) for sample, rows in zip(repeats, chosen, strict=True) if len(rows)]

    every = range(len(starts))
    # A lasting change at each boundary, and a passing one in each inner period.
    suspects = [every[start:] for start in every[1:]] + [every[inner : inner + 1] for inner in every[1:-1]]
    keys = _watched(plan)
    request = Request(keys, strict=gaps.strict_level(plan.options.confidence, len(suspects) * len(keys)))
    for period in every:
        shown = Request(list(dict.fromkeys([*keys, *plan.headline])))
        found.estimates += estimates(measure(rows_in([period]), shown), table, plan, {"period": found.periods[period]})
    sides = [
        (periods, measure(rows_in(periods), request), measure(rows_in([p for p in every if p not in periods]), request))
        for periods in progress("Drift", len(suspects), suspects)
    ]
    for index, model in enumerate(table.models):
        for key in keys:
            candidates = []
            for periods, inside, outside in sides:
                own, other = inside.evidence[Slot(index, key)], outside.evidence[Slot(index, key)]
                gap = gaps.difference(own, other, key, plan)
                names = tuple(found.periods[period] for period in periods)
                low, high = gap.ends or (None, None)
                candidates.append(
                    Drift(
                        model.name,
                        key,
                        names,
                        own.value,
                        other.value,
                        gap.value,
                        low,
                        high,
                        gap.outcome,
                        gap.verdict,
                        gap.matters,
                    )
                )
            found.drifts.append(max(candidates, key=lambda drift: _starkness(drift, found.periods[-1])))
    return found


def _watched(plan: AnalysisPlan) -> list[str]:
    """The primary metric, and one more that sees another kind of change."""
    second = next(
        (key for key in ("accuracy", "mean_error", "mae") if key in plan.metrics and key != plan.primary), None
    )
    # A sum differs between periods just because their sizes do.
    primary = plan.per_case(plan.primary)
    return [primary, second] if second else [primary]


def _starkness(drift: Drift, latest: str) -> tuple[bool, bool, bool, float]:
    """A fall that lasts until now comes before any other change."""
    if drift.difference is None or drift.low is None or drift.high is None:
        return False, False, False, -1.0
    is_current_fall = drift.outcome == "worse" and latest in drift.periods
    return drift.matters, is_current_fall, drift.outcome != "too_few", abs(drift.difference) / (drift.high - drift.low)


def _names(starts: Floats, ends: Floats, times: Times) -> list[str]:
    """Each period by its first and last time, as coarsely as still tells them apart."""
    edges = np.column_stack([starts, ends]).ravel()
    if times.are_dates:
        moments = edges.astype("int64").astype("datetime64[s]")
        spellings = [np.char.replace(np.datetime_as_string(moments, unit=unit), "T", " ") for unit in ("D", "m", "s")]
        spellings = spellings[0 if np.diff(starts).min() >= _DAY else 1 :]
    else:
        spellings = []
    spellings += [
        np.array([np.format_float_positional(edge, digits, trim="-") for edge in edges]) for digits in (2, None)
    ]
    texts = next(texts for texts in spellings if len(set(texts[::2])) == len(starts))
    return [str(first) if first == last else f"{first} to {last}" for first, last in texts.reshape(-1, 2)]
