"""Bringing models together on the same cases, from the rows of a long file or from several files."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from reportgen import limits
from reportgen.arguments import flag
from reportgen.errors import InputError
from reportgen.limits import check_limit
from reportgen.reading.formats.records import check_index
from reportgen.reading.names import plain_number, squeezed
from reportgen.reading.parts import ROW_ROLES, Output, Part
from reportgen.reading.remarks import Remarks, quoted, quoted_list, rows_phrase
from reportgen.reading.roles.layouts import CASE_NAMES
from reportgen.reading.values.classes import Classes
from reportgen.reading.values.column import Column
from reportgen.reading.values.factors import as_factor, missing_category
from reportgen.reading.values.keys import distinct_rows, is_padded, row_keys, rows_by_code
from reportgen.reading.values.numerals import Mask
from reportgen.table import Integers

_SAME_CASES = "Models can be compared only on the same cases."
_FEWEST_KEYS = 5
#: Each table may number its rows in an order of its own.
_NOT_KEYS = frozenset({"rank", "ranking", "position", "order"})


def split_by_model(part: Part, model_columns: Sequence[Column], remarks: Remarks) -> list[Part]:
    """The rows of a long file as one part for each model."""
    for column in model_columns:
        if (missing := missing_category(column) & (column.is_empty | (not column.is_numeric))).any():
            raise column.refuse(missing, "names no model", "Fill in the cell, or remove the row.")
    names = quoted_list(column.name for column in model_columns)
    factors = [as_factor(column, remarks) for column in model_columns]
    keys = row_keys([[replace(c, cells=f.codes) for c, f in zip(model_columns, factors, strict=True)]])[0]
    check_limit(int(keys.max()) + 1, limits.MODELS, f"models in {names}", part.name, "Keep the ones to compare.")
    if "run" in part.context:
        _check_runs(distinct_rows([*model_columns, part.context["run"]]), part.name)
    parts = []
    for rows in rows_by_code(keys):
        settings = []
        for column, factor in zip(model_columns, factors, strict=True):
            level = column.cell(int(rows[0])) if factor.codes[rows[0]] < 0 else factor.levels[factor.codes[rows[0]]]
            is_setting = part.layout.rest_are_tuning or column.is_numeric
            settings.append(f"{column.name}={plain_number(level) or level}" if is_setting else level)
        name = ", ".join(settings)
        parts.append(replace(renamed(part.take(rows), name), name=f"the model {quoted(name)} in {part.name}"))
    return parts


def split_by_run(part: Part, remarks: Remarks) -> list[Part]:
    """One part for each training run. In a wide file, a model that lacks a run has only empty cells in its rows."""
    context = dict(part.context)
    column, part = context.pop("run"), replace(part, context=context)
    check_limit(column.distinct, limits.RUNS, "runs", column.place, "Give --run the column that names the runs.")
    if (missing := missing_category(column)).any():
        raise column.refuse(missing, "names no run", "Fill in the cell, or remove the row.")
    runs = as_factor(column, remarks)
    parts = []
    for run, rows in zip(runs.levels, map(part.take, rows_by_code(runs.codes)), strict=True):
        outputs = []
        for output, in_all_runs in zip(rows.outputs, part.outputs, strict=True):
            if _is_blank(output) and not _is_blank(in_all_runs):
                remarks.say("inferred.matched.absent_run", model=quoted(output.name), run=quoted(run))
            else:
                outputs.append(replace(output, run=run))
        if outputs:
            parts.append(replace(rows, outputs=tuple(outputs), name=f"the run {quoted(run)} of {part.name}"))
    return parts


def _check_runs(count: int, place: str) -> None:
    check_limit(count, limits.RUNS, "runs of all models together", place, "Keep fewer models, or fewer runs of each.")


def _is_blank(output: Output) -> bool:
    return all(missing_category(column).all() for column in output.columns)


def renamed(part: Part, name: str) -> Part:
    """With its one model called `name`, or its several told apart under that name."""
    several = len(part.model_names) > 1
    outputs = tuple(replace(output, name=f"{name}: {output.name}" if several else name) for output in part.outputs)
    return replace(part, outputs=outputs)


def join(parts: Sequence[Part], remedy: str, remarks: Remarks) -> Part:
    """One part with every model's outputs, in the first part's row order."""
    first = parts[0]
    if len(parts) == 1:
        return first
    models = {name for part in parts for name in part.model_names}
    check_limit(len(models), limits.MODELS, "models", "The input", "Compare fewer.")
    _check_runs(sum(output.run is not None for part in parts for output in part.outputs), "The input")
    cases = [part.case for part in parts]
    if not all(case and len(case) == len(first.case) for case in cases):
        shared = shared_identifier([part.unused for part in parts])
        cases = [(column,) for column in shared] or [() for _ in parts]
    if cases[0]:
        remarks.say("inferred.matched.by_columns", columns=quoted_list(column.name for column in cases[0]))
    else:
        remarks.say("inferred.matched.by_order")
    joined = first
    for part, case in zip(parts[1:], cases[1:], strict=True):
        aligned = _aligned(first, cases[0], part, case, remedy, remarks)
        _check_same_truth(first, aligned, remedy if cases[0] else f"If their order differs, add --id COLUMN. {remedy}")
        context = aligned.context | joined.context
        for role in ("fold", "repeat"):
            both = [[side.context[role]] for side in (first, aligned) if role in side.context]
            if len(both) == 2 and not _same_division(*row_keys(both)):
                raise InputError(
                    f"The {role}s in {quoted(both[0][0].name)} differ between {first.name} and {part.name}. "
                    f"Cross-validate every model on the same folds, or remove that column. {remedy}".strip()
                )
        for role, column in aligned.context.items():
            if role in ROW_ROLES and ROW_ROLES[role].is_one_per_case:
                check_one_per_case(role, context[role], column)
        joined = replace(joined, outputs=joined.outputs + aligned.outputs, context=context)
    return joined


def check_one_per_case(role: str, ours: Column, theirs: Column) -> None:
    """The two columns list the same cases in the same order."""
    differs = ~np.isclose(ours.numbers(), theirs.numbers(), rtol=1e-6, atol=0, equal_nan=True)
    if differs.any():
        at = int(differs.argmax())
        raise InputError(
            f"{ours.place_of(at)} has {quoted(ours.cell(at))}, but {theirs.place_of(at)} has {quoted(theirs.cell(at))} "
            f"for the same case. Give {flag(role)} a column that is the same in all the rows of a case."
        )


def shared_identifier(tables: Sequence[Sequence[Column]]) -> list[Column]:
    """Each table's column, such as `id`, that plainly identifies the cases. Empty unless all have the same one."""
    by_name = [{squeezed(column.name): column for column in columns} for columns in tables]
    shared = []
    for name, column in sorted(by_name[0].items(), key=lambda item: (item[0] not in CASE_NAMES, item[0])):
        if all(name in columns for columns in by_name):
            shared.append([columns[name] for columns in by_name])
            if name in CASE_NAMES or (column.is_named_as_identifier and column.distinct == len(column)):
                return shared[-1]
    best = max(shared, key=_share_of_cases, default=[])
    return best if best and _share_of_cases(best) > 0.5 else []


