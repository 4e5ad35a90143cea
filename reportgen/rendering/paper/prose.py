"""The methods and results paragraphs: written once as plain text, then escaped and cited for each format."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reportgen.bundled import TEMPLATES
from reportgen.rendering.paper.cells import one_line
from reportgen.rendering.paper.methods import methods_sentences
from reportgen.rendering.paper.outcomes import results_sentences
from reportgen.rendering.references import REFERENCES, references_for
from reportgen.rendering.templating import WORDING_FILTERS
from reportgen.wording import Vocabulary

# Sets off a citation's keys. `one_line` removes it from all other text.
_MARK = "\x02"
_CITATION = re.compile(f"{_MARK}((?:(?:{'|'.join(REFERENCES)}),?)+){_MARK}")


class _Verbatim(str):
    """Text that is ours, and is written as it stands."""


@dataclass(frozen=True)
class Paragraph:
    marked: str

    def written(self, escape: Callable[[str], str], cite: Callable[[list[str]], str]) -> str:
        parts = enumerate(_CITATION.split(self.marked))
        return "".join(cite(part.split(",")) if index % 2 else escape(one_line(part)) for index, part in parts)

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
    jinja.filters |= WORDING_FILTERS | {"verbatim": _Verbatim}
    return jinja


def paragraphs_for(say: Vocabulary) -> dict[str, Paragraph]:
    listed_keys = {reference.key for reference in references_for(say.results)}

    def cite(*keys: str) -> str:
        known = [key for key in dict.fromkeys(keys) if key in listed_keys]
        return f"{_MARK}{','.join(known)}{_MARK}" if known else ""

    sentences = {"methods": methods_sentences(say, cite), "results": results_sentences(say)}
    return {name: Paragraph(" ".join(each)) for name, each in sentences.items()}
