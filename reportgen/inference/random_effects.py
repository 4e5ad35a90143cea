"""A random-effects summary of independent estimates, whose true values are taken to follow a bell curve."""

from collections.abc import Callable
from dataclasses import dataclass
from math import hypot, sqrt

import numpy as np
from scipy import special

from reportgen.inference import intervals
from reportgen.inference.arrays import Ends, Floats
from reportgen.inference.bisection import edge


@dataclass(frozen=True)
class RandomEffects:
    mean: float
    se: float
    #: The standard deviation between the true values, and the top of its Q-profile interval (Viechtbauer 2007).
    tau: float
    highest_tau: float
    #: Cochran's test that `tau` is 0.
    p_value: float
    t: float
    #: The standard error that the estimates' own errors imply, which `se` falls below when they agree by luck.
    least_se: float

    @property
    def ends(self) -> Ends:
        return intervals.around(self.mean, self.t * self.se)

    @property
    def prediction(self) -> Ends:
        """For the true value of one more (Higgins, Thompson and Spiegelhalter 2009)."""
        return intervals.around(self.mean, self.t * hypot(self.tau, self.se))

    @property
    def widest_prediction(self) -> Ends:
        return intervals.around(self.mean, self.t * hypot(self.highest_tau, max(self.se, self.least_se)))


def random_effects(values: Floats, errors: Floats, confidence: float) -> RandomEffects:
    """Restricted maximum likelihood, with Hartung and Knapp's (2001) standard error and k − 1 degrees of freedom."""
    variances, degrees = errors**2, len(values) - 1

    def fit(between: float) -> tuple[Floats, float]:
        weights = 1 / (variances + between)
        return weights, float(np.average(values, weights=weights))

    def q(between: float) -> float:
        weights, mean = fit(between)
        return float(weights @ (values - mean) ** 2)

    def likelihood_slope(between: float) -> float:
        weights, mean = fit(between)
        return float(weights**2 @ (values - mean) ** 2 - weights.sum() + weights @ weights / weights.sum())

    between = _root(likelihood_slope, float(variances.mean()))
    lowest_q = special.chdtri(degrees, (1 + confidence) / 2)
    highest = _root(lambda between: q(between) - lowest_q, float(variances.mean()))
    weights, mean = fit(between)
    return RandomEffects(
        mean=mean,
        se=sqrt(q(between) / degrees / weights.sum()),
        tau=sqrt(between),
        highest_tau=sqrt(max(highest, between)),
        p_value=float(special.chdtrc(degrees, q(0.0))),
        t=intervals.t_value(confidence, degrees),
        least_se=1 / sqrt(weights.sum()),
    )


def _root(falling: Callable[[float], float], guess: float) -> float:
    """Where a function falls through 0, or 0 if it starts below."""
    if falling(0.0) <= 0:
        return 0.0
    low, high = 0.0, guess
    while falling(high) > 0:
        low, high = high, 2 * high
    return edge(lambda at: falling(at) <= 0, high, low, halvings=50)
