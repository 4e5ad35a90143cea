"""Does it work for everyone, and over time?"""

from collections.abc import Sequence

from reportgen.metrics import GROUP_RATES
from reportgen.plotting.figure import Figure
from reportgen.plotting.forest import Facet, Range, Row, draw_forest, hollow_note, name_room
from reportgen.plotting.sheet import Sheet
from reportgen.results import Estimate
from reportgen.wording import numbers
from reportgen.wording.focus import is_telling
from reportgen.wording.gaps import clearest_gap
from reportgen.wording.vocabulary import listed

MOST_GROUPINGS = 3
_MOST_GROUPS = 12


def groups(sheet: Sheet, index: int) -> Figure | None:
    results, words = sheet.results, sheet.words
    if index >= len(results.groupings):
        return None
    grouping = results.groupings[index]
    levels = [group.level for group in grouping.groups]
    found = {
        metric: [results.estimate(sheet.lead, metric, {"group": {grouping.column: level}}) for level in levels]
        for metric in dict.fromkeys([*results.asked, *GROUP_RATES, results.primary, *results.headline])
    }
    defined = [metric for metric, row in found.items() if _defined(row)]
    telling = [metric for metric in defined if is_telling(results, metric)] or defined
    metrics = [metric for metric in telling if metric in (*results.asked, *GROUP_RATES)] or telling
    # The gap that the text names is always drawn.
    if (gap := clearest_gap(words, sheet.lead, grouping.column)) and gap.metric in defined:
        metrics = list(dict.fromkeys([gap.metric, *metrics]))
    metrics = metrics[:3]
    if not metrics:
        return None
    apart = {g.level for g in results.gaps if g.matters and (g.model, g.column) == (sheet.lead, grouping.column)}
    by_interest = sorted(range(len(levels)), key=lambda i: (levels[i] not in apart, -grouping.groups[i].cases))
    shown = sorted(by_interest[:_MOST_GROUPS])
    names = sheet.names("group", levels, name_room(sheet), shown)
    facets = [_facet(sheet, metric, [found[metric][i] for i in shown]) for metric in metrics]
    rows = [Row(name, numbers.count(grouping.groups[i].cases)) for i, name in zip(shown, names, strict=True)]
    draw_forest(
        sheet, rows, facets, sheet.names("grouping", [grouping.column], name_room(sheet))[0], sheet.size_heading
    )
    chosen = "figures.groups.gaps_first" if apart else "figures.groups.largest"
    return sheet.finish(
        words("figures.groups.caption"),
        words("figures.groups.whole") * any(facet.references for facet in facets),
        hollow_note(sheet, facets),
        words(chosen, shown=len(shown), total=len(levels)) * (len(shown) < len(levels)),
        sheet.about([sheet.lead]),
        alt=" ".join(_extremes(sheet, _defined([found[metric][i] for i in shown])) for metric in metrics).strip(),
    )


def _facet(sheet: Sheet, metric: str, estimates: Sequence[Estimate | None]) -> Facet:
    ranges = [Range.of(estimate, sheet.colours[sheet.lead]) for estimate in estimates]
    whole = [e.value for e in _defined([sheet.results.estimate(sheet.lead, metric)])]
    # All the cases together would gain by the differences between the parts, and so be no yardstick for one.
    if sheet.words.record(metric).is_distorted_by_pooling:
        whole = []
    return Facet(sheet.metric_name(metric), ranges, sheet.words.is_percent(metric), references=whole)


def _defined(estimates: Sequence[Estimate | None]) -> list[Estimate]:
    return [e for e in estimates if e and e.value is not None]


def _extremes(sheet: Sheet, estimates: list[Estimate]) -> str:
    if not estimates:
        return ""
    ordered, words = sorted(estimates, key=lambda e: e.value or 0), sheet.words
    low, high = ordered[0], ordered[-1]
    return words(
        "figures.groups.alt",
        metric=words.metric(low.metric),
        low=words.value(low),
        lowest=words.subset(low.subset),
        high=words.value(high),
        highest=words.subset(high.subset),
    )


def time(sheet: Sheet) -> Figure | None:
    results, words, periods = sheet.results, sheet.words, sheet.results.design.periods
    drifts = [drift for drift in results.drifts if drift.model == sheet.lead]
    drifts = [drift for drift in drifts if is_telling(results, drift.metric)] or drifts
    found = {
        d.metric: [results.estimate(sheet.lead, d.metric, {"period": period}) for period in periods] for d in drifts
    }
    facets = [_facet(sheet, metric, row) for metric, row in found.items() if _defined(row)]
    if not facets:
        return None
    draw_forest(
        sheet,
        [Row(name) for name in sheet.names("period", periods, 2 * name_room(sheet))],
        facets,
        words("figures.time.period"),
    )
    return sheet.finish(
        words("figures.time.caption"),
        hollow_note(sheet, facets),
        sheet.about([sheet.lead]),
        alt=" ".join(
            [_extremes(sheet, _defined(row)) for row in found.values() if _defined(row)]
            + [
                words("figures.time.alt", metric=words.metric(d.metric), outcome=d.outcome, periods=listed(d.periods))
                for d in drifts
                if d.matters
            ]
        ),
    )
