"""Strata: sets of rows that every sample would hold alike, so that the differences between them are no luck."""

from dataclasses import dataclass

import numpy as np

from reportgen.inference.arrays import Flags, Floats, Integers


@dataclass(frozen=True, eq=False)
class Strata:
    codes: Integers
    #: For each stratum, whether it shows enough of its own variation to be measured from its own mean.
    is_centred: Flags

    def within(self, values: Floats, weights: Floats | None) -> Floats:
        """Weighted influence values less their stratum's mean, as in a stratified survey's variance (Cochran 1977)."""
        each = np.ones(len(values)) if weights is None else weights
        means = np.bincount(self.codes, values) / np.bincount(self.codes, each)
        deviations = values - each * np.where(self.is_centred, means, 0)[self.codes]
        # The computed mean of a constant can miss it in the last digits, which would pass for spread.
        deviations[np.abs(deviations) < 1e-10 * np.abs(values).max()] = 0
        return deviations
