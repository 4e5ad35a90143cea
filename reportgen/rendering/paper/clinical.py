"""The paper's sentences on follow-up and on sites."""

from collections.abc import Callable, Iterator

from reportgen.inference.constants import FEWEST_SITES_TO_PREDICT
from reportgen.wording import Vocabulary
from reportgen.wording.answers.sites import digits_of, summaries
from reportgen.wording.follow_up import slots

_MOST_SUMMARIES = 3


def methods(say: Vocabulary, cite: Callable[..., str]) -> Iterator[str]:
    results = say.results
    if follow_up := results.follow_up:
        told = slots(say, follow_up)
        if follow_up.censored:
            yield say("follow_up.paper.method", weights=cite("graf1999"), errors=cite("blanche2013"), **told)
        else:
            yield say("follow_up.paper.complete", **told)
        if results.estimate(results.lead_model, "c_index"):
            yield say("follow_up.paper.c_index", cite=cite("harrell1982"))
    if results.sites:
        cited = {"scales": cite("snell2018"), "interval": cite("hartung2001"), "prediction": cite("higgins2009")}
        yield say("sites.paper.method", **cited)


def outcomes(say: Vocabulary) -> Iterator[str]:
    found = [across for across in summaries(say) if across.new_low is not None][:_MOST_SUMMARIES]
    for across in found:
        digits = digits_of(say, across)
        clause = say(
            "sites.paper.outcome",
            sites=say("sites.count", n=across.count),
            metric=say.metric_of(across.metric, across.model),
            value=digits.value(across.value),
            span=digits.range(across.low, across.high),
            new=digits.range(across.new_low, across.new_high),
        )
        yield say("answers.join.alone", clause=clause)
    if any(across.count < FEWEST_SITES_TO_PREDICT for across in found):
        yield say("sites.paper.few")
