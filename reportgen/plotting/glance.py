"""Page one's small picture. It follows the question that was asked, and says in words what each mark is."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.plotting.axes import UNLABELLED, Panel, Scale
from reportgen.plotting.colours import ALERT, AMBER, GREY, tint
from reportgen.plotting.figure import Figure
from reportgen.plotting.sheet import Sheet
from reportgen.plotting.tallies import Bar, Dots, draw_bars, draw_dots, draw_heading, draw_remark
from reportgen.results import CLEAR_OUTCOMES, Estimate
from reportgen.wording import impact, numbers
from reportgen.wording.answers import requirements, sites
from reportgen.wording.answers.probabilities import have_slipped
from reportgen.wording.focus import chosen_metric
from reportgen.wording.gaps import FALSE_ALARM_RATES, clearest_gap, telling_gaps, weakest_level
from reportgen.wording.leading import leading_metric, leading_score
from reportgen.wording.sentences import sentence_case
from reportgen.wording.standing import unseen_doubt

_WIDTH = 150
_MOST_DOTS = 100
_MOST_BARS = 6
_TOP_SHARE = 0.2


def glance(sheet: Sheet) -> Figure | None:
    """Each part draws itself and returns its alt text, or draws nothing and returns ""."""
    sheet.canvas.width = _WIDTH
    asked = (_selection_rates, _models, _target, _slipped, _sites, _groups)
    for part in (*asked, _mean, _chosen, _misses, _classes, _ranked, _found, _right):
        if alt := part(sheet):
            return sheet.finish(alt=alt)
    return None


def _lead(sheet: Sheet, metric: str) -> Estimate | None:
    estimate = sheet.results.estimate(sheet.lead, metric)
    return estimate if estimate and estimate.value is not None else None


def _leading_metric(sheet: Sheet) -> str | None:
    """The one that the first answer goes by."""
    score = leading_score(sheet.words)
    return score.estimate.metric if score else None


def _direction(sheet: Sheet, metric: str) -> str:
    side = sheet.words.better(metric)
    return sheet.words(f"figures.glance.better.{side}") if side else ""


def _bar(sheet: Sheet, name: str, estimate: Estimate) -> Bar:
    words, metric = sheet.words, estimate.metric
    is_share = words.record(metric).high == 1 or (metric == "mean" and words.is_percent(metric))
    return Bar(name, estimate.value or 0, words.value(estimate), sheet.colours[estimate.model], is_share)


def _compared(sheet: Sheet, names: Sequence[str], estimates: Sequence[Estimate]) -> list[Bar]:
    """Percentages are whole, as in the answers beside them, unless two would then look the same."""
    bars = [_bar(sheet, name, estimate) for name, estimate in zip(names, estimates, strict=True)]
    whole = [replace(bar, text=numbers.share(bar.value)) for bar in bars]
    is_enough = sheet.words.is_percent(estimates[0].metric) and len({bar.text for bar in whole}) == len(bars)
    return whole if is_enough else bars


def _bars(sheet: Sheet, heading: str, bars: Sequence[Bar], *remarks: str) -> str:
    words, remark = sheet.words, " ".join(filter(None, remarks))
    draw_heading(sheet.canvas, heading)
    draw_bars(sheet.canvas, bars)
    draw_remark(sheet.canvas, remark)
    parts = "; ".join(words("figures.glance.part", name=bar.name, value=bar.text) for bar in bars)
    return f"{words('figures.glance.alt', heading=heading, parts=parts)} {remark}".strip()


def _dots(sheet: Sheet, estimate: Estimate, counted: str, hit: str, miss: str) -> str:
    """A share as one dot for each case, or as a hundred where the cases are many or are not counted once each."""
    words, share = sheet.words, estimate.value or 0
    is_whole = estimate.successes is not None and abs(estimate.successes - share * estimate.n) < 1e-6
    # The counts under the picture must be the dots in it, unless that would hide a rare kind.
    is_whole = is_whole and (estimate.n <= _MOST_DOTS or not 0.01 <= share <= 0.99)
    total = min(estimate.n, _MOST_DOTS) if is_whole else _MOST_DOTS
    # A kind that occurs keeps a dot, or the picture would say "none" of what is only rare.
    hits = min(max(round(share * total), share > 0), total - (share < 1))
    things = sheet.drawable(words.noun(counted, estimate.n), sheet.cases)
    if is_whole:
        heading = words("figures.glance.all_of", count=estimate.n, things=things)
        counts = [round(share * estimate.n), round((1 - share) * estimate.n)]
    else:
        heading, counts = words("figures.glance.hundred_of", things=things), [hits, total - hits]
    labels = [words(f"figures.glance.count.{kind}", count=n) for kind, n in zip((hit, miss), counts, strict=True)]
    others = Dots(total - hits, labels[1], GREY if miss == "no" else ALERT, hollow=True)
    if miss == "false":
        others = Dots(total - hits, labels[1], AMBER, marker="s")
    draw_heading(sheet.canvas, heading)
    draw_dots(sheet.canvas, [Dots(hits, labels[0], sheet.colours[sheet.lead]), others])
    return words("figures.glance.alt", heading=heading, parts="; ".join(labels))


def _models(sheet: Sheet) -> str:
    results, words, ranking = sheet.results, sheet.words, sheet.results.ranking
    found = [e for model in sheet.best_models(_MOST_BARS) if (e := results.estimate(model, results.primary))]
    found = [estimate for estimate in found if estimate.value is not None]
    if len(found) < 2:
        return ""
    names, hidden = sheet.model_names([e.model for e in found], 115), len(results.models) - len(found)
    return _bars(
        sheet,
        sheet.metric_name(results.primary),
        _compared(sheet, names, found),
        _direction(sheet, results.primary),
        words("figures.glance.no_winner") if ranking and len(ranking.leaders) > 1 else "",
        words("figures.glance.not_drawn", n=hidden) if hidden else "",
    )


def _target(sheet: Sheet) -> str:
    """The requirement that is furthest from being met, when it is on all the rows."""
    words, item = sheet.words, next(iter(requirements.worst_first(sheet.results)), None)
    if item is None or item.subset or not (estimate := _lead(sheet, item.metric)):
        return ""
    bound = words.in_unit(item.metric, numbers.as_given(item.bound, words.is_percent(item.metric)))
    name = (
        sheet.model_names([sheet.lead], 100)[0]
        if sheet.results.kind.is_plain_mean
        else words("figures.glance.the_model")
    )
    bars = [_bar(sheet, name, estimate), Bar(words("figures.glance.target"), item.bound, bound, GREY)]
    return _bars(sheet, sheet.metric_name(item.metric), bars, _direction(sheet, item.metric))


def _sites(sheet: Sheet) -> str:
    """Where the sites differ: those at each end."""
    words, every, across = sheet.words, sheet.results.sites, sites.clearest_difference(sheet.words)
    if every is None or across is None or len(found := sites.lowest_first(words, across)) < 2:
        return ""
    shown = found if len(found) <= _MOST_BARS else found[: _MOST_BARS // 2] + found[-_MOST_BARS // 2 :]
    names, hidden = sheet.names("site", [e.subset["site"] for e in shown], 115), len(every.groups) - len(shown)
    return _bars(
        sheet,
        words("figures.glance.by", metric=sheet.metric_name(across.metric), column=words("figures.glance.site")),
        _compared(sheet, names, shown),
        words("figures.glance.as_predicted") if across.metric == "oe_ratio" else _direction(sheet, across.metric),
        words("figures.glance.not_drawn", n=hidden) if hidden else "",
    )


def _slipped(sheet: Sheet) -> str:
    """Probabilities that failed on the test set come before the groups, as in the answers."""
    positives = sheet.results.classes[1] if sheet.results.positive else None
    if positives is None or sheet.results.design.is_enriched or not have_slipped(sheet.results):
        return ""
    return _ranked(sheet) or _promised(sheet, positives.weighted_share or positives.count / sheet.results.design.cases)


def _groups(sheet: Sheet) -> str:
    results, words = sheet.results, sheet.words
    gaps = [gap for gap in telling_gaps(results, sheet.lead) if gap.outcome != "too_few"]
    if not gaps:
        return ""
    # With no clear gap, the widest would only show luck at its most striking.
    leading = _leading_metric(sheet)
    gap = clearest_gap(words, sheet.lead) or min(gaps, key=lambda gap: gap.metric not in (leading, results.primary))
    grouping = next(grouping for grouping in results.groupings if grouping.column == gap.column)
    groups = grouping.groups
    judged = {g.level for g in gaps if (g.column, g.metric) == (gap.column, gap.metric)} | {grouping.reference}
    each = {
        index: estimate
        for index, group in enumerate(groups)
        # Of two groups, only one has a gap of its own.
        if group.level in judged or len(groups) == 2
        if (estimate := results.estimate(sheet.lead, gap.metric, {"group": {gap.column: group.level}}))
        if estimate.value is not None
    }
    if len(each) < 2:
        return ""
    named = gap.level if gap.outcome in CLEAR_OUTCOMES else weakest_level(words, gap)
    shown = sorted(each, key=lambda i: (groups[i].level != named, -groups[i].cases))[:_MOST_BARS]
    shown.sort(key=lambda i: each[i].value or 0, reverse=words.better(gap.metric) != "higher")
    names = sheet.names("group", [group.level for group in groups], 115, shown)
    column, hidden = sheet.names("grouping", [gap.column], 100)[0], len(groups) - len(shown)
    remark = _direction(sheet, gap.metric)
    if gap.metric in FALSE_ALARM_RATES:
        worse = (g for g in gaps if (g.column, g.metric, g.outcome) == (gap.column, "false_negative_rate", "worse"))
        level = next((g.level for g in worse), None)
        missed = next((name for name, i in zip(names, shown, strict=True) if groups[i].level == level), None)
        remark = words("figures.glance.missed_more", name=missed) if missed else words("figures.glance.costs_misses")
    return _bars(
        sheet,
        words("figures.glance.by", metric=sheet.metric_name(gap.metric), column=column),
        _compared(sheet, names, [each[index] for index in shown]),
        remark,
        words("figures.glance.gaps_unsure") if gap.outcome == "undecided" else "",
        words("figures.glance.not_drawn", n=hidden) if hidden else "",
    )


def _mean(sheet: Sheet) -> str:
    words, mean = sheet.words, _lead(sheet, _leading_metric(sheet) or "mean")
    if not sheet.results.kind.is_plain_mean or mean is None or mean.value is None:
        return ""
    if words.is_percent(mean.metric):
        return _dots(sheet, mean, "cases", "yes", "no")
    histogram = next((r.histogram for r in sheet.results.residuals if r.model == sheet.lead), None)
    if histogram is None or len(histogram.counts) < 2:
        return ""
    heading, average = words("figures.glance.values"), words("figures.average", value=words.value(mean))
    x, y = Scale.around(histogram.edges, margin=0.02), Scale(0, max(histogram.counts), labels=UNLABELLED)
    panel = Panel(sheet.canvas, (0, _WIDTH, 0), x, y, heading=heading, height=60)
    panel.bars(histogram, tint(sheet.colours[sheet.lead], 0.55))
    panel.mark(mean.value, average)
    return words("figures.glance.alt", heading=heading, parts=average)


def _luck(sheet: Sheet, metric: str) -> str:
    contest = sheet.results.comparison(sheet.lead, None, metric)
    is_unsure = contest and contest.outcome == "undecided" and contest.difference
    return unseen_doubt(sheet.words, metric) or (sheet.words("figures.glance.lead_unsure") if is_unsure else "")


def _against_guessing(sheet: Sheet, metric: str, heading: str) -> str:
    words, estimate, baseline = sheet.words, _lead(sheet, metric), sheet.results.baseline(metric)
    if estimate is None or baseline is None or baseline.value is None:
        return ""
    is_named = baseline.strategy in ("always_act", "naive_forecast")
    rival = sentence_case(words.strategy(baseline)) if is_named else words("figures.glance.guessing")
    guess = Bar(rival, baseline.value, words.in_unit(metric, words.digits(estimate).value(baseline.value)), GREY)
    bars = [_bar(sheet, words("figures.glance.the_model"), estimate), guess]
    if metric == "gain":
        bars.append(Bar(sentence_case(words("forecasts.acting.rival.never")), 0, "0", GREY))
    return _bars(
        sheet,
        heading,
        bars,
        _direction(sheet, metric) * (metric != "accuracy"),
        _luck(sheet, metric),
    )


def _chosen(sheet: Sheet) -> str:
    results = sheet.results
    # One series has its misses drawn in its own unit.
    is_one_series = results.forecasts and results.forecasts.series == 1 and leading_metric(results) == "relative_mae"
    metric = chosen_metric(results) if is_one_series else leading_metric(results)
    # The dots show these two better than bars would.
    if metric is None or metric in ("recall", "precision"):
        return ""
    return _against_guessing(sheet, metric, sheet.metric_name(metric))


def _misses(sheet: Sheet) -> str:
    words, miss, ratio = sheet.words, _lead(sheet, "mae"), _lead(sheet, "relative_mae")
    heading, naive = words("figures.glance.average_miss"), sheet.results.baseline("relative_mae")
    if not (miss and miss.value and ratio and ratio.value and naive and _leading_metric(sheet) == "relative_mae"):
        return _against_guessing(sheet, "mae", heading)
    # The harder guess to beat is the naive forecast, whose miss is known only through the ratio.
    naive_miss = miss.value / ratio.value
    guess = Bar(
        sentence_case(words.strategy(naive)),
        naive_miss,
        words.in_unit("mae", words.digits(miss).value(naive_miss)),
        GREY,
    )
    bars = [_bar(sheet, words("figures.glance.the_model"), miss), guess]
    return _bars(sheet, heading, bars, _direction(sheet, "mae"), _luck(sheet, "relative_mae"))


def _classes(sheet: Sheet) -> str:
    results, words = sheet.results, sheet.words
    if not results.kind.is_by_class:
        return ""
    alt = _against_guessing(sheet, "accuracy", words("figures.glance.right_answers"))
    each = [results.estimate(sheet.lead, "recall", {"class": c.label}) for c in results.classes]
    found = {index: e for index, e in enumerate(each) if e and e.value is not None}
    if not alt or not found or min(e.value or 0 for e in found.values()) == 1:
        return alt
    worst = min(found, key=lambda index: (found[index].value, -found[index].n))
    (name,) = sheet.names("class", [words.label(c.label) for c in results.classes], 70, [worst])
    draw_remark(sheet.canvas, remark := words("figures.glance.hardest", name=name, value=words.value(found[worst])))
    return f"{alt} {remark}"


def _found(sheet: Sheet) -> str:
    recall, precision = _lead(sheet, "recall"), _lead(sheet, "precision_at_prevalence") or _lead(sheet, "precision")
    if not sheet.results.kind.has_positive or recall is None:
        return ""
    alt = _dots(sheet, recall, "positives", "found", "missed")
    if precision is None:
        return alt
    alarms = _dots(sheet, precision, "alarms", "right", "false")
    draw_remark(sheet.canvas, remark := _in_use(sheet) if precision.metric != "precision" else "")
    return f"{alt} {alarms} {remark}".strip()


def _in_use(sheet: Sheet) -> str:
    """A share of positives that the user gave takes the place of the sample's, and is named."""
    given = sheet.results.provenance.options.get("prevalence")
    return sheet.words("figures.glance.in_use", share=numbers.as_given(given, percent=True)) if given else ""


