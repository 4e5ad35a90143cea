"""Sampling weights: rows that stand for unequal numbers of cases."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen.inference import constants
from reportgen.inference.arrays import Floats
from reportgen.inference.design.design import Influence, Source
from reportgen.inference.design.uncertainty import Uncertainty, moments
from reportgen.results import Reason


def normalised(weights: Floats | None) -> Floats | None:
    """The weights scaled to a mean of 1. None when they are all equal."""
    if weights is None or not np.ptp(weights):
        return None
    relative = weights / weights.max()
    return np.asarray(relative / relative.mean())


def kish_size(weights: Floats) -> float:
    """Kish's (1965) effective sample size, (Σw)²/Σw²."""
    return float(weights.sum() ** 2 / (weights @ weights))


def weighting_effect(weighted_squares: Any, equal_squares: Any, usual_weight: Any, largest: Any) -> Any:
    """The variance under the weights, Σw²u², over that of as many equal rows, Σwu², for influence values u.

    Takes numbers or arrays.
    A sample with few mistakes hardly shows what weight a mistake has. So both sums get one more row, of the usual
    weight and the `largest` u², which leaves Kish's effect when there is nothing else to go by.
    """
    return (weighted_squares + usual_weight**2 * largest) / (equal_squares + usual_weight * largest)


@dataclass(frozen=True, eq=False)
class UnequalWeights(Source):
    """Rows drawn independently with unequal, known chances. The standard error is then that of a survey's
    with-replacement design (Binder 1983); this adds what intervals made from counts need.
    """

    weights: Floats
    prefix = "weighted"

    def allow_for(self, found: Uncertainty, influence: Influence) -> Uncertainty:
        say, possible, weights = influence.row_share, influence.possible_share, self.weights
        assert say is not None and possible is not None
        unit_values = influence.values / weights
        unit_squares = unit_values**2
        effect = weighting_effect(
            weights**2 @ unit_squares,
            weights @ unit_squares,
            (possible @ possible) / (possible @ (possible / weights)),
            unit_squares.max() or 1.0,
        )
        effective = kish_size(say)
        largest_share = float(say.max() / say.sum())
        with_a_say = np.count_nonzero(say)
        is_dominant = largest_share > max(constants.DOMINANT_WEIGHT_SHARE, constants.DOMINANT_WEIGHT_RATIO / with_a_say)
        return replace(
            found,
            degrees=_degrees(found, moments(unit_values).n_over_kurtosis),
            has_estimated_effect=True,
            weighting_effect=float(effect),
            kish_effect=with_a_say / effective,
            doubts=(*found.doubts, Reason("dominant_weight", count=largest_share)) if is_dominant else found.doubts,
        )


def _degrees(found: Uncertainty, carrying_if_equal: float) -> float:
    """Satterthwaite's (1946) 2/CV² of the variance, for the part of its noise that the weights add."""
    added = 1 / found.n_over_kurtosis - 1 / carrying_if_equal if carrying_if_equal else 0.0
    return 1 / (1 / found.degrees + max(added, 0) / 2)
