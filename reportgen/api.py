"""The four analyses. Each takes the command line's flags as keywords; docs/reference.md lists them."""

from dataclasses import fields
from typing import Any, Literal

from reportgen.analysis import AnalysisOptions, analyse
from reportgen.arguments import split_options
from reportgen.counted import table_of_counts
from reportgen.errors import InputError
from reportgen.provenance import provenance_of
from reportgen.reading import ReadOptions, read_predictions, read_test, read_values
from reportgen.report import Report, told
from reportgen.table import Table
from reportgen.wording.options import WordOptions

_WORDS = [field.name for field in fields(WordOptions)]


def audit(data: Any = None, *, test: Any = None, **options: Any) -> Report:
    """Analyses predictions.

    Args:
        data: A path, several paths or a data frame. Leave it out when every role is an array.
        test: Predictions for a test set, with the same columns.
        **options: Roles such as `truth`, `pred`, `prob`, `fold` and `cluster`, each a column name, a list of them,
            an array, or a mapping of model names to either; and any other flag of `reportgen audit`.

    Raises:
        InputError: The data or an option cannot be used.
    """
    reading, analysis, words = split_options(options, ReadOptions, AnalysisOptions, WordOptions)
    _refuse(options, "audit", "value")
    table = read_predictions(data, reading)
    test_table = None if test is None else read_test(test, reading, table)
    return _report("audit", data, options | {"test": test}, table, analysis, words, test_table)


def cross_validate(models: Any, X: Any, y: Any = None, **options: Any) -> Report:
    """Fits and cross-validates models, and analyses their out-of-fold predictions.

    Args:
        models: A mapping of names to scikit-learn estimators or to built-in names such as "forest"; or a list, or one.
        X: The features: a path, a data frame or an array.
        y: The target: an array, or the name of a column of X.
        **options: `cv` (a number of folds or a splitter), and any other flag of `reportgen cv`.
    """
    from reportgen.fitting import FitOptions, fit_out_of_fold

    fitting, reading, analysis, words = split_options(options, FitOptions, ReadOptions, AnalysisOptions, WordOptions)
    _refuse(
        options,
        "cross_validate",
        "truth",
        "pred",
        "prob",
        "value",
        "fold",
        "repeat",
        "run",
        "model_column",
        "files_are",
        "truth_file",
        "id",
    )
    table, test_table = fit_out_of_fold(models, X, y, fitting, reading)
    given = options | {"model": models} | ({"target": y} if isinstance(y, str) else {})
    return _report("cv", X, given, table, analysis, words, test_table)


def mean(data: Any = None, **options: Any) -> Report:
    """Analyses the mean of any per-row number. `value` names its column, or several to compare in pairs."""
    reading, analysis, words = split_options(options, ReadOptions, AnalysisOptions, WordOptions)
    _refuse(options, "mean", "truth", "pred", "prob", "positive", "threshold", "task", "gain", "truth_file")
    return _report("mean", data, options, read_values(data, reading), analysis, words)


def counts(
    *,
    correct: int | None = None,
    of: int | None = None,
    tp: int | None = None,
    fp: int | None = None,
    fn: int | None = None,
    tn: int | None = None,
    **options: Any,
) -> Report:
    """Checks a published claim from its counts alone: `correct` and `of`, or the four cells of a confusion matrix."""
    analysis, words = split_options(options, AnalysisOptions, WordOptions)
    given = {"correct": correct, "of": of, "tp": tp, "fp": fp, "fn": fn, "tn": tn}
    return _report("counts", None, given | options, table_of_counts(given), analysis, words)


def _report(
    kind: Literal["audit", "cv", "mean", "counts"],
    data: Any,
    given: dict[str, Any],
    table: Table,
    analysis: AnalysisOptions,
    words: WordOptions,
    test: Table | None = None,
) -> Report:
    flags = {name: value for name, value in given.items() if name not in _WORDS}
    return told(analyse(table, analysis, provenance_of(kind, data, flags, analysis, table.rows_read), test), words)


def _refuse(options: dict[str, Any], function: str, *names: str) -> None:
    for name in names:
        if options.get(name) is not None:
            raise InputError(f'The option "{name}" does not apply to {function}.')
