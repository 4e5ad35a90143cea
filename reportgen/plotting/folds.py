"""Does it hold across folds, and on the test set?"""

from reportgen.inference.methods import describe_method
from reportgen.plotting.colours import GREY
from reportgen.plotting.figure import Figure
from reportgen.plotting.forest import Facet, Range, Row, draw_forest, name_room
from reportgen.plotting.sheet import Sheet
from reportgen.wording import numbers
from reportgen.wording.vocabulary import sentence_case

_MOST_ROWS = 5
_MOST_MODELS = 6
_FOLD_METHODS = ("cv_normal", "nadeau_bengio")


def folds(sheet: Sheet) -> Figure | None:
    results, words, metric = sheet.results, sheet.words, sheet.results.primary
    summaries = sheet.of_best([s for s in results.fold_summaries if s.metric == metric and s.defined > 1], 2)
    if not summaries:
        return None
    models = [summary.model for summary in summaries]
    each = [
        [e for e in results.estimates if e.model == model and e.metric == metric and is_fold(e.subset)]
        for model in models
    ]
    subsets = [e.subset for e in each[0]]
    if not subsets:
        return None
    apart = len(subsets) <= _MOST_ROWS
    names = sheet.names("fold", [sentence_case(words.subset(s)) for s in subsets] * apart, name_room(sheet))
    rows = [Row(name) for name in names] if apart else [Row(words("figures.folds.each", n=len(subsets)))]
    rows += [Row(words("figures.folds.cv_normal", z=sheet.z)), Row(describe_method("nadeau_bengio").label)]
    rows.append(Row(words("figures.recommended"), bold=True))
    facets = []
    for summary, estimates, name in zip(summaries, each, sheet.model_names(models, 120), strict=True):
        colour, pooled = sheet.colours[summary.model], results.estimate(summary.model, metric)
        ranges: list[Range | None] = (
            [
                Range(e.value if (e := results.estimate(summary.model, metric, s)) else None, None, None, colour)
                for s in subsets
            ]
            if apart
            else [Range(None, None, None, colour, others=[e.value for e in estimates if e.value is not None])]
        )
        for method in _FOLD_METHODS:
            interval = summary.intervals.get(method)
            ranges.append(Range(summary.mean, interval.low, interval.high, GREY) if interval else None)
        ranges.append(Range(pooled.value, pooled.low, pooled.high, colour, marker="D") if pooled else None)
        heading = sheet.metric_name(metric) + (f": {name}" if len(results.models) > 1 else "")
        facets.append(Facet(heading, ranges, words.is_percent(metric)))
    draw_forest(sheet, rows, facets, shared=True)
    values = [e.value for e in each[0] if e.value is not None]
    lowest, highest = min(values, default=None), max(values, default=None)
    digits = numbers.digits_for(highest, lowest, highest, words.is_percent(metric))
    return sheet.finish(
        words("figures.folds.dots" if apart else "figures.folds.ticks"),
        words("figures.folds.caption"),
        sheet.about(models),
        alt=words(
            "figures.folds.alt",
            metric=words.metric_in_sentence(metric),
            name=words.subject(models[0]),
            low=digits.value(lowest),
            high=digits.value(highest),
        ),
    )


def is_fold(subset: dict[str, object]) -> bool:
    return "fold" in subset and subset.keys() <= {"fold", "repeat"}


def holdout(sheet: Sheet) -> Figure | None:
    results, words = sheet.results, sheet.words
    checks = {(c.model, c.metric): c for c in results.holdout_checks if c.value is not None}
    metrics = [e.metric for e in sheet.headline(sheet.lead) if (sheet.lead, e.metric) in checks][:3]
    if not metrics:
        return None
    models = sheet.best_models(_MOST_MODELS)
    facets = [
        Facet(
            sheet.metric_name(metric),
            [
                Range(c.value, c.low, c.high, sheet.colours[model], marker="D")
                if (c := checks.get((model, metric)))
                else None
                for model in models
            ],
            words.is_percent(metric),
        )
        for metric in metrics
    ]
    names = sheet.model_names(models, name_room(sheet)) if len(results.models) > 1 else [""]
    draw_forest(sheet, [Row(name) for name in names], facets)
    lead = [checks[sheet.lead, metric] for metric in metrics]
    return sheet.finish(
        words("figures.holdout.caption", counted=words.counted(lead[0].cases)),
        sheet.about(models),
        alt=" ".join(
            words(f"figures.holdout.alt.{check.outcome or 'none'}", metric=words.metric_in_sentence(check.metric))
            for check in lead
        ),
    )
