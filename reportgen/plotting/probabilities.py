"""Can the probabilities be taken at face value: calibration, cut-offs, and what acting on them is worth."""

from dataclasses import replace
from math import ceil

from reportgen.plotting.axes import LINE_STYLES, UNIT, Panel, Scale, draw_key
from reportgen.plotting.canvas import DASHED
from reportgen.plotting.colours import INK, MUTED, tint
from reportgen.plotting.figure import Figure
from reportgen.plotting.fonts import text_width
from reportgen.plotting.sheet import Sheet
from reportgen.results import Calibration, CostChoice, Curves, NetBenefit
from reportgen.wording import numbers
from reportgen.wording.vocabulary import sentence_case

_Slot = tuple[float, float, float]


def calibration(sheet: Sheet) -> Figure | None:
    words, task = sheet.words, sheet.results.task
    drawn = sheet.of_best([c for c in sheet.results.calibrations if c.bins], 3)
    if not drawn:
        return None
    models = [record.model for record in drawn]
    headings = sheet.headings(models, words("figures.calibration.heading"))
    for index, (record, heading) in enumerate(zip(drawn, headings, strict=True)):
        panel = Panel(
            sheet.canvas, sheet.slot(index, max(len(drawn), 2)), UNIT, UNIT, heading=heading,
            y_title=words(f"figures.calibration.{task}.observed"), x_title=words("figures.calibration.given"),
        )  # fmt: skip
        given, colour = [b.predicted for b in record.bins], sheet.colours[record.model]
        panel.reference((0, 0), (1, 1))
        panel.band(given, [b.low for b in record.bins], [b.high for b in record.bins], colour)
        panel.curve(given, [b.observed for b in record.bins], colour)
        for group in record.bins:
            sheet.canvas.line([panel.at(group.predicted, end) for end in (group.low, group.high)], tint(colour, 0.5))
            panel.dot(group.predicted, group.observed, colour)
    if len(drawn) == 1:
        _bin_sizes(sheet, drawn[0])
    telling = drawn[0].bins[drawn[0].telling_bin]
    return sheet.finish(
        words(f"figures.calibration.{task}.caption"),
        words("figures.calibration.reading"),
        sheet.about(models),
        alt=words(
            f"figures.calibration.{task}.alt",
            counted=words.counted(telling.cases),
            name=words.subject(models[0]),
            given=numbers.share(telling.predicted),
            observed=numbers.share(telling.observed),
        ),
    )


def _bin_sizes(sheet: Sheet, record: Calibration) -> None:
    y = Scale(0, max(group.cases for group in record.bins), whole=True)
    panel = Panel(
        sheet.canvas, sheet.slot(1, 2), UNIT, y, heading=sheet.words("figures.calibration.sizes"),
        y_title=sentence_case(sheet.cases), x_title=sheet.words("figures.calibration.given"),
        height=45 if sheet.column else 80,
    )  # fmt: skip
    for group in record.bins:
        start = max(ceil(group.predicted * 10 - 1e-9) - 1, 0) / 10
        corners = (*panel.at(start + 0.005, group.cases), *panel.at(start + 0.095, 0))
        sheet.canvas.box(
            corners[0], min(corners[1], panel.bottom - 0.8), *corners[2:], tint(sheet.colours[record.model], 0.5)
        )


def _cutoff_scale(sheet: Sheet, curves: Curves) -> Scale:
    info = next(model for model in sheet.results.models if model.name == curves.model)
    return Scale(0, 1) if info.scores == "probabilities" else Scale.around([*curves.cutoffs, info.threshold], margin=0)


def cutoffs(sheet: Sheet) -> Figure | None:
    results, words = sheet.results, sheet.words
    drawn = sheet.of_best(results.curves, 2)
    if not drawn:
        return None
    models = [curves.model for curves in drawn]
    used = {model.name: model.threshold for model in results.models}
    headings = sheet.headings(models, words("figures.cutoffs.heading"))
    for index, (curves, heading) in enumerate(zip(drawn, headings, strict=True)):
        slot, colour = sheet.slot(index, len(drawn)), sheet.colours[curves.model]
        panel = Panel(
            sheet.canvas,
            slot,
            _cutoff_scale(sheet, curves),
            UNIT,
            heading=heading,
            x_title=words("figures.cutoffs.cutoff"),
            height=66,
        )
        for band, shade, dashes in ((curves.recall, colour, ()), (curves.precision, MUTED, LINE_STYLES[2])):
            panel.band(curves.cutoffs, band.low, band.high, shade)
            panel.curve(curves.cutoffs, band.value, colour, dashes)
            panel.points(curves.cutoffs, band.value, colour, hollow=bool(dashes))
        if (threshold := used[curves.model]) is not None:
            panel.mark(threshold, words("figures.cutoffs.used", cutoff=numbers.as_given(threshold)))
    ink = sheet.colours[models[0]] if len(models) == 1 else INK
    draw_key(sheet.canvas, [(words.metric("recall"), ink, ()), (words.metric("precision"), ink, LINE_STYLES[2])])
    at_cutoff = [e for metric in ("recall", "precision") if (e := results.estimate(models[0], metric))]
    name = words.subject(models[0])
    alt = [words("figures.cutoffs.alt", metric=words.metric_in_sentence("recall"))]
    alt += [
        words("figures.cutoffs.alt_used", name=name, metric=words.metric_in_sentence(e.metric), result=sheet.told(e))
        for e in at_cutoff
    ]
    return sheet.finish(words("figures.cutoffs.caption"), sheet.about(models), alt=" ".join(alt))


