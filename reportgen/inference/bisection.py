"""Where a condition stops holding. scipy.optimize would find it too, but loads more slowly than most audits run."""

from collections.abc import Callable


def edge(holds: Callable[[float], bool], inside: float, outside: float, halvings: int = 40) -> float:
    """The furthest point from `inside`, towards `outside`, at which the condition was seen to hold."""
    for _ in range(halvings):
        middle = (inside + outside) / 2
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return inside
