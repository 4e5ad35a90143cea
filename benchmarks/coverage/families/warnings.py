"""Warnings.

A calibrated model with an AUC of 0.83, four groups and a time order, or a sound regression. The faults multiply the
logit by 1.5, add 0.4 to it, or shrink its real signal to 40% in a group of 15% of the rows.
"""

from functools import partial

import numpy as np
from scipy import special

from benchmarks.coverage.cells import Alarm, Rng, Rows
from benchmarks.coverage.events import warns


def classifier(fault: str, rows: int, rng: Rng) -> Rows:
    group = rng.choice(list("abcd"), rows, p=[0.4, 0.3, 0.15, 0.15])
    logit = rng.normal(-0.6, 1.6, rows)
    fading = np.where(group == "d", 0.4, 1) if fault == "a failing subgroup" else 1
    truth = (rng.random(rows) < special.expit(-0.6 + fading * (logit + 0.6))).astype(int)
    said = {"overconfident": 1.5 * logit, "too high": logit + 0.4}.get(fault, logit)
    return {"truth": truth, "prob": special.expit(said), "by": {"group": group}, "time": np.arange(rows)}


def regression(worse: float, rows: int, rng: Rng) -> Rows:
    predicted, group = rng.normal(10, 2, rows), rng.choice(list("abcd"), rows)
    truth = predicted + rng.normal(size=rows) * np.where(group == "d", worse, 1)
    return {"truth": truth, "pred": predicted, "by": {"group": group}, "time": np.arange(rows)}


def _fault(name: str, code: str | None, fault: str) -> Alarm:
    return Alarm(name, warns(code), partial(classifier, ""), partial(classifier, fault), fault, (3000,), samples=100)


CELLS = (
    _fault("A sound classifier", None, "overconfident"),
    _fault("Sound probabilities", "miscalibrated", "too high"),
    _fault("Sound groups", "subgroup_gap", "a failing subgroup"),
    Alarm(
        "A sound regression",
        warns(),
        partial(regression, 1),
        partial(regression, 1.3),
        "one group’s errors 30% larger",
        (3000,),
        samples=100,
    ),
)
