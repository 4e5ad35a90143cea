"""Which column holds the real outcomes, when no option says."""

from collections.abc import Sequence

import numpy as np

from reportgen.errors import InputError
from reportgen.reading.names import squeezed
from reportgen.reading.parts import Part
from reportgen.reading.remarks import Remarks, noted, quoted, quoted_list, typed
from reportgen.reading.roles import layouts
from reportgen.reading.roles.class_columns import find_families, single_scores
from reportgen.reading.roles.layouts import Layout
from reportgen.reading.roles.outputs import fits_truth, named_as_outputs, output_flags, stem
from reportgen.reading.roles.resolver import Resolver
from reportgen.reading.values.classes import Classes, yes_as_one
from reportgen.reading.values.column import Column, correlation
from reportgen.table import Table

_MOST_SEARCHED = 100
_ROWS_TO_JUDGE = 30
_ROWS_TO_SUSPECT = 20


def infer_truth(resolver: Resolver, given: Sequence[Column], layout: Layout, remarks: Remarks) -> Column:
    """`given` are the columns that `pred` and `prob` name."""
    outputs = list(given) or named_as_outputs(resolver.free, layout)
    if resolver.options.truth_file is not None:
        pool = [column for column in resolver.sheet.borrowed if column not in resolver.used]
    else:
        pool = [column for column in resolver.free if column not in outputs]
    pool = [column for column in pool if squeezed(column.name) not in layouts.CASE_NAMES]
    candidates = named = _by_name(pool, outputs, layout)
    if layout.truth_is_beside_outputs and not any(squeezed(c.name) in layouts.SURE_TRUTH for c in candidates):
        beside = [column for column in _neighbours(resolver, outputs) if column in pool and column not in candidates]
        candidates = [column for column in candidates + beside if _is_predicted(column, outputs, resolver)]
    if (
        len(candidates) == 1
        and squeezed(candidates[0].name) in layouts.LIKELY_TRUTH
        and outputs
        and len(pool) > 1
        and not _is_predicted(candidates[0], outputs, resolver)
    ):
        # A passenger's `class` is not what a model of survival predicts.
        candidates = candidates + _predicted_among(pool, outputs, resolver)
    if not outputs and len(pool) > 1 and candidates == pool[-1:] and pool[-1].name == "Label":
        # PyCaret 2 appends its predictions under this name, after the target.
        candidates = _predicted_among(pool[-2:-1], candidates, resolver) + candidates
    if not candidates and (outputs or resolver.options.truth_file is not None or len(pool) > 2):
        candidates = _by_values(pool, outputs, resolver)
    if len(candidates) != 1:
        raise _unclear(resolver, candidates, pool, outputs)
    if candidates[0] not in named and (len(pool) > 1 or resolver.options.truth_file is None):
        _check_guess(candidates[0], pool, outputs, resolver, remarks)
    resolver.used.add(candidates[0])
    remarks.say("inferred.role.truth", column=quoted(candidates[0].name))
    return candidates[0]


def check_not_a_prediction(table: Table, part: Part, remarks: Remarks) -> None:
    """An inferred truth that a model matches in every row may be that model's own answer."""
    truth = part.truth
    assert truth is not None
    answers = (model.values if model.labels is None else model.labels for model in table.models)
    if part.layout.tool or squeezed(truth.name) in layouts.SURE_TRUTH or len(truth) < _ROWS_TO_SUSPECT:
        return
    if not any(given is not None and np.array_equal(given, table.truth) for given in answers):
        return
    if rivals := [c for c in part.unused if c.sample.distinct == truth.distinct and set(c.levels) == set(truth.levels)]:
        choices = " or ".join(typed("--truth", column.name) for column in (*rivals[:3], truth))
        raise InputError(
            f"{truth.place} equals the predictions in every row, so it may be a prediction itself. Say which column "
            f"holds the real outcomes: add {choices}."
        )
    remarks.note(
        noted("truth_equals_predictions", "warning", column=quoted(truth.name), flag=typed("--truth", truth.name))
    )


def _check_guess(
    truth: Column, pool: Sequence[Column], outputs: Sequence[Column], resolver: Resolver, remarks: Remarks
) -> None:
    """Predictions for new cases come with no truth, and a feature of numbers, or of yes and no, can pass for it."""
    likeness = _likeness(truth, outputs)
    if likeness is None:
        return
    # Two standard errors of a correlation.
    if len(truth) >= _ROWS_TO_JUDGE and likeness < 2 / np.sqrt(len(truth)):
        raise InputError(
            f"{truth.place} could hold the real outcomes, but its name does not say so and the predictions are "
            f"unrelated to it. If it does, add {typed('--truth', truth.name)}. If the real outcomes are in "
            "another column or file, name it with --truth or --truth-file."
        )
    others = [c for c in pool if c is not truth and not (c.is_fractional and c.is_within_unit) and not _is_aside(c)]
    if resolver.options.truth_file is not None or not any(yes_as_one(column).is_numeric for column in others):
        return
    closer = [c.name for c in _predicted_among(others, outputs, resolver) if (_likeness(c, outputs) or 0) > likeness]
    slots = {"column": quoted(truth.name), "flag": typed("--truth", truth.name), "rivals": quoted_list(closer)}
    remarks.note(noted("truth_guessed", "warning", "rivals", **slots) if closer else noted("truth_guessed", **slots))


