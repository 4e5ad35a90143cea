"""Subgroups: each one's estimates, and its gap from the rest or from a reference group."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from reportgen.analysis import back_test, gaps
from reportgen.analysis.measure import Measurement, Request, Slot, measure
from reportgen.analysis.options import AnalysisOptions
from reportgen.analysis.plan import AnalysisPlan
from reportgen.analysis.sample import Sample, rows_by
from reportgen.analysis.verdicts import estimates
from reportgen.arguments import pairs
from reportgen.errors import InputError, did_you_mean
from reportgen.progress import progress
from reportgen.results import CLEAR_OUTCOMES, BackTest, Estimate, Gap, Grouping, GroupSize, Subset
from reportgen.table import Factor, Integers, Model, Table

_POOLED = "(small groups)"


@dataclass
class Subgroups:
    groupings: list[Grouping] = field(default_factory=list)
    estimates: list[Estimate] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    back_tests: list[BackTest] = field(default_factory=list)
    measurements: list[tuple[Subset, Measurement]] = field(default_factory=list)


def pool_small_groups(table: Table, options: AnalysisOptions, repeats: int) -> tuple[Table, dict[str, int]]:
    """The table with groups under `min_group` joined, and for each column how many were."""
    factors, pooled = [], {}
    for factor in table.groups:
        sizes = _cases_in(factor, table, repeats)
        by_size = [int(level) for level in np.argsort(sizes, kind="stable") if sizes[level]]
        small = [level for level in by_size if sizes[level] < (options.min_group or 0)]
        # A pool that is itself too small would still point at people, so it takes in the next smallest.
        while small and sizes[small].sum() < (options.min_group or 0) and len(small) < len(by_size):
            small.append(by_size[len(small)])
        if small:
            kept = [level for level in range(len(sizes)) if level not in small]
            recode = np.full(len(sizes), len(kept))
            recode[kept] = np.arange(len(kept))
            pooled[factor.name] = len(small)
            factor = Factor(factor.name, recode[factor.codes], (*(factor.levels[level] for level in kept), _POOLED))
        factors.append(factor)
    return replace(table, groups=tuple(factors)) if pooled else table, pooled


def _cases_in(factor: Factor, table: Table, repeats: int) -> np.typing.NDArray[np.int64]:
    if table.case is None:
        return -(-np.bincount(factor.codes, minlength=len(factor.levels)) // repeats)
    return np.bincount(factor.codes[np.unique(table.case, return_index=True)[1]], minlength=len(factor.levels))


def subgroups(repeats: Sequence[Sample], plan: AnalysisPlan, pooled: dict[str, int]) -> Subgroups:
    table, found = repeats[0].table, Subgroups()
    references = _references(table, plan.options)
    present = [np.flatnonzero(np.bincount(factor.codes)) for factor in table.groups]
    # Two groups give one gap, seen from either side.
    looks = len(plan.gap_metrics) * sum(
        len(levels) - (len(levels) <= 2 or factor.name in references)
        for factor, levels in zip(table.groups, present, strict=True)
    )
    strict = gaps.strict_level(plan.options.confidence, looks)
    keys = [
        *plan.of_topic("performance", "groups"),
        *plan.headline,
        *plan.asked,
        *(["oe_ratio"] if plan.task.has_positive and "oe_ratio" in plan.metrics else []),
    ]
    by_class = [rule.metric for rule in plan.rules if rule.label and plan.options.require_each]
    request = Request(list(dict.fromkeys(keys)), list(dict.fromkeys(by_class)), strict=strict)
    step = 1 / (2 * sum(map(len, present)))
    with progress("subgroups") as advance:
        for column, factor in enumerate(table.groups):
            parts = [(sample, rows_by(sample.table.groups[column].codes)) for sample in repeats]
            measured, sizes = {}, []
            for level in sorted({level for _, rows in parts for level in rows}):
                members = [sample.where(rows[level]) for sample, rows in parts if level in rows]
                measured[level] = measure(members, request)
                sizes.append(GroupSize(factor.levels[level], members[0].cases))
                subset = {"group": {factor.name: factor.levels[level]}}
                found.estimates += estimates(measured[level], table, plan, subset)
                found.measurements.append((subset, measured[level]))
                found.back_tests += back_test.back_tests(members[0], measured[level], factor.name, factor.levels[level])
                advance(step)
            reference = references.get(factor.name)
            banded = {model.name for model in table.models if _are_bands_of(model, list(parts[0][1].values()))}
            for level, own in measured.items():
                advance(step)
                if len(measured) < 2 or level == reference:
                    continue
                averaged = []
                if reference is not None or len(measured) == 2:
                    other = measured[reference if reference is not None else sum(measured) - level]
                else:
                    rest = [s.where(np.flatnonzero(s.table.groups[column].codes != level)) for s in repeats]
                    other = _of_the_rest(rest, [m for m in measured.values() if m is not own], strict)
                    averaged = [key for key in plan.gap_metrics if plan.definitions[key].is_distorted_by_pooling]
                for gap in _gaps(own, other, factor, level, table, plan, looks):
                    if (
                        gap.model in banded
                        and plan.definitions[gap.metric].compares_rows
                        and gap.outcome in CLEAR_OUTCOMES
                    ):
                        gap = replace(gap, outcome="undecided", matters=False)
                    found.gaps.append(replace(gap, other_is_average=gap.metric in averaged))
            found.groupings.append(
                Grouping(
                    factor.name,
                    tuple(sizes),
                    None if reference is None else factor.levels[reference],
                    pooled.get(factor.name, 0),
                    _POOLED if factor.name in pooled else None,
                )
            )
    found.back_tests = back_test.judged(found.back_tests, plan.options.confidence)
    return found


def _are_bands_of(model: Model, groups: Sequence[Integers]) -> bool:
    """Whether the groups were cut from its score, as grades are. A ranking within one then tells only its width."""
    if model.scores is None or model.scores.ndim > 1:
        return False
    spans = sorted((model.scores[rows].min(), model.scores[rows].max()) for rows in groups)
    return all(lower[1] <= upper[0] for lower, upper in pairwise(spans))


def _of_the_rest(rest: Sequence[Sample], each: Sequence[Measurement], strict: float) -> Measurement:
    """The other groups' rows pooled, or for a metric that would gain by their differences, the groups' average."""
    plan = rest[0].plan
    pooled = [key for key in plan.gap_metrics if not plan.definitions[key].is_distorted_by_pooling]
    found = measure(rest, Request(pooled, strict=strict))
    for slot in each[0].evidence:
        if slot.metric in plan.gap_metrics and slot not in found.evidence:
            found.evidence[slot] = gaps.average_of([group.evidence[slot] for group in each])
    return found


def _gaps(
    own: Measurement, other: Measurement, factor: Factor, level: int, table: Table, plan: AnalysisPlan, looks: int
) -> list[Gap]:
    found = []
    for index, model in enumerate(table.models):
        for key in plan.gap_metrics:
            mine, theirs = own.evidence[Slot(index, key)], other.evidence[Slot(index, key)]
            gap = gaps.difference(mine, theirs, key, plan)
            low, high = gap.ends or (None, None)
            found.append(
                Gap(
                    model.name,
                    key,
                    factor.name,
                    factor.levels[level],
                    theirs.value,
                    gap.value,
                    low,
                    high,
                    *gaps.ratio(mine, theirs, plan.definitions[key]),
                    gap.outcome,
                    gap.verdict,
                    gap.matters,
                    gap.margin,
                    looks,
                )
            )
    return found


def _references(table: Table, options: AnalysisOptions) -> dict[str, int]:
    factors = {factor.name.casefold(): factor for factor in table.groups}
    found = {}
    for column, level in pairs(options.reference, "--reference", "race=Caucasian").items():
        if (factor := factors.get(column.casefold())) is None:
            names = [factor.name for factor in table.groups]
            raise InputError(f'--reference names "{column}", which is not among --by.{did_you_mean(column, names)}')
        levels = {factor.levels[code]: int(code) for code in np.unique(factor.codes)}
        folded = {name.casefold(): code for name, code in levels.items()}
        if (code := levels.get(str(level), folded.get(str(level).casefold()))) is None:
            raise InputError(
                f'--reference: "{factor.name}" has no group "{level}".{did_you_mean(str(level), levels)} '
                f"Its groups include: {', '.join(list(levels)[:10])}."
            )
        found[factor.name] = code
    return found
