"""Whether a difference between two models, or from guessing, would survive what their sample may lack."""

from dataclasses import dataclass
from math import hypot
from typing import Literal

from reportgen.analysis.measuring.evidence import Evidence
from reportgen.inference.arrays import Ends
from reportgen.inference.constants import OVERWHELMING_P
from reportgen.inference.contrasts import Contrast

#: Doubts that come from long tails, not from a lack of rows.
TAIL_DOUBTS = ("few_rows_decide", "unseen_tail", "lopsided_resamples")


@dataclass(frozen=True)
class Lead:
    """The difference a - b, with its two sides. With no `b` the rival is guessing."""

    contrast: Contrast
    a: Evidence
    b: Evidence | None = None

    @property
    def is_overwhelming(self) -> bool:
        return (self.contrast.p_value or 0) <= OVERWHELMING_P


def could_undo(lead: Lead, on_rmse: Lead | None = None) -> Literal["unseen_cluster", "unseen_tail"] | None:
    """What could bring the difference to zero, though its interval leaves zero out.

    Pairing cancels the luck that the models share, but one of them alone may have a bad cluster or a long tail.
    The comparison with guessing leaves room for bad clusters already.

    A user's function may square the errors, and its resamples cannot show a tail that the sample missed. So it must
    also outlast the tails of the same models `on_rmse`.
    """
    contrast = lead.contrast
    assert contrast.ends
    assert contrast.difference is not None
    gap = abs(contrast.difference)
    side = gap - min(map(abs, contrast.ends))
    higher, lower = (lead.a, lead.b) if contrast.difference > 0 else (lead.b, lead.a)
    if higher and lower and gap < hypot(side, higher.cluster_room[0] + lower.cluster_room[1]):
        return "unseen_cluster"
    if gap < side + max(_tail_room(higher)[0], _tail_room(lower)[1]) and not lead.is_overwhelming:
        return "unseen_tail"
    if on_rmse and not (lead.is_overwhelming and on_rmse.is_overwhelming):
        return "unseen_tail" if gap < side + _borrowed_room(lead, on_rmse) else None
    return None


def _tail_room(evidence: Evidence | None) -> Ends:
    """The distances below and above a value with a doubtful tail: the long side of its own interval."""
    if evidence is None or evidence.ends is None or evidence.value is None:
        return 0.0, 0.0
    if all(doubt.code not in TAIL_DOUBTS for doubt in evidence.doubts):
        return 0.0, 0.0
    below, above = evidence.value - evidence.ends[0], evidence.ends[1] - evidence.value
    return (below, 0.0) if below > above else (0.0, above)


def _borrowed_room(lead: Lead, on_rmse: Lead) -> float:
    """For the model with the lower RMSE, as many of its standard errors as its RMSE leaves for a tail."""
    own, rmse = (lead.b, on_rmse.b) if (on_rmse.contrast.difference or 0) > 0 else (lead.a, on_rmse.a)
    if not (own and own.uncertainty and rmse and rmse.uncertainty and rmse.uncertainty.corrected_se):
        return 0.0
    return _tail_room(rmse)[1] * own.uncertainty.corrected_se / rmse.uncertainty.corrected_se
