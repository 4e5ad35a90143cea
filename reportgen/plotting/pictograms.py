"""Dots and bars that carry their own labels, each added below what a small canvas already holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.plotting.canvas import LINE_HEIGHT, Canvas, Marker
from reportgen.plotting.colours import INK, MUTED, RULE
from reportgen.plotting.fonts import text_width, wrap

_PER_ROW = 20


@dataclass(frozen=True)
class Dots:
    """Kinds differ in shape as well as colour."""

    count: int
    label: str
    colour: str
    marker: Marker = "o"
    hollow: bool = False


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    text: str
    colour: str
    #: Drawn on a track that ends at 1, so that a small share does not look like the whole.
    is_share: bool = False


def draw_heading(canvas: Canvas, text: str) -> None:
    _draw_lines(canvas, canvas.height + (9 if canvas.height else 5), wrap(text, canvas.width, 3, bold=True), bold=True)


def draw_remark(canvas: Canvas, text: str) -> None:
    _draw_lines(canvas, canvas.height + 7, wrap(text, canvas.width, 3), bold=False)


def _draw_lines(canvas: Canvas, y: float, lines: Sequence[str], bold: bool) -> None:
    for index, line in enumerate(lines):
        canvas.text(0, y + LINE_HEIGHT * index, line, colour=INK if bold else MUTED, bold=bold)


def draw_dots(canvas: Canvas, kinds: Sequence[Dots]) -> None:
    pitch, top = canvas.width / _PER_ROW, canvas.height
    size = pitch - 2.2
    for place, kind in enumerate(each for each in kinds for _ in range(each.count)):
        row, column = divmod(place, _PER_ROW)
        canvas.dot(pitch * (column + 0.5), top + pitch * (row + 0.4), kind.colour, kind.marker, size, kind.hollow)
    x, y = pitch / 2, canvas.height + 5
    for kind in kinds:
        canvas.dot(x, y, kind.colour, kind.marker, size, kind.hollow)
        canvas.text(x + 6, y, kind.label)
        x += text_width(kind.label) + 18


def draw_bars(canvas: Canvas, bars: Sequence[Bar]) -> None:
    """They start from zero, so that their lengths can be compared."""
    is_share = any(bar.is_share for bar in bars)
    values = [0, is_share, *(bar.value for bar in bars)]
    low, span = min(values), max(values) - min(values) or 1
    zero = canvas.width * -low / span
    for bar in bars:
        y, end = canvas.height + 6 - LINE_HEIGHT, canvas.width * (bar.value - low) / span
        for line in wrap(bar.name, canvas.width - text_width(bar.text, bold=True) - 6):
            y += LINE_HEIGHT
            canvas.text(0, y, line)
        canvas.text(canvas.width, y, bar.text, "right", bold=True)
        if is_share:
            canvas.zone(0, y + 5.5, canvas.width, y + 10, RULE)
        canvas.box(min(zero, end), y + 5.5, max(zero, end, min(zero, end) + 0.6), y + 10, bar.colour)
