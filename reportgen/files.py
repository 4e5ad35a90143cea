"""Putting finished files in place: all or none, and never over an input."""

import errno
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from reportgen.errors import InputError, OutputError


def write_whole(files: Mapping[Path, bytes], remove: Iterable[Path] = ()) -> None:
    """Every file is written under a temporary name before the first replaces an earlier one."""
    drafts: dict[Path, Path] = {}
    earlier: dict[Path, Path] = {}
    target, is_done = Path(), False
    try:
        for target, content in files.items():
            if target.is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".{token_hex(8)}.part")
            drafts[target].write_bytes(content)
        for target, draft in drafts.items():
            # Moved aside rather than overwritten, so that a later failure can be undone.
            earlier[target] = draft.with_suffix(".old")
            with suppress(FileNotFoundError):
                target.replace(earlier[target])
            draft.replace(target)
        is_done = True
        for target in remove:
            target.unlink(missing_ok=True)
    except OSError as error:
        cause = f"{error.filename} is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise OutputError(
            f"Could not write {target}: {cause}. Choose another place, or close any program that has it open."
        ) from error
    finally:
        if not is_done:
            _undo(earlier, drafts)
        for leftover in [*drafts.values(), *(earlier.values() if is_done else ())]:
            with suppress(OSError):
                leftover.unlink()


def _undo(earlier: Mapping[Path, Path], drafts: Mapping[Path, Path]) -> None:
    for target, kept in earlier.items():
        with suppress(OSError):
            if kept.exists():
                kept.replace(target)
            elif not drafts[target].exists():
                target.unlink()


def refuse_to_replace(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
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
