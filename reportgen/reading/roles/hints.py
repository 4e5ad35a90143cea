"""Unused columns that suggest the rows are not independent. They are pointed out, and never acted on."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen import limits
from reportgen.reading.names import folded, squeezed
from reportgen.reading.options import ReadOptions
from reportgen.reading.remarks import Remarks, quoted, typed
from reportgen.reading.roles.layouts import WEIGHT_NAMES
from reportgen.reading.values.column import Column
from reportgen.reading.values.dates import looks_like_dates
from reportgen.reading.values.factors import missing_category
from reportgen.results import Note
from reportgen.table import Integers

_UNIT = re.compile(
    r"(.*_)?(patient|subject|participant|person|user|customer|client|student|speaker|author|household|family|document|"
    r"doc|session|conversation|account|device|hospital|clinic|school|store|slide|video|animal|cluster|query)"
    r"(_?(id|no|nr|num|number|code|name|key))?"
)
_IDENTIFIER = re.compile(r"(.*_)?(id|uid|uuid|pid|mrn)|(unique|group|site|case|image|item)id")
#: `race_id` codes a category, and `n_sessions` counts.
_NOT_A_UNIT = re.compile(
    r"(.*_)?(class|label|category|type|race|sex|gender|status|model|fold|run|task|region)_id|(n|num|is|has|per)_.*|.*_per_.*"
)
_SERIAL = re.compile(r"[^\W\d]{1,3}[-_ ]?\d{2,}")
_TIME_NAMES = frozenset({"date", "datetime", "timestamp", "ds", "timestep"})
_TRAINING = frozenset({"train", "training"})


def suggest_structure(
    columns: Sequence[Column], cases: Integers | None, options: ReadOptions, remarks: Remarks
) -> None:
    """`cases` picks one row for each case, where repeats or resamples make cases recur."""
    noun = "rows" if cases is None or (columns and len(cases) == len(columns[0])) else "cases"
    if options.cluster is None:
        units = [column if cases is None else column.take(cases) for column in columns if _may_identify(column)]
        notes = [note for column in units if (note := _cluster_note(column, noun))]
        if notes:
            remarks.note(max(notes, key=lambda note: note.severity == "warning"))
    if options.time is None and (dated := [column for column in columns if _may_be_time(column)]):
        name = min(dated, key=lambda column: squeezed(column.name) not in _TIME_NAMES).name
        remarks.note(
            Note(
                "possible_time",
                "The rows may be in time order.",
                f"The column {quoted(name)} looks like a date or a time. The {noun} were treated as independent; if "
                "neighbouring ones are alike, the ranges here are too narrow.",
                f"If the order matters, run again with {typed('--time', name)}.",
            )
        )


def warn_of_unused(columns: Sequence[Column], truth: NDArray[Any], remarks: Remarks) -> None:
    """Columns which say that the rows should not simply be pooled."""
    for column in columns:
        if note := _training_note(column) or _weights_note(column) or _models_note(column, truth):
            remarks.note(note)


def _training_note(column: Column) -> Note | None:
    if squeezed(column.name) not in ("split", "set", "subset", "partition", "dataset", "phase"):
        return None
    if not (count := int(column.counts[[folded(level) in _TRAINING for level in column.levels]].sum())):
        return None
    return Note(
        "training_rows",
        "Some rows seem to be training data.",
        f"The column {quoted(column.name)} marks {count:,} of the {len(column):,} rows as training data. They were "
        "scored with the rest, and a model does better on cases that it learned from.",
        f"Remove those rows, or run again with {typed('--by', column.name)} to see them apart.",
        "warning",
    )


def _weights_note(column: Column) -> Note | None:
    if squeezed(column.name) not in WEIGHT_NAMES or column.sample.distinct < 2:
        return None
    return Note(
        "weights_unused",
        "Every row counts the same.",
        f"The column {quoted(column.name)} looks like weights, which were not applied.",
        "Expect these figures to differ from weighted ones.",
    )


def _models_note(column: Column, truth: NDArray[Any]) -> Note | None:
    """A long file whose column of models has an unusual name lists the same outcomes once for each value."""
    if not 2 <= column.sample.distinct <= limits.MODELS or np.ptp(column.counts) or column.is_empty.any():
        return None
    lists = truth[np.argsort(column.codes, kind="stable")].reshape(column.distinct, -1)
    first = lists[0]
    # Sorted or alternating outcomes are alike in every group by design.
    is_patterned = (np.diff(first) != 0).sum() <= len(np.unique(first)) < 0.5 * len(first) or any(
        np.array_equal(first[step:], first[:-step]) for step in range(1, 11)
    )
    if len(first) < 20 or is_patterned or (lists != first).any():
        return None
    return Note(
        "possible_models",
        "The same cases may be listed several times.",
        f"The same {len(first):,} real outcomes recur for each of the {column.distinct:,} values of "
        f"{quoted(column.name)}. They were pooled as different cases; if they are not, the ranges are too narrow.",
        f"If that column names models or runs, run again with {typed('--model-column', column.name)}.",
        "warning",
    )


def _is_named_as_unit(column: Column) -> bool:
    return bool(_UNIT.fullmatch(column.slug) or _IDENTIFIER.fullmatch(column.slug))


def _may_identify(column: Column) -> bool:
    if _NOT_A_UNIT.fullmatch(column.slug) or column.holds_dates:
        return False
    if _is_named_as_unit(column):
        return not column.is_fractional
    return column.is_text and column.sample.distinct >= 10 and all(map(_SERIAL.fullmatch, column.sample.levels))


def _cluster_note(column: Column, noun: str) -> Note | None:
    rows = len(column) - int(missing_category(column).sum())
    # Two values, as in a column `student` of yes and no, are a category.
    if not 2 < column.distinct < rows:
        return None
    is_plain = _is_named_as_unit(column) and rows >= 1.1 * column.distinct
    return Note(
        "possible_cluster",
        "Several rows may come from the same source.",
        f"The column {quoted(column.name)} looks like an identifier, and has only {column.distinct:,} different values "
        f"in {rows:,} {noun}. The {noun} were treated as independent; if those that share a value are alike, the "
        "ranges here are too narrow.",
        f"If rows that share a value belong together, run again with {typed('--cluster', column.name)}.",
        "warning" if is_plain else "note",
    )


def _may_be_time(column: Column) -> bool:
    if {"birth", "dob", "born", "birthdate", "birthday"}.intersection(column.slug.split("_")):
        return False
    return (squeezed(column.name) in _TIME_NAMES or looks_like_dates(column)) and column.sample.distinct > 2
