"""Pictures that teach from this sample: why two methods' ranges differ, and what a range promises."""

from itertools import accumulate, pairwise
from random import Random

import numpy as np

from reportgen.inference.methods import describe_method
from reportgen.plotting.axes import UNLABELLED, Panel, Scale, draw_axis
from reportgen.plotting.canvas import DASHED
from reportgen.plotting.colours import ALERT, GREY, INK, WHITE, tint
from reportgen.plotting.figure import Figure
from reportgen.plotting.fonts import text_width
from reportgen.plotting.forest import Facet, Range, draw_range
from reportgen.plotting.sheet import Sheet
from reportgen.results import Estimate, Histogram, Spread
from reportgen.wording import numbers
from reportgen.wording.focus import worked_estimate

_SAMPLES = 20
_ROW_HEIGHT = 11


def _worked(sheet: Sheet) -> tuple[Estimate, Spread] | None:
    """The estimate that the text works through, or if that never varied the next that did, with its redraws."""
    spreads = {s.metric: s for s in sheet.results.spreads if s.model == sheet.lead and any(s.histogram.counts)}
    estimates = (worked_estimate(sheet.results), *sheet.headline(sheet.lead))
    return next(((e, spreads[e.metric]) for e in estimates if e and e.metric in spreads), None)


def bootstrap(sheet: Sheet) -> Figure | None:
    if not (worked := _worked(sheet)):
        return None
    (estimate, spread), words, canvas = worked, sheet.words, sheet.canvas
    edges, rows = spread.histogram.edges, _ranges(sheet, estimate)
    # A distribution-free bound can be so wide that it would squeeze the histogram to a spike.
    room = (edges[-1] - edges[0]) / 2
    facet = Facet("", list(rows.values()), words.is_percent(estimate.metric), references=(edges[0], edges[-1]),
                  limits=(edges[0] - room, edges[-1] + room))  # fmt: skip
    scale = facet.scale()
    left = max(text_width(name, bold=True) for name in (*rows, words("figures.bootstrap.redraws"))) + 8
    right = canvas.width - 1 - (0 if sheet.column else max(text_width(shown.text) for shown in rows.values()) + 4)
    panel = Panel(
        canvas, (left, right, 0), Scale(scale.low, scale.high, labels=UNLABELLED),
        Scale(0, max([*spread.histogram.counts, *spread.normal_counts]), labels=UNLABELLED),
        heading=sheet.metric_name(estimate.metric), height=42,
    )  # fmt: skip
    panel.bars(spread.histogram, tint(sheet.colours[sheet.lead], 0.42))
    panel.curve([sum(pair) / 2 for pair in pairwise(edges)], spread.normal_counts or [None] * (len(edges) - 1), INK)
    canvas.text(0, panel.bottom - 6, words("figures.bootstrap.redraws"))
    for index, (name, shown) in enumerate(rows.items()):
        y = panel.bottom + 9 + _ROW_HEIGHT * index
        canvas.text(0, y, name, bold=shown.marker == "D")
        draw_range(canvas, shown, scale, panel.left, panel.right, y)
        if not sheet.column:
            canvas.text(right + 2, y, shown.text)
    draw_axis(canvas, scale, panel.left, panel.right, canvas.height + 1)
    is_in_blocks = sheet.results.design.blocks and not sheet.results.design.clusters
    drawn = words("figures.bootstrap.blocks") if is_in_blocks else words.common_slots["units"]
    low, high = (words.digits(estimate).value(end) for end in _quantiles(sheet, estimate, spread.histogram, [0, 1]))
    return sheet.finish(
        words("figures.bootstrap.caption", drawn=drawn),
        words("figures.runs_off") * facet.runs_off(),
        sheet.about([sheet.lead]),
        alt=words("figures.bootstrap.alt", metric=words.metric_in_sentence(estimate.metric), low=low, high=high),
    )


def _ranges(sheet: Sheet, estimate: Estimate) -> dict[str, Range]:
    words, digits = sheet.words, sheet.words.digits(estimate)
    names = {"normal": words("figures.bootstrap.normal", z=sheet.z)}
    names |= {
        key: describe_method(key.split("_")[-1]).label for key in estimate.intervals if key.endswith("percentile")
    }
    names["hoeffding"] = describe_method("hoeffding").label
    ranges = {
        name: Range(estimate.value, ends.low, ends.high, GREY, text=digits.range(ends.low, ends.high))
        for method, name in names.items()
        if (ends := estimate.intervals.get(method))
    }
    colour, text = sheet.colours[sheet.lead], words.range(estimate)
    recommended = Range(estimate.value, estimate.low, estimate.high, colour, marker="D", text=text)
    return ranges | {words("figures.recommended"): recommended}


def _quantiles(sheet: Sheet, estimate: Estimate, histogram: Histogram, shares: list[float]) -> list[float]:
    """Read off the histogram, and kept to values that the metric can take."""
    record, occupied = sheet.words.record(estimate.metric), np.flatnonzero(histogram.counts)
    first, last = occupied[0], occupied[-1] + 1
    below = [0, *accumulate(histogram.counts[first:last])]
    values = np.interp(np.multiply(shares, below[-1]), below, histogram.edges[first : last + 1])
    return [float(value) for value in np.clip(values, record.low, record.high)]


def repeated_intervals(sheet: Sheet) -> Figure | None:
    if not (worked := _worked(sheet)) or (truth := worked[0].value) is None:
        return None
    (estimate, spread), words, canvas = worked, sheet.words, sheet.canvas
    tail = (1 - sheet.results.confidence) / 2
    # Evenly spaced, so that the picture has no luck of its own; off centre, so that one in twenty can miss.
    shares = [(index + 0.3) / _SAMPLES for index in range(_SAMPLES)]
    Random(7).shuffle(shares)
    low, high, *redraws = _quantiles(sheet, estimate, spread.histogram, [tail, 1 - tail, *shares])
    if not low < truth < high:
        return None
    record = words.record(estimate.metric)
    ranges = [(max(value - (high - truth), record.low), min(value + (truth - low), record.high)) for value in redraws]
    panel = Panel(
        canvas, sheet.slot(0, 1), Scale(0, _SAMPLES, labels=UNLABELLED),
        Scale.around([end for ends in ranges for end in ends], words.is_percent(estimate.metric)),
        heading=words("figures.teaching.heading", metric=sheet.metric_name(estimate.metric), samples=_SAMPLES,
                      cases=sheet.drawable(str(words.common_slots["units"]), "cases")),
        height=62,
    )  # fmt: skip
    misses = [not start <= truth <= end for start, end in ranges]
    for index, (value, (start, end), is_miss) in enumerate(zip(redraws, ranges, misses, strict=True)):
        colour = ALERT if is_miss else sheet.colours[sheet.lead]
        (x, bottom), (_, top), pale = panel.at(index + 0.5, start), panel.at(index + 0.5, end), tint(colour, 0.42)
        canvas.box(x - 2.6, top, x + 2.6, bottom, *((WHITE, colour) if is_miss else (pale, pale)))
        panel.dot(index + 0.5, value, colour)
    canvas.line([panel.at(0, truth), panel.at(_SAMPLES, truth)], INK, 0.7, DASHED)
    share = numbers.as_given(round(2 * tail, 9), percent=True)
    return sheet.finish(
        words("figures.teaching.caption", value=words.value(estimate)),
        words("figures.teaching.misses" if any(misses) else "figures.teaching.no_misses", n=sum(misses), share=share),
        sheet.about([sheet.lead]),
        alt=words("figures.teaching.alt", samples=_SAMPLES, holding=_SAMPLES - sum(misses)),
    )
