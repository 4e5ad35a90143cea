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
    role = "prob" if _has_a_column_for_each_class(first) else "pred"
    if given[role] is not None:
        raise InputError(f"The predictions are given twice: as the second argument, and as {role}=.")
    return {"data": None, "truth": truth, role: predicted}


def _has_a_column_for_each_class(predicted: Any) -> bool:
    """A bare matrix does. A frame holds a model in each column, unless its rows sum to 1."""
    try:
        values = np.asarray(predicted, dtype=float)
    except (TypeError, ValueError):
        return False
    is_matrix = values.ndim == 2 and values.shape[1] > 1
    return is_matrix and (not hasattr(predicted, "columns") or np.allclose(values.sum(axis=1), 1, atol=0.01))
