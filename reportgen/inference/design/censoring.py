"""Censoring: rows that left before the horizon, for which the rows with a known outcome stand in."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from reportgen.inference import constants
from reportgen.inference.arrays import Ends, Flags, Floats
from reportgen.inference.design.clusters import Clusters
from reportgen.inference.design.design import Influence, Source, Units
from reportgen.inference.design.uncertainty import Uncertainty
from reportgen.results import Reason


class Censoring(Source):
    """Inverse probability of censoring weights, from the reverse Kaplan-Meier curve (Graf et al. 1999).

    Assumes that leaving early says nothing of the outcome, and that some row is followed to the horizon.
    At one time, events come before censorings. A row followed exactly to the horizon has a known outcome.
    """

    prefix = "censored"

    def __init__(self, times: Floats, events: Flags, horizon: float, sampling_weights: Floats | None) -> None:
        """`events` are those that happened by the horizon."""
        self._is_censored = is_censored = ~events & (times < horizon)
        self.known = np.flatnonzero(~is_censored)
        self.event_free = len(self.known) - int(np.count_nonzero(events))
        self._own = own = np.ones(len(times)) if sampling_weights is None else sampling_weights
        # The curve steps down at each time of censoring. `_passed` counts the steps that a row outlasted.
        steps = np.unique(times[is_censored])
        self._passed = passed = np.searchsorted(steps, times)
        leaving = np.bincount(passed[is_censored], own[is_censored], len(steps))
        self._staying = self._beyond_each_step(own)
        self._hazard = leaving / (leaving + self._staying)
        still_followed = np.concatenate([[1], np.cumprod(1 - self._hazard)])
        weights = (own / still_followed[passed])[self.known]
        #: Of the known rows, with their sampling weights, and with a mean of 1.
        self.weights: Floats = weights / weights.mean()

    def _beyond_each_step(self, amounts: Floats) -> Floats:
        return np.cumsum(np.bincount(self._passed, amounts)[::-1])[::-1][1:].astype(np.float64)

    def _spread(self, of_known: Floats) -> Floats:
        values = np.zeros(len(self._own))
        values[self.known] = of_known
        return values

    def completed(self, of_known: Floats) -> Floats:
        """Every row's influence, given the known rows' under fixed weights.

        A row that leaves raises the weight of all who outlast it, and one that stays lowers it. This is the exact
        derivative, the integral against the censoring martingale (Blanche, Dartigues and Jacqmin-Gadda 2013).
        """
        values = self._spread(of_known)
        mean_beyond = self._beyond_each_step(values) / self._staying
        by_staying = np.concatenate([[0], np.cumsum(mean_beyond * self._hazard)])[self._passed]
        by_leaving = np.append(mean_beyond * (1 - self._hazard), 0)[self._passed] * self._is_censored
        return np.asarray(values + self._own * (by_leaving - by_staying))

    def of_all_rows(self, influence: Influence) -> Influence:
        share = np.ones(len(self.known)) if influence.row_share is None else influence.row_share
        return Influence(self.completed(influence.values), self._spread(share))

    def allow_for(self, found: Uncertainty, influence: Influence) -> Uncertainty:
        if self.event_free < (enough := constants.FEWEST_AT_HORIZON):
            found = replace(found, doubts=(Reason("few_followed", count=self.event_free, enough=enough), *found.doubts))
        if not found.naive_se:
            return found
        values = self.completed(influence.values)
        se = sqrt(values @ values * len(values) / (len(values) - 1)) / found.rows
        return replace(found, naive_se=se, se=se, weighting_effect=found.weighting_effect * (se / found.naive_se) ** 2)


@dataclass(eq=False)
class CensoredClusters(Units):
    """A censored row adds its influence to its cluster's, though only the known rows are resampled."""

    of_all_rows: Clusters
    censoring: Censoring
    prefix = "cluster"

    def __post_init__(self) -> None:
        self.codes, self.count = self.of_all_rows.codes[self.censoring.known], self.of_all_rows.count

    def allow_for(self, found: Uncertainty, influence: Influence) -> Uncertainty:
        return self.of_all_rows.allow_for(found, self.censoring.of_all_rows(influence))

    def textbook_intervals(
        self, value: float, influence: Influence, found: Uncertainty, bounds: Ends | None
    ) -> dict[str, Ends]:
        return self.of_all_rows.textbook_intervals(value, self.censoring.of_all_rows(influence), found, None)
