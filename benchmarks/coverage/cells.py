"""The two things that the study measures: how often an interval holds, and how often an alarm is false."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

import reportgen

#: The keywords of one call, such as `truth`, `pred` and `cluster`.
Rows = dict[str, Any]
Rng = np.random.Generator
Results = dict[str, Any]
Draw = Callable[[int, Rng], Rows]

EVERY = ("*",)
# The recommended intervals use no resampling of rows, so this matters only to comparisons and the percentile column.
_RESAMPLES = 400


class Source(Protocol):
    def draw(self, size: int, rng: Rng) -> Rows | None:
        """One sample. None when it cannot estimate the population's metrics, as when it lacks a class."""

    def truths(self) -> Mapping[str, float]:
        """The true value of each metric to be studied, from a source other than reportgen."""


@dataclass(frozen=True)
class Coverage:
    """Shares are of the samples in which the metric is defined. A value with no interval counts as a miss."""

    population: str
    rows: int
    metric: str
    confidence: float
    beyond: bool
    well_behaved: bool
    tuned: bool
    samples: int
    normal: float
    percentile: float
    ours: float
    misled: float
    fragile: float
    #: The mean width, over twice the 95th percentile of the estimate's absolute error.
    width: float


@dataclass(frozen=True)
class Population:
    name: str
    source: Source
    sizes: tuple[int, ...]
    #: Metrics named beforehand as beyond any interval: extreme tails, a handful of clusters or of correlation times.
    beyond: tuple[str, ...] = ()
    #: Independent rows, light tails and no rare class.
    well_behaved: bool = False
    #: Whether a method was chosen or changed after seeing this population.
    tuned: bool = False
    confidence: float = 0.95
    samples: int = 1000
    run: Callable[..., reportgen.Report] = reportgen.audit

    def simulate(self, size: int, samples: int) -> list[Coverage]:
        truths = self.source.truths()
        rng = _generator(self.name, size)
        scores = defaultdict(list)
        for seed in range(samples):
            if (drawn := self.source.draw(size, rng)) is None:
                continue
            options = {"confidence": self.confidence} | ({} if self.run is reportgen.mean else {"metrics": [*truths]})
            for estimate in _results(self.run, options | drawn, seed)["estimates"]:
                key = estimate["metric"]
                if not estimate["subset"] and key in truths and estimate["value"] is not None:
                    # The log likelihood is a sum, and its truth is given for one row.
                    truth = truths[key] * (len(drawn["truth"]) if key == "log_likelihood" else 1)
                    scores[key].append(_score(estimate, truth))
        return [self._cell(size, key, np.array(found)) for key, found in scores.items()]

    def _cell(self, size: int, key: str, scores: Any) -> Coverage:
        normal, percentile, ours, fragile, width, error = scores.T
        return Coverage(
            population=self.name,
            rows=size,
            metric=key,
            confidence=self.confidence,
            beyond=key in self.beyond or self.beyond == EVERY,
            well_behaved=self.well_behaved and size >= 1000,
            tuned=self.tuned,
            samples=len(scores),
            normal=normal.mean(),
            percentile=percentile.mean(),
            ours=ours.mean(),
            misled=((1 - ours) * (1 - fragile)).mean(),
            fragile=fragile.mean(),
            width=np.nanmean(width) / (2 * np.quantile(error, self.confidence)),
        )


@dataclass(frozen=True)
class Rate:
    population: str
    rows: int
    event: str
    tuned: bool
    samples: int
    false_rate: float
    difference: str
    power_samples: int
    power: float


@dataclass(frozen=True)
class Alarm:
    """A claim of the report, counted where it is false (`null`) and where it is true (`real`)."""

    name: str
    #: From the results to whether each claim was made, such as {"a winner on rmse": True}.
    events: Callable[[Results], Mapping[str, bool]]
    null: Draw
    real: Draw
    #: How `real` differs from `null`, in a few words.
    difference: str
    sizes: tuple[int, ...]
    tuned: bool = False
    #: Of `null`. Power needs less precision, and gets a fifth as many.
    samples: int = 1000
    run: Callable[..., reportgen.Report] = reportgen.audit

    def simulate(self, size: int, samples: int) -> list[Rate]:
        rng, few = _generator(self.name, size), max(samples // 5, 1)
        false, power = self._shares(self.null, size, samples, rng), self._shares(self.real, size, few, rng)
        return [
            Rate(self.name, size, event, self.tuned, samples, share, self.difference, few, power[event])
            for event, share in false.items()
        ]

    def _shares(self, draw: Draw, size: int, samples: int, rng: Rng) -> dict[str, float]:
        shares: dict[str, float] = defaultdict(float)
        for seed in range(samples):
            for event, happened in self.events(_results(self.run, draw(size, rng), seed)).items():
                shares[event] += happened / samples
        return shares


def _generator(name: str, size: int) -> Rng:
    return np.random.default_rng([zlib.crc32(name.encode()), size])


def _results(run: Callable[..., reportgen.Report], drawn: Rows, seed: int) -> Results:
    return run(**{"resamples": _RESAMPLES, "seed": seed} | drawn).to_dict()


def _score(estimate: dict[str, Any], truth: float) -> tuple[float, ...]:
    def holds(interval: dict[str, Any] | None) -> bool:
        return interval is not None and interval["low"] is not None and interval["low"] <= truth <= interval["high"]

    others = estimate["intervals"]
    percentile = next((interval for name, interval in others.items() if name.endswith("percentile")), None)
    width = np.nan if estimate["low"] is None else estimate["high"] - estimate["low"]
    is_fragile = estimate["verdict"] == "fragile"
    error = abs(estimate["value"] - truth)

    return holds(others.get("normal")), holds(percentile), holds(estimate), is_fragile, width, error
