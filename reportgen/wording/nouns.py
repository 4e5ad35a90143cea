"""The singular and plural of the reader's own nouns."""

import re
from functools import cache

# Endings that mark a noun's number, each with the other number's. Inflection libraries turn "slice" into "slouse".
_PLURALS = (
    (r"people$", "person"),
    (r"children$", "child"),
    (r"\b(wo)?men$", r"\1man"),
    (r"(?<=..)ies$", "y"),
    (r"(?<=ss|ch|sh)es$", ""),
    (r"(?<![siu])s$", ""),
)
_SINGULARS = (
    (r"person$", "people"),
    (r"child$", "children"),
    (r"\b(wo)?man$", r"\1men"),
    (r"(?<![aeiou])y$", "ies"),
    (r"sis$", "ses"),
    (r"(s|x|ch|sh)$", r"\1es"),
    (r"$", "s"),
)


@cache
def noun_forms(noun: str) -> tuple[str, str]:
    """From a unit in either number, or both as "fetus/fetuses"."""
    singular, slash, plural = noun.partition("/")
    if slash:
        return singular.strip(), plural.strip()
    for pattern, other in _PLURALS:
        if re.search(pattern, noun):
            return re.sub(pattern, other, noun), noun
    pattern, other = next(rule for rule in _SINGULARS if re.search(rule[0], noun))
    return noun, re.sub(pattern, other, noun)
