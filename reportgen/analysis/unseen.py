"""Whether a difference between two models, or from guessing, would survive what their sample may lack."""

from dataclasses import replace
from math import hypot
from typing import Literal

from reportgen.analysis.evidence import Evidence
from reportgen.inference.arrays import Ends
from reportgen.inference.constants import OVERWHELMING_P
from reportgen.inference.contrasts import Contrast

#: Doubts that come from long tails, not from a lack of rows.
TAIL_DOUBTS = ("few_rows_decide", "unseen_tail", "lopsided_resamples")


def could_undo(
    contrast: Contrast, a: Evidence, b: Evidence | None = None
) -> Literal["unseen_cluster", "unseen_tail"] | None:
    """What could bring the difference a - b to zero, though its interval leaves zero out.

    Pairing cancels the luck that the models share, but one of them alone may have a bad cluster or a long tail.
    With no `b` the rival is guessing, whose comparison leaves room for bad clusters already.
    """
    assert contrast.ends
    assert contrast.difference is not None
    gap = abs(contrast.difference)
    side = gap - min(map(abs, contrast.ends))
    higher, lower = (a, b) if contrast.difference > 0 else (b, a)
    if higher and lower and gap < hypot(side, higher.cluster_room[0] + lower.cluster_room[1]):
        return "unseen_cluster"
    is_overwhelming = (contrast.p_value or 0) <= OVERWHELMING_P
    if gap < side + max(_tail_room(higher)[0], _tail_room(lower)[1]) and not is_overwhelming:
        return "unseen_tail"
    return None


def with_tail_of(own: Evidence, rmse: Evidence, better: str | None) -> Evidence:
    """A user's function may square the errors, and resamples cannot show a tail that the sample missed.

    So on its worse side it leaves as many standard errors of room as the same model's RMSE does.
    """
    if not (own.uncertainty and rmse.uncertainty and rmse.uncertainty.corrected_se):
        return own
    room = _tail_room(rmse)[1] * own.uncertainty.corrected_se / rmse.uncertainty.corrected_se
    return replace(own, least_tail_room=(room, 0.0) if better == "higher" else (0.0, room))


def _tail_room(evidence: Evidence | None) -> Ends:
    """The distances below and above a value with a doubtful tail: the long side of its own interval."""
    if evidence is None or evidence.ends is None or evidence.value is None:
        return 0.0, 0.0
    if all(doubt.code not in TAIL_DOUBTS for doubt in evidence.doubts):
        return evidence.least_tail_room
    below, above = evidence.value - evidence.ends[0], evidence.ends[1] - evidence.value
    least_below, least_above = evidence.least_tail_room
    return (max(below, least_below), least_above) if below > above else (least_below, max(above, least_above))
