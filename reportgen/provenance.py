"""What it takes to reproduce an analysis, with no folder of the user's in it."""

import platform
import shlex
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from numbers import Real
from pathlib import PurePath
from typing import Any, Literal

from reportgen import __version__, arguments
from reportgen.analysis import AnalysisOptions
from reportgen.reading.parts import ROW_ROLES
from reportgen.results import Provenance

_PATHS = ("test", "truth_file")
_ROLES = ("truth", "pred", "prob", "value", "model_column", "by", "id", "run", *ROW_ROLES)
# Where the fits ran changes no result, and a scheduler's address is private.
_LEFT_OUT = ("jobs", "scheduler", "save_predictions")
_RECORDED = ("bounds", "cost_miss", "cost_false_alarm", "prevalence", "min_group", "better", "require_each")


def provenance_of(
    kind: Literal["audit", "cv", "mean", "counts"],
    data: Any,
    given: Mapping[str, Any],
    options: AnalysisOptions,
    rows: int,
) -> Provenance:
    """The command is the same whichever door was used; what Python gave in memory stands as a word in capitals."""
    parts = ["reportgen", kind, *(_files(data, "DATA") if kind != "counts" else ())]
    for name, value in sorted(given.items()):
        if name not in _LEFT_OUT:
            parts += _flag("folds" if name == "cv" else name, value, rows)
    libraries = ("numpy", "scipy", "pandas", *(("scikit-learn",) if kind == "cv" else ()))
    return Provenance(
        kind=kind,
        command=shlex.join(parts),
        versions={"reportgen": __version__, "python": platform.python_version(), **{n: _version(n) for n in libraries}},
        seed=options.seed,
        resamples=options.resamples,
        options={
            name: list(value) if isinstance(value, tuple) else value
            for name in _RECORDED
            if (value := getattr(options, name))
        },
    )


def _flag(name: str, value: Any, rows: int) -> list[str]:
    flag = arguments.flag(name)
    if value is None or (value is False and name != "positive"):
        return []
    if value is True and name != "positive":
        return [flag]
    if name in _PATHS:
        return [part for file in _files(value, name.upper()) for part in (flag, file)]
    if isinstance(value, Mapping) and name in ("within", "margin", "reference"):
        value = [f"{key}={item}" for key, item in value.items()]
    items = list(value) if isinstance(value, list | tuple) else [value]
    kinds = str if name in _ROLES else str | Real
    # A list as long as the table is a column of rows rather than of names, and rows never enter a report.
    if (name in _ROLES and len(items) == rows > 1) or not all(isinstance(item, kinds) for item in items):
        return [flag, name.upper()]
    if name == "bounds":
        return [flag, *map(str, items)]
    if name == "metrics":
        return [flag, ",".join(items)]
    return [part for item in items for part in (flag, str(item))]


def _files(given: Any, stand_in: str) -> list[str]:
    files = given if isinstance(given, list | tuple) and given and arguments.is_path(given[0]) else [given]
    return [PurePath(file).name if arguments.is_path(file) else stand_in for file in files]


_version = cache(version)
