"""Where a model stands: against guessing, and against another model."""

from dataclasses import dataclass, replace
from math import isfinite
from typing import Literal

from reportgen.results import Baseline, Comparison, Estimate, Results
from reportgen.wording.vocabulary import Vocabulary

# The shares of the gap from guessing to perfection that count as much better, and as somewhat better.
_MUCH, _SOMEWHAT = 0.5, 0.1
# A fragile range may be too narrow, but not by this many times its own width.
_BEYOND_DOUBT = 2
#: When one answer is right this often, accuracy says little about the others.
LOPSIDED = 0.8


@dataclass(frozen=True)
class Score:
    """An estimate beside its baseline."""

    estimate: Estimate
    baseline: Baseline | None
    #: "seems" is a narrow win that rests on a fragile estimate.
    beats: Literal["yes", "seems", "unclear", "no", "worse", "untested"]

    @property
    def falls_short(self) -> bool:
        return self.beats in ("unclear", "no", "worse")

    @property
    def guess(self) -> float | None:
        return self.baseline.value if self.baseline else None

    @property
    def is_against_naive(self) -> bool:
        return self.baseline is not None and self.baseline.strategy == "naive_forecast"


@dataclass(frozen=True)
class Duel:
    """A comparison told from the side of `ahead`: the winner, or else the model that did better on these rows."""

    ahead: str
    behind: str
    comparison: Comparison
    #: The lead and its range, positive in favour of `ahead`.
    lead: float | None
    low: float | None
    high: float | None

    @property
    def decided(self) -> bool:
        return self.comparison.outcome in ("a", "b")


def score(results: Results, model: str, metric: str) -> Score | None:
    estimate = results.estimate(model, metric)
    if estimate is None:
        return None
    baseline, test = results.baseline(metric), results.comparison(model, None, metric)
    if baseline is None or baseline.value is None or test is None or test.difference is None:
        return Score(estimate, baseline, "untested")
    if test.outcome == "a":
        is_shaky = estimate.verdict == "fragile" and not _is_far_from(estimate, baseline.value)
        return Score(estimate, baseline, "seems" if is_shaky else "yes")
    if test.outcome == "b":
        return Score(estimate, baseline, "worse")
    is_ahead = test.difference * _direction(results, metric) > 1e-12
    return Score(estimate, baseline, "unclear" if is_ahead and test.outcome == "undecided" else "no")


def standing(found: Score, say: Vocabulary) -> str:
    """`beats`, with a win told by its size: much, somewhat or barely.

    It is plain "better" where nothing is perfect, or where the range of a large win reaches down to barely any.
    """
    if found.beats != "yes":
        return found.beats
    record, value = say.record(found.estimate.metric), found.estimate.value
    perfect = record.low if say.better(record.key) == "lower" else record.high
    if not isfinite(perfect) or value is None or found.guess is None or found.guess == perfect:
        return "better"
    guess = found.guess
    closed = (value - guess) / (perfect - guess)
    ends = [end for end in (found.estimate.low, found.estimate.high) if end is not None]
    if closed >= _MUCH and any((end - guess) / (perfect - guess) < _SOMEWHAT for end in ends):
        return "better"
    return "much" if closed >= _MUCH else "somewhat" if closed >= _SOMEWHAT else "barely"


def unseen_doubt(say: Vocabulary, metric: str) -> str:
    """Why the lead model's lead over guessing is undecided, where luck is not the reason. Otherwise empty."""
    test = say.results.comparison(say.results.lead_model, None, metric)
    is_ahead = test is not None and (test.difference or 0) * _direction(say.results, metric) > 0
    return say(f"performance.undone.{test.undone_by}") if test and test.undone_by and is_ahead else ""


def duel(results: Results, first: str, second: str, metric: str) -> Duel | None:
    found = results.comparison(first, second, metric)
    if found is None or found.b is None:
        return None
    sign = _direction(results, metric)
    a_is_ahead = found.outcome == "a" or (found.outcome != "b" and (found.difference or 0) * sign >= 0)
    # Whichever model is ahead, and whichever side is better, its lead is told as a positive amount.
    sign = -1 if (found.difference or 0) < 0 else 1 if found.difference else sign
    lead, low, high = (None if x is None else x * sign for x in (found.difference, found.low, found.high))
    ahead, behind = (found.a, found.b) if a_is_ahead else (found.b, found.a)
    return Duel(ahead, behind, found, lead, *((low, high) if sign > 0 else (high, low)))


def is_naive(results: Results, model: str) -> bool:
    """Whether the model is the naive forecast itself, entered as a yardstick."""
    ratio = results.estimate(model, "relative_mae")
    return ratio is not None and ratio.value == 1


def has_better_side(say: Vocabulary, metric: str) -> bool:
    return bool(say.better(metric)) or say.record(metric).ideal is not None


def _is_far_from(estimate: Estimate, guess: float) -> bool:
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        return False
    return max(estimate.low - guess, guess - estimate.high) >= _BEYOND_DOUBT * (estimate.high - estimate.low)


def _direction(results: Results, metric: str) -> int:
    return -1 if Vocabulary(results).better(metric) == "lower" else 1


def need_for_margin(say: Vocabulary, test: Comparison) -> str:
    """The sample that would detect the difference that the user said matters. Empty if none was worked out."""
    if not (test.needed and test.margin and test.is_need_for_margin):
        return ""
    total = replace(test.needed, more=test.needed.count)
    return say("comparison.to_detect", margin=say.size(test.metric, test.margin), need=say.need(total))