def check_same_order(ours: Sequence[Column], theirs: Sequence[Column]) -> None:
    """Before rows are paired by position: two columns, named alike or not, may list the same cases in other orders."""
    for pair in product(*([column for column in side if _may_be_key(column)] for side in (ours, theirs))):
        keys, other_keys = row_keys([[column] for column in pair])
        if np.isin(keys, other_keys).all() and not np.array_equal(keys, other_keys):
            raise InputError(
                f"{pair[0].place} has the same values as {quoted(pair[1].name)} of {pair[1].locate(0)[0]}, in another "
                "order. To match the rows by them, give both columns one name and add it as --id. To match the rows "
                "by position, remove one of the two."
            )


def _may_be_key(column: Column) -> bool:
    if len(column) < _FEWEST_KEYS or column.sample.is_fractional or _NOT_KEYS.intersection(column.slug.split("_")):
        return False
    return all(side.distinct == len(side) for side in (column.sample, column))


def _share_of_cases(same: Sequence[Column]) -> float:
    """For a column such as `filename` that differs in every row, the share of its values that all the tables hold."""
    first = same[0]
    if not all(map(_may_be_key, same)):
        return 0
    share = float(np.mean(np.bincount(np.concatenate(row_keys([[column] for column in same]))) == len(same)))
    # Two runs of row numbers overlap without being the same cases.
    return 0 if first.is_numeric and share < 1 and "id" not in first.slug.split("_") else share


