"""Keeps ids and single rows out of the results, since reports are passed on. docs/results.md states the rule."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from reportgen.limits import FEWEST_CASES
from reportgen.metrics import describe_metric
from reportgen.results import Calibration, Drift, Estimate, Gap, Reason, Results, Subset
from reportgen.results.estimates import of_split
from reportgen.table import LONE_CASES, Factor, Integers, Table
from reportgen.wording.sentences import sentence

_COUNTER = re.compile(r"(?:fold|split|resample|bootstrap|slice|repeat|rep|cv|[fkr])?[ _.-]?(\d{1,4})", re.IGNORECASE)
_WITHHELD = (Reason("unavailable", cause="withheld"),)

#: Whether a metric is withheld for a subset.
Rule = Callable[[str, Subset], bool]


def without_ids(table: Table, min_group: int | None) -> Table:
    """Folds and repeats go by numbers, and subgroups of one case each are pooled, unless `min_group` will do it."""
    for role in ("fold", "repeat"):
        factor: Factor | None = getattr(table, role)
        if factor and not _are_counters(factor.levels, table):
            numbered = replace(factor, levels=tuple(str(number + 1) for number in range(len(factor.levels))))
            table = replace(table, fold=numbered) if role == "fold" else replace(table, repeat=numbered)
            table = replace(table, inferred=(*table.inferred, sentence(f"privacy.numbered.{role}", column=factor.name)))
    inferred = list(table.inferred)

    def without_lone(factor: Factor) -> Factor:
        is_lone = _cases_in(factor, table) == 1
        if is_lone.sum() <= 1 or (min_group or 1) > 1:
            return factor
        inferred.append(sentence("privacy.lone", n=int(is_lone.sum()), column=factor.name, pool=LONE_CASES))
        return _pooled(factor, is_lone)

    groups, site = tuple(map(without_lone, table.groups)), table.site and without_lone(table.site)
    return replace(table, groups=groups, site=site, inferred=tuple(dict.fromkeys(inferred)))


def _are_counters(names: tuple[str, ...], table: Table) -> bool:
    """As in 0, Fold03 or B. A file's name is in the report anyway."""
    files = {PurePath(source.name).stem for source in table.sources}
    highest = 2 * len(names) + 10
    return all(
        name in files or len(name) == 1 or bool((found := _COUNTER.fullmatch(name)) and int(found[1]) <= highest)
        for name in names
    )


