"""The checks of --notes and --date. They run before the analysis, so that a slip costs no waiting."""

import datetime
import os
import re
from pathlib import Path
from typing import Any

from reportgen.errors import InputError

_MOST_BYTES = 200_000
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1f]")


def notes_text(given: Any, flag: str) -> str:
    """The Markdown in the file that `given` names."""
    from bs4 import UnicodeDammit

    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{flag} takes the path of one Markdown file, such as notes.md.")
    try:
        with Path(given).expanduser().open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{flag} takes a Markdown file, but {given} cannot be opened: {error.strerror}.") from error
    if len(content) > _MOST_BYTES:
        raise InputError(f"{given} is larger than the {_MOST_BYTES // 1000} kB that {flag} takes. Shorten it.")
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if _CONTROL_CHARACTERS.search(text):
        raise InputError(f"{given} is not plain text. Save the notes as Markdown or text, such as notes.md.")
    if not text.strip():
        raise InputError(f"{given} is empty. Write the notes in it, or leave out {flag}.")
    return "\n".join(text.splitlines()).strip("\n")


def cover_date(given: Any, flag: str) -> str:
    """As the author wrote it, since no one form suits every country."""
    text = " ".join(str(given).split())
    if text.casefold() == "today":
        return datetime.date.today().isoformat()
    if not any(character.isdigit() for character in text):
        raise InputError(
            f'{flag} is the date on the cover, such as 2026-03-01 or today, not "{given}". '
            "A column of dates goes with --time."
        )
    return text
