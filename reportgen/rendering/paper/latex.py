"""Text, table columns and citations as LaTeX that pdflatex accepts."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from math import ceil

from reportgen.rendering.paper.cells import one_line
from reportgen.rendering.paper.tables import Table
from reportgen.rendering.references import Reference

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_SYMBOLS = {chr(ord("α") + index): name for index, name in enumerate(_GREEK.split())}
_SYMBOLS |= {"±": "pm", "×": "times", "≤": "leq", "≥": "geq", "→": "rightarrow", "µ": "mu", "Δ": "Delta", "·": "cdot"}
_ESCAPES = {
    **{character: f"\\{character}" for character in "%&_$#{}"},
    **{character: rf"\ensuremath{{\{name}}}" for character, name in _SYMBOLS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "{''}",
    # After the end of a row, these would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "“": "{``}",
    "”": "{''}",
    "‘": "{`}",
    "’": "'",
    "–": "--",
    "—": "---",
    "…": r"\ldots{}",
    "−": r"\ensuremath{-}",
    "²": r"\textsuperscript{2}",
    "°": r"\textdegree{}",
    "£": r"\pounds{}",
    "€": r"\texteuro{}",
    "†": r"\textsuperscript{\dag}",
    "‡": r"\textsuperscript{\ddag}",
    "\xa0": "~",
}
_LATIN = {chr(code) for code in (*range(0x20, 0x7F), *range(0xC0, 0x17F))} - set("÷ĦħĸĿŀŉŦŧ")
_LONGEST_WORD = 18
#: In digits of a table's type: the line of a one-column page, a column of two, and a table column's margins.
_LINE = 82
_HALF_LINE = 56
_MARGINS = 2
_EM_PER_CHARACTER = 0.55
_MOST_LINES = 36
#: Put before text that cites. An author-year style needs natbib's \citep, where \cite would give "Wilson (1927)".
CITING = "\\providecommand{\\citep}{\\cite}%\n"
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0308": '"', "\u030c": "v "}


def escape(text: str) -> str:
    """A very long word gets places to break, so that it cannot run off the page."""
    text = unicodedata.normalize("NFC", one_line(text))
    pieces = re.split(rf"(\S{{{_LONGEST_WORD + 1},}})", text)
    return "".join(
        r"\allowbreak{}".join(_escape(piece[at : at + 6]) for at in range(0, len(piece), 6))
        if index % 2
        else _escape(piece)
        for index, piece in enumerate(pieces)
    )


def _escape(text: str) -> str:
    written = []
    for is_known, group in groupby(text, lambda character: character in _ESCAPES or character in _LATIN):
        run = "".join(group)
        if is_known:
            # Two hyphens would be set as a dash.
            written.append("".join(_ESCAPES.get(c, c) + "{}" * (run[i : i + 2] == "--") for i, c in enumerate(run)))
        else:
            # XeLaTeX and LuaLaTeX can set any script; pdflatex would stop, so it gets the code points.
            codes = r"\allowbreak{}".join(f"{{[}}U+{ord(character):04X}]" for character in run)
            written.append(rf"\ifdefined\Umathcode{{}}{run}\else{{}}{codes}\fi{{}}")
    return "".join(written)


def cite(keys: list[str]) -> str:
    return rf"~\citep{{{','.join(keys)}}}"


def _natural_widths(table: Table) -> list[int]:
    return [max(map(_length, column)) for column in zip(table.header, *table.rows, strict=True)]


def _widths(table: Table) -> list[int]:
    """Until the table fits the line, its widest columns wrap: first the headings, then the names, then the numbers."""
    widths = [min(width, _LINE) for width in _natural_widths(table)]
    each_column = list(zip(table.header, *table.rows, strict=True))
    words = [max(map(_longest_word, column)) + 1 for column in each_column]
    cells = [max(word, *map(_length, column[1:])) for word, column in zip(words, each_column, strict=True)]
    names = [min(cell, _LONGEST_WORD + 1) for cell in cells[: table.stub]] + cells[table.stub :]
    for least in (cells, names, words):
        while _total(widths) > _LINE and (wide := [i for i, width in enumerate(widths) if width > least[i]]):
            widths[max(wide, key=widths.__getitem__)] -= 1
    return widths


def _longest_word(text: str) -> int:
    return min(max(map(_length, re.split("[ -]", text))), _LONGEST_WORD)


def _total(widths: list[int]) -> int:
    return sum(widths) + _MARGINS * (len(widths) - 1)


def float_for(table: Table) -> str:
    """A starred float spans a page of two columns, and is an ordinary one on a page of one."""
    return "table*" if _total(_widths(table)) > _HALF_LINE else "table"


def pages(table: Table) -> list[list[Sequence[str]]]:
    """The rows, in floats of at most a page. A longtable would not work in two columns."""
    widths, lines = _widths(table), 0
    found: list[list[Sequence[str]]] = [[]]
    for row in table.rows:
        height = max(ceil(_length(cell) / max(width, 1)) for cell, width in zip(row, widths, strict=True))
        if found[-1] and lines + height > _MOST_LINES:
            found, lines = [*found, []], 0
        found[-1].append(row)
        lines += height
    return found


def columns(table: Table) -> str:
    specification = ""
    for index, (width, natural) in enumerate(zip(_widths(table), _natural_widths(table), strict=True)):
        letter, ragged = ("l", "raggedright") if index < table.stub else ("r", "raggedleft")
        wrapping = rf">{{\{ragged}\arraybackslash\hspace{{0pt}}}}p{{{width * _EM_PER_CHARACTER:.1f}em}}"
        specification += letter if width == natural else wrapping
    return specification


def _length(text: str) -> int:
    """In the widths of a digit. A character that pdflatex lacks is written as its code."""
    known = [character for character in text if character in _ESCAPES or character in _LATIN]
    wide = sum(character.isupper() or character in "mw%&#@" for character in known)
    narrow = sum(character in " .,;()-fijlrt" for character in known)
    return ceil(len(known) + wide / 2 - narrow / 3) + 10 * (len(text) - len(known))


def _with_accent_commands(names: str) -> str:
    """Classic BibTeX sorts and abbreviates by bytes, so an accent has to be a command."""
    letters = unicodedata.normalize("NFD", names)
    return re.sub(f"(.)([{''.join(_ACCENTS)}])", lambda found: f"{{\\{_ACCENTS[found[2]]}{found[1]}}}", letters)


def bibtex_entry(reference: Reference) -> str:
    source = {"article": "journal", "book": "publisher", "inproceedings": "booktitle"}[reference.kind]
    fields = {
        "author": _with_accent_commands(reference.authors),
        # The inner braces keep a style from lower-casing names.
        "title": f"{{{_escape(reference.title)}}}",
        source: _escape(reference.source),
        "year": str(reference.year),
        "volume": reference.volume,
        "number": _escape(reference.number),
        "pages": _escape(reference.pages),
        "doi": reference.doi,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{reference.kind}{{{reference.key},\n{lines}}}\n"
