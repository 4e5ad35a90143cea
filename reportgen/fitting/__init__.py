"""A data set and models, as a table of out-of-fold predictions."""

from typing import TYPE_CHECKING, Any

from reportgen.fitting.options import FitOptions

if TYPE_CHECKING:
    from reportgen.reading import ReadOptions
    from reportgen.table import Table

__all__ = ["FitOptions", "fit_out_of_fold"]


def fit_out_of_fold(models: Any, X: Any, y: Any, fit: FitOptions, read: "ReadOptions") -> "tuple[Table, Table | None]":
    """The out-of-fold predictions and, with `fit.test`, those for the test set from a fit on all the rows.

    A model is an estimator, a built-in model's name or "package.module:name"; `models` is one, a list, a mapping from
    names, or None for the default. X is a path, a frame, or anything that the estimators take. y is an array or a
    column's name.
    """
    # scikit-learn takes a second to import, which the other commands should not pay.
    from reportgen.fitting.cross_validation import cross_validate

    return cross_validate(models, X, y, fit, read)
