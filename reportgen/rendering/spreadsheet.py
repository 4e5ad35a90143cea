"""CSV that a spreadsheet opens as it was meant."""

import csv
from collections.abc import Iterable
from io import StringIO


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Begins with a byte order mark, without which Excel misreads accents."""
    file = StringIO()
    csv.writer(file).writerows(rows)
    return "\ufeff" + file.getvalue()


def text_cell(text: str) -> str:
    # A spreadsheet would run these as formulas. After an apostrophe they are text.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
