"""The whole analysis, from a table of predictions to results. The sentences are added afterwards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from reportgen.analysis import comparisons, folds
from reportgen.analysis.between import between_groups
from reportgen.analysis.bounded import as_bounded_scores
from reportgen.analysis.chosen_interval import check_choice_applies, with_fold_intervals
from reportgen.analysis.diagnostics import diagnose
from reportgen.analysis.follow_up import follow_up
from reportgen.analysis.forecast import forecast_for
from reportgen.analysis.groups import Subgroups, pool_small_groups, subgroups
from reportgen.analysis.held_out import plan_for_test
from reportgen.analysis.judged import judged
from reportgen.analysis.measure import Measurement, Request, measure
from reportgen.analysis.options import AnalysisOptions
from reportgen.analysis.plan import AnalysisPlan, make_plan
from reportgen.analysis.pooling import distorts_rankings
from reportgen.analysis.repeats import EVEN_REPEATS, Repeats, resolve_repeats
from reportgen.analysis.requirements import judge_requirements
from reportgen.analysis.runs import per_run, run_summaries
from reportgen.analysis.sample import Sample, rows_by
from reportgen.analysis.series import forecast_parts
from reportgen.analysis.sites import by_site
from reportgen.analysis.stability import shifts
from reportgen.analysis.timeline import Timeline, timeline
from reportgen.analysis.verdicts import estimates
from reportgen.errors import InputError
from reportgen.inference import constants
from reportgen.inference.design.weights import kish_size
from reportgen.progress import progress
from reportgen.results import ClassCount, Design, ModelInfo, Note, Provenance, Results, Rows
from reportgen.table import Model, Table


class _Audit(NamedTuple):
    results: Results
    sample: Sample
    main: Measurement


def analyse(table: Table, options: AnalysisOptions, provenance: Provenance, test: Table | None = None) -> Results:
    """A test set's audit is left whole in `test`, for `held_out.with_test_set` to file."""
    # The products here are small: more threads would only spin, and could change the last digits.
    with _thread_pools().limit(limits=1):
        results = _analyse(table, options, provenance, test).results
        if options.bounds is None and (scores := as_bounded_scores(table, results)):
            return _analyse(scores, replace(options, bounds=(0, 1)), provenance, test).results
        return results


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _analyse(
    table: Table, options: AnalysisOptions, provenance: Provenance, test: Table | None, like: AnalysisPlan | None = None
) -> _Audit:
    """`like` is the development sample's plan, when `table` is the test set."""
    repeat_count = len(table.repeat.levels) if table.repeat else 1
    resolved = resolve_repeats(table, options)
    table = resolved.table
    if len(resolved.shares) == len(table.models) and options.bounds is None:
        options = replace(options, bounds=(0, 1))
    table, pooled = pool_small_groups(table, options, len(table.repeat.levels) if table.repeat else 1)
    tables = [table.take(rows) for rows in rows_by(table.repeat.codes).values()] if table.repeat else [table]
    if (fewest := min(map(len, tables))) < EVEN_REPEATS * (most := max(map(len, tables))):
        raise InputError(
            f"Each repeat must hold the same cases, but one has {most:,} rows and another {fewest:,}. "
            "Leave out the unfinished repeat, or check the column given as --repeat."
        )
    forecasts = [forecast_for(part) for part in tables]
    plan = plan_for_test(like, table) if like else make_plan(table, options, forecasts[0])
    inflation = constants.FOLD_INFLATION if (_fold_count(tables[0]) or 1) > 1 else 1.0
    repeats = [Sample(part, plan, inflation, forecast) for part, forecast in zip(tables, forecasts, strict=True)]
    if inflation > 1 and folds.ranking_metrics(plan) and distorts_rankings(repeats):
        repeats = [replace(sample, within_folds=True) for sample in repeats]
    first = repeats[0]
    with progress("measuring") as advance:
        request = Request(plan.metrics, plan.class_metrics, bootstrap=True, compare=True, advance=advance)
        main = measure(repeats, request)
    compared = comparisons.comparisons(main, table, plan)
    fold_estimates, fold_summaries = folds.per_fold(repeats, plan) if table.fold else ([], [])
    main = with_fold_intervals(main, fold_summaries, first)
    check_choice_applies(main, options.interval)
    groups = subgroups(repeats, plan, pooled) if table.groups else Subgroups()
    sites = by_site(table, repeats, plan)
    over_time = timeline(repeats, plan) if table.time else Timeline()
    ranking = comparisons.ranking(main, compared, table, plan)
    of_forecasts, forecast_estimates = forecast_parts(repeats, ranking)
    tested = _analyse(test, options, provenance, None, plan) if test else None
    results = Results(
        task=table.task,
        positive=table.classes[1] if plan.task.has_positive and table.classes else None,
        confidence=options.confidence,
        rows=Rows(table.rows_read, resolved.rows_used),
        target=table.truth_name,
        classes=_class_counts(first),
        models=tuple(_describe(model, plan, resolved) for model in first.table.models),
        design=replace(_design(repeats, main, over_time, test), repeats=repeat_count, repeats_are=resolved.treated_as),
        primary=plan.primary,
        headline=plan.page_one,
        asked=plan.asked,
        estimates=(
            *estimates(main, table, plan, {}),
            *per_run(repeats),
            *fold_estimates,
            *groups.estimates,
            *sites.estimates,
            *over_time.estimates,
            *forecast_estimates,
        ),
        baselines=tuple(comparisons.baselines(main, table)),
        comparisons=(*compared, *sites.comparisons),
        requirements=tuple(
            judge_requirements(
                [({}, main), *(groups.measurements + sites.measurements) * options.require_each], table, plan
            )
        ),
        ranking=ranking,
        fold_summaries=tuple(fold_summaries),
        run_summaries=tuple(run_summaries(first, main)),
        holdout_checks=tuple(
            folds.holdout_checks(main, tested.main if tested else None, table, plan) if table.fold or tested else ()
        ),
        test=tested.results if tested else None,
        shifts=tuple(shifts(first, tested.sample) if tested else ()),
        groupings=tuple(groups.groupings),
        gaps=tuple(groups.gaps),
        back_tests=tuple(groups.back_tests),
        drifts=tuple(over_time.drifts),
        sites=sites.grouping,
        across=tuple(sites.across),
        follow_up=follow_up(first),
        judged=judged(first, main),
        forecasts=of_forecasts,
        between_groups=tuple(between_groups(first)),
        fitting=table.fitting,
        notes=tuple(dict.fromkeys(table.notes + tuple(map(_about_the_test_set, test.notes if test else ())))),
        provenance=replace(
            provenance,
            sources=tuple(dict.fromkeys(table.sources + (test.sources if test else ()))),
            inferred=table.inferred
            + tuple(f"Test set: {text}" for text in (test.inferred if test else ()) if text not in table.inferred),
            skipped=plan.skipped,
        ),
        own_metrics=plan.own_metrics,
        **diagnose(first, main),
    )
    return _Audit(results, first, main)


