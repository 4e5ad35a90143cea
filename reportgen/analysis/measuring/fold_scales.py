"""Whether scores from different folds' models may be ranked against each other.

Each fold's model has its own scale. Where the folds also differ in their outcomes, a pooled ranking credits or blames
the model for telling the folds apart (Forman and Scholz 2010).
"""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from reportgen.analysis.measuring.sample import Sample
from reportgen.inference import constants
from reportgen.inference.arrays import Flags, Floats, Integers
from reportgen.inference.families.ranking import RocAuc
from reportgen.inference.families.statistic import Undefined
from reportgen.inference.families.stratified import StratifiedAuc, StratifiedOrder
from reportgen.inference.orders import ScoreOrder
from reportgen.metrics.scored import Scored


class _Distortion(NamedTuple):
    #: The pooled AUC minus the one within folds, and its standard deviation if each class scored alike in every fold.
    gap: float
    gap_sd: float
    #: The part of the gap that comes from folds which score high also having more positives. It has far less noise.
    confounding: float
    confounding_sd: float
    #: The pooled AUC's standard error, for independent rows.
    se: float


def distorts_rankings(repeats: Sequence[Sample]) -> bool:
    """Decided once for all models and repeats, so that they can be compared and averaged."""
    try:
        return any(_is_distorted(repeats, model) for model in range(len(repeats[0].table.models)))
    except Undefined as undefined:
        return undefined.cause == "no_pairs"


def _is_distorted(repeats: Sequence[Sample], model: int) -> bool:
    by_repeat, are_tiny = [], False
    for sample in repeats:
        rows, fold = sample.scored[model], sample.known.fold
        assert fold
        are_tiny |= len(rows) < constants.FEWEST_OF_A_KIND * len(np.unique(fold.codes))
        if not (sides := [_distortion(*side, fold.codes, rows.weights) for side in _sides(rows)]):
            return False
        gap, gap_sd, confounding, confounding_sd, se = np.array(sides).T
        # Classes are taken as independent here, as they are in the interval of their mean.
        by_repeat.append((gap.mean(), _of_mean(gap_sd), confounding.mean(), _of_mean(confounding_sd), _of_mean(se)))
    found = _Distortion(*np.mean(by_repeat, axis=0))
    matters = constants.MOST_POOLING_BIAS * found.se + 1e-9
    # Tiny folds cannot show their confounding to be more than luck, and are where it is most to be expected.
    if abs(found.confounding) > max(matters, 0 if are_tiny else constants.CONFOUNDING_SDS * found.confounding_sd):
        return True
    return bool(abs(found.gap) > max(matters, constants.POOLING_GAP_SDS * found.gap_sd))


def _of_mean(errors: Floats) -> float:
    return sqrt(float(errors @ errors)) / len(errors)


def _sides(rows: Scored) -> Iterator[tuple[Flags, Floats]]:
    """Each class against the rest, with its scores. A quantity is cut at its median."""
    if rows.values is not None:
        middle = np.median(rows.truth)
        yield (rows.truth > middle if middle < rows.truth.max() else rows.truth == middle), rows.values
    elif rows.scores is not None and rows.scores.ndim == 1:
        yield rows.truth == 1, rows.scores
    elif rows.scores is not None:
        yield from ((rows.truth == k, rows.scores[:, k]) for k in np.unique(rows.truth))


def _distortion(is_positive: Flags, scores: Floats, folds: Integers, weights: Floats | None) -> _Distortion:
    order = ScoreOrder(is_positive, scores, weights)
    pooled, within = RocAuc([order]), StratifiedAuc([StratifiedOrder(is_positive, scores, folds, weights)])
    each = np.ones(len(scores)) if weights is None else weights
    # Each row's share of its class, its share of the pairs within folds, and its placement value less the AUC.
    share, share_within = each * pooled.row_share(), each * within.row_share()
    placement = pooled.influence() / pooled.row_share() / len(scores)

    side = np.where(is_positive, 1.0, -1.0)
    excess_of_positives = np.bincount(folds, side * share)[folds]
    by_row = excess_of_positives * side * placement * each / np.bincount(folds, each)[folds]

    # Hoeffding's decomposition: the rows count differently within folds, and fewer pairs average out what is left.
    tied = float(order.positives_at @ order.negatives_at) / (order.positives * order.negatives)
    left_over = max(pooled.value * (1 - pooled.value) - tied / 4 - float(share @ placement**2), 0)
    pairs_lost = _pair_concentration(each, is_positive, folds) - _pair_concentration(each, is_positive, folds * 0)
    variance = float(((placement * (share_within - share)) ** 2).sum()) + left_over * max(pairs_lost, 0)
    se = sqrt(float(((placement * share) ** 2).sum()))
    return _Distortion(pooled.value - within.value, sqrt(variance), by_row.sum(), sqrt(by_row @ by_row), se)


def _pair_concentration(weights: Floats, is_positive: Flags, folds: Integers) -> float:
    """The sum of the pairs' squared shares: one over their number, when weights are equal."""

    def over_pairs(values: Floats) -> float:
        return float(np.bincount(folds, values * is_positive) @ np.bincount(folds, values * ~is_positive))

    return over_pairs(weights**2) / over_pairs(weights) ** 2
