"""Writes ppi.json: what ppi-python gives for simulated judges. Run it where ppi-python is installed."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

ROWS, LABELS = 400, 100


def reference(human, judge):
    """The first rows are the labelled ones."""
    given = human[:LABELS], judge[:LABELS], judge[LABELS:]
    low, high = ppi_mean_ci(*given, alpha=0.05)
    return {"value": ppi_mean_pointestimate(*given).item(), "low": low.item(), "high": high.item()}


rng = np.random.default_rng(0)
ease = rng.normal(size=ROWS)
humans = {name: (ease + rng.normal(shift, 1, ROWS) > 0) * 1.0 for name, shift in (("a", 0.3), ("b", 0))}
judges = {name: np.where(rng.random(ROWS) < 0.2, 1.0, human) for name, human in humans.items()}
humans["rating"] = np.round(5 + 2 * ease, 1)
judges["rating"] = np.round(7 + ease + rng.normal(0, 0.6, ROWS), 1)
humans["contrary"], judges["contrary"] = humans["rating"], 14 - judges["rating"]
cases = {
    name: {"human": humans[name][:LABELS].tolist(), "judge": judges[name].tolist()}
    | reference(humans[name], judges[name])
    for name in humans
}
gap = reference(humans["a"] - humans["b"], judges["a"] - judges["b"])
document = {"ppi-python": version("ppi-python"), "cases": cases, "a minus b": gap}
Path(__file__).with_name("ppi.json").write_text(json.dumps(document, separators=(",", ":")) + "\n")
