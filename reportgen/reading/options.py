"""What the user said about the input."""

from dataclasses import dataclass
from typing import Any

from reportgen.arguments import flag
from reportgen.errors import InputError, did_you_mean

#: A column name, a list of them, an array, or a mapping of names to either.
Role = Any

_CHOICES = {
    "task": ("binary", "multiclass", "regression"),
    "files_are": ("models", "folds"),
    "decimal": (".", ","),
    "date_order": ("day-first", "month-first"),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadOptions:
    """Each field is a flag of the command line, spelled there with dashes."""

    truth: Role = None
    pred: Role = None
    prob: Role = None
    value: Role = None
    positive: Any = None
    threshold: Any = None
    task: str | None = None
    model_column: Role = None
    fold: Role = None
    repeat: Role = None
    cluster: Role = None
    time: Role = None
    by: Role = None
    gain: Role = None
    weight: Role = None
    run: Role = None
    id: Role = None
    truth_file: Any = None
    files_are: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    drop_missing: bool = False

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            # A repeatable flag that was never given arrives as an empty list.
            if isinstance(value, list | tuple) and not value:
                object.__setattr__(self, name, None)
        for name, choices in _CHOICES.items():
            value = getattr(self, name)
            if value is not None and value not in choices:
                offered = " or ".join(f'"{choice}"' for choice in choices)
                raise InputError(f'{flag(name)} takes {offered}, not "{value}".{did_you_mean(str(value), choices)}')
