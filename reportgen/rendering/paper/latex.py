"""Text, table columns and citations as LaTeX that pdflatex accepts."""

import re
import unicodedata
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
#: The characters of small type that fit the line of a one-column page, and those that a column's margins take.
_LINE = 100
_MARGINS = 2.5
_MOST_LINES = 30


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
    return rf"~\cite{{{','.join(keys)}}}"


def _widths(table: Table) -> tuple[list[int], int]:
    """Each column's own width in characters, and the most that any may have if the table is to fit the line."""
    widths = [max(map(_length, column)) + 1 for column in zip(table.header, *table.rows, strict=True)]
    limit = max(widths)
    while limit > 1 and sum(min(width, limit) + _MARGINS for width in widths) > _LINE:
        limit -= 1
    return widths, limit


def is_long(table: Table) -> bool:
    """Whether the table may need more than a page, where a float would lose its last rows."""
    limit = _widths(table)[1]
    return sum(ceil(max(map(_length, row)) / limit) for row in table.rows) > _MOST_LINES


def columns(table: Table) -> str:
    widths, limit = _widths(table)
    specification = ""
    for index, width in enumerate(widths):
        letter, ragged = ("l", "raggedright") if index < table.stub else ("r", "raggedleft")
        specification += letter if width <= limit else rf">{{\{ragged}\arraybackslash}}p{{{limit / _LINE:g}\linewidth}}"
    return specification


def _length(text: str) -> int:
    return sum(1 if character in _ESCAPES or character in _LATIN else 10 for character in text)


def bibtex_entry(reference: Reference) -> str:
    source = {"article": "journal", "book": "publisher", "inproceedings": "booktitle"}[reference.kind]
    fields = {
        # Classic BibTeX sorts and abbreviates by bytes, so an accent has to be a command.
        "author": reference.authors.replace("ö", r"{\"o}").replace("š", r"{\v s}"),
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
