"""Fills in the sentences of a set of results, in the reader's words."""

from dataclasses import replace

from reportgen.results import Results
from reportgen.wording.answers import answers_for
from reportgen.wording.findings import find_problems
from reportgen.wording.reasons import reason_text
from reportgen.wording.vocabulary import Vocabulary


def narrate(results: Results) -> Results:
    """Sentences depend on the numbers and `words` alone, so saved results can be told again in other words."""
    words = Vocabulary(results)
    estimates = tuple(
        replace(estimate, reasons=tuple(replace(r, text=reason_text(r, estimate, words)) for r in estimate.reasons))
        for estimate in results.estimates
    )
    results = replace(results, estimates=estimates)
    return answered(replace(results, findings=find_problems(Vocabulary(results))))


def answered(results: Results) -> Results:
    return replace(results, answers=answers_for(Vocabulary(results)).texts())
