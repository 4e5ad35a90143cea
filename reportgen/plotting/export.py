"""A canvas as a matplotlib figure, and as SVG, PDF or PNG bytes that are the same on every run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from reportgen.plotting.canvas import Canvas, Pen, Point
from reportgen.plotting.figure import FileFormat
from reportgen.plotting.fonts import SIZE, FontFiles, font_files

_PNG_DPI = 300
_DRAWING = Lock()
_STYLED = ("figure.", "font.", "lines.", "markers.", "patch.", "path.", "pdf.", "savefig.", "svg.", "text.")
_UNDATED: dict[FileFormat, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


def export(canvas: Canvas, format: FileFormat) -> bytes:
    # Starting from the defaults keeps a user's matplotlibrc or notebook style out of the report.
    settings: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key.startswith(_STYLED)}
    settings |= {"svg.hashsalt": "reportgen", "text.hinting": "no_hinting", "path.snap": False}
    if format == "pdf":
        # Journals ask for Type 42, which only TrueType fonts can give.
        files = font_files("".join(label.text for label in canvas.labels))
        settings["pdf.fonttype"] = 42 if all(file.lower().endswith(".ttf") for file in files) else 3
    file = BytesIO()
    with _borrowing(settings):
        to_matplotlib(canvas).savefig(file, format=format, dpi=_PNG_DPI, metadata=_UNDATED[format])
    return file.getvalue()


@contextmanager
def _borrowing(settings: dict[Any, Any]) -> Iterator[None]:
    """matplotlib's settings are global, so threads take turns.

    Unlike `rc_context`, this puts back only what it changed, and so spares what the caller sets in the meantime.
    """
    with _DRAWING:
        theirs = {key: matplotlib.rcParams[key] for key in settings if matplotlib.rcParams[key] != settings[key]}
        try:
            matplotlib.rcParams.update({key: settings[key] for key in theirs})
            yield
        finally:
            matplotlib.rcParams.update(theirs)


def to_matplotlib(canvas: Canvas) -> Figure:
    figure = Figure(figsize=canvas.inches)
    placed = Affine2D().translate(0, -ceil(canvas.height)).scale(1 / 72, -1 / 72) + figure.dpi_scale_trans
    common: dict[str, Any] = {"transform": placed, "clip_on": False}
    for pen, shapes in canvas.shapes.items():
        figure.add_artist(_patch(pen, shapes, common))
    for dot, points in canvas.dots.items():
        xs, ys = zip(*_rounded(points), strict=True)
        style: dict[str, Any] = {"marker": dot.marker, "ms": dot.size, "mfc": dot.fill, "mec": dot.stroke, "mew": 0.8}
        figure.add_artist(Line2D(xs, ys, linestyle="none", zorder=3, **style, **common))
    for label in canvas.labels:
        font = FontFiles(family=font_files(label.text, label.bold), size=SIZE)
        style = {"color": label.colour, "ha": label.align, "fontproperties": font, "parse_math": False}
        figure.add_artist(Text(label.x, label.baseline, label.text, zorder=4, **style, **common))
    return figure


def _patch(pen: Pen, shapes: list[Sequence[Point]], common: dict[str, Any]) -> PathPatch:
    paths = [Path(_rounded([*shape, shape[0]] if pen.fill else shape), closed=bool(pen.fill)) for shape in shapes]
    return PathPatch(
        Path.make_compound_path(*paths),
        facecolor=pen.fill or "none",
        edgecolor=pen.stroke or "none",
        linewidth=pen.width,
        # matplotlib counts dashes in line widths.
        linestyle=(0, [length / pen.width for length in pen.dashes]) if pen.dashes else "solid",
        joinstyle="round",
        alpha=pen.opacity if pen.opacity < 1 else None,
        zorder=pen.layer,
        **common,
    )


def _rounded(points: Sequence[Point]) -> list[Point]:
    return [(round(x, 1), round(y, 1)) for x, y in points]
