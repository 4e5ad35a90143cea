"""How far one stretch of a stationary series can differ from the rest by chance."""

from collections.abc import Sequence

import numpy as np

from reportgen.inference import constants, intervals
from reportgen.inference.arrays import Flags, Floats
from reportgen.inference.design.spectrum import variances_of_contrasts
from reportgen.inference.design.time import coarse_steps


def _changes(position: Floats) -> list[Floats]:
    """The kinds of real change, each in many shapes. A shape that fits badly leaves what looks like a slow swing."""
    hundredths, tenths = (np.arange(1, parts)[:, None] / parts for parts in (100, 10))
    first, second = (1.0 * (position > tenths)[chosen] for chosen in np.triu_indices(len(tenths), 1))
    steps = 1.0 * (position > hundredths)
    spells, stairs = first - second, first + second
    slopes = np.vstack([position, np.maximum(position - tenths[1::2], 0), np.minimum(position - tenths[1::2], 0)])
    bends = (position - tenths) ** 2
    return [steps, np.vstack([spells, stairs]), slopes, bends]


class Stretches:
    """Some stretches of time, each given as a flag for every row, and each to be set against the other rows."""

    def __init__(self, times: Floats, weights: Floats | None, stretches: Sequence[Flags]) -> None:
        steps = np.unique(times, return_inverse=True)[1]
        self._codes = coarse_steps(steps)
        self._weights = np.ones(len(times)) if weights is None else weights
        mass = self._totals(1.0)
        # Dividing each time's total by this makes its noise the same however many rows it has.
        self._root = np.sqrt(mass)
        inside = np.array([self._totals(stretch) / mass for stretch in stretches])
        inside_mass = (inside @ mass)[:, None]
        self._contrasts = (inside / inside_mass - (1 - inside) / (mass.sum() - inside_mass)) * self._root

        self._changes = [
            (shapes - (shapes @ mass)[:, None] / mass.sum())[np.ptp(shapes, axis=1) > 0] * self._root
            for shapes in _changes((mass.cumsum() - mass / 2) / mass.sum())
        ]
        share = max(constants.DRIFT_DECAY_SHARE, constants.DRIFT_DECAY_STEPS / (int(steps.max()) + 1))
        self._slowest = min(share, constants.SLOWEST_DECAY) * len(mass)

    def gaps(self, influence: Floats) -> Floats:
        """To first order, the statistic in each stretch minus the statistic on the other rows."""
        return np.asarray(self._contrasts @ (self._totals(influence) / self._root))

    def half_widths(self, influence: Floats, confidence: float) -> Floats:
        """Of the interval for each of those gaps. It is infinite when there are too few times to tell."""
        series = self._totals(influence) / self._root
        if len(series) < constants.FEWEST_TIMES_FOR_DRIFT:
            return np.full(len(self._contrasts), np.inf)
        if not np.ptp(series):
            return np.zeros(len(self._contrasts))
        variances = variances_of_contrasts(series, self._contrasts, self._changes, self._slowest)
        return np.array([intervals.t_value(confidence, degrees) * value**0.5 for value, degrees in variances])

    def _totals(self, values: Floats | Flags | float) -> Floats:
        return np.bincount(self._codes, self._weights * values).astype(np.float64)