def _likeness(column: Column, outputs: Sequence[Column]) -> float | None:
    """The size of its correlation with the closest output. None for named classes, which no feature shares."""
    values = yes_as_one(column)
    numeric = [found for output in outputs if (found := yes_as_one(output)).is_numeric]
    if not (values.is_numeric and numeric):
        return None
    return max(abs(correlation(values, output)) for output in numeric)


def _by_name(pool: Sequence[Column], outputs: Sequence[Column], layout: Layout) -> list[Column]:
    for names in ({layout.truth}, layouts.SURE_TRUTH):
        if found := [column for column in pool if squeezed(column.name) in names]:
            return found
    # `price` is what `price_pred` predicts.
    stems = {stem(column.name) for column in outputs} - {""}
    has_false = any(column.slug == "false" for column in pool)
    return [
        column
        for column in pool
        if squeezed(column.name) in layouts.LIKELY_TRUTH
        or column.slug in stems
        or (layouts.TRUTH_WORDS.intersection(column.slug.split("_")) and not (has_false and column.slug == "true"))
    ]


def _by_values(pool: Sequence[Column], outputs: Sequence[Column], resolver: Resolver) -> list[Column]:
    # A column that says whether each prediction was right looks just like a truth of 0 and 1.
    pool = [column for column in pool if not _is_aside(column)]
    if len(pool) == 1 and resolver.options.truth_file is not None:
        return list(pool)
    candidates = _predicted_among(pool, outputs, resolver)
    if named := [column for column in candidates if _is_named_by_outputs(column, outputs, resolver)]:
        return named
    if len(candidates) == 1 and len(pool) > 1:
        # Among features, a yes-or-no column or a number on the right scale may fit by chance.
        others_are_features = any(column.is_numeric for column in pool if column is not candidates[0])
        if others_are_features or not candidates[0].is_numeric:
            return []
    return candidates


def _is_aside(column: Column) -> bool:
    return bool(layouts.ASIDE_WORDS.intersection(column.slug.split("_")))


def _predicted_among(pool: Sequence[Column], outputs: Sequence[Column], resolver: Resolver) -> list[Column]:
    """Among very many columns of categories, some would fit by chance, and the search would be slow."""
    if sum(not column.sample.is_fractional for column in pool) > _MOST_SEARCHED:
        return []
    return [column for column in pool if _is_predicted(column, outputs, resolver)]


def _is_predicted(column: Column, outputs: Sequence[Column], resolver: Resolver) -> bool:
    classes = Classes.of(column.sample, resolver.options.task)
    return any(fits_truth(output, column, classes) for output in outputs) or _has_class_columns(column, resolver)


def _is_named_by_outputs(column: Column, outputs: Sequence[Column], resolver: Resolver) -> bool:
    """Whether the outputs spell out this column's own classes, which no feature would share by chance."""
    if _has_class_columns(column, resolver):
        return True
    classes = None if column.is_numeric else Classes.of(column.sample, resolver.options.task)
    return classes is not None and any(
        single_scores(output, [], classes).owners if output.is_numeric else fits_truth(output, column, classes)
        for output in outputs
    )


def _has_class_columns(column: Column, resolver: Resolver) -> bool:
    classes = Classes.of(column.sample, resolver.options.task)
    if classes is None or not 2 <= len(classes.keys) <= len(resolver.sheet.columns):
        return False
    remarks = Remarks()
    others = [other for other in resolver.sheet.columns if other is not column and other.sample.is_within_unit]
    return bool(find_families(others, classes, layouts.PLAIN, remarks)) and not remarks.notes


def _neighbours(resolver: Resolver, outputs: Sequence[Column]) -> list[Column]:
    columns = resolver.sheet.columns
    positions = [index for index, column in enumerate(columns) if column in outputs]
    if not positions:
        return []
    beside = positions[0] - 1 if positions[0] else positions[-1] + 1
    return list(columns[beside : beside + 1])


def _unclear(
    resolver: Resolver, candidates: Sequence[Column], pool: Sequence[Column], outputs: Sequence[Column]
) -> InputError:
    sheet = resolver.sheet
    if not sheet.columns:
        return InputError("There are no real outcomes to compare with. Pass truth.")
    outcomes = [column for column in sheet.columns if column.slug.endswith("_outcome")]
    if len(outcomes) > 1 and (forecast := sheet.get(outcomes[0].name[: -len("_outcome")])) is not None:
        return InputError(
            f"{sheet.name} has a column for each possible outcome. To audit the forecasts of one of them, add "
            f"{typed('--truth', outcomes[0].name)} {typed('--prob', forecast.name)}, after removing any row whose "
            "outcome is neither 0 nor 1."
        )
    if candidates:
        choices = " or ".join(typed("--truth", column.name) for column in candidates[:4])
        return InputError(f"More than one column of {sheet.name} could hold the real outcomes. Add {choices}.")
    if outputs:
        likely = _predicted_among([column for column in pool if not _is_aside(column)], outputs, resolver)
        examples = [typed("--truth", column.name) for column in likely]
    else:
        # The truth alone would only lead to the next refusal.
        likely = [column for column in pool if column.is_numeric and column.sample.distinct == 2] or list(pool)
        examples = [
            f"{typed('--truth', truth.name)} {flag}"
            for truth in likely[-1:]
            for flag in output_flags([c for c in pool if c is not truth], truth, Classes.of(truth, None))[:1]
        ]
    example = f", as in {examples[-1]}" if examples else ""
    return InputError(
        f"It is not clear which column of {sheet.name} holds the real outcomes. Name it with --truth{example}, or name "
        "the file that holds them with --truth-file. Name the predictions with --pred or --prob. "
        f"{sheet.listing}"
    )
