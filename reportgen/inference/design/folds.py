"""Folds: predictions pooled from models that shared their training data."""

from dataclasses import dataclass

from reportgen.inference.design.design import Source


@dataclass(frozen=True)
class SharedTraining(Source):
    """One run of cross-validation cannot measure this variance (Bengio and Grandvalet 2004), so it is a factor."""

    inflation: float
    prefix = "cv"
