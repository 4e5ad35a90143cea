"""Whether a model's output moved between the development sample and the test set."""

from collections.abc import Iterator

from reportgen.results import Finding, Shift
from reportgen.wording import numbers
from reportgen.wording.vocabulary import Vocabulary


def shift_verdict(say: Vocabulary, shift: Shift) -> str:
    has_scores = any(model.scores for model in say.results.models if model.name == shift.model)
    what = say("holdout.shift.scores" if has_scores and say.results.positive else "holdout.shift.predictions")
    return say(f"holdout.shift.{shift.outcome}", whose=say.of_model(what, shift.model))


def shift_digits(shift: Shift) -> numbers.Digits:
    digits = numbers.Digits(2 if shift.chance >= 0.05 else 3 if shift.chance >= 0.001 else 5)
    return digits.apart(shift.index, shift.chance_high)


def shift_size(say: Vocabulary, shift: Shift) -> str:
    index, chance, high = map(shift_digits(shift).value, (shift.index, shift.chance, shift.chance_high))
    return say("holdout.shift.size", index=index, chance=chance, high=high)


def scores_moved(say: Vocabulary) -> Iterator[Finding]:
    for shift in say.results.shifts:
        if shift.outcome == "moved":
            text, title = say("holdout.shift.warning"), shift_verdict(say, shift)
            yield Finding("scores_moved", "warning", shift.model, text, title, say("holdout.shift.step"), "folds")
