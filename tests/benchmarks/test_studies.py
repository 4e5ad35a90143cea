"""A small seeded slice of each simulation study. The limits allow for the Monte Carlo error of so few samples."""

import numpy as np
import pytest

from benchmarks import alarms_study
from benchmarks.coverage import generators, pages
from benchmarks.coverage.families import clusters, independent, time

POPULATIONS = {population.name: population for family in (independent, clusters, time) for population in family.CELLS}
PUBLISHED = pages.published()


@pytest.mark.parametrize(
    ("name", "size", "textbook_at_most"),
    [
        ("6% positive", 120, 0.92),
        ("Skewed errors (gamma)", 60, 0.94),
        ("Few clusters (22)", 440, 0.85),
        ("Strong autocorrelation", 350, 0.7),
    ],
)
def test_our_intervals_hold_where_the_textbook_one_does_not(name, size, textbook_at_most, monkeypatch):
    monkeypatch.setattr(generators, "TRUTH_ROWS", 300_000)
    cells = POPULATIONS[name].simulate(size, samples=120)
    assert np.mean([cell.normal for cell in cells]) <= textbook_at_most
    assert np.mean([cell.ours for cell in cells]) >= 0.92
    assert min(cell.ours for cell in cells) >= 0.87
    published = PUBLISHED[(PUBLISHED["population"] == name) & (PUBLISHED["rows"] == size)]
    assert np.mean([cell.width for cell in cells]) == pytest.approx(published["width"].mean(), rel=0.12)


def test_a_winner_is_seldom_named_among_equals_and_mostly_when_there_is_one():
    assert max(alarms_study.winners("regression", 300, 3, lead=0, samples=120).values()) <= 0.1
    assert min(alarms_study.winners("regression", 300, 3, lead=0.25, samples=20).values()) >= 0.9


@pytest.mark.parametrize("fault", ["overconfident", "failing subgroup", "step at two thirds"])
def test_a_planted_fault_is_found(fault):
    assert alarms_study.warned(lambda rng: alarms_study.audited(fault, rng), alarms_study.FAULTS[fault], 6) >= 0.8
