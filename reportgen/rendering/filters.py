"""The filters that a template can use. Those that ours do not use are for a house's, copied from version 0.1."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup, escape

from reportgen.inference.methods import describe_method
from reportgen.metrics import describe_metric
from reportgen.plotting.names import without_shared_start
from reportgen.results import Interval
from reportgen.wording import numbers
from reportgen.wording.vocabulary import listed, sentence_case

_LONGEST_NAME = 32
# In steps of the last digit shown. Below this, a width is only rounding error.
_NO_WIDTH = 1e-6


def shorten(name: str, most: int = _LONGEST_NAME, among: Sequence[str] = ()) -> str:
    """Cuts from a long name the words that all its fellows begin with, then its middle, but leaves it distinct."""
    if max(map(len, (name, *among))) > most:
        name, *among = [without_shared_start(text, among) for text in (name, *among)]
    while any(other != name and _without_middle(other, most) == _without_middle(name, most) for other in among):
        most += 8
    return _without_middle(name, most)


def _without_middle(name: str, most: int) -> str:
    if len(name) <= most:
        return name
    start, end = name[: most // 2 + 1].rsplit(" ", 1)[0], name[-most // 2 :].split(" ", 1)[-1]
    return f"{start}…{end}"


def _enough_for(digits: numbers.Digits, interval: Interval) -> numbers.Digits:
    """An estimate's digits, or more where they would write a much narrower range as "10 to 10"."""
    own = numbers.digits_for(None, interval.low, interval.high, digits.percent)
    steps = (interval.high - interval.low) * 10.0 ** (digits.places + 2 * digits.percent)
    return own if _NO_WIDTH < steps < 2 else digits


def _whole_flags(text: str) -> Markup:
    """Keeps a line from breaking at the hyphens of --a-flag."""
    return Markup(re.sub(r"(?<!\S)--[a-z][a-z-]*", r'<span class="unsplit">\g<0></span>', str(escape(text))))


def _breakable(text: str) -> Markup:
    """Lets a long identifier break after its underscores, where a narrow cell would cut it anywhere."""
    return Markup(re.sub(r"\w{20,}", lambda word: word[0].replace("_", "_<wbr>"), str(escape(text))))


FILTERS: dict[str, Callable[..., Any]] = {
    "as_given": numbers.as_given,
    "breakable": _breakable,
    "enough_for": _enough_for,
    "figures": numbers.count,
    "listed": lambda items, most=4: listed(list(items), most),
    "method": describe_method,
    "metric": describe_metric,
    "p_value": numbers.p_value,
    "quote": "“{}”".format,
    "roughly": numbers.roughly,
    "sentence": sentence_case,
    "share": numbers.share,
    "shorten": shorten,
    "whole_flags": _whole_flags,
}
