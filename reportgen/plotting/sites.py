"""The forest plot of the sites."""

from collections.abc import Sequence

from reportgen.plotting.colours import INK
from reportgen.plotting.figure import Figure
from reportgen.plotting.forest import Facet, Range, Row, draw_forest, hollow_note, name_room
from reportgen.plotting.sheet import Sheet
from reportgen.results import Across
from reportgen.wording import numbers
from reportgen.wording.answers.sites import digits_of, summaries

_MOST_SITES = 20
_MOST_PANELS = 2


def sites(sheet: Sheet) -> Figure | None:
    words, grouping = sheet.words, sheet.results.sites
    found = summaries(words)[:_MOST_PANELS]
    if grouping is None or not found:
        return None
    levels = [site.level for site in grouping.groups]
    shown = sorted(sorted(range(len(levels)), key=lambda i: -grouping.groups[i].cases)[:_MOST_SITES])
    names = sheet.names("site", levels, name_room(sheet), shown)
    rows = [Row(name, numbers.count(grouping.groups[i].cases)) for i, name in zip(shown, names, strict=True)]
    rows += [Row(words("sites.figure.average"), bold=True), Row(words("sites.figure.new"), bold=True)]
    facets = [_facet(sheet, across, [levels[i] for i in shown]) for across in found]
    heading = sheet.names("grouping", [grouping.column], name_room(sheet))[0]
    draw_forest(sheet, rows, facets, heading, sheet.size_heading)
    return sheet.finish(
        words("sites.figure.caption"),
        hollow_note(sheet, facets),
        words("figures.runs_off") * any(facet.runs_off() for facet in facets),
        words("sites.figure.largest", shown=len(shown), total=len(levels)) * (len(shown) < len(levels)),
        sheet.about([sheet.lead]),
        alt=" ".join(_told(sheet, a) for a in found if a.value is not None) or words("sites.figure.alt_none"),
    )


def _facet(sheet: Sheet, across: Across, levels: Sequence[str]) -> Facet:
    words, digits = sheet.words, digits_of(sheet.words, across)
    estimates = [sheet.results.estimate(sheet.lead, across.metric, {"site": level}) for level in levels]
    ranges = [Range.of(e, sheet.colours[sheet.lead], sheet.told(e) if e else "") for e in estimates]
    average = f"{digits.value(across.value)} ({digits.range(across.low, across.high)})"
    ranges.append(Range(across.value, across.low, across.high, INK, across.is_fragile, "D", average))
    # A few wild ranges, of tiny sites or from very few, would squeeze all the others into a dot.
    firm = [end for r in ranges for end in (r.value, *(() if r.hollow else (r.low, r.high))) if end is not None]
    if not across.is_new_fragile:
        firm += [end for end in (across.new_low, across.new_high) if end is not None]
    new = digits.range(across.new_low, across.new_high)
    ranges.append(Range(None, across.new_low, across.new_high, INK, across.is_new_fragile, text=new))
    reach = (max(firm) - min(firm)) / 2 if firm else 0
    return Facet(
        sheet.metric_name(across.metric),
        ranges,
        words.is_percent(across.metric),
        references=[words.record(across.metric).ideal],
        limits=(min(firm) - reach, max(firm) + reach) if reach else None,
    )


def _told(sheet: Sheet, across: Across) -> str:
    words, digits = sheet.words, digits_of(sheet.words, across)
    return words(
        "sites.figure.alt",
        sites=words("sites.count", n=across.count),
        metric=words.metric_in_sentence(across.metric),
        value=digits.value(across.value),
        span=digits.spoken_range(across.new_low, across.new_high),
    )
