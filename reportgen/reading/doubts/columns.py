"""Unused columns that suggest the rows are not independent, or not alike."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reportgen.reading.names import folded, slug, squeezed
from reportgen.reading.options import ReadOptions
from reportgen.reading.parts import Part
from reportgen.reading.remarks import Remarks, noted, quoted, typed
from reportgen.reading.values.column import Column, correlation
from reportgen.reading.values.dates import looks_like_dates
from reportgen.reading.values.factors import missing_category
from reportgen.results import Note
from reportgen.table import Integers, Table
from reportgen.tasks import TASKS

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
#: `birth_weight` and `weight_kg` are measurements.
_WEIGHT = re.compile(
    r"(sampl(e|ing)|samp|case|survey|svy|design|person|household|hh|final|fnl|row|obs|instance|pop(ulation)?|ip|p)?"
    r"(w|wts?|wgts?|weights?)|s?ip[tc]?w(eights?)?|wt(mec|int)\d.*"
)
_UNITS = "(time|days?|weeks?|months?|years?|yrs)"
_FOLLOW_UP = re.compile(
    rf"{_UNITS}?(of)?followup{_UNITS}?|(fu|surv|survival|event|censor|censoring|os|pfs|dfs|rfs){_UNITS}+|tte|"
    rf"{_UNITS}to(event|death|relapse|recurrence|progression|failure|default|churn|last.*)"
)
_DURATION = re.compile(rf"{_UNITS}+|t|duration{_UNITS}?|tenure")
_EVENT_WORDS = frozenset({"event", "status", "death", "dead", "died", "relapse", "recurrence", "censored"})


def suggest_structure(
    columns: Sequence[Column], cases: Integers | None, options: ReadOptions, remarks: Remarks, has_series: bool = False
) -> None:
    """`cases` picks one row for each case, where repeats or resamples make cases recur."""
    noun = "rows" if cases is None or (columns and len(cases) == len(columns[0])) else "cases"
    if options.cluster is None:
        units = [column if cases is None else column.take(cases) for column in columns if _may_identify(column)]
        notes = [note for column in units if (note := _cluster_note(column, noun, has_series))]
        if notes:
            remarks.note(max(notes, key=lambda note: note.severity == "warning"))
    if options.time is None and (dated := [column for column in columns if _may_be_time(column)]):
        name = min(dated, key=lambda column: squeezed(column.name) not in _TIME_NAMES).name
        remarks.note(noted("possible_time", column=quoted(name), noun=noun, flag=typed("--time", name)))


def unused_columns(table: Table, part: Part) -> Iterator[Note]:
    """Columns which say that the rows should not simply be pooled."""
    yield from filter(None, map(_training_note, part.unused))
    if table.weight is None:
        yield from _weights_notes(part.unused)
    if TASKS[table.task].has_positive and table.horizon is None:
        yield from _follow_up_notes(part.unused, table.truth_name, table.truth)


def doubtful_features(columns: Sequence[Column], target: Column | None, options: ReadOptions) -> Iterator[Note]:
    """Among a data set's features, a bare `weight` is most often that of a person or a car."""
    if options.weight is None:
        yield from _weights_notes([column for column in columns if column.slug not in ("w", "wt", "weight")])
    if target is not None and target.distinct == 2:
        yield from _follow_up_notes(columns, target.name, None)


def _weights_notes(columns: Sequence[Column]) -> Iterator[Note]:
    for column in [c for c in columns if _WEIGHT.fullmatch(squeezed(c.name)) and _is_amount(c)][:1]:
        yield noted("weights_unused", "warning", column=quoted(column.name), flag=typed("--weight", column.name))


def _follow_up_notes(columns: Sequence[Column], outcome: str, events: Integers | None) -> Iterator[Note]:
    for column in [column for column in columns if _is_follow_up(column, outcome, events)][:1]:
        yield noted("possible_follow_up", "warning", column=quoted(column.name), flag=typed("--follow-up", column.name))


def _training_note(column: Column) -> Note | None:
    if squeezed(column.name) not in ("split", "set", "subset", "partition", "dataset", "phase"):
        return None
    if not (count := int(column.counts[[folded(level) in _TRAINING for level in column.levels]].sum())):
        return None
    return noted(
        "training_rows",
        "warning",
        column=quoted(column.name),
        n=count,
        rows=len(column),
        flag=typed("--by", column.name),
    )


def _is_amount(column: Column) -> bool:
    """Numbers that vary, and are never negative."""
    return column.is_numeric and not column.numerals.is_text.any() and 0 <= column.present.min() < column.present.max()


def _is_follow_up(column: Column, outcome: str, events: Integers | None) -> bool:
    is_plain = bool(_FOLLOW_UP.fullmatch(squeezed(column.name)))
    if not (is_plain or _DURATION.fullmatch(squeezed(column.name))) or not _is_amount(column) or column.distinct < 3:
        return False
    if is_plain or _EVENT_WORDS.intersection(slug(outcome).split("_")):
        return True
    # An event ends the follow-up, so the cases that have one have shorter times. The bar is three standard errors.
    if events is None or (np.diff(column.present) >= 0).all():
        return False
    return bool(correlation(column, replace(column, cells=events)) < -3 / np.sqrt(len(events)))


def _is_named_as_unit(column: Column) -> bool:
    return bool(_UNIT.fullmatch(column.slug) or _IDENTIFIER.fullmatch(column.slug))


def _may_identify(column: Column) -> bool:
    if _NOT_A_UNIT.fullmatch(column.slug) or column.holds_dates:
        return False
    if _is_named_as_unit(column):
        return not column.is_fractional
    return column.is_text and column.sample.distinct >= 10 and all(map(_SERIAL.fullmatch, column.sample.levels))


def _cluster_note(column: Column, noun: str, has_series: bool) -> Note | None:
    rows = len(column) - int(missing_category(column).sum())
    # Two values, as in a column `student` of yes and no, are a category.
    if not 2 < column.distinct < rows:
        return None
    is_plain = _is_named_as_unit(column) and rows >= 1.1 * column.distinct
    return noted(
        "possible_cluster",
        # The ranges of series rest on the totals at each time, which take in whatever the series share.
        "warning" if is_plain and not has_series else "note",
        "series" if has_series else "",
        column=quoted(column.name),
        values=column.distinct,
        rows=rows,
        noun=noun,
        flag=typed("--cluster", column.name),
    )


def _may_be_time(column: Column) -> bool:
    if {"birth", "dob", "born", "birthdate", "birthday"}.intersection(column.slug.split("_")):
        return False
    return (squeezed(column.name) in _TIME_NAMES or looks_like_dates(column)) and column.sample.distinct > 2
