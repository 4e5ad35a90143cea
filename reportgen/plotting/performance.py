"""How good is it: each class, the ROC and precision-recall curves, and the residuals."""

from itertools import product
from math import log10, sqrt

from reportgen.plotting.axes import LINE_STYLES, UNIT, Panel, Scale, Values, draw_key
from reportgen.plotting.canvas import DASHED
from reportgen.plotting.colours import MUTED, tint
from reportgen.plotting.figure import Figure
from reportgen.plotting.forest import Facet, Range, Row, draw_forest, hollow_note, name_room
from reportgen.plotting.sheet import Sheet
from reportgen.results import Histogram, Residuals
from reportgen.wording import numbers
from reportgen.wording.vocabulary import sentence_case

_MOST_CLASSES = 12
_SHADES = 5


def classes(sheet: Sheet) -> Figure | None:
    results, words = sheet.results, sheet.words
    found = {
        metric: [results.estimate(sheet.lead, metric, {"class": c.label}) for c in results.classes]
        for metric in ("recall", "precision")
    }
    found = {metric: row for metric, row in found.items() if any(e and e.value is not None for e in row)}
    if not results.kind.is_by_class or not found:
        return None
    first, deciding = next(iter(found.items()))
    values = [2 if e is None or e.value is None else e.value for e in deciding]
    weakest = sorted(range(len(values)), key=values.__getitem__)[:_MOST_CLASSES]
    capped = len(weakest) < len(values)
    shown = weakest if capped else sorted(weakest)
    names = sheet.names("class", [words.label(c.label) for c in results.classes], name_room(sheet), shown)
    facets = [
        Facet(words.metric(metric), [Range.of(row[index], sheet.colours[sheet.lead]) for index in shown], percent=True)
        for metric, row in found.items()
    ]
    rows = [Row(name, numbers.count(results.classes[index].count)) for name, index in zip(names, shown, strict=True)]
    draw_forest(sheet, rows, facets, words("figures.classes.class"), sheet.size_heading)
    worst, lowest = deciding[weakest[0]], words.metric_in_sentence(first)
    assert worst is not None
    return sheet.finish(
        *(words(f"figures.classes.meaning.{metric}", metric=words.metric(metric)) for metric in found),
        words("figures.classes.caption"),
        words("figures.classes.weakest", shown=len(shown), total=len(values), metric=lowest) * capped,
        hollow_note(sheet, facets),
        sheet.about([sheet.lead]),
        alt=words("figures.classes.alt", metric=lowest, result=sheet.told(worst), subset=words.subset(worst.subset)),
    )


def curves(sheet: Sheet) -> Figure | None:
    results, words = sheet.results, sheet.words
    drawn = sheet.of_best(results.curves, len(LINE_STYLES))
    # The curves pool the folds, so their areas are not those worked out within folds.
    if not drawn or results.design.within_folds:
        return None
    recall, precision = words.metric("recall"), words.metric("precision")
    roc, precision_recall = (
        Panel(sheet.canvas, sheet.slot(index, 2), UNIT, UNIT, heading=heading, y_title=y, x_title=x)
        for index, (heading, y, x) in enumerate(
            [
                (
                    words("figures.curves.roc"),
                    words("figures.curves.roc_y", metric=recall),
                    words("figures.curves.roc_x", metric=words.metric("false_positive_rate")),
                ),
                (words("figures.curves.precision_recall"), precision, recall),
            ]
        )
    )
    roc.reference((0, 0), (1, 1))
    # With every case flagged, precision is the share of positives, which is what random alarms get.
    if (share := drawn[0].precision.value[0]) is not None:
        precision_recall.reference((0, share), (1, share))
    banded = drawn if len(drawn) <= 2 else drawn[:1]
    for curve, dashes in zip(drawn, LINE_STYLES, strict=False):
        colour, alarms, found = sheet.colours[curve.model], curve.false_positive_rate, curve.recall
        recalls = [value for value in found.value for _ in range(2)][1:-1]
        precisions, lows, highs = map(_held, (curve.precision.value, curve.precision.low, curve.precision.high))
        if curve in banded:
            best, worst = zip(alarms.low, found.high, strict=True), zip(alarms.high, found.low, strict=True)
            roc.between([(1, 1), *best, (0, 0)], [(1, 1), *worst, (0, 0)], colour)
            precision_recall.band(recalls, lows, highs, colour)
        roc.curve(alarms.value, found.value, colour, dashes)
        roc.points(alarms.value, found.value, colour)
        precision_recall.curve(recalls, precisions, colour, dashes)
        precision_recall.points(found.value, curve.precision.value, colour)
    models = [curve.model for curve in drawn]
    if len(results.models) > 1:
        draw_key(sheet.canvas, [*sheet.line_key(models), (words("figures.guessing"), MUTED, DASHED)])
    areas = [e for model in models if (e := results.estimate(model, "roc_auc")) and e.value is not None]
    return sheet.finish(
        words("figures.curves.caption"),
        words("figures.shading") if banded is drawn else words("figures.shading_for", name=words.subject(models[0])),
        sheet.about(models),
        alt=" ".join(words("figures.curves.alt", name=words.subject(e.model), result=sheet.told(e)) for e in areas)
        or words("figures.curves.alt_undefined"),
    )


