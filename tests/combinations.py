"""Runs options in combination on small frames, and names whatever is wrong with the outcome."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd

import reportgen
from reportgen.rendering.views import outline

PLANTED = "zq9"
CASES = 200


def hit_rate(truth, predicted):
    return float(np.mean(np.abs(np.asarray(truth, float) - np.asarray(predicted, float)) < 0.5))


OF_ROWS = {
    "weight": {"weight": "w"},
    "cluster": {"cluster": "owner"},
    "time": {"time": "day"},
    "by": {"by": "region"},
    "interval": {"interval": "bca"},
}
OF_PREDICTIONS = {
    "run": {"run": "training"},
    "repeat": {"repeat": "again"},
    "fold": {"fold": "slice"},
    "site": {"site": "ward"},
    "dataset": {"dataset": "corpus"},
}
OF_MODELS = {
    "test": {},
    "save_errors": {},
    "own": {"metrics": [reportgen.Metric(hit_rate, better="higher", low=0, high=1)]},
}
OF_CLASSES = {
    "at": {"metrics": ["recall_at_specificity@0.8"]},
    "prevalence": {"prevalence": 0.1},
    "costs": {"cost_miss": 4, "cost_false_alarm": 1},
    "require_each": {"by": "region", "require": "recall>=0.5", "require_each": True},
    "headline": {"headline": "f1,gini"},
}
OF_NUMBERS = {
    "at": {"metrics": ["error_quantile@0.9"]},
    "require_each": {"by": "region", "require": "mae<2", "require_each": True},
    "headline": {"headline": "rmse,spearman"},
}
AUDIT = OF_ROWS | OF_PREDICTIONS | OF_MODELS
CV = OF_ROWS | OF_MODELS | {"repeats": {"repeats": 2}}
#: For each kind of input: what it always needs, and the options to combine.
KINDS = {
    "binary": (
        {"truth": "event", "prob": ["pa", "pb"]},
        AUDIT
        | OF_CLASSES
        | {
            "follow_up": {"follow_up": "months", "horizon": 12},
            "score": {"prob": None, "score": ["sa", "sb"], "threshold": 0},
            "score_for": {"prob": None, "score": ["na", "nb"], "score_for": 0, "threshold": 0},
        },
    ),
    "numbers": (
        {"truth": "amount", "pred": ["va", "vb"]},
        AUDIT
        | OF_NUMBERS
        | {
            "series": {"series": "shop", "time": "day"},
            "bounds": {"lower": ["la", "lb"], "upper": ["ua", "ub"], "level": 0.8},
            "pinball": {"metrics": ["pinball@0.7"]},
        },
    ),
    "mean": (
        {"value": ["ra", "rb"]},
        OF_ROWS
        | OF_PREDICTIONS
        | {
            "judge": {"value": ["ha", "hb"], "judge": ["ja", "jb"]},
            "pass": {"repeat": "again", "metrics": ["pass@2"]},
            "require_each": {"by": "region", "require": "mean>=0.4", "require_each": True},
        },
    ),
    "cv binary": ({"target": "event"}, CV | OF_CLASSES),
    "cv numbers": ({"target": "amount"}, CV | OF_NUMBERS),
}


def drawn(seed, count):
    chance = random.Random(seed)
    for kind in chance.choices(list(KINDS), (8, 6, 4, 1, 1), k=count):
        yield kind, tuple(sorted(chance.sample(list(KINDS[kind][1]), chance.randint(2, 4))))


def frame(seed, runs, repeats):
    rng, at = np.random.default_rng(seed), np.arange(CASES)
    x = rng.normal(size=CASES)
    cases = pd.DataFrame({"case": [f"{PLANTED}c{seed}-{i}" for i in at], "x": x, "w": rng.uniform(0.3, 3, CASES)})
    cases["owner"] = [f"{PLANTED}o{seed}-{i // 16}-{i % 4}" for i in at]
    cases["day"], cases["shop"] = at // 4 + 50 * seed, [f"shop {i % 4}" for i in at]
    cases["slice"], cases["ward"] = at // 16 % 3, [f"ward {i % 4}" for i in at]
    cases["corpus"], cases["region"] = np.where(at % 2, "news", "mail"), rng.choice(["north", "south"], CASES)
    cases["event"], cases["amount"] = (x + rng.normal(size=CASES) > 0.2).astype(int), 10 + x + rng.normal(size=CASES)
    cases["months"] = np.where(cases.event, rng.uniform(1, 14, CASES), rng.uniform(5, 40, CASES))
    is_labelled, copies = rng.random(CASES) < 0.4, []
    for run, repeat in np.ndindex(runs, repeats):
        rows = cases.assign(training=run, again=repeat)
        for model, noise in (("a", 0.4), ("b", 0.9)):
            score = x + rng.normal(0, noise, CASES)
            right = (score > -0.3).astype(int)
            outputs = {"s": score, "n": -score, "p": 1 / (1 + np.exp(-score)), "v": 10 + score, "r": right}
            outputs |= {"l": 8.5 + score, "u": 11.5 + score, "h": np.where(is_labelled, right, np.nan)}
            outputs["j"] = np.where(rng.random(CASES) < 0.15, 1 - right, right)
            rows = rows.assign(**{letter + model: column for letter, column in outputs.items()})
        copies.append(rows)
    return pd.concat(copies, ignore_index=True)


def keywords(kind, names):
    always, options = KINDS[kind]
    given = always | {"resamples": 200}
    for name in names:
        metrics = [*given.get("metrics", ()), *options[name].get("metrics", ())]
        given |= options[name] | ({"metrics": metrics} if metrics else {})
    return given


def report_of(kind, names, folder):
    given = keywords(kind, names)
    is_cv = kind.startswith("cv")
    if not is_cv:
        given["id"] = "case"
    if "save_errors" in names:
        given["save_errors"] = Path(folder, "errors.csv")
    named = [name for value in given.values() for name in (value if isinstance(value, list) else [value])]

    def rows(seed):
        every = frame(seed, 3 if "run" in given else 1, 2 if "repeat" in given and not seed else 1)
        return every[[column for column in every if column in named or (is_cv and column == "x")]]

    if "test" in names:
        given["test"] = rows(1)
    if is_cv:
        return reportgen.cross_validate("linear", rows(0), folds=3, **given)
    return (reportgen.mean if kind == "mean" else reportgen.audit)(rows(0), **given)


def outside(node, place=""):
    """Every record whose value is not inside its own interval."""
    if isinstance(node, list):
        for item in node:
            yield from outside(item, place)
    elif isinstance(node, dict):
        value, low, high = node.get("difference", node.get("value")), node.get("low"), node.get("high")
        is_range_for_another_sample = place == "holdout_checks"
        has_interval = all(map(np.isscalar, (value, low, high))) and not is_range_for_another_sample
        if has_interval and not low - 1e-9 <= value <= high + 1e-9:
            yield f"{place}: {node.get('metric')} {node.get('subset')} is {value}, outside {low} to {high}"
        for key, item in node.items():
            yield from outside(item, key)


def faults(report, folder, formats="json"):
    report.save(folder, format=formats)
    # Every section's text and tables, without the cost of drawing the figures.
    outline(report.results)
    results = report.to_dict()
    yield from outside(results)
    if reportgen.load(folder).to_dict() != results:
        yield "the saved results load differently"
    if PLANTED in json.dumps(results):
        yield "an id is in the results"


def numbers(report):
    """What an option must change: the record of the options and the sentences do not count."""
    kept = ("estimates", "comparisons", "requirements", "headline", "cost_choices")
    results = report.to_dict()
    return {key: results[key] for key in kept}
