"""What the user said about the input."""

from dataclasses import dataclass
from typing import Any

from reportgen.options import Reading

#: A column name, a list of them, an array, or a mapping of names to either.
Role = Any


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadOptions(Reading):
    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            # An empty list names no column.
            if isinstance(value, list | tuple) and not value:
                object.__setattr__(self, name, None)
        super().__post_init__()
