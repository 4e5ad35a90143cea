"""What a command prints."""

from collections.abc import Sequence
from pathlib import Path

from reportgen.cli.status import say
from reportgen.results import Results
from reportgen.wording import Vocabulary, numbers

_MOST_LINES = 10
_STATUS = {"met": "Met", "not_met": "Not met", "not_shown": "Not proven"}


def say_results(results: Results) -> None:
    words, lead = Vocabulary(results), results.lead_model
    for sentence in results.provenance.inferred:
        say(f"Inferred: {sentence}")
    among = f", first of {len(results.models)}" if results.ranking else ""
    say(f"{words.model(lead)}{among}, on {words.counted(results.design.cases)}, with {words.level} ranges:")
    for key in results.headline:
        if estimate := results.estimate(lead, key):
            say(f"  {words.metric(key):32} {words.value(estimate):>10}  {words.range(estimate):22} {estimate.verdict}")
    _say_some([_rival_line(words, rival) for rival in results.ranked_models[1:]])
    _say_some([f"Warning: {f.title} {f.text}" for f in results.findings if f.severity == "warning"])
    _say_some([f"Note: {n.title} {n.text} {n.next_step}" for n in results.notes if n.severity == "note"])
    _say_some(
        [
            f"{_STATUS[r.status]}: {r.metric} {r.operator} {numbers.as_given(r.bound)}"
            f" ({', '.join(filter(None, [words.model(r.model), words.subset(r.subset)]))})"
            for r in sorted(results.requirements, key=lambda r: r.status == "met")
        ]
    )


def _rival_line(words: Vocabulary, rival: str) -> str:
    results = words.results
    estimate, comparison = (
        results.estimate(rival, results.primary),
        results.comparison(results.lead_model, rival, results.primary),
    )
    assert estimate and comparison
    standing = {"equivalent": "equivalent to", "undecided": "not told apart from"}.get(comparison.outcome, "behind")
    score = f"{words.metric_in_sentence(results.primary)} {words.value(estimate)} ({words.range(estimate)})"
    return f"{words.model(rival)}: {score}, {standing} {words.model(results.lead_model)}"


def say_written(paths: Sequence[Path]) -> None:
    say(f"Wrote {', '.join(map(str, paths))}")


def _say_some(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_LINES]:
        say(line)
    if len(lines) > _MOST_LINES:
        say(f"... and {len(lines) - _MOST_LINES} more in the report.")
