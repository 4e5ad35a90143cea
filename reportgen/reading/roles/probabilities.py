"""Whether scores are probabilities, and a column for each class as one matrix."""

from collections.abc import Sequence

import numpy as np

from reportgen.errors import InputError
from reportgen.reading.parts import Output
from reportgen.reading.remarks import Remarks, quoted, quoted_list, rows_phrase, typed
from reportgen.reading.roles.class_columns import rounding_allowance
from reportgen.reading.roles.layouts import PROBABILITY_WORDS
from reportgen.reading.values.classes import Classes
from reportgen.reading.values.column import Column
from reportgen.results import Note
from reportgen.table import Floats


def holds_probabilities(column: Column, remarks: Remarks) -> bool:
    """A few values outside 0 to 1 may be a measurement's tail, or slips such as 85 for 0.85 and -999 for "missing"."""
    if column.is_within_unit:
        return True
    values = column.numbers()
    outside = (values < -1e-6) | (values > 1 + 1e-6)
    is_far = (values < -0.5) | (values > 2)
    are_strays = outside.sum() <= max(len(values) >= 20, 0.002 * len(values)) and np.array_equal(outside, is_far)
    if are_strays and (PROBABILITY_WORDS - {"logit", "logits"}).intersection(column.slug.split("_")):
        raise column.refuse(
            outside,
            "is far outside 0 to 1, unlike the other probabilities",
            f"Correct the cell or, if the column only ranks the cases, name it with {typed('--score', column.name)}.",
        )
    if outside.mean() < 0.2:
        remarks.note(
            Note(
                "read_as_score",
                f"{quoted(column.name)} was read as a score, not as a probability.",
                f"It lies outside 0 to 1 in {int(outside.sum()):,} of the {rows_phrase(len(values))}, so it was used "
                "only to rank the cases.",
                f"If it is a probability, correct those rows. If not, name it with {typed('--score', column.name)}.",
                "warning" if are_strays else "note",
            )
        )
    return False


def as_matrix(output: Output, classes: Classes, order: Sequence[str], remarks: Remarks) -> tuple[Floats, bool]:
    """The scores with a column for each key in `order`, and whether they are probabilities."""
    scores = output.scores
    assert scores is not None
    index = {key: position for position, key in enumerate(order)}
    positions = [index[classes.key(owner)] for owner in scores.owners]
    if len(set(positions)) < len(positions):
        names = quoted_list(column.name for column in scores.columns)
        raise InputError(f"Two of the columns {names} belong to the same class. Keep one column for each class.")
    matrix = np.zeros((len(scores.columns[0]), len(order)))
    for position, column in zip(positions, scores.columns, strict=True):
        matrix[:, position] = column.numbers()
    absent = [classes.spelling[key] for key in classes.keys if key in index and index[key] not in positions]
    unscored = np.setdiff1d(np.arange(len(order)), positions)
    if scores.is_raw and not absent:
        matrix[:, unscored] = min(matrix.min(), 0)
        return matrix, False
    allowance = rounding_allowance(len(positions))
    sums = matrix.sum(axis=1)
    if matrix.min() >= 0 and np.mean(np.abs(sums / 100 - 1) <= allowance) > 0.8:
        remarks.infer(f"The probabilities of {quoted(output.name)} sum to 100, and were read as percentages.")
        matrix, sums = matrix / 100, sums / 100
    gaps = np.abs(sums - 1)
    faulty = (gaps > allowance) | (matrix.min(axis=1) < -1e-6)
    if not faulty.any() and not scores.is_raw:
        if absent:
            remarks.note(_no_column(output.name, absent))
        if gaps.max() > 1e-3:
            remarks.note(_rounded(output.name, int((gaps > 1e-3).sum())))
        return np.clip(matrix, 0, 1, out=matrix), True
    if absent:
        raise InputError(
            f"In {scores.columns[0].locate(0)[0]}, {quoted(output.name)} has no probability for {quoted_list(absent)}. "
            "Give a column for every class, as in --prob 'p_{class}'."
        )
    if faulty.mean() < 0.2:
        first = int(faulty.argmax())
        source, row = scores.columns[0].locate(first)
        raise InputError(
            f"{source}, row {row}: the probabilities in {quoted_list(column.name for column in scores.columns)} "
            f"{'include a negative one' if matrix[first].min() < -1e-6 else f'sum to {sums[first]:.3g}'} "
            f"({rows_phrase(int(faulty.sum()))} in all). Correct them to lie between 0 and 1, and to sum to 1."
            + " If they were never scored, remove them."
            * (not matrix[first].any())
        )
    # Scores that cancel out are margins, such as a support vector machine's, which nobody means as probabilities.
    if sums.any():
        remarks.note(_unnormalised(output.name))
    matrix[:, unscored] = min(matrix.min(), 0)
    return matrix, False


def _no_column(name: str, labels: Sequence[str]) -> Note:
    return Note(
        "class_without_probability",
        "A real outcome has no probability.",
        f"{quoted(name)} has no column for {quoted_list(labels)}, and its other columns sum to 1. "
        "That probability was taken to be 0.",
        "Check the spelling of the class, and that the model met it in training.",
        "warning",
    )


def _rounded(name: str, rows: int) -> Note:
    return Note(
        "probabilities_rounded",
        "The probabilities are rounded.",
        f"In {rows_phrase(rows)}, the probabilities of {quoted(name)} do not sum to exactly 1, by no more than "
        "rounding explains. They were used as written, without rescaling.",
        "Save the probabilities with more digits, if you can.",
    )


def _unnormalised(name: str) -> Note:
    return Note(
        "probabilities_do_not_sum",
        "The class scores are not probabilities.",
        f"The scores of {quoted(name)} do not sum to 1 over the classes. They were used only to rank the cases and "
        "to choose a class.",
        "To judge them as probabilities, make each row sum to 1 (for logits, with a softmax).",
        "warning",
    )
