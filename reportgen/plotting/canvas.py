"""A drawing as a list of shapes and texts, in points from the top left corner.

matplotlib's axes, ticks and layout engines cost ten times what these small figures need, and write heavy SVG.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Literal, NamedTuple

from reportgen.plotting.colours import FAINT, INK, RULE, WHITE

Point = tuple[float, float]
Align = Literal["left", "center", "right"]
Marker = Literal["o", "D", "s", "^", "<", ">"]
Dashes = tuple[float, ...]

LINE_HEIGHT = 10.0
DASHED: Dashes = (3, 2)


class Pen(NamedTuple):
    """Shapes with the same pen are drawn as one path, layer by layer."""

    layer: int
    fill: str | None = None
    stroke: str | None = None
    width: float = 0
    dashes: Dashes = ()
    opacity: float = 1


class Dot(NamedTuple):
    marker: Marker
    size: float
    fill: str
    stroke: str


class Label(NamedTuple):
    """`y` is the middle of the line of text."""

    x: float
    y: float
    text: str
    align: Align
    colour: str
    bold: bool

    @property
    def baseline(self) -> float:
        return self.y + 2.6


@dataclass
class Canvas:
    width: float
    shapes: dict[Pen, list[Sequence[Point]]] = field(default_factory=dict)
    dots: dict[Dot, list[Point]] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)
    #: Grows with what is drawn.
    height: float = 0

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / 72, ceil(self.height) / 72

    def text(self, x: float, y: float, text: str, align: Align = "left", colour: str = INK, bold: bool = False) -> None:
        self.labels.append(Label(x, y, text, align, colour, bold))
        self.height = max(self.height, y + 7)

    def paragraph(
        self, x: float, y: float, lines: Sequence[str], align: Align = "left", colour: str = INK, bold: bool = False
    ) -> None:
        """Lines of text, centred on `y`."""
        for index, line in enumerate(lines):
            self.text(x, y + (index - (len(lines) - 1) / 2) * LINE_HEIGHT, line, align, colour, bold)

    def line(self, points: Sequence[Point], colour: str = RULE, width: float = 0.5, dashes: Dashes = ()) -> None:
        self._add(Pen(2, stroke=colour, width=width, dashes=dashes), points)

    def guide(self, start: Point, end: Point, colour: str = RULE) -> None:
        """A hairline behind everything else."""
        self._add(Pen(0, stroke=colour, width=0.5), (start, end))

    def zone(self, left: float, top: float, right: float, bottom: float, colour: str = FAINT) -> None:
        """Faint shading behind everything else."""
        self._add(Pen(0, colour), ((left, top), (right, top), (right, bottom), (left, bottom)))

    def area(self, points: Sequence[Point], colour: str, opacity: float = 1) -> None:
        self._add(Pen(1, fill=colour, opacity=opacity), points)

    def box(self, left: float, top: float, right: float, bottom: float, fill: str, stroke: str | None = None) -> None:
        corners = ((left, top), (right, top), (right, bottom), (left, bottom))
        self._add(Pen(1, fill, stroke, 0.6 if stroke else 0), corners)

    def dot(self, x: float, y: float, colour: str, marker: Marker = "o", size: float = 4, hollow: bool = False) -> None:
        self.dots.setdefault(Dot(marker, size, WHITE if hollow else colour, colour), []).append((x, y))
        self.height = max(self.height, y + size)

    def _add(self, pen: Pen, points: Sequence[Point]) -> None:
        if len(points) > 1:
            self.shapes.setdefault(pen, []).append(points)
            self.height = max(self.height, max(y for _, y in points) + 1)
