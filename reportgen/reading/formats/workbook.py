"""Excel and OpenDocument workbooks."""

import io
import zipfile
from typing import Any

import numpy as np

from reportgen import limits
from reportgen.errors import InputError, did_you_mean
from reportgen.limits import check_limit
from reportgen.reading.formats.grid import TOP_ROWS, find_header, sheet_from_grid
from reportgen.reading.formats.sheet import Sheet, check_size
from reportgen.reading.options import ReadOptions
from reportgen.reading.remarks import Remarks, quoted, quoted_list, typed
from reportgen.reading.values.column import cell_text
from reportgen.reading.values.numerals import Style


def read_workbook(name: str, content: bytes, options: ReadOptions, remarks: Remarks) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
            check_limit(unpacked, limits.UNPACKED_BYTES, "bytes when unpacked", name, "Save it as CSV or Parquet.")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        rows = _chosen_sheet(name, workbook, options.sheet, remarks).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise InputError(
            f"{name} is not a workbook that can be read. If it is an archive, unpack it; if it has a password or is "
            "damaged, save it again as .xlsx or CSV."
        ) from None
    top = [[_spelled(cell) or "" for cell in row] for row in rows[:TOP_ROWS]]
    at = find_header(name, top, remarks)
    check_size(name, len(rows) - at - 1, len(top[at]))
    body = [_cells([row[position] for row in rows[at + 1 :]]) for position in range(len(top[at]))]
    return sheet_from_grid(name, top[at], body, np.arange(at + 2, len(rows) + 1), Style(options.decimal), remarks)


def _chosen_sheet(name: str, workbook: Any, wanted: str | int | None, remarks: Remarks) -> Any:
    titles: list[str] = workbook.sheet_names
    if wanted is not None:
        known = {str(number): title for number, title in enumerate(titles, 1)}
        known |= {title.casefold(): title for title in titles}
        if (title := known.get(str(wanted).casefold())) is None:
            raise InputError(
                f"{name} has no sheet {quoted(str(wanted))} for --sheet.{did_you_mean(str(wanted), titles)} "
                f"Its sheets are {quoted_list(titles)}."
            )
        return workbook.get_sheet_by_name(title)
    sheets = [workbook.get_sheet_by_name(title) for title in titles]
    filled = [sheet for sheet in sheets if sheet.height > 1]
    # A sheet of notes has one column, or a few lines.
    tables = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 3] or filled or sheets[:1]
    if len(tables) != 1:
        raise InputError(
            f"{name} has tables on the sheets {quoted_list(sheet.name for sheet in tables)}. "
            f"Choose one, as in {typed('--sheet', tables[0].name if tables else 'NAME')}."
        )
    if len(sheets) > 1:
        remarks.say("inferred.file.sheet", sheet=quoted(tables[0].name), file=name)
    return tables[0]


def _cells(values: list[Any]) -> Any:
    if all(type(value) in (float, int) or value == "" for value in values):
        return np.array([np.nan if value == "" else value for value in values], dtype=np.float64)
    return [_spelled(value) for value in values]


def _spelled(cell: Any) -> str | None:
    return str(cell).upper() if isinstance(cell, bool) else cell_text(cell)