def _ranked(sheet: Sheet) -> str:
    """For scores with no cut-off of the user's: how common the positives were at the top, and below it."""
    words, colour = sheet.words, sheet.colours[sheet.lead]
    curves = next((curves for curves in sheet.results.curves if curves.model == sheet.lead), None)
    if sheet.results.design.within_folds and _leading_metric(sheet) == "roc_auc":
        # The curves pool the folds, which is what misleads here.
        return _against_guessing(sheet, "roc_auc", sheet.metric_name("roc_auc"))
    # With every case flagged, precision is the share of positives.
    if curves is None or _leading_metric(sheet) != "roc_auc" or not (rate := curves.precision.value[0]):
        return ""
    rate = sheet.results.provenance.options.get("prevalence", rate)
    splits = [
        (flagged, rate * found)
        for found, false in zip(curves.recall.value, curves.false_positive_rate.value, strict=True)
        if found is not None and false is not None and 1e-6 < (flagged := rate * found + (1 - rate) * false) < 1 - 1e-6
    ]
    if not splits:
        return ""
    top, positives = min(splits, key=lambda split: abs(split[0] - _TOP_SHARE))
    shares = {
        words("figures.glance.top_scored", share=numbers.share(top)): min(positives / top, 1),
        words("figures.glance.the_rest"): max(rate - positives, 0) / (1 - top),
    }
    heading = words("figures.glance.how_common", positives=sheet.drawable(words.noun("positives"), "positive"))
    bars = [Bar(name, share, numbers.share(round(share, 4)), colour, is_share=True) for name, share in shares.items()]
    alt = _bars(sheet, heading, bars, _in_use(sheet))
    return f"{alt} {_promised(sheet, rate)}".strip()


