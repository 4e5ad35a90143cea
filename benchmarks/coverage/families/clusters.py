"""Rows in clusters."""

from benchmarks.coverage.cells import EVERY, Population
from benchmarks.coverage.generators import Binary, Classes, Clusters, Numbers, normal

CELLS = (
    Population("Many clusters (160)", Binary(0.4, 1.6, design=Clusters(5, 0.55)), (800,)),
    Population("Few clusters (22)", Binary(0.45, 1.5, design=Clusters(20, 0.3)), (440,)),
    Population("A handful of clusters (4)", Binary(0.4, 1.4, design=Clusters(50, 0.35)), (200,), beyond=EVERY),
    Population("Unequal clusters", Binary(0.35, 1.9, design=Clusters(12, 0.5, 0.8)), (600,)),
    Population("Classes in clusters", Classes((0.5, 0.3, 0.2), 1.8, design=Clusters(8, 0.4, 0.4)), (400,)),
    Population("Errors in clusters", Numbers(normal, 2.2, design=Clusters(10, 0.5, 0.6)), (560,)),
)