def _cases_in(factor: Factor, table: Table) -> Integers:
    if table.case is not None:
        return np.bincount(factor.codes[table.one_row_per_case], minlength=len(factor.levels))
    repeats = len(table.repeat.levels) if table.repeat else 1
    return -(-np.bincount(factor.codes, minlength=len(factor.levels)) // repeats)


def _pooled(factor: Factor, is_lone: np.typing.NDArray[np.bool_]) -> Factor:
    kept = [level for level, lone in zip(factor.levels, is_lone, strict=True) if not lone]
    codes = np.where(is_lone, len(kept), np.cumsum(~is_lone) - 1)
    return Factor(factor.name, codes[factor.codes], (*kept, LONE_CASES))


def without_lone_names(results: Results) -> Results:
    """Of the categories that impact ratios leave out, several of one case each are counted and not named."""
    columns = []
    for column in results.impact_columns:
        named = tuple(group for group in column.left_out if group.cases > 1)
        lone = len(column.left_out) - len(named)
        columns.append(replace(column, left_out=named, unnamed=lone) if lone > 1 else column)
    return replace(results, impact_columns=tuple(columns))


def without_small_parts(results: Results, table: Table) -> Results:
    """A fold, subgroup, period or test set of too few cases gives no figures of its own."""
    results = replace(results, calibrations=tuple(map(_without_lone_probabilities, results.calibrations)))
    if results.test and results.test.design.cases < FEWEST_CASES:
        results = replace(results, test=None, shifts=(), baselines=of_split(results.baselines, None))
    sizes = _sizes(results, table)

    def is_withheld(metric: str, subset: Subset) -> bool:
        size = sizes.get(_part(subset), FEWEST_CASES)
        # Counts of right and wrong answers hold no one's numbers, and a fairness audit needs them for every group.
        is_count = size > 1 and "fold" not in subset and describe_metric(metric).needs == "labels"
        return size < FEWEST_CASES and not is_count

    def shows_small_group(gap: Gap) -> bool:
        grouping = next(grouping for grouping in results.groupings if grouping.column == gap.column)
        both = [group.level for group in grouping.groups] if len(grouping.groups) == 2 else [gap.level]
        sides = [gap.level, grouping.reference] if grouping.reference else both
        return any(is_withheld(gap.metric, {"group": {gap.column: level}}) for level in sides)

    estimates = tuple(
        _blank(e, sizes[_part(e.subset)]) if is_withheld(e.metric, e.subset) else e
        for e in results.estimates
        # Nobody asked to see each fold, and a thousand empty ones would only bloat the file.
        if not ("fold" in e.subset and is_withheld(e.metric, e.subset))
    )
    if estimates == results.estimates:
        return results
    return replace(
        results,
        estimates=estimates,
        gaps=tuple(_blank_gap(gap) if shows_small_group(gap) else gap for gap in results.gaps),
        drifts=tuple(drift for drift in results.drifts if not _shows_small_period(drift, results, is_withheld)),
        comparisons=tuple(c for c in results.comparisons if not is_withheld(c.metric, c.subset)),
        holdout_checks=tuple(c for c in results.holdout_checks if not is_withheld(c.metric, {"split": "test"})),
        requirements=tuple(
            replace(r, needed=None) if is_withheld(r.metric, r.subset) else r for r in results.requirements
        ),
        provenance=replace(
            results.provenance, skipped=(*results.provenance.skipped, sentence("privacy.withheld", n=FEWEST_CASES))
        ),
    )


def _without_lone_probabilities(calibration: Calibration) -> Calibration:
    """The mean probability in a bin of one case is that case's own, to every digit."""
    bins, groups = (
        tuple(replace(b, predicted=float(f"{b.predicted:.2g}")) if b.cases == 1 else b for b in each)
        for each in (calibration.bins, calibration.groups)
    )
    return replace(calibration, bins=bins, groups=groups)


def _part(subset: Subset) -> str:
    """Names the rows of a subset. Each class's figures come from the same rows."""
    return str(sorted((key, value) for key, value in subset.items() if key != "class"))


def _sizes(results: Results, table: Table) -> dict[str, int]:
    """The cases in each part: as counted, or else the most that any of its estimates rests on."""
    sizes: dict[str, int] = {}
    for estimate in results.estimates:
        part = _part(estimate.subset)
        sizes[part] = max(sizes.get(part, 0), estimate.n)
    sizes.pop(_part({}), None)
    for split, audit in (({}, results), ({"split": "test"}, results.test)):
        for grouping in audit.groupings if audit else ():
            sizes |= {_part({"group": {grouping.column: g.level}, **split}): g.cases for g in grouping.groups}
        if audit and audit.sites:
            sizes |= {_part({"site": site.level, **split}): site.cases for site in audit.sites.groups}
    for subset in (estimate.subset for estimate in results.estimates if "dataset" in estimate.subset):
        sizes[_part(subset)] = results.design.cases
    if results.design.test_cases:
        sizes[_part({"split": "test"})] = results.design.test_cases
    if table.fold:
        folds = len(table.fold.levels)
        counts = np.bincount(table.fold.codes + (table.repeat.codes * np.intp(folds) if table.repeat else 0))
        for cell in np.flatnonzero(counts).tolist():
            repeat, fold = divmod(cell, folds)
            of_repeat = {"repeat": table.repeat.levels[repeat]} if table.repeat else {}
            sizes[_part({"fold": table.fold.levels[fold], **of_repeat})] = int(counts[cell])
    return sizes


def _blank(estimate: Estimate, cases: int) -> Estimate:
    return Estimate(
        estimate.model, estimate.metric, estimate.subset, cases, None, None, None, None, None, "fragile", _WITHHELD
    )


def _blank_gap(gap: Gap) -> Gap:
    gap = replace(gap, other_value=None, difference=None, low=None, high=None, ratio=None, ratio_low=None)
    return replace(gap, ratio_high=None, margin=None, outcome="too_few", verdict="fragile", matters=False)


def _shows_small_period(drift: Drift, results: Results, is_withheld: Rule) -> bool:
    sides = (drift.periods, [period for period in results.design.periods if period not in drift.periods])
    return any(all(is_withheld(drift.metric, {"period": period}) for period in side) for side in sides)
