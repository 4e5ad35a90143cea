"""Everything about the data and its splits that the reader of the report must be told."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from reportgen.fitting import duplicates, leakage
from reportgen.fitting.data import Data
from reportgen.fitting.splits import Split
from reportgen.reading.remarks import quoted, quoted_list
from reportgen.reading.values.column import Column
from reportgen.results import Note
from reportgen.table import Table


def check(data: Data, splits: Sequence[Split], test: Data | None, *, has_features: bool) -> Iterator[Note]:
    """`has_features` is False where X is a precomputed kernel."""
    cases = data.cases.table
    if has_features:
        yield from _check_features(data, splits, test)
    if cases.cluster and any(split.divides(cases.cluster) for split in splits):
        yield _panel_note(cases.cluster.name)
    elif test is not None:
        yield from _shared_clusters(cases, test.cases.table)
    yield from _never_scored(cases, splits)


def _check_features(data: Data, splits: Sequence[Split], test: Data | None) -> Iterator[Note]:
    cases, features = data.cases.table, data.features
    for own in (data, test):
        if own is not None and own.features.with_stray_text:
            yield _stray_text_note(own.features.with_stray_text, is_test=own is test)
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


def _stray_text_note(columns: Sequence[Column], *, is_test: bool) -> Note:
    cells = sum(int(column.numerals.is_text.sum()) for column in columns)
    example = columns[0].cell(int(columns[0].numerals.is_text.argmax()))
    return Note(
        "text_among_numbers",
        f"Some {'of the test set’s ' if is_test else ''}measurements are not numbers.",
        f"Among the numbers in {quoted_list(column.name for column in columns)}, {cells:,} "
        f"{'cell holds' if cells == 1 else 'cells hold'} text, such as {quoted(example)}. Such cells count as missing, "
        "except that an estimator of your own gets a frame or an array as you gave it.",
        "Replace each with a number, such as half the detection limit. If the column holds codes, put a letter "
        "before each.",
        "warning",
    )


def _comparable(data: Data, identifiers: Sequence[str]) -> pd.DataFrame | None:
    """The columns in which two copies of a case agree, though they may have been given different identifiers."""
    frame, given = data.features.typed, data.features.given
    if frame is None:
        if getattr(given, "ndim", 1) != 1 or not all(isinstance(document, str) for document in given):
            return None
        frame = pd.DataFrame({"X": list(given)})
    frame = frame.drop(columns=list(identifiers)).iloc[data.cases.rows]
    return None if frame.empty else frame


def _panel_note(cluster: str) -> Note:
    return Note(
        "clusters_span_folds",
        f"These scores are not for a new {quoted(cluster)}.",
        f"The folds look forward in time, and the same values of {quoted(cluster)} run through the period. So the "
        "scores are for later rows of those that were learned from, and new ones may fare worse.",
        f"To score a {quoted(cluster)} that was never seen, leave out --time.",
        "warning",
    )


def _shared_clusters(cases: Table, test: Table) -> Iterator[Note]:
    if cases.cluster and test.cluster and (shared := set(cases.cluster.levels) & set(test.cluster.levels)):
        yield Note(
            "test_shares_clusters",
            "The test set is not wholly new.",
            f"{len(shared):,} of its {len(test.cluster.levels):,} values of {quoted(cases.cluster.name)} are in the "
            "training data too. Cross-validation kept them apart, so the test scores may be better than it predicts.",
            f"Choose a test set in which every {quoted(cases.cluster.name)} is new.",
            "warning",
        )


def _never_scored(cases: Table, splits: Sequence[Split]) -> Iterator[Note]:
    count = len(cases) - len(np.unique(np.concatenate([split.scored for split in splits])))
    if not count:
        return
    if cases.time is None:
        rows, why = f"{count:,}", "The splits that were given never hold them out, so no figure rests on them."
    else:
        rows = f"The earliest {count:,}"
        why = (
            f"Each fold learned only from rows earlier in {quoted(cases.time.name)} than those it scored, so these "
            "could only be learned from. The first folds had little to learn from, and may understate the model."
        )
    yield Note(
        "rows_never_scored",
        f"{rows} of the {len(cases):,} rows were not scored.",
        why,
        "To score more of the rows, use more folds.",
    )
