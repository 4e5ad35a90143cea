"""Everything about the data and its splits that the reader of the report must be told."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen.fitting import duplicates, leakage
from reportgen.fitting.data import Data
from reportgen.fitting.notes import note
from reportgen.fitting.splits import Split
from reportgen.reading.remarks import quoted, quoted_list
from reportgen.results import Note
from reportgen.table import Table


def check(data: Data, splits: Sequence[Split], test: Data | None, *, has_features: bool) -> Iterator[Note]:
    """`has_features` is False where X is a precomputed kernel."""
    cases = data.cases.table
    if has_features:
        yield from _check_features(data, splits, test)
    if cases.cluster and any(split.divides(cases.cluster) for split in splits):
        yield note("clusters_span_folds", "warning", column=quoted(cases.cluster.name))
    elif test is not None:
        yield from _shared_clusters(cases, test.cases.table)
    yield from _never_scored(cases, splits)


def _check_features(data: Data, splits: Sequence[Split], test: Data | None) -> Iterator[Note]:
    cases, features = data.cases.table, data.features
    yield from stray_text(data)
    identifiers = leakage.identifiers([column for column in features.sheet.columns if column.name in features.names])
    if features.typed is not None:
        yield from leakage.target_leaks(features.typed.drop(columns=identifiers).iloc[data.cases.rows], cases)
    if identifiers:
        yield leakage.identifier_note(identifiers, data.remarks.notes)
    if (rows := _comparable(data, identifiers)) is not None:
        yield from duplicates.duplicate_rows(rows, cases.truth, splits)
        if test is not None and (test_rows := _comparable(test, identifiers)) is not None:
            truth = np.concatenate([cases.truth, test.cases.table.truth])
            yield from duplicates.overlap_with_test(pd.concat([rows, test_rows]), truth, len(rows))


def stray_text(data: Data) -> Iterator[Note]:
    if columns := data.features.with_stray_text:
        cells = sum(int(column.numerals.is_text.sum()) for column in columns)
        example = quoted(columns[0].cell(int(columns[0].numerals.is_text.argmax())))
        names = quoted_list(column.name for column in columns)
        yield note("text_among_numbers", "warning", columns=names, n=cells, example=example)


def _comparable(data: Data, identifiers: Sequence[str]) -> pd.DataFrame | None:
    """The columns in which two copies of a case agree, though they may have been given different identifiers."""
    frame, given = data.features.typed, data.features.given
    if frame is None:
        if getattr(given, "ndim", 1) != 1 or not all(isinstance(document, str) for document in given):
            return None
        frame = pd.DataFrame({"X": list(given)})
    frame = frame.drop(columns=list(identifiers)).iloc[data.cases.rows]
    return None if frame.empty else frame


def _shared_clusters(cases: Table, test: Table) -> Iterator[Note]:
    if cases.cluster and test.cluster and (shared := set(cases.cluster.levels) & set(test.cluster.levels)):
        column, values = quoted(cases.cluster.name), len(test.cluster.levels)
        yield note("test_shares_clusters", "warning", n=len(shared), values=values, column=column)


def _never_scored(cases: Table, splits: Sequence[Split]) -> Iterator[Note]:
    count = len(cases) - len(np.unique(np.concatenate([split.scored for split in splits])))
    if count and cases.time:
        earliest = note("earliest_never_scored", "note", n=count, rows=len(cases), column=quoted(cases.time.name))
        yield replace(earliest, code="rows_never_scored")
    elif count:
        yield note("rows_never_scored", "note", n=count, rows=len(cases))
