"""The sentence for each ground of a verdict."""

from reportgen.results import Estimate, Reason
from reportgen.wording import numbers
from reportgen.wording.vocabulary import Vocabulary


def reason_text(reason: Reason, estimate: Estimate, say: Vocabulary) -> str:
    count = reason.count or 0
    if reason.cause:
        is_class = reason.cause == "no_alarms" and say.results.kind.is_by_class
        return say(f"reasons.cause.{'never_answered' if is_class else reason.cause}", these=say.counted(count))
    return say(
        f"reasons.code.{'one_outcome' if reason.code == 'few_outcomes' and not count else reason.code}",
        n=round(count),
        these=say.counted(count, reason.counted or "cases", estimate.subset),
        all=say.counted(estimate.n),
        size=say.size(estimate.metric, count),
        share=numbers.share(count),
        resamples=say.results.provenance.resamples,
    )