def _about_the_test_set(note: Note) -> Note:
    return replace(note, title=f"In the test set, {note.title[0].lower()}{note.title[1:]}")


def _fold_count(table: Table) -> int | None:
    return int(np.count_nonzero(np.bincount(table.fold.codes))) if table.fold else None


def _class_counts(sample: Sample) -> tuple[ClassCount, ...]:
    table = sample.table
    if not table.classes:
        return ()
    once = slice(None) if table.case is None else np.unique(table.case, return_index=True)[1]
    counts = np.bincount(table.truth[once], minlength=len(table.classes))
    shares = [None] * len(counts)
    if (weights := sample.weights) is not None:
        shares = (np.bincount(sample.known.truth, weights, len(counts)) / len(weights)).tolist()
    return tuple(map(ClassCount, table.classes, counts.tolist(), shares))


def _describe(model: Model, plan: AnalysisPlan, resolved: Repeats) -> ModelInfo:
    return ModelInfo(
        name=model.name,
        has_labels=model.labels is not None,
        scores=None if model.scores is None else "probabilities" if model.are_probabilities else "raw",
        threshold=None if model.threshold is None else model.as_given(model.threshold),
        flags_below=model.is_negated,
        is_share=model.name in plan.shares | resolved.shares,
        runs=tuple(run.name for run in model.runs if resolved.table.runs_are_random),
        at_threshold=0 if model.threshold is None else int(np.count_nonzero(model.scores == model.threshold)),
    )


def _design(repeats: Sequence[Sample], main: Measurement, over_time: Timeline, test: Table | None) -> Design:
    first = repeats[0]
    uses_naive = first.plan.of_topic("forecast") or first.plan.setting.is_judged_by_naive
    table, forecast = first.table, first.forecast if uses_naive else None
    return Design(
        cases=first.cases,
        cluster_column=table.cluster.name if table.cluster else None,
        clusters=first.clusters.count if table.cluster and first.clusters else None,
        time_column=table.time.name if table.time else None,
        blocks=first.blocks.count if first.blocks else None,
        periods=tuple(over_time.periods),
        naive_forecast=forecast.naive_kind if forecast else None,
        direction=forecast.direction if forecast else None,
        folds=_fold_count(table),
        fold_discount=first.fold_inflation,
        within_folds=folds.ranking_metrics(first.plan) if first.within_folds else (),
        test_cases=len(test) if test else None,
        resampled_groups=main.resampled_groups,
        weighted_cases=None if first.weights is None else kish_size(first.weights) * first.cases / len(first),
        is_enriched=first.plan.class_weights is not None,
    )
