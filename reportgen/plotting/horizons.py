"""How the misses grow as the forecasts look further ahead."""

from reportgen.plotting.figure import Figure
from reportgen.plotting.forest import Facet, Range, Row, draw_forest, hollow_note
from reportgen.plotting.sheet import Sheet
from reportgen.wording.focus import size_of_miss


def horizons(sheet: Sheet) -> Figure | None:
    results, words, forecasts = sheet.results, sheet.words, sheet.results.forecasts
    if not forecasts or not forecasts.horizons:
        return None
    facets, alts = [], []
    for metric in (size_of_miss(results), "relative_mae"):
        found = [results.estimate(sheet.lead, metric, {"horizon": name}) for name in forecasts.horizons]
        if known := [estimate for estimate in found if estimate and estimate.value is not None]:
            ranges = [
                Range.of(e, sheet.colours[sheet.lead], words.digits(e).value(e.value) if e else "") for e in found
            ]
            # A very wide range would otherwise squeeze the dots together.
            limits = 0, 3 * max(estimate.value or 0 for estimate in known)
            naive = (1,) if metric == "relative_mae" else ()
            facets.append(Facet(sheet.metric_name(metric), ranges, words.is_percent(metric), naive, limits=limits))
            alts.append(
                words("forecasts.figure.alt", metric=words.metric(metric), values=", ".join(map(words.value, known)))
            )
    if not facets:
        return None
    draw_forest(sheet, [Row(name) for name in forecasts.horizons], facets, words("forecasts.figure.horizon"))
    return sheet.finish(
        words("forecasts.figure.caption"),
        words("forecasts.figure.naive") * any(facet.references for facet in facets),
        hollow_note(sheet, facets),
        sheet.about([sheet.lead]),
        alt=" ".join(alts),
    )
