"""A data set to cross-validate: features and a target, with no predictions yet."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from reportgen.reading.formats.files import load
from reportgen.reading.formats.sheet import Sheet
from reportgen.reading.options import ReadOptions
from reportgen.reading.remarks import Remarks
from reportgen.reading.roles.hints import suggest_structure
from reportgen.reading.values.column import Column
from reportgen.reading.values.numerals import MISSING_WORDS
from reportgen.results import Note, Source

#: Among words, "NA" and "None" may be a region or a grade, but a feature loses nothing by having them as missing.
_MISSING_FEATURE = MISSING_WORDS - {"none", "-", "--", "–", "—", "."}


@dataclass(frozen=True, eq=False)
class Dataset:
    #: Numeric columns are float64 and the others text, with NaN for a missing value.
    frame: pd.DataFrame
    name: str
    sources: tuple[Source, ...]
    inferred: tuple[str, ...]
    notes: tuple[Note, ...]
    #: The same columns as they were read, each of which knows its file and rows.
    sheet: Sheet = field(repr=False)


def read_dataset(data: Any, options: ReadOptions) -> Dataset:
    remarks = Remarks()
    sheet = load(data, options, remarks)
    frame = pd.DataFrame({column.name: _as_feature(column) for column in sheet.columns})
    named = [sheet.get(name) for name in (options.truth, options.cluster, options.time) if isinstance(name, str)]
    suggest_structure([column for column in sheet.columns if column not in named], None, options, remarks)
    return Dataset(frame, sheet.name, sheet.sources, tuple(remarks.inferred), tuple(remarks.notes), sheet)


def _as_feature(column: Column) -> "pd.Series[Any]":
    # A slip among many measurements is an error to report; codes such as 1, 2 and 3+ are categories.
    if column.is_numeric and (
        not (is_text := column.numerals.is_text).any() or (is_text.mean() < 0.02 and column.distinct > 20)
    ):
        return pd.Series(column.numbers())
    text = pd.Series(pd.array(column.as_text(), dtype="str"))
    is_missing = column.spread([level.lower() in _MISSING_FEATURE for level in column.levels], True)
    return pd.Series(float("nan"), index=text.index) if is_missing.all() else text.mask(is_missing)
