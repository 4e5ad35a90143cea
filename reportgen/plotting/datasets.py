"""Each method's mean over the data sets, and its paired difference from the leader."""

from reportgen.plotting.colours import MUTED, NAVY
from reportgen.plotting.figure import Figure
from reportgen.plotting.forest import Facet, Range, Row, draw_forest, name_room
from reportgen.plotting.sheet import Sheet
from reportgen.results.datasets import Standings
from reportgen.wording import datasets as wording

_MOST_METHODS = 30
#: More would hide the range that they stand on.
_MOST_TICKS = 8


def datasets(sheet: Sheet) -> Figure | None:
    if sheet.results.datasets is None:
        return None
    words, standings = sheet.words, sheet.results.datasets.standings[0]
    metric, models = standings.metric, standings.order[:_MOST_METHODS]
    means, digits = wording.means(words, metric), wording.digits_for(words, metric)
    ranks = standings.average_ranks if standings.pairs else {}
    total = len(sheet.results.datasets.each)
    rows = [
        Row(name, f"{ranks[model]:.2f}" if ranks else "", model in standings.leaders)
        for model, name in zip(models, sheet.model_names(models, name_room(sheet)), strict=True)
    ]
    ranges = [
        Range(m.value, m.low, m.high, _colour(standings, m.model), text=digits.value(m.value) + "‡" * (m.count < total))
        for m in map(means.__getitem__, models)
    ]
    name = sheet.drawable(wording.metric_name(words, metric), words("datasets.score"))
    facets = [Facet(words("datasets.figure.mean", metric=name), ranges, digits.percent)]
    if standings.against_first():
        gaps = [_gap(sheet, standings, model) for model in models]
        facets.append(Facet(words("datasets.figure.gap"), gaps, digits.percent, references=[0], in_points=True))
    draw_forest(sheet, rows, facets, size_heading=words("datasets.figure.rank") if ranks else "")
    return sheet.finish(
        words("datasets.figure.caption"),
        words("datasets.figure.gaps") if len(facets) > 1 else "",
        words("datasets.figure.ticks") if len(facets) > 1 and total <= _MOST_TICKS else "",
        words("datasets.table.partial") if standings.shared < total else "",
        sheet.about(models),
        alt=words("datasets.figure.alt", metric=name, methods=words("datasets.methods", n=len(models))),
    )


def _colour(standings: Standings, model: str) -> str:
    return NAVY if model in standings.leaders else MUTED


def _gap(sheet: Sheet, standings: Standings, model: str) -> Range | None:
    pair = next((pair for pair in standings.against_first() if pair.b == model), None)
    if pair is None:
        return None
    ticks = []
    for dataset in wording.study(sheet.words).each:
        own, first = (sheet.results.estimate(m, standings.metric, {"dataset": dataset.name}) for m in (model, pair.a))
        if own and first and own.value is not None and first.value is not None:
            ticks.append(own.value - first.value)
    low, high = (None if end is None else -end for end in (pair.high, pair.low))
    return Range(
        -pair.difference,
        low,
        high,
        _colour(standings, model),
        others=ticks if len(wording.study(sheet.words).each) <= _MOST_TICKS else (),
    )