def _held(precisions: Values) -> Values:
    """Each holds until the next cut-off, as in average precision: a straight line between them would flatter."""
    return [value for value in precisions[:-1] for _ in range(2)]


def residuals(sheet: Sheet) -> Figure | None:
    words, is_mean = sheet.words, sheet.results.kind.is_plain_mean
    drawn = [r for r in sheet.of_best(sheet.results.residuals, 3 if is_mean else 1) if len(r.histogram.counts) > 1]
    if not drawn:
        return None
    models = [record.model for record in drawn]
    if is_mean:
        return _values(sheet, drawn)
    record = drawn[0]
    if record.grid:
        _density(sheet, record)
    errors, ratios = record.histogram, record.ratios
    drawn_errors = Histogram(tuple(map(log10, ratios.edges)), ratios.counts) if ratios else errors
    panel = Panel(
        sheet.canvas,
        sheet.slot(1, 2) if record.grid else sheet.slot(0, 1),
        Scale.of_logs([*drawn_errors.edges, 0]) if ratios else Scale.around([*errors.edges, 0], margin=0.02),
        Scale(0, max(drawn_errors.counts) or 1, whole=True),
        heading=words("figures.residuals.misses"),
        y_title=sentence_case(sheet.cases),
        x_title=words("forecasts.figure.ratio" if ratios else "figures.residuals.miss"),
    )
    panel.bars(drawn_errors, tint(sheet.colours[record.model], 0.5))
    panel.mark(0, words("figures.residuals.no_miss"))
    miss = sheet.results.estimate(record.model, "mae")
    return sheet.finish(
        words("forecasts.figure.log" if ratios else "figures.residuals.caption"),
        words("forecasts.figure.log_floor") if ratios and sum(ratios.counts) < sum(errors.counts) - 1 else "",
        sheet.about(models),
        alt=words("figures.residuals.alt", name=words.subject(record.model), result=sheet.told(miss))
        if miss
        else words(
            "figures.residuals.alt_span", low=numbers.roughly(errors.edges[0]), high=numbers.roughly(errors.edges[-1])
        ),
    )


def _density(sheet: Sheet, record: Residuals) -> None:
    words, edges = sheet.words, tuple(map(log10, record.edges)) if record.ratios else record.edges
    scale = Scale.of_logs(edges) if record.ratios else Scale.around(edges, margin=0.02)
    panel = Panel(
        sheet.canvas, sheet.slot(0, 2), scale, scale,
        heading=words("figures.residuals.density"),
        y_title=words("figures.residuals.true"), x_title=words("figures.residuals.predicted"),
    )  # fmt: skip
    fullest = max(map(max, record.grid))
    for i, j in product(range(len(record.grid)), repeat=2):
        if count := record.grid[i][j]:
            shade = tint(sheet.colours[record.model], 0.15 + 0.8 * round(sqrt(count / fullest) * _SHADES) / _SHADES)
            sheet.canvas.box(*panel.at(edges[i], edges[j + 1]), *panel.at(edges[i + 1], edges[j]), shade)
    panel.reference((scale.low, scale.low), (scale.high, scale.high))


def _values(sheet: Sheet, drawn: list[Residuals]) -> Figure:
    models, words = [record.model for record in drawn], sheet.words
    x = Scale.around([edge for record in drawn for edge in record.histogram.edges], margin=0.02)
    means = [sheet.results.estimate(model, "mean") for model in models]
    for index, (record, name, mean) in enumerate(zip(drawn, sheet.model_names(models, 135), means, strict=True)):
        y = Scale(0, max(record.histogram.counts) or 1, whole=True)
        slot = sheet.slot(index, len(drawn))
        panel = Panel(sheet.canvas, slot, x, y, heading=name, y_title=sentence_case(sheet.cases), height=60)
        panel.bars(record.histogram, tint(sheet.colours[record.model], 0.5))
        if mean and mean.value is not None:
            panel.mark(mean.value, words("figures.average", value=words.value(mean)))
    return sheet.finish(
        words("figures.values.caption"),
        sheet.about(models),
        alt=" ".join(words("figures.values.alt", name=words.model(e.model), result=sheet.told(e)) for e in means if e),
    )
