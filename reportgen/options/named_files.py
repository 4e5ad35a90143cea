"""The files that a run's options name, so that no output replaces an input."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reportgen.arguments import flag, is_path
from reportgen.errors import InputError, OutputError
from reportgen.files import refuse_to_replace
from reportgen.options import options_of

CSV_OUTPUTS = ("save_predictions", "save_errors")


def input_files(command: str, given: Mapping[str, Any]) -> tuple[Path, ...]:
    """The data and every FILE option, as paths that stay right if the working folder changes."""
    values = [given.get(name) for name, one in options_of(command).items() if one.metavar.startswith("FILE")]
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


def check_csv_outputs(command: str, given: Mapping[str, Any]) -> None:
    """Before the work starts, so that a slip in a path does not waste it."""
    for name in (name for name in CSV_OUTPUTS if given.get(name) is not None):
        path, others = Path(given[name]).expanduser(), input_files(command, {**given, name: None})
        refuse_to_replace(others, [path])
        if path.resolve() in (other.resolve() for other in others):
            raise InputError(f"{flag(name)} names {path}, which another option names too. Give another name.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise OutputError(f"Could not write {path}: {folder} is not a folder that takes files. Give another path.")
