"""An enriched sample: one with another share of positives than the population where the model will be used."""

import numpy as np

from reportgen.inference import intervals
from reportgen.inference.arrays import Floats
from reportgen.inference.design.weights import kish_size
from reportgen.metrics.scored import Scored


def weights_for_prevalence(rows: Scored, confidence: float) -> Floats | None:
    """The weight of each class that gives the rows the stated prevalence. None when they could have it already."""
    prevalence = rows.setting.prevalence
    if prevalence is None or not 0 < (share := rows.average(rows.truth)) < 1:
        return None
    size = len(rows) if rows.weights is None else kish_size(rows.weights)
    low, high = intervals.wilson(share * size, size, confidence)
    return None if low <= prevalence <= high else np.array([(1 - prevalence) / (1 - share), prevalence / share])
