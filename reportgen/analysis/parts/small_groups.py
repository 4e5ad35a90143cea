"""Joins the groups or sites that `min_group` deems too small to be shown alone."""

from dataclasses import replace

import numpy as np

from reportgen.table import Factor, Integers, Table

POOLED = "(small groups)"


def pool_small_groups(table: Table, fewest: int | None) -> tuple[Table, dict[str, int]]:
    """The table with its small groups joined, and for each column how many were."""
    found = [pool_small_levels(factor, table, fewest) for factor in table.groups]
    return replace(table, groups=tuple(factor for factor, _ in found)), {factor.name: count for factor, count in found}


def pool_small_levels(factor: Factor, table: Table, fewest: int | None) -> tuple[Factor, int]:
    """The factor with its small levels joined as the last one, and how many were."""
    if not fewest:
        return factor, 0
    sizes = _cases_in(factor, table)
    by_size = [int(level) for level in np.argsort(sizes, kind="stable") if sizes[level]]
    small = [level for level in by_size if sizes[level] < fewest]
    if not small:
        return factor, 0
    # A pool that is itself too small would still point at people, so it takes in the next smallest.
    while sizes[small].sum() < fewest and len(small) < len(by_size):
        small.append(by_size[len(small)])
    kept = np.setdiff1d(np.arange(len(sizes)), small)
    recode = np.full(len(sizes), len(kept))
    recode[kept] = np.arange(len(kept))
    return Factor(factor.name, recode[factor.codes], (*(factor.levels[level] for level in kept), POOLED)), len(small)


def _cases_in(factor: Factor, table: Table) -> Integers:
    counts = np.bincount(factor.codes[table.one_row_per_case], minlength=len(factor.levels))
    repeats = len(table.repeat.levels) if table.repeat and table.case is None else 1
    return -(-counts // repeats)
