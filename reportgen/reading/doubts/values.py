"""Values that look like codes for "missing", rows that were never scored, or classes in another order."""

from collections.abc import Iterator

import numpy as np

from reportgen.reading.names import plain_number
from reportgen.reading.parts import Part
from reportgen.reading.remarks import noted, quoted
from reportgen.reading.values.column import Column
from reportgen.reading.values.keys import differs_by_zeros
from reportgen.reading.values.labels import label_columns
from reportgen.results import Note
from reportgen.table import Floats, Model, Table

_NINES = [10.0**digits - short for digits in range(2, 10) for short in (1, 2)] + [99.9, 99.99, 999.9, 999.99, 9999.9]
#: What surveys, instruments and databases write for "no value".
_MISSING_CODES = np.array(
    [-1, -7, -8, -9, -77, -88, -777, -888, 777, 888, -32768, 32767, *_NINES, *np.negative(_NINES)]
)
_FEWEST_ROWS = 5


def doubtful_values(table: Table, part: Part) -> Iterator[Note]:
    """At most one note of each kind. The table has a model for each of the part's outputs."""
    outputs = [column for output in part.outputs for column in output.columns[-1:]]
    pairs = zip(table.models, part.outputs, strict=True)
    for notes in (
        _missing_codes(table, part),
        (note for column in outputs for note in _never_scored(column, table)),
        (note for model, output in pairs for note in _renumbered(model, table, output.predicted is not None)),
        _lost_zeros(part),
    ):
        if note := next(notes, None):
            yield note


def _missing_codes(table: Table, part: Part) -> Iterator[Note]:
    def note(column: Column, code: float, count: int) -> Note:
        return noted("missing_value_code", "warning", column=quoted(column.name), code=quoted(f"{code:.10g}"), n=count)

    quantities = [o.scores.columns[0] for o in part.outputs if o.scores and len(o.scores.columns) == 1]
    for column in quantities if table.classes else label_columns(part):
        if (code := _code_among_quantities(column.numbers())) is not None:
            yield note(column, code, int((column.numbers() == code).sum()))
    if len(table.classes) > 2 and part.truth is not None:
        numbered = np.array([float(plain_number(label) or "nan") for label in table.classes])
        is_code = np.isin(numbered, _MISSING_CODES)
        for index in np.flatnonzero(is_code).tolist():
            is_apart = not (np.abs(numbered[~is_code] - numbered[index]) < 10).any() or numbered[index] < 0
            is_predicted = any(model.labels is not None and (model.labels == index).any() for model in table.models)
            if is_apart and not is_predicted and (count := int((table.truth == index).sum())):
                yield note(part.truth, numbered[index], count)


def _code_among_quantities(values: Floats) -> float | None:
    """A customary code that lies far beyond all the other values, or is the only negative one."""
    for code in (float(values.min()), float(values.max())):
        if not np.isclose(code, _MISSING_CODES, rtol=1e-7, atol=0).any():
            continue
        rest = values[(values != code) & ~np.isin(values, _MISSING_CODES[np.abs(_MISSING_CODES) > 100])]
        if len(rest) < _FEWEST_ROWS:
            continue
        low, high = rest.min(), rest.max()
        is_far = max(low - code, code - high) > high - low > 0
        # On a scale of whole numbers, -1 may be the step below 0.
        is_next_step = code == -1 and low == 0 and bool((rest == np.rint(rest)).all())
        is_only_negative = code < 0 <= low < high and not is_next_step
        if is_far or is_only_negative:
            return code
    return None


def _never_scored(column: Column, table: Table) -> Iterator[Note]:
    """Out-of-fold predictions often start as zeros, and a row that is in no test fold keeps its zero."""
    if not column.is_numeric:
        return
    values = column.numerals.values
    for fill in (0, -1):
        is_fill = values == fill
        if not _FEWEST_ROWS <= is_fill.sum() < len(values):
            continue
        slots = {"column": quoted(column.name), "value": str(fill)}
        others = values[~is_fill][:500]
        are_continuous = len(np.unique(others)) > max(10, len(others) / 5)
        if table.fold is not None:
            sizes = np.bincount(table.fold.codes)
            for fold in np.flatnonzero(np.bincount(table.fold.codes, is_fill) == sizes).tolist():
                # Labels can be the same throughout a real fold, but scikit-learn's fold -1 is never tested.
                stands_out = are_continuous and sizes[fold] >= max(_FEWEST_ROWS, is_fill.sum() / 2)
                if stands_out or table.fold.levels[fold] == "-1":
                    yield noted("rows_never_scored", "warning", n=int(sizes[fold]), **slots)
        is_one_end = np.count_nonzero(np.diff(is_fill)) == 1
        is_sorted = (np.diff(values) >= 0).all() or (np.diff(values) <= 0).all()
        if are_continuous and is_one_end and not is_sorted and np.ptp(table.truth[is_fill]) > 0:
            yield noted("rows_never_scored", "warning", "run", n=int(is_fill.sum()), **slots)


def _renumbered(model: Model, table: Table, has_given_labels: bool) -> Iterator[Note]:
    """A poor model scatters its errors. One whose classes are listed in another order swaps them wholesale."""
    size = len(table.classes)
    if model.labels is None or (size == 2 and not has_given_labels):
        return
    counts = np.bincount(table.truth.astype(np.int64) * size + model.labels, minlength=size**2).reshape(size, size)
    usual, own = counts.argmax(axis=1), np.arange(size)
    hits = counts[own, usual]
    # The class is mostly given one other answer, and that answer mostly goes to this class.
    is_moved = (usual != own) & (2 * hits > counts.sum(axis=1)) & (2 * hits > counts.sum(axis=0)[usual]) & (hits > 1)
    moved, kept = int(hits[is_moved].sum()), int(counts.diagonal()[is_moved].sum())
    if is_moved.sum() >= 2 and moved >= max(20, 4 * kept, 0.05 * len(table)):
        example = int(np.argmax(hits * is_moved))
        right = int(counts.trace())
        yield noted(
            "classes_renumbered",
            "warning",
            n=int(is_moved.sum()),
            model=quoted(model.name),
            real=quoted(table.classes[example]),
            answer=quoted(table.classes[usual[example]]),
            right=right,
            renamed=right - kept + moved,
            rows=len(table),
        )


def _lost_zeros(part: Part) -> Iterator[Note]:
    for column in (*part.case, *filter(None, [part.context.get("cluster")])):
        if differs_by_zeros(column):
            yield noted("leading_zeros_lost", "warning", column=quoted(column.name))
