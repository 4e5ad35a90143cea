"""Rows that are scored although the model learned from an identical one."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reportgen.fitting.notes import note
from reportgen.fitting.splits import Split
from reportgen.results import Note

#: Shares of the scored rows. Most real data sets have a few duplicates, which hardly move a score.
_FEW, _MANY = 0.01, 0.05


def duplicate_rows(features: pd.DataFrame, truth: NDArray[Any], splits: Sequence[Split]) -> Iterator[Note]:
    first = [split for split in splits if split.repeat == 1]
    scored = len(np.unique(np.concatenate([split.scored for split in first])))
    if (duplicates := _count_duplicates(features, truth, first)) >= _FEW * scored:
        yield note("duplicate_rows", "warning" if duplicates >= _MANY * scored else "note", n=duplicates, rows=scored)


def overlap_with_test(features: pd.DataFrame, truth: NDArray[Any], training_rows: int) -> Iterator[Note]:
    """The test rows come after the training rows."""
    training, tested = np.split(np.arange(len(truth)), [training_rows])
    if duplicates := _count_duplicates(features, truth, [Split(training, tested, 1)]):
        is_many = duplicates >= _FEW * len(tested)
        yield note("test_overlap", "warning" if is_many else "note", n=duplicates, rows=len(tested))


def _count_duplicates(features: pd.DataFrame, truth: NDArray[Any], splits: Sequence[Split]) -> int:
    """Scored rows with a duplicate among the training rows; 0 where chance explains them.

    Different cases often agree in a few coarse columns. They do so about as often after one column is shuffled,
    while true copies come apart.
    """
    richest = features.head(1000).nunique().idxmax()
    rest = features.assign(**{str(richest): truth})
    rest_keys = pd.util.hash_pandas_object(rest, index=False).to_numpy()
    own_keys = pd.util.hash_pandas_object(features[richest], index=False).to_numpy()

    def count(keys: NDArray[Any]) -> int:
        found = [split.scored[pd.Index(keys[split.scored]).isin(keys[split.training])] for split in splits]
        return len(np.unique(np.concatenate(found)))

    keys = rest_keys + own_keys
    if len(pd.unique(keys)) < len(keys) / 6:
        return 0
    values = features[richest]
    is_prose = values.dtype != np.float64 and values.str.len().mean() > 20
    by_chance = 0 if is_prose else count(rest_keys + np.random.default_rng(0).permutation(own_keys))
    duplicates = count(keys)
    return duplicates if duplicates > 3 * by_chance + 2 else 0
