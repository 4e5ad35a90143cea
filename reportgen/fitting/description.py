"""An estimator or a splitter as the methods text gives it: its class, and the settings that are not the defaults.

repr() will not do, since it may hold paths, memory addresses and rows of the data.
"""

import inspect
import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

_GRIDS = ("param_grid", "param_distributions")
_NO_EFFECT_ON_RESULTS = ("n_jobs", "verbose", "verbosity", "memory", "pre_dispatch", "return_train_score")
_ABOUT_ROWS = ("test_fold",)
_WORD = re.compile(r"[\w+:-]{1,40}")
_MOST_LISTED = 12
_LEFT_OUT = "..."


def describe(part: Any) -> str:
    if isinstance(part, Pipeline):
        return ", then ".join(describe(step) for _, step in part.steps if step not in (None, "passthrough"))
    settings = [
        f"{name}={_grid(value) if name in _GRIDS else _value(value)}"
        for name, value in _changed_settings(part).items()
        if name not in _NO_EFFECT_ON_RESULTS + _ABOUT_ROWS
    ]
    return type(part).__name__ + (f"({', '.join(settings)})" if settings else "")


def _changed_settings(part: Any) -> dict[str, Any]:
    defaults = {name: item.default for name, item in inspect.signature(type(part).__init__).parameters.items()}
    if hasattr(part, "get_params"):
        given = part.get_params(deep=False)
    elif hasattr(part, "get_n_splits"):
        # A repeated splitter keeps its number of folds in cvargs.
        held = getattr(part, "cvargs", {}) | vars(part)
        given = {name: held[name] for name in defaults if name in held}
    else:
        given = {}
    return {
        name: value
        for name, value in given.items()
        if repr(value) != repr(defaults.get(name)) and not (name not in defaults and _value(value) == "nan")
    }


def _grid(grid: Any) -> str:
    if not isinstance(grid, Mapping):
        return " or ".join(map(_grid, grid))
    return "{" + ", ".join(f"{name}: {_choices(values)}" for name, values in grid.items()) + "}"


def _choices(values: Any) -> str:
    if hasattr(values, "dist"):
        arguments = [*map(_value, values.args), *(f"{name}={_value(value)}" for name, value in values.kwds.items())]
        return f"{values.dist.name}({', '.join(arguments)})"
    if not hasattr(values, "__len__"):
        return _value(values)
    shown = [_value(value) for value in values]
    if len(shown) > _MOST_LISTED and all(isinstance(value, Real) for value in values):
        return f"{len(shown):,} values from {shown[0]} to {shown[-1]}"
    return f"[{', '.join(shown)}]"


def _value(value: Any) -> str:
    if value is None or isinstance(value, bool | np.bool_ | Integral):
        return str(value)
    if isinstance(value, Real):
        return f"{float(value):.6g}"
    if isinstance(value, str):
        return value if _WORD.fullmatch(value) else _LEFT_OUT
    if isinstance(value, type) or inspect.isroutine(value):
        return str(value.__name__).strip("<>")
    if isinstance(value, Pipeline):
        return f"({describe(value)})"
    if hasattr(value, "fit") or hasattr(value, "get_params") or hasattr(value, "get_n_splits"):
        return describe(value)
    if isinstance(value, Mapping | list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1):
        return _collection(value) if len(value) <= _MOST_LISTED else _LEFT_OUT
    return _LEFT_OUT


def _collection(items: Any) -> str:
    """Numbers and named steps are shown. Anything else may be the data's own values, or positions of rows."""
    if isinstance(items, Mapping):
        return "{" + ", ".join(f"{_value(key)}: {_value(value)}" for key, value in items.items()) + "}"
    if all(isinstance(item, Real) for item in items):
        return f"[{', '.join(map(_value, items))}]"
    if all(isinstance(item, tuple) and len(item) > 1 and isinstance(item[0], str) for item in items):
        return f"[{', '.join(_value(item[1]) for item in items)}]"
    return _LEFT_OUT
