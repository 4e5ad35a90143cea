"""Ways of making folds in which pooling can mislead, each with a population that suits it.

A design draws the keywords of one cross-validation. The features are worth `signal` log odds for each standard
deviation, so at 0 every ranking within a fold is truly 0.5. The outcomes also move in ways that no feature shows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.model_selection import KFold, LeaveOneGroupOut, LeaveOneOut, ShuffleSplit

FEATURES = 6


@dataclass(frozen=True)
class Design:
    name: str
    draw: Callable
    #: Whether the rule for ranking within folds was chosen with a population of this kind in view.
    tuned: bool = False


def _rows(rng, signal, shift, X=None, **keywords):
    """Only the first feature is useful."""
    X = rng.standard_normal((len(shift), FEATURES)) if X is None else X
    return {"X": X, "y": (rng.random(len(shift)) < expit(signal * X[:, 0] + shift)).astype(int), **keywords}


def _plain(rows, base=0.0, **keywords):
    return lambda rng, signal: _rows(rng, signal, np.full(rows, base), **keywords)


def _forward(shift, folds=5):
    return lambda rng, signal: _rows(rng, signal, shift, time=np.arange(len(shift)), folds=folds)


def _clustered(sizes, spread, shared=0.0, **keywords):
    """`spread` is the SD of the clusters' log odds, and `shared` the share of the features' variance that is theirs."""
    cluster = np.repeat(np.arange(len(sizes)), sizes)

    def draw(rng, signal):
        own, common = rng.standard_normal((len(cluster), FEATURES)), rng.standard_normal((len(sizes), FEATURES))
        X = np.sqrt(1 - shared) * own + np.sqrt(shared) * common[cluster]
        return _rows(rng, signal, spread * rng.standard_normal(len(sizes))[cluster], X, cluster=cluster, **keywords)

    return draw


def _three_classes(rng, signal):
    X, drift = rng.standard_normal((450, FEATURES)), np.linspace(-1, 1, 450)
    pull = np.outer(signal * X[:, 0] + drift, [-1, 0, 1])
    return {"X": X, "y": (pull + rng.gumbel(size=pull.shape)).argmax(axis=1), "time": np.arange(450), "folds": 4}


DESIGNS = (
    Design("forward, a rising base rate, 300 rows", _forward(np.linspace(-2, 2, 300)), tuned=True),
    Design("forward, a rising base rate, 120 rows", _forward(np.linspace(-1.5, 1.5, 120)), tuned=True),
    Design("20 clusters of 20 in 5 folds", _clustered([20] * 20, 1.5), tuned=True),
    Design("the same, with features shared in a cluster", _clustered([20] * 20, 1.5, shared=0.5), tuned=True),
    Design("leave-one-out, 40 rows", _plain(40, cv=LeaveOneOut()), tuned=True),
    Design("20 unstratified folds of 3", _plain(60, cv=KFold(20)), tuned=True),
    Design("10 stratified folds of 10", _plain(100, folds=10), tuned=True),
    Design("forward, a base rate that falls at once", _forward(np.repeat([1.0, -1.5], [160, 240]), folds=8)),
    Design("forward, a seasonal base rate", _forward(1.5 * np.sin(np.arange(360) / 25))),
    Design("forward, three drifting classes", _three_classes),
    Design("leave one of 15 uneven clusters out", _clustered(np.arange(8, 53, 3), 1.0, cv=LeaveOneGroupOut())),
    Design("100 clusters of 4 in 10 folds", _clustered([4] * 100, 2.0, shared=0.3, folds=10)),
    Design("unstratified, one in ten positive", _plain(400, -2.4, cv=KFold(8))),
    Design("8 overlapping random splits", _plain(150, cv=ShuffleSplit(8, test_size=0.2))),
)
