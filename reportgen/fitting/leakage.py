"""Signs in the data that a model can score well without having learned anything that carries over."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from reportgen.reading import ReadOptions
from reportgen.reading.names import squeezed
from reportgen.reading.remarks import Remarks, quoted, quoted_list, typed
from reportgen.reading.roles.hints import suggest_structure
from reportgen.reading.roles.layouts import CASE_NAMES
from reportgen.reading.values.column import Column
from reportgen.results import Note
from reportgen.table import Table

_FEWEST_ROWS = 20
_SAMPLE_ROWS = 20_000
#: The share of the target's variation that one column leaves unexplained, at or below which it is pointed out.
#: The petal width of Fisher's irises, an honest feature, leaves about 0.06.
_LEAKS, _TRACKS, _COPIES_CLASSES = 0.035, 0.12, 0.2

_WHY_IT_MATTERS = {
    "possible_cluster": " The scores may flatter too, since rows that share a value were both learned from and scored.",
    "possible_time": " The scores may flatter too, since the models learned from later rows than they scored.",
}


def with_consequence(note: Note) -> Note:
    """Ignored clusters or time only narrow the ranges of an audit, but here they also shape the folds."""
    return replace(note, text=note.text + _WHY_IT_MATTERS.get(note.code, ""))


def target_leaks(features: pd.DataFrame, cases: Table) -> Iterator[Note]:
    rows = np.random.default_rng(0).permutation(len(cases))
    if cases.cluster is not None:
        # A trait of the cluster, such as age, would seem to give away an outcome that the whole cluster shares.
        rows = rows[~pd.Index(cases.cluster.codes[rows]).duplicated()]
    rows = rows[:_SAMPLE_ROWS]
    target = cases.truth[rows] if cases.classes else rankdata(cases.truth[rows])
    # Yesterday's price says much about today's, and honestly. A leak does far better than the passing of time.
    limit = 1.0 if cases.time is None else _unexplained(cases.time.values[rows], target, bool(cases.classes)) / 4
    leaks, tracks = [], []
    for name, values in features.iloc[rows].items():
        keys = values.to_numpy() if values.dtype == np.float64 else pd.factorize(values)[0]
        share = _unexplained(keys, target, bool(cases.classes))
        if share > min(limit, _COPIES_CLASSES):
            continue
        if share <= _LEAKS or (cases.classes and values.nunique() <= len(cases.classes)):
            leaks.append(str(name))
        elif share <= _TRACKS and not cases.classes:
            tracks.append(str(name))
    if leaks:
        yield _giveaway("feature_leaks_target", "A column gives the answer away.", "almost exactly", leaks, cases)
    if tracks:
        note = _giveaway("feature_tracks_target", "A column nearly gives the answer.", "closely", tracks, cases)
        yield replace(note, severity="note")


def identifiers(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns if len(column) >= _FEWEST_ROWS and _is_identifier(column)]


def identifier_note(names: Sequence[str], notes: Sequence[Note]) -> Note:
    """Where one of `notes` suggests a column as the cluster, the advice here agrees with it."""
    flags = {name: typed("--cluster", name) for name in names}
    clusters = [name for name in names if any(note.next_step.endswith(f"{flags[name]}.") for note in notes)]
    steps = [f"{flags[name]}, which also takes it out of the features" for name in clusters]
    if rest := [name for name in names if name not in clusters]:
        steps.append(_dropping(rest))
    return Note(
        "identifier_feature",
        "An identifier was used as a feature.",
        f"{quoted_list(names)} {'seems' if len(names) == 1 else 'seem'} to say which case a row is, not what it is "
        "like. A model can use that to recognise cases or their order, which is no help with new ones.",
        f"Run again with {', and '.join(steps)}.",
        "warning",
    )


def prefitted_note(models: Sequence[str]) -> Note:
    return Note(
        "model_not_refitted",
        "A model was not refitted, so these scores may be far too good.",
        f"All or part of {quoted_list(models)} was fitted beforehand, and stayed the same in every fold. If that fit "
        "used any of these rows, the model had already seen the answers that it is scored on.",
        "Give the estimator unfitted, with no frozen part. To judge a finished model on rows that it has never seen, "
        "give its predictions to reportgen audit.",
        "warning",
    )


def _giveaway(code: str, title: str, how: str, names: Sequence[str], cases: Table) -> Note:
    subject = f"The column {quoted(names[0])}" if len(names) == 1 else f"Each of the columns {quoted_list(names)}"
    return Note(
        code,
        title,
        f"{subject}, taken alone, tells {quoted(cases.truth_name)} {how}. If it is worked out from the outcome, or "
        "known only afterwards, the scores here are better than real use will give.",
        f"Unless it is known when the prediction is needed, run again with {_dropping(names)}.",
        "warning",
    )


def _dropping(names: Sequence[str]) -> str:
    return " ".join(typed("--drop", name) for name in names[:6]) + (" and so on" if len(names) > 6 else "")


def _unexplained(keys: Any, target: Any, are_classes: bool) -> float:
    """How much neighbours differ in the target once rows are sorted by `keys`: 1 as in a random order, 0 at least.

    This sees any shape of relation, and gives no credit for merely being different in every row.
    The rows must come shuffled, so that ties fall in a random order.
    """
    steps = np.diff(target[np.argsort(keys, kind="stable")])
    if are_classes:
        counts = np.unique(target, return_counts=True)[1]
        unavoidable = len(counts) - 1
        found = float(np.count_nonzero(steps) - unavoidable)
        by_chance = len(target) - (counts**2).sum() / len(target) - unavoidable
        is_enough = by_chance >= _FEWEST_ROWS / 2
    else:
        found, by_chance = float(steps @ steps), 2 * len(target) * target.var()
        is_enough = np.count_nonzero(target != np.median(target)) >= _FEWEST_ROWS
    return found / by_chance if is_enough else 1.0


def _is_identifier(column: Column) -> bool:
    if column.is_fractional:
        return False
    hints = Remarks()
    suggest_structure([column], None, ReadOptions(), hints)
    if any(note.code == "possible_time" for note in hints.notes):
        return False
    if any(note.severity == "warning" for note in hints.notes):
        return column.distinct >= 10
    if column.distinct < 0.95 * len(column):
        return False
    if squeezed(column.name) in CASE_NAMES or column.slug.rpartition("_")[2] in ("id", "name"):
        return True
    if column.is_numeric:
        return bool(np.ptp(column.present) < 1.1 * len(column))
    # Sentences differ in every row too, and a model may well read them.
    return sum(" " in level for level in column.sample.levels) < column.sample.distinct / 2
