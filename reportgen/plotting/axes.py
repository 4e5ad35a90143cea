"""Scales with round ticks, and a panel with two of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from math import ceil, floor, log10

from matplotlib.ticker import MaxNLocator

from reportgen.plotting.canvas import DASHED, Canvas, Dashes, Point
from reportgen.plotting.colours import FAINT, INK, MUTED, tint
from reportgen.plotting.fonts import shorten, text_width
from reportgen.results import Histogram
from reportgen.wording.numbers import Digits

Values = Sequence[float | None]
Ticks = Sequence[tuple[float, str]]
#: A panel's left, right and top.
Slot = tuple[float, float, float]
#: A name, its colour, and its line's dashes or None for an area.
KeyEntry = tuple[str, str, Dashes | None]

_FEW_POINTS = 20
#: With colour, these tell up to three models' curves apart.
LINE_STYLES: tuple[Dashes, ...] = ((), (5, 2), (1.5, 1.5))


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    percent: bool = False
    #: Counts, which have no ticks between whole numbers.
    whole: bool = False
    #: After each tick of a percent scale. Differences of shares are in points, and go without.
    sign: str = "%"
    #: In place of round ticks.
    labels: Ticks | None = None

    @staticmethod
    def around(values: Iterable[float | None], percent: bool = False, margin: float = 0.05) -> "Scale":
        known = [value for value in values if value is not None] or [0.0, 1.0]
        low, high = min(known), max(known)
        size = max(abs(low), abs(high))
        pad = (high - low) * margin if high - low > size * 1e-12 else size * 0.05 or 0.05
        return Scale(low - pad, high + pad, percent)

    @staticmethod
    def of_logs(logs: Sequence[float]) -> "Scale":
        """For the common logs of some values. Its ticks name the values themselves."""
        scale = Scale.around(logs, margin=0.02)
        powers = range(floor(scale.low), ceil(scale.high) + 1)
        ticks: list[float] = []
        for multiples in (
            (1,),
            (1, 3),
            (1, 2, 5),
            (1, 1.2, 1.5, 2, 3, 5, 7, 8),
            (1, 1.05, 1.1, 9, 9.5),
            (1, 1.01, 9.9),
        ):
            inside = [
                m * 10.0**power for power in powers for m in multiples if scale.low <= power + log10(m) <= scale.high
            ]
            ticks = inside if len(ticks) < 3 and len(inside) > len(ticks) else ticks
        shown = ticks[:: ceil(len(ticks) / 5) or 1]
        return replace(scale, labels=[(log10(value), _briefly(value)) for value in shown])

    def place(self, value: float, start: float, end: float) -> float:
        """Where a value falls between two positions; one that is off the scale stays at its edge."""
        return start + (end - start) * min(max((value - self.low) / (self.high - self.low), 0), 1)

    def ticks(self, length: float, upright: bool = False) -> Ticks:
        """As many round values as have room, and at most six."""
        if self.labels is not None:
            return self.labels
        ticks: Ticks = []
        for most in range(6, 0, -1):
            locator = MaxNLocator(most, steps=(1, 2, 5, 10), integer=self.whole, min_n_ticks=1)
            values = [float(value) for value in locator.tick_values(self.low, self.high)]
            step = values[1] - values[0]
            inside = [value for value in values if self.low - step * 1e-9 <= value <= self.high + step * 1e-9]
            ticks = [(value, self._written(value, step)) for value in inside] or ticks
            room = 16 if upright else max((text_width(text) for _, text in ticks), default=0) + 8
            if len(ticks) <= 6 and length * step / (self.high - self.low) >= room:
                return ticks
        return ticks[:1]

    def _written(self, value: float, step: float) -> str:
        size = 0 if self.percent else max(-self.low, self.high)
        unit, suffix = _unit_for(size)
        digits = Digits(-floor(log10(step / unit) + 0.01) - 2 * self.percent, self.percent)
        value = round(value / step) * step
        return digits.bare(value / unit) + suffix * bool(value) + self.sign * self.percent


def _unit_for(size: float) -> tuple[float, str]:
    return (1e9, "bn") if size >= 1e9 else (1e6, "M") if size >= 1e6 else (1, "")


def _briefly(value: float) -> str:
    unit, suffix = _unit_for(value)
    return f"{value / unit:,.6g}{suffix}"


UNIT = Scale(0, 1, percent=True, labels=((0, "0%"), (0.5, "50%"), (1, "100%")))
UNLABELLED: Ticks = ()


def draw_axis(canvas: Canvas, scale: Scale, left: float, right: float, y: float, title: str = "") -> None:
    """A horizontal axis. Labels at its ends are moved inwards rather than left to hang over a neighbour."""
    canvas.line([(left, y), (right, y)], MUTED)
    ticks = scale.ticks(right - left)
    taken = left - 20
    for value, text in ticks:
        x, half = scale.place(value, left, right), text_width(text) / 2
        canvas.line([(x, y), (x, y + 2.5)], MUTED)
        middle = min(max(x, left + half - 7, half + 1), right - half + 9, canvas.width - half - 1)
        if middle - half > taken + 2:
            canvas.text(middle, y + 9, text, "center", MUTED)
            taken = middle + half
    if title:
        canvas.text((left + right) / 2, y + (20 if ticks else 9), shorten(title, right - left), "center", MUTED)


class Panel:
    """A plot with its heading above. The heading names the upright axis, so that no text is turned on its side."""

    def __init__(
        self,
        canvas: Canvas,
        slot: Slot,
        x: Scale,
        y: Scale,
        *,
        heading: str,
        x_title: str = "",
        y_title: str = "",
        height: float = 80,
    ) -> None:
        self.canvas, self.x, self.y = canvas, x, y
        left, right, top = slot
        self.right = right - 6
        for line, colour in ((heading, INK), (y_title, MUTED)):
            if line:
                canvas.text(left, top + 6, shorten(line, right - left, bold=True), "left", colour, colour == INK)
                top += 11
        ticks = y.ticks(height, upright=True)
        self.left = left + max((text_width(text) + 5 for _, text in ticks), default=0)
        self.top, self.bottom = top + 8, top + 8 + height
        for value, text in ticks:
            level = y.place(value, self.bottom, self.top)
            canvas.text(self.left - 4, level, text, "right", MUTED)
            canvas.guide((self.left, level), (self.right, level), FAINT)
        draw_axis(canvas, x, self.left, self.right, self.bottom, x_title)

    def at(self, x: float, y: float) -> Point:
        return self.x.place(x, self.left, self.right), self.y.place(y, self.bottom, self.top)

    def curve(self, xs: Values, ys: Values, colour: str, dashes: Dashes = (), width: float = 1.3) -> None:
        """Broken where it is undefined, and cut off where it leaves the panel at the top or bottom."""
        points: list[Point | None] = []
        for (x0, y0), (x1, y1) in pairwise(zip(xs, ys, strict=True)):
            if x0 is None or y0 is None or x1 is None or y1 is None or self._is_outside(y0, y1):
                points.append(None)
            else:
                for x, y in ((x0, y0), (x1, y1)):
                    level = min(max(y, self.y.low), self.y.high)
                    points.append(self.at(x if level == y else x0 + (x1 - x0) * (level - y0) / (y1 - y0), level))
        for missing, run in groupby(points, lambda point: point is None):
            if not missing:
                self.canvas.line([point for point, _ in groupby(run) if point], colour, width, dashes)

    def points(self, xs: Values, ys: Values, colour: str, hollow: bool = False) -> None:
        """Marks a curve's points where they are so few that the line between them could mislead."""
        for x, y in zip(xs, ys, strict=True):
            if len(xs) <= _FEW_POINTS and x is not None and y is not None:
                self.dot(x, y, colour, hollow=hollow)

    def _is_outside(self, *ys: float) -> bool:
        return max(ys) < self.y.low or min(ys) > self.y.high

    def reference(self, start: Point, end: Point) -> None:
        self.canvas.line([self.at(*start), self.at(*end)], MUTED, 0.7, DASHED)

    def band(self, xs: Values, lows: Values, highs: Values, colour: str) -> None:
        self.between(list(zip(xs, lows, strict=True)), list(zip(xs, highs, strict=True)), colour)

    def between(self, one: Sequence[Values], other: Sequence[Values], colour: str) -> None:
        """Shades the space between two curves of (x, y) points."""
        outline = [self.at(x, y) for x, y in (*one, *reversed(other)) if x is not None and y is not None]
        self.canvas.area([point for point, _ in groupby(outline)], tint(colour, 0.55), 0.3)

    def bars(self, histogram: Histogram, colour: str) -> None:
        steps = [
            self.at(edge, count)
            for edges, count in zip(pairwise(histogram.edges), histogram.counts, strict=True)
            for edge in edges
        ]
        self.canvas.area([(steps[0][0], self.bottom), *steps, (steps[-1][0], self.bottom)], colour)

    def dot(self, x: float, y: float, colour: str, hollow: bool = False) -> None:
        self.canvas.dot(*self.at(x, y), colour, hollow=hollow)

    def mark(self, x: float, text: str) -> None:
        """A dashed upright line, named at its top on the side that has more room."""
        position = self.x.place(x, self.left, self.right)
        self.canvas.line([(position, self.bottom), (position, self.top - 7)], MUTED, 0.7, DASHED)
        if position > (self.left + self.right) / 2:
            self.canvas.text(position - 3, self.top - 4.5, shorten(text, position - self.left - 3), "right", MUTED)
        else:
            self.canvas.text(position + 3, self.top - 4.5, shorten(text, self.right - position - 3), "left", MUTED)


def draw_key(canvas: Canvas, entries: Sequence[KeyEntry]) -> None:
    """Names the lines, in rows below what is already drawn."""
    x, y = 0.0, canvas.height + 7
    for name, colour, dashes in entries:
        if x and x + 20 + text_width(name) > canvas.width:
            x, y = 0, y + 11
        if dashes is None:
            canvas.box(x, y - 3, x + 16, y + 3, colour)
        else:
            canvas.line([(x, y), (x + 16, y)], colour, 0.7 if colour == MUTED else 1.3, dashes)
        canvas.text(x + 20, y, name)
        x += 32 + text_width(name)
