"""Who is selected: each category's rate, and its ratio to that of the most selected."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from scipy import sparse

from reportgen.analysis.description import describe_design
from reportgen.analysis.measuring.measure import Request, measure
from reportgen.analysis.measuring.sample import Sample, rows_by, sample_of
from reportgen.analysis.measuring.verdicts import estimates
from reportgen.analysis.options import AnalysisOptions
from reportgen.errors import InputError
from reportgen.inference.arrays import Floats
from reportgen.inference.estimation import Estimation
from reportgen.inference.families.statistic import Undefined
from reportgen.inference.impact import ratio_ends
from reportgen.results import GroupSize, ModelInfo, Provenance, Results, Rows, Words
from reportgen.results.impact import FOUR_FIFTHS, ImpactColumn, ImpactRatio
from reportgen.table import UNKNOWN, Factor, Table


def analyse_impact(table: Table, options: AnalysisOptions, provenance: Provenance) -> Results:
    """The table's one model holds 1 for each case that was selected. Its mean is the overall selection rate."""
    sample = sample_of(table, options)
    main = measure([sample], Request(["mean"]))
    found = [_by_category(sample, factor) for factor in table.groups]
    return Results(
        task="mean",
        positive=None,
        confidence=options.confidence,
        rows=Rows(table.rows_read, len(table)),
        target="",
        classes=(),
        models=(ModelInfo(table.models[0].name, is_share=True),),
        design=describe_design(sample, main),
        primary="mean",
        headline=("mean",),
        estimates=tuple(estimates(main, table, sample.plan, {})),
        impact_ratios=tuple(ratio for _, ratios in found for ratio in ratios),
        impact_columns=tuple(column for column, _ in found),
        notes=table.notes,
        words=Words(unit="person"),
        provenance=replace(provenance, sources=table.sources, inferred=table.inferred, resamples=0),
    )


def _by_category(sample: Sample, factor: Factor) -> tuple[ImpactColumn, list[ImpactRatio]]:
    members = {factor.levels[code]: rows for code, rows in rows_by(factor.codes).items()}
    unknown = len(members.pop(UNKNOWN, ()))
    # The rate of a category of one is that person's own decision.
    fewest = max(sample.plan.options.min_group or 0, 2)
    kept = {level: sample.where(rows) for level, rows in members.items() if len(rows) >= fewest}
    if len(kept) < 2:
        remedy = "Lower --min-group, or give" if fewest > 2 and len(members) > 1 else "Give"
        raise InputError(
            f'A ratio needs two categories of {fewest:,} or more cases, and "{factor.name}" has {len(kept)}. '
            f"{remedy} --by another column."
        )
    left_out = tuple(GroupSize(level, len(rows)) for level, rows in members.items() if level not in kept)
    return ImpactColumn(factor.name, unknown, left_out), _ratios(factor.name, kept, sample.plan.options.confidence)


def _ratios(column: str, categories: dict[str, Sample], confidence: float) -> list[ImpactRatio]:
    each = [_rate(members, confidence) for members in categories.values()]
    rates = np.array([rate.value for rate in each])
    if not rates.any():
        raise InputError(
            f'Nobody was selected in any category of "{column}", so there is no ratio. Check --selected and --positive.'
        )
    correlations = _opposition(list(categories.values()), each)
    lower, upper = ratio_ends(rates, partial(_ends, each), correlations, confidence)
    # Wilson's ends hold for the smallest counts, so only the design's own doubts, such as few clusters, matter.
    is_doubted = [bool(rate.uncertainty.doubts) for rate in each]
    found = []
    for index, (level, members) in enumerate(categories.items()):
        ratio = float(rates[index] / rates.max())
        low, high = min(float(lower.ends[index]), ratio), max(float(upper.ends[index]), ratio)
        is_fragile = is_doubted[index] or is_doubted[(upper if high < FOUR_FIFTHS else lower).rivals[index]]
        selected = int(np.count_nonzero(np.asarray(members.table.models[0].values)))
        outcome = "not_shown" if is_fragile else _outcome(low, high)
        found.append(
            ImpactRatio(column, level, len(members), selected, each[index].value, ratio, low, high, outcome, is_fragile)
        )
    return found


def _outcome(low: float, high: float) -> Literal["above", "below", "not_shown"]:
    return "above" if low >= FOUR_FIFTHS else "below" if high < FOUR_FIFTHS else "not_shown"


def _rate(members: Sample, confidence: float) -> Estimation:
    statistic = members.statistic(0, "mean")
    assert not isinstance(statistic, Undefined)
    return Estimation(statistic, members.designs[0], confidence, (0.0, 1.0), {})


def _ends(each: Sequence[Estimation], confidence: float) -> Floats:
    """A rate with no interval, as from a single cluster, could be anything."""
    return np.array([rate.interval_at(confidence)[1] or (0.0, 1.0) for rate in each]).T


def _opposition(categories: Sequence[Sample], each: Sequence[Estimation]) -> Floats:
    """The correlations between the rates, from the clusters that they share, where these are negative.

    They are when categories compete for a cluster's few places. A positive one would narrow the interval, and is
    too roughly known for that.
    """
    clusters = [members.table.cluster.codes for members in categories if members.table.cluster]
    if not clusters:
        return np.zeros((len(each), len(each)))
    category = np.repeat(np.arange(len(each)), [len(codes) for codes in clusters])
    influence = np.concatenate([rate.influence.values for rate in each])
    totals = sparse.csr_array((influence, (category, np.concatenate(clusters))))
    products = (totals @ totals.T).toarray()
    spreads = np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    return np.asarray(np.divide(np.minimum(products, 0), spreads, out=np.zeros_like(spreads), where=spreads > 0))
