"""Rows in time order."""

from benchmarks.coverage.cells import Population
from benchmarks.coverage.generators import Binary, Numbers, Series, normal

CELLS = (
    Population("Weak autocorrelation", Numbers(normal, 2.2, design=Series(0.35)), (150, 700)),
    Population("Strong autocorrelation", Numbers(normal, 2.2, design=Series(0.87)), (350, 1200)),
    Population("Autocorrelated labels, 2 a day", Binary(0.3, 1.6, design=Series(0.75, 2)), (800,)),
)
