"""Other people's prediction files as populations. They are not in this repository, and their cells need them."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from benchmarks.coverage.cells import Rng, Rows
from benchmarks.coverage.truths import true_values

FOLDER = Path(os.environ.get("REAL_FILES", Path(__file__).parents[3] / "shared" / "real"))


@cache
def read(name: str) -> pd.DataFrame:
    return pd.read_csv(FOLDER / name, na_values="?")


def binary(truth: pd.Series, given: pd.Series, **others: pd.Series) -> Rows:
    columns = {"truth": truth.astype(int), "prob": given, **others}
    return {"task": "binary", "positive": 1, "threshold": 0.5} | {k: np.asarray(v) for k, v in columns.items()}


def regression(truth: pd.Series, predicted: pd.Series, **others: pd.Series) -> Rows:
    columns = pd.DataFrame({"truth": truth, "pred": predicted, **others}).dropna()
    return {"task": "regression"} | {key: column.to_numpy() for key, column in columns.items()}


@dataclass(frozen=True)
class File:
    """The whole file is the population. A sample draws its rows or clusters with replacement, or one stretch of it."""

    load: Callable[[], Rows]
    metrics: tuple[str, ...]
    by: Literal["row", "cluster", "stretch"] = "row"
    measure: Callable[[Rows], dict[str, float]] = true_values

    @cached_property
    def whole(self) -> Rows:
        return self.load()

    @cached_property
    def _members(self) -> list[np.ndarray]:
        return list(pd.Series(self.whole["truth"]).groupby(self.whole["cluster"]).indices.values())

    def truths(self) -> dict[str, float]:
        found = self.measure(self.whole)
        return {key: found[key] for key in self.metrics}

    def draw(self, size: int, rng: Rng) -> Rows | None:
        count, layout = len(self.whole["truth"]), {}
        if self.by == "cluster":
            chosen = [
                self._members[k] for k in rng.integers(len(self._members), size=size * len(self._members) // count)
            ]
            rows = np.concatenate(chosen)
            layout = {"cluster": np.repeat(np.arange(len(chosen)), [len(members) for members in chosen])}
        elif self.by == "stretch":
            # It wraps round, so that every row is as likely to be drawn.
            rows, layout = (rng.integers(count) + np.arange(size)) % count, {"time": np.arange(size)}
        else:
            rows = rng.integers(count, size=size)
        drawn = {key: value[rows] if isinstance(value, np.ndarray) else value for key, value in self.whole.items()}
        lacks_a_class = "prob" in drawn and len(np.unique(drawn["truth"])) < max(2, drawn["prob"][0].size)
        return None if lacks_a_class else drawn | layout
