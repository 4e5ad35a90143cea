"""`audit(y_true, y_pred)`, as scikit-learn's metrics are called."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reportgen.arguments import is_path
from reportgen.errors import InputError


def as_roles(given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that `audit`'s first two arguments stand for."""
    truth, predicted = given["data"], given["predicted"]
    if truth is None or is_path(truth) or is_path(predicted) or given["truth"] is not None:
        raise InputError(
            "With two arguments, audit takes the true outcomes and the predictions, as arrays. Give several files as "
            "one list, and name a table's columns with truth= and pred= or prob=."
        )
    first = next(iter(predicted.values()), ()) if isinstance(predicted, Mapping) else predicted
    role = "prob" if given["task"] != "regression" and _are_scores(first, truth) else "pred"
    if given[role] is not None:
        raise InputError(f"The predictions are given twice: as the second argument, and as {role}=.")
    return {"data": None, "truth": truth, role: predicted}


def _are_scores(predicted: Any, truth: Any) -> bool:
    """A bare matrix has a column for each class, and fractions beside two outcomes are no labels."""
    try:
        values = np.asarray(predicted, dtype=float)
    except (TypeError, ValueError):
        return False
    if values.ndim == 2 and values.shape[1] > 1:
        return not hasattr(predicted, "columns") or bool(np.allclose(values.sum(axis=1), 1, atol=0.01))
    outcomes = {str(outcome) for outcome in np.ravel(np.asarray(truth, dtype=object))} - {"nan", "None", "<NA>"}
    return len(outcomes) <= 2 and bool(np.any(values[np.isfinite(values)] % 1))
