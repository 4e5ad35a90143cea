"""Which model is better: the paired differences, and the ranking."""

from dataclasses import replace

from reportgen.plotting.figure import Figure
from reportgen.plotting.forest import Facet, Range, Row, draw_forest, hollow_note, name_room
from reportgen.plotting.sheet import Sheet
from reportgen.results import Comparison
from reportgen.wording.vocabulary import listed

_MOST_MODELS = 20
_MOST_RIVALS = 10


def differences(sheet: Sheet) -> Figure | None:
    models = sheet.results.models
    return None if len(models) < 2 else _of_two(sheet) if len(models) == 2 else _against_best(sheet)


def _of_two(sheet: Sheet) -> Figure | None:
    words = sheet.words
    lead, other = sheet.best_models(2)
    pairs = [c for e in sheet.headline(lead) if (c := _oriented(sheet, lead, other, e.metric))][:3]
    if not pairs:
        return None
    name = sheet.model_names([lead], 80)[0]
    facets = [
        Facet(
            sheet.metric_name(c.metric),
            [Range(c.difference, c.low, c.high, sheet.colours[lead])],
            words.is_percent(c.metric),
            references=(0,),
            margin=c.margin,
            axis_title=_side(sheet, c.metric, name),
            in_points=True,
        )
        for c in pairs
    ]
    draw_forest(sheet, [Row("")], facets)
    return sheet.finish(
        words("figures.differences.two", a=words.subject(lead), b=words.subject(other)),
        _margin_note(sheet, pairs),
        alt=" ".join(_outcome(sheet, c) for c in pairs),
    )


def _against_best(sheet: Sheet) -> Figure | None:
    words, metric = sheet.words, sheet.results.primary
    best, *rivals = sheet.best_models(_MOST_RIVALS + 1)
    pairs = [c for rival in rivals if (c := _oriented(sheet, rival, best, metric))]
    if not pairs:
        return None
    *names, best_name = sheet.model_names([*(c.a for c in pairs), best], name_room(sheet))
    facet = Facet(
        words("figures.differences.heading", metric=sheet.metric_name(metric), best=best_name),
        [
            Range(c.difference, c.low, c.high, sheet.colours[c.a], text=words(f"figures.differences.word.{c.outcome}"))
            for c in pairs
        ],
        words.is_percent(metric),
        references=(0,),
        margin=pairs[0].margin,
        in_points=True,
    )
    draw_forest(sheet, [Row(name) for name in names], [facet])
    others = len(sheet.results.models) - 1
    worse = sum(c.outcome == "b" for c in pairs)
    return sheet.finish(
        words("figures.differences.many", best=words.subject(best)),
        _margin_note(sheet, pairs),
        words("figures.differences.closest", shown=len(pairs), total=others) * (len(pairs) < others),
        alt=words("figures.differences.alt_many", shown=len(pairs), worse=worse, best=words.subject(best)),
    )


def _oriented(sheet: Sheet, a: str, b: str, metric: str) -> Comparison | None:
    """`a` minus `b`, whichever way round it is stored."""
    stored = sheet.results.comparison(a, b, metric)
    if stored is None or stored.difference is None:
        return None
    if stored.a == a:
        return stored
    low, high = (None if end is None else -end for end in (stored.high, stored.low))
    outcome = "b" if stored.outcome == "a" else "a" if stored.outcome == "b" else stored.outcome
    return replace(stored, a=a, b=b, difference=-stored.difference, low=low, high=high, outcome=outcome)


def _side(sheet: Sheet, metric: str, name: str) -> str:
    return sheet.words(f"figures.differences.side.{sheet.words.better(metric) or 'neither'}", name=name)


def _margin_note(sheet: Sheet, pairs: list[Comparison]) -> str:
    return sheet.words("figures.differences.margin") * any(c.margin for c in pairs)


def _outcome(sheet: Sheet, comparison: Comparison) -> str:
    words, metric = sheet.words, sheet.words.metric(comparison.metric)
    if comparison.outcome in ("equivalent", "undecided"):
        return words(f"figures.differences.alt.{comparison.outcome}", metric=metric)
    winner = words.subject(comparison.a if comparison.outcome == "a" else comparison.b or "")
    amount = words.digits(comparison).amount(comparison.difference)
    return words("figures.differences.ahead", metric=metric, name=winner, amount=amount)


def ranking(sheet: Sheet) -> Figure | None:
    results, words, ranked = sheet.results, sheet.words, sheet.results.ranking
    if ranked is None or len(ranked.order) < 3:
        return None
    models = ranked.order[:_MOST_MODELS]
    estimates = [results.estimate(model, ranked.metric) for model in models]
    baseline = results.baseline(ranked.metric)
    guessing = baseline.value if baseline else None
    facet = Facet(
        sheet.metric_name(ranked.metric),
        [
            Range.of(e, sheet.colours[model], words.value(e) if e else "")
            for model, e in zip(models, estimates, strict=True)
        ],
        words.is_percent(ranked.metric),
    )
    # A distant baseline would squeeze the models together, and it is they that are being compared.
    scale = facet.scale()
    span = scale.high - scale.low
    is_near = guessing is not None and scale.low - span <= guessing <= scale.high + span
    facet = replace(facet, references=(guessing,) if is_near else ())
    names = sheet.model_names(models, name_room(sheet))
    rows = [Row(name, bold=model in ranked.leaders) for model, name in zip(models, names, strict=True)]
    draw_forest(sheet, rows, [facet])
    close = listed([words.subject(model) for model in ranked.leaders[1:]])
    return sheet.finish(
        words("figures.ranking.caption"),
        words("figures.ranking.guessing", strategy=words.strategy(baseline)) if baseline and is_near else "",
        hollow_note(sheet, [facet]),
        words("figures.ranking.first", shown=len(models), total=len(ranked.order)) * (len(models) < len(ranked.order)),
        alt=words(
            "figures.ranking.alt_close" if close else "figures.ranking.alt_clear",
            metric=words.metric_in_sentence(ranked.metric),
            name=words.subject(models[0]),
            others=close,
        ),
    )
