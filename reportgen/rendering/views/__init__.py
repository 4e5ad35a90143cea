"""What each section shows and says. A module picks its records, and words them as blocks from the catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from reportgen.rendering.views import (
    appendix,
    certainty,
    comparison,
    datasets,
    folds,
    follow_up,
    forecasts,
    groups,
    impact,
    judged,
    performance,
    planning,
    probabilities,
    requirements,
    runs,
    sites,
    summary,
)
from reportgen.rendering.views.blocks import Block, Heading, Paragraph, SectionKind
from reportgen.results import Finding, Results
from reportgen.wording import Vocabulary

# In the report's order, except that those which the user asked for come first.
_KINDS: tuple[SectionKind[Any], ...] = (
    requirements.SECTION,
    comparison.SECTION,
    judged.SECTION,
    sites.SECTION,
    follow_up.SECTION,
    performance.SECTION,
    forecasts.FORECASTS,
    forecasts.INTERVALS,
    certainty.SECTION,
    runs.SECTION,
    folds.SECTION,
    probabilities.SECTION,
    groups.SECTION,
    appendix.SECTION,
)
# Beyond this many findings of one kind, the rest are told by their titles alone.
_MOST_ALIKE = 3


@dataclass(frozen=True)
class Section:
    key: str
    number: int
    view: object
    heading: str
    blocks: Sequence[Block] = ()
    #: Those that belong here, and that its own text does not tell.
    findings: tuple[Finding, ...] = ()
    #: Whether it is told from the development sample, in a report that leads with a test set.
    is_of_development: bool = False
    #: In sections/, where it is not the one named after the key.
    template: str = ""

    @property
    def has_warnings(self) -> bool:
        return any(finding.severity == "warning" for finding in self.findings)


def outline(results: Results) -> list[Section]:
    """The sections that have something to say, in order."""
    results = results.audited
    say = Vocabulary(results)
    if results.plan:
        page = planning.view(say, results.plan)
        return [Section("summary", 1, page, say("summary.heading"), page.blocks, template="impact")]
    if results.impact_ratios:
        return _impact_outline(say)
    if results.datasets:
        return _datasets_outline(say)
    kinds = sorted(_KINDS, key=lambda kind: not kind.is_asked(kind.source(results)))
    shown = [(kind, *found) for kind in kinds if (found := _view(kind, results))]
    keys = {kind.key for kind, _, _ in shown}
    sections = [Section("summary", 1, summary.view(results), say("summary.heading"))]
    for number, (kind, source, view) in enumerate(shown, start=2):
        findings = tuple(
            finding
            for finding in results.findings
            if (finding.section if finding.section in keys else "appendix") == kind.key
            if finding.code not in kind.tells or finding.model not in (None, results.lead_model)
        )
        heading, *blocks = kind.blocks(view, Vocabulary(source))
        assert isinstance(heading, Heading)
        # Findings follow the opening paragraph.
        blocks[1:1] = _finding_paragraphs(say, findings)
        if source is not results and kind is not folds.SECTION:
            blocks.insert(0, Paragraph([say("holdout.of_development")], style="small"))
        sections.append(Section(kind.key, number, view, heading.text, blocks, findings, source is not results))
    return sections


def _impact_outline(say: Vocabulary) -> list[Section]:
    view = impact.view(say)
    sections = [Section("summary", 1, view, say("summary.heading"), view.page_one, template="impact")]
    if view.further:
        sections.append(Section("categories", 2, view, say("impact.table.more"), view.further))
    heading = say("impact.methods.heading")
    return [*sections, Section("appendix", len(sections) + 1, view, heading, view.method, template="impact_method")]


def _datasets_outline(say: Vocabulary) -> list[Section]:
    view = datasets.view(say)
    sections = [Section("summary", 1, view, say("summary.heading"), view.page_one, template="impact")]
    for key, (heading, blocks) in view.sections.items():
        sections.append(Section(key, len(sections) + 1, view, heading, blocks, template="datasets"))
    heading = say("datasets.method.heading")
    return [*sections, Section("appendix", len(sections) + 1, view, heading, view.method, template="datasets_method")]


def _view(kind: SectionKind[Any], results: Results) -> tuple[Results, object] | None:
    """What a test set cannot tell is told from the development sample."""
    for source in (kind.source(results), results.whole):
        if (view := kind.view(source)) is not None:
            return source, view
    return None


def _finding_paragraphs(say: Vocabulary, findings: Sequence[Finding]) -> list[Paragraph]:
    codes = [finding.code for finding in findings]
    paragraphs = []
    for _, group in groupby(sorted(findings, key=lambda f: codes.index(f.code)), key=lambda f: f.code):
        alike = list(group)
        in_full = alike if len(alike) <= _MOST_ALIKE else alike[:1]
        for finding in in_full:
            lead = say("summary.warning", title=finding.title) if finding.severity == "warning" else finding.title
            others = [other.title for other in alike[len(in_full) :]]
            sentences = [finding.text, finding.next_step if finding is alike[0] else "", *others]
            paragraphs.append(Paragraph(sentences, lead, f"finding {finding.severity}"))
    return paragraphs
