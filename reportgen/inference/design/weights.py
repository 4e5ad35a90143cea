"""Sampling weights: rows that stand for unequal numbers of cases."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen.inference import constants
from reportgen.inference.arrays import Floats
from reportgen.inference.design.design import Influence, Source
from reportgen.inference.design.uncertainty import Uncertainty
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
        unit_squares = (influence.values / weights) ** 2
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
            degrees=max(effective - 1, 1),
            weighting_effect=float(effect),
            kish_effect=with_a_say / effective,
            doubts=(*found.doubts, Reason("dominant_weight", count=largest_share)) if is_dominant else found.doubts,
        )