def matching_rows(
    wanted: Sequence[Column], offered: Sequence[Column], names: tuple[str, str], remedy: str, remarks: Remarks
) -> Integers:
    """For each row of one table, the row of another that has the same key. Both must hold the same keys."""
    keys, other_keys = row_keys([wanted, offered])
    for ours, theirs in zip(wanted, offered, strict=True):
        if is_padded(ours) != is_padded(theirs):
            remarks.say("inferred.matched.without_zeros", column=quoted(ours.name))
    if np.array_equal(keys, other_keys):
        return np.arange(len(keys))
    for columns, own, others, (here, there) in (
        (wanted, keys, other_keys, names),
        (offered, other_keys, keys, names[::-1]),
    ):
        if (alone := ~np.isin(own, others)).any():
            raise InputError(
                f"The cases differ: {_case_of(columns, alone)} is in {here} but not in {there}, which lacks "
                f"{rows_phrase(int(alone.sum()))} in all. Keep the same cases in both. {remedy}".strip()
            )
    if (again := pd.Index(other_keys).duplicated()).any():
        raise InputError(
            f"In {names[1]}, {_case_of(offered, again)} occurs more than once, so rows cannot be matched. "
            f"Name columns that identify each row with --id. {remedy}".strip()
        )
    return np.asarray(pd.Index(other_keys).get_indexer(pd.Index(keys)))


def _case_of(columns: Sequence[Column], flagged: Mask) -> str:
    position = int(flagged.argmax())
    cells = ", ".join(f"{column.name} {quoted(column.cell(position))}" for column in columns)
    return f"{cells} (row {columns[0].locate(position)[1]})"


def _aligned(
    first: Part, first_case: Sequence[Column], part: Part, case: Sequence[Column], remedy: str, remarks: Remarks
) -> Part:
    if case:
        wanted, offered = list(first_case), list(case)
        for role in ("repeat", "window", "fold"):
            if role in first.context and role in part.context and distinct_rows(wanted) < len(first):
                wanted, offered = [*wanted, first.context[role]], [*offered, part.context[role]]
        rows = matching_rows(wanted, offered, (first.name, part.name), remedy, remarks)
        if len(rows) == len(part):
            return part.take(rows)
    if len(first) != len(part):
        raise InputError(
            f"There are {rows_phrase(len(first))} in {first.name} but {len(part):,} in {part.name}. {_SAME_CASES} "
            f"Add --id COLUMN to see which differ. {remedy}".strip()
        )
    check_index(f"The table of {quoted(part.outputs[0].name)}", part.index, [first.index])
    return part


def _same_division(first: Integers, second: Integers) -> bool:
    return np.array_equal(pd.factorize(first)[0], pd.factorize(second)[0])


def _check_same_truth(first: Part, other: Part, remedy: str) -> None:
    if first.truth is None or other.truth is None:
        return
    ours, theirs = first.truth, other.truth
    if ours.is_numeric and theirs.is_numeric:
        # One tool may have kept the truth in single precision, or printed fewer digits.
        allowance = 0 if ours.is_whole and theirs.is_whole else 1e-6
        differs = ~np.isclose(ours.numerals.values, theirs.numerals.values, allowance, 1e-12, equal_nan=True)
    else:
        classes = Classes(ours)
        keys = [column.spread([classes.key(level) for level in column.levels], "") for column in (ours, theirs)]
        differs = keys[0] != keys[1]
    if differs.any():
        at = int(differs.argmax())
        raise InputError(
            f"The real outcomes differ in {rows_phrase(int(differs.sum()))}: {ours.place_of(at)} has "
            f"{quoted(ours.cell(at))}, but {theirs.place_of(at)} has {quoted(theirs.cell(at))}. "
            f"{_SAME_CASES} {remedy}".strip()
        )
