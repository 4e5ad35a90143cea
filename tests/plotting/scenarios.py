"""Results of many shapes, analysed once and shared by the tests of the figures and of the paper kit."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import reportgen

LONG = "gradient boosting with a very long description of its many settings, variant {}"
AWKWARD = ["_a$_$b <i> & 50% #1", "=SUM(A1) {x} ~^\\ [y] |*", "猫 β-модель"]


def binary_frame(n=400, seed=0, skills=(1.6, 1.1)):
    rng = np.random.default_rng(seed)
    truth = rng.random(n) < 0.3
    frame = pd.DataFrame({"truth": truth.astype(int)})
    for index, skill in enumerate(skills):
        frame[f"m{index}"] = 1 / (1 + np.exp(0.85 - skill * (rng.normal(size=n) + skill * (truth - 0.5))))
    frame["part"] = np.arange(n) % 5
    frame["site"] = rng.choice(["north", "south", "east", "tiny"], n, p=[0.5, 0.3, 0.19, 0.01])
    frame["patient"] = np.arange(n) // 5
    frame["day"] = pd.date_range("2020-01-01", periods=n)
    return frame


def regression_frame(n=300, seed=0, scale=1.0):
    rng = np.random.default_rng(seed)
    truth = rng.normal(10, 3, n)
    return pd.DataFrame({"truth": truth * scale, "guess": (truth + rng.normal(0, 1.5, n)) * scale, "day": range(n)})


def _audit(frame, **options):
    return reportgen.audit(frame, truth="truth", resamples=200, **options)


def _classes(names, n):
    rng = np.random.default_rng(1)
    truth = rng.choice(names, n)
    guess = np.where(rng.random(n) < 0.75, truth, rng.choice(names, n))
    return _audit(pd.DataFrame({"truth": truth, "guess": guess}), pred="guess")


def _many_groups():
    frame = binary_frame(2000)
    frame["site"] = [LONG.format(index % 100) for index in range(len(frame))]
    return _audit(frame, prob="m0", by="site")


def _awkward():
    frame = binary_frame(skills=(1.6, 1.1, 1.5))
    frame["a_b & c%"] = np.resize(AWKWARD, len(frame))
    words = {"name": AWKWARD, "label": {"1": AWKWARD[0], "0": AWKWARD[1]}, "title": AWKWARD[0], "author": AWKWARD[2]}
    return _audit(frame, prob=["m0", "m1", "m2"], by="a_b & c%", fold="part", **words)


_MAKERS = {
    "full": lambda: _audit(
        binary_frame(),
        prob=["m0", "m1"],
        fold="part",
        by="site",
        cost_miss=5,
        cost_false_alarm=1,
        test=binary_frame(150, seed=1).drop(columns="part"),
        unit="patient",
    ),
    "plain": lambda: _audit(binary_frame(), prob="m0"),
    "clusters": lambda: _audit(binary_frame(), prob="m0", cluster="patient", unit="image", cluster_unit="patient"),
    "awkward": _awkward,
    "twenty_models": lambda: _audit(
        binary_frame(200, skills=np.linspace(0.5, 2, 20)),
        prob=[f"m{index}" for index in range(20)],
        name=[LONG.format(index) for index in range(20)],
    ),
    "sixty_classes": lambda: _classes([LONG.format(index) for index in range(60)], 1500),
    "long_classes": lambda: _classes([LONG.format(index) for index in range(10)], 300),
    "sites": lambda: _audit(binary_frame(), prob="m0", site="site"),
    "hundred_groups": _many_groups,
    "forecast": lambda: _audit(regression_frame(), pred="guess", time="day"),
    "many_series": lambda: reportgen.audit(
        Path(__file__).parents[1] / "reference" / "forecast.csv", value_unit="dollars", resamples=200
    ),
    "huge_values": lambda: _audit(regression_frame(scale=1e9), pred="guess"),
    "tiny_values": lambda: _audit(regression_frame(scale=1e-9), pred="guess"),
    "constant": lambda: _audit(regression_frame(30).assign(truth=2.5, guess=2.5), pred="guess", task="regression"),
    "one_positive": lambda: _audit(binary_frame(40).assign(truth=[1] + [0] * 39, m0=0.1), prob="m0", fold="part"),
    "perfect": lambda: _audit(binary_frame(40).assign(m0=lambda frame: frame.truth * 1.0), prob="m0"),
    "mean": lambda: reportgen.mean(binary_frame(), value=["m0", "m1"], resamples=200),
    "counts": lambda: reportgen.counts(tp=7, fp=4, fn=44, tn=1429),
    "correct": lambda: reportgen.counts(correct=93, of=100),
}
NAMES = list(_MAKERS)


@cache
def results_of(name):
    return _MAKERS[name]().results