def decisions(sheet: Sheet) -> Figure | None:
    results, words = sheet.results, sheet.words
    benefits = sheet.of_best([b for b in results.net_benefits if len(b.thresholds) > 1], len(LINE_STYLES))
    curves = {record.model: record for record in results.curves}
    costs = sheet.of_best([choice for choice in results.cost_choices if choice.model in curves], 1)
    if not benefits and not costs:
        return None
    count, caption, alt = bool(benefits) + len(costs), [], []
    if benefits:
        _net_benefit(sheet, benefits, sheet.slot(0, count))
        alt.append(_usefulness(sheet, benefits[0]))
        caption += [words("figures.decisions.caption"), alt[0], sheet.about([record.model for record in benefits])]
    for choice in costs:
        _cost(sheet, choice, curves[choice.model], sheet.slot(count - 1, count))
        caption.append(words("figures.decisions.flattered", name=words.subject(choice.model)))
        cheapest = numbers.roughly(curves[choice.model].cutoffs[choice.best])
        alt.append(words("figures.decisions.alt_cost", cutoff=cheapest))
    if benefits:
        key = sheet.line_key([record.model for record in benefits])
        key += [(words("figures.decisions.all"), MUTED, DASHED), (words("figures.decisions.none"), MUTED, ())]
        draw_key(sheet.canvas, key)
    shading = words("figures.shading_for", name=words.subject(benefits[0].model)) if benefits[1:] else ""
    return sheet.finish(*caption, shading or words("figures.shading"), alt=" ".join(alt))


def _useful_span(record: NetBenefit) -> dict[str, str]:
    ends = {"low": record.useful_from, "high": record.useful_to}
    return {name: numbers.as_given(risk, percent=True) for name, risk in ends.items() if risk is not None}


def _usefulness(sheet: Sheet, record: NetBenefit) -> str:
    span, name = _useful_span(record), sheet.words.subject(record.model)
    if not span:
        return sheet.words("figures.decisions.not_useful", name=name)
    key = "figures.decisions.useful_at" if span["low"] == span["high"] else "figures.decisions.useful"
    return sheet.words(key, name=name, **span)


def _net_benefit(sheet: Sheet, records: list[NetBenefit], slot: _Slot) -> None:
    words, lead = sheet.words, records[0]
    # The band can flare at high risks, where few alarms are left, and must not flatten the curves.
    heights = [v for r in records for v in (*r.benefit.value, lead.benefit.high[0], *r.act_on_all) if v is not None]
    top = max([*heights, 0]) or 0.01
    # Losses grow without limit as the risk nears 1, and only the fact of a loss matters.
    y = Scale(-0.25 * top, 1.05 * top)
    x = Scale(0, lead.thresholds[-1], percent=True)
    panel = Panel(
        sheet.canvas,
        slot,
        x,
        y,
        heading=words("figures.decisions.heading"),
        x_title=words("figures.decisions.risk"),
        height=66,
    )
    if lead.useful_from is not None and lead.useful_to is not None:
        start, end = (x.place(risk, panel.left, panel.right) for risk in (lead.useful_from, lead.useful_to))
        sheet.canvas.zone(start - 0.5, panel.top, end + 0.5, panel.bottom)
        label = words("figures.decisions.span", **_useful_span(lead))
        sheet.canvas.text(min(start, panel.right - text_width(label)), panel.top - 4.5, label, colour=MUTED)
    panel.band(lead.thresholds, lead.benefit.low, lead.benefit.high, sheet.colours[lead.model])
    panel.curve((x.low, x.high), (0, 0), MUTED, width=0.7)
    panel.curve(lead.thresholds, lead.act_on_all, MUTED, DASHED, 0.7)
    for record, dashes in zip(records, LINE_STYLES, strict=False):
        panel.curve(record.thresholds, record.benefit.value, sheet.colours[record.model], dashes)


def _cost(sheet: Sheet, choice: CostChoice, curves: Curves, slot: _Slot) -> None:
    cost, colour = choice.cost, sheet.colours[choice.model]
    y = replace(Scale.around([0, *cost.value, *cost.high]), low=0)
    heading = sheet.words.metric("expected_cost")
    panel = Panel(
        sheet.canvas,
        slot,
        _cutoff_scale(sheet, curves),
        y,
        heading=heading,
        x_title=sheet.words("figures.cutoffs.cutoff"),
        height=66,
    )
    panel.band(curves.cutoffs, cost.low, cost.high, colour)
    panel.curve(curves.cutoffs, cost.value, colour)
    panel.mark(
        curves.cutoffs[choice.best],
        sheet.words("figures.decisions.cheapest", cutoff=numbers.roughly(curves.cutoffs[choice.best])),
    )
