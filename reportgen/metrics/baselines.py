"""Baselines for classes that several groups of metrics share."""

import numpy as np

from reportgen.inference.families.confusion import MarginFormula, OfConfusion
from reportgen.metrics.definition import NoSkill
from reportgen.metrics.scored import Scored


def of_class_shares(rows: Scored, strategy: str, formula: MarginFormula, answer: int | None = None) -> NoSkill:
    """A baseline that is a formula of the true classes' counts alone."""
    return NoSkill(strategy, OfConfusion(rows.class_counts, formula, "one_class"), answer)


def one_in_k(rows: Scored, strategy: str = "random_labels") -> NoSkill:
    return NoSkill(strategy, 1 / max(2, int(np.count_nonzero(rows.class_counts.margins.true))))