def _promised(sheet: Sheet, rate: float) -> str:
    """Added where the probabilities run too high or too low."""
    words, colour = sheet.words, sheet.colours[sheet.lead]
    record = next((c for c in sheet.results.calibrations if c.model == sheet.lead), None)
    ratio = _lead(sheet, "oe_ratio")
    if record is None or record.outcome != "miscalibrated" or ratio is None or not ratio.value:
        return ""
    if (ratio.low or 0) <= 1 <= (ratio.high or 1):
        return ""
    promised = rate / ratio.value
    bars = [
        Bar(words("figures.glance.predicted"), promised, numbers.share(promised), GREY, is_share=True),
        Bar(words("figures.glance.happened"), rate, numbers.share(rate), colour, is_share=True),
    ]
    return _bars(sheet, words("figures.glance.overall", cases=sheet.cases), bars)


def _right(sheet: Sheet) -> str:
    accuracy = _lead(sheet, "accuracy")
    return _dots(sheet, accuracy, "cases", "right", "wrong") if accuracy else ""


def _selection_rates(sheet: Sheet) -> str:
    """For the column that has the lowest impact ratio: its most selected category, and its least selected ones."""
    if not sheet.results.impact_ratios:
        return ""
    column = impact.lowest(sheet.results.impact_ratios).column
    ratios = impact.ratios_of(sheet.results, column)
    top, *others = sorted(range(len(ratios)), key=lambda index: -ratios[index].rate)
    shown = [top, *others[1 - _MOST_BARS :]]
    names = sheet.names("category", [ratio.level for ratio in ratios], 115, shown)
    bars = [
        Bar(name, ratio.rate, impact.RATE.value(ratio.rate), sheet.colours[sheet.lead], False)
        for name, ratio in zip(names, (ratios[index] for index in shown), strict=True)
    ]
    heading = sheet.words("impact.glance.heading", column=sheet.names("grouping", [impact.column_name(column)], 95)[0])
    hidden = len(ratios) - len(shown)
    return _bars(sheet, heading, bars, sheet.words("figures.glance.not_drawn", n=hidden) if hidden else "")
