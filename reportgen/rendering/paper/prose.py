"""The methods and the results: written once as plain text, then escaped and cited for each format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import starmap

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reportgen.bundled import TEMPLATES
from reportgen.rendering.error_bars import error_bar_sentences
from reportgen.rendering.paper import datasets, impact
from reportgen.rendering.paper.cells import Bold, one_line
from reportgen.rendering.paper.methods import methods_paragraphs, software
from reportgen.rendering.paper.outcomes import results_sentences
from reportgen.rendering.references import REFERENCES
from reportgen.rendering.templating import WORDING_FILTERS
from reportgen.wording import Vocabulary

# Sets off a citation's keys. `one_line` removes it from all other text.
_MARK = "\x02"
_CITATION = re.compile(f"{_MARK}((?:(?:{'|'.join(REFERENCES)}),?)+){_MARK}")


class _Verbatim(str):
    """Text that is ours, and is written as it stands."""


@dataclass(frozen=True)
class Prose:
    #: The paragraphs, with their citations marked.
    marked: Sequence[str]

    @property
    def cited(self) -> set[str]:
        return {key for each in self.marked for keys in _CITATION.findall(each) for key in keys.split(",")}

    def written(self, escape: Callable[[str], str], cite: Callable[[list[str]], str]) -> str:
        """With a blank line between paragraphs."""

        def piece(index: int, text: str) -> str:
            return cite(text.split(",")) if index % 2 else escape(one_line(text))

        return "\n\n".join("".join(starmap(piece, enumerate(_CITATION.split(each)))) for each in self.marked)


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
    jinja.filters |= WORDING_FILTERS | {"verbatim": _Verbatim}
    jinja.tests["bold"] = lambda cell: isinstance(cell, Bold)
    return jinja


def paragraphs_for(say: Vocabulary) -> dict[str, Prose]:
    def cite(*keys: str) -> str:
        return f"{_MARK}{','.join(REFERENCES[key].key for key in dict.fromkeys(keys))}{_MARK}" if keys else ""

    if say.results.impact_ratios:
        methods, results = [list(impact.methods(say, cite))], list(impact.outcomes(say))
    elif say.results.datasets:
        methods, results = [[*error_bar_sentences(say, cite), software(say)]], datasets.outcomes(say)
    else:
        methods, results = methods_paragraphs(say, cite), results_sentences(say)
    return {"methods": Prose([" ".join(each) for each in methods if each]), "results": Prose([" ".join(results)])}
