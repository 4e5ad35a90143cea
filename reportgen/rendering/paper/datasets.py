"""The kit for several data sets: the table, the pairs, and the two paragraphs."""

from collections.abc import Callable

from reportgen.rendering.error_bars import error_bar_sentences
from reportgen.rendering.paper.cells import Bold
from reportgen.rendering.paper.tables import Table
from reportgen.results.datasets import Standings
from reportgen.wording import Vocabulary, datasets
from reportgen.wording.answers import answers_for
from reportgen.wording.datasets import Panel

#: The characters of small type that a line holds, beside its rows' names.
_LINE = 90


def tables_for(say: Vocabulary) -> list[Table]:
    """The primary metric's are named datasets and pairs. A table too wide for the page goes on in datasets_2."""
    tables = []
    for index, standings in enumerate(datasets.study(say).standings):
        suffix = f"_metric_{index + 1}" if index else ""
        tables += _of_datasets(say, standings, f"datasets{suffix}")
        if standings.pairs:
            panel = datasets.pairs_panel(say, standings)
            caption = say("datasets.pairs.caption", metric=datasets.metric_name(say, standings.metric))
            note = " ".join(datasets.pairs_notes(say, standings))
            tables.append(Table(f"pairs{suffix}", caption, panel.header, _rows(panel), 2, note))
    return tables


def _of_datasets(say: Vocabulary, standings: Standings, key: str) -> list[Table]:
    panels, caption = datasets.panels(say, standings, _LINE), datasets.caption(say, standings)
    note, tables = " ".join(datasets.notes(say, standings)), []
    for part, panel in enumerate(panels, 1):
        of_parts = [say("datasets.table.part", part=part, parts=len(panels))] if len(panels) > 1 else []
        name = f"{key}_{part}" if part > 1 else key
        tables.append(Table(name, " ".join(caption + of_parts), panel.header, _rows(panel), 1, note))
    return tables


def _rows(panel: Panel) -> list[list[str]]:
    return [[Bold(entry.text) if entry.is_bold else entry.text for entry in row] for row in panel.rows]


def methods_sentences(say: Vocabulary, cite: Callable[..., str]) -> list[str]:
    version = say.results.provenance.versions.get("reportgen", "")
    return [*error_bar_sentences(say, cite), say("datasets.method.software", version=version)]


def results_sentences(say: Vocabulary) -> list[str]:
    answers = answers_for(say)
    return [answers.good.text, *answers.sure.support]
