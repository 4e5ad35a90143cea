"""Which files a run reads, so that no output replaces one."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from reportgen.arguments import is_path
from reportgen.errors import InputError
from reportgen.options import options_of


def input_files(command: str, given: Mapping[str, Any]) -> tuple[Path, ...]:
    """The data and every FILE option, as paths that stay right if the working folder changes."""
    values = [given.get(name) for name, declared in options_of(command).items() if declared.metavar == "FILE"]
    # `cv` takes one file. A list there holds rows, such as the texts for a pipeline.
    if command != "cv" or is_path(given.get("data")):
        values.append(given.get("data"))
    return tuple(file for value in values for path in _paths_in(value) for file in _files_at(path))


def _files_at(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    # Reading loads pandas, which `--help` and `render` do without.
    from reportgen.reading.folders import files_within

    return [path, *files_within(path)]


def _paths_in(given: Any) -> list[Path]:
    items = given.values() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else [given]
    paths = [os.fspath(item) for item in items if is_path(item)]
    # The shell may have opened a file as standard input.
    return [Path("/dev/stdin" if path == "-" else path).expanduser().absolute() for path in paths]


def spare(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Refuses an output that is an input, by whatever name or link."""
    existing = [output for output in outputs if _is_same(output, output)]
    for file in inputs:
        for output in existing:
            if _is_same(file, output):
                raise InputError(
                    f"Writing {output} would replace a file that this report is made from. Give another name."
                )


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError, ValueError):
        return one.samefile(other)
    return False
