"""The methods and results paragraphs: written once as plain text, then escaped and cited for each format."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reportgen.bundled import TEMPLATES
from reportgen.catalogue import describe_method
from reportgen.rendering.paper.cells import Cells, one_line, overall_estimates
from reportgen.rendering.references import REFERENCES, base_method, references_for, sources_of
from reportgen.rendering.templating import WORDING_FILTERS
from reportgen.results import Comparison, Estimate
from reportgen.wording import Vocabulary
from reportgen.wording.vocabulary import listed

# Sets off a citation's keys. `one_line` removes it from all other text.
_MARK = "\x02"


class _Verbatim(str):
    """Text that is ours, and is written as it stands."""


@dataclass(frozen=True)
class Paragraph:
    marked: str

    def written(self, escape: Callable[[str], str], cite: Callable[[list[str]], str]) -> str:
        parts = self.marked.split(_MARK)
        return "".join(cite(part.split(",")) if index % 2 else escape(part) for index, part in enumerate(parts))

    @staticmethod
    def by_author(keys: list[str]) -> str:
        return f" ({'; '.join(REFERENCES[key].short for key in keys)})"


@cache
def environment(escape: Callable[[str], str]) -> Environment:
    """Every value goes through `escape`. Braces belong to LaTeX, so values are << >> and statements <% %>."""
    jinja = Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        loader=FileSystemLoader(TEMPLATES / "paper"),
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, _Verbatim) else escape(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,
    )  # fmt: skip
    jinja.filters |= WORDING_FILTERS | {
        "listed": lambda items, most=12: listed(list(items), most),
        "verbatim": _Verbatim,
    }
    return jinja


def paragraphs_for(say: Vocabulary) -> dict[str, Paragraph]:
    results = say.results
    listed_keys = {reference.key for reference in references_for(results)}

    def cite(*keys: str) -> _Verbatim:
        known = [key for key in dict.fromkeys(keys) if key in listed_keys]
        return _Verbatim(f"{_MARK}{','.join(known)}{_MARK}" if known else "")

    overall = overall_estimates(results)
    paired = [c for c in results.comparisons if not c.subset and c.metric in (results.primary, *results.headline)]
    models = results.ranked_models
    fragile = [e.metric for e in overall if e.verdict == "fragile" and e.model in models[:3] and e.value is not None]
    context = {
        "results": results,
        "design": results.design,
        "say": say,
        "cells": Cells(say),
        "cite": cite,
        "sources": sources_of,
        "models": models,
        "model_names": [say.model(model.name) for model in results.models],
        "fragile": [say.metric_in_sentence(metric) for metric in results.headline if metric in fragile],
        "resampled": any(c.method and describe_method(c.method).family == "bootstrap" for c in paired),
        "interval_methods": _metrics_by_method(overall, "method"),
        "pair_methods": _metrics_by_method([c for c in paired if c.b is not None], "method"),
        "baseline_methods": _metrics_by_method([c for c in paired if c.b is None], "method"),
        "tests": _metrics_by_method([c for c in paired if c.test], "test"),
        "inverted": any(c.p_value is not None and not c.test for c in paired),
        "allowances": {kind for e in overall if e.method for kind in describe_method(e.method).allows_for},
    }
    paragraphs = {}
    for name in ("methods", "results"):
        text = environment(one_line).get_template(f"{name}.txt").render(context)
        paragraphs[name] = Paragraph(re.sub(r" ([,;.:])(?= |$)", r"\1", " ".join(text.split())))
    return paragraphs


def _metrics_by_method(records: Iterable[Estimate | Comparison], field: str) -> dict[str, list[str]]:
    found: dict[str, dict[str, None]] = {}
    for record in records:
        if method := getattr(record, field):
            found.setdefault(base_method(method), {})[record.metric] = None
    if "wilson_edge" in found:
        # It is Wilson's interval wherever the count is not at an edge.
        found = {"wilson_edge": found.pop("wilson", {}) | found.pop("wilson_edge"), **found}
    return {method: list(metrics) for method, metrics in found.items()}
