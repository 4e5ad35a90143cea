"""Every file of the paper kit."""

from dataclasses import replace

from reportgen.plotting import Figure, draw_figures
from reportgen.rendering.paper import datasets, impact, latex, plain
from reportgen.rendering.paper.cells import JournalVocabulary
from reportgen.rendering.paper.macros import macros_for
from reportgen.rendering.paper.prose import Prose, environment, paragraphs_for
from reportgen.rendering.paper.tables import tables_for
from reportgen.rendering.paper.word import word_file
from reportgen.rendering.references import references_for
from reportgen.results import Results

# Figures about the methods, or about both splits, which a test set need not repeat.
_ONCE_ONLY = ("intervals", "bootstrap", "outlook", "holdout")


def paper_files(results: Results) -> dict[str, bytes]:
    """The kit's files, by their paths inside its folder. The same results give the same bytes."""
    say = JournalVocabulary(results)
    title = results.words.title or "Evaluation results"
    make_tables = impact.tables if results.impact_ratios else datasets.tables if results.datasets else tables_for
    tables = list(make_tables(say))
    paragraphs, references = paragraphs_for(say), references_for(results)
    figures = _figures(results)
    if results.test:
        of_test = (figure for figure in _figures(results.audited) if figure.key not in _ONCE_ONLY)
        figures = [
            *(
                replace(f, key=f"test_{f.key}", caption=say("holdout.paper.test_caption", caption=f.caption))
                for f in of_test
            ),
            *(
                f
                if f.key == "holdout"
                else replace(f, caption=say("holdout.paper.development_caption", caption=f.caption))
                for f in figures
            ),
        ]
    pictures = {figure.key: figure.save("png") for figure in figures}
    texts = {
        "main.tex": _latex(
            "main", title=title, author=results.words.author, tables=tables, figures=figures, references=references
        ),
        "macros.tex": _latex("macros", macros=macros_for(say)),
        "references.bib": "\n".join(map(latex.bibtex_entry, references)),
        "references.md": "".join(f"- {plain.markdown(reference.text)}\n" for reference in references),
    }
    for name, paragraph in paragraphs.items():
        texts[f"{name}.tex"] = paragraph.written(latex.escape, latex.cite) + "\n"
        texts[f"{name}.md"] = paragraph.written(plain.markdown, Prose.by_author) + "\n"
    for table in tables:
        texts[f"tables/{table.key}.tex"] = _latex(
            "table", table=table, columns=latex.columns(table), is_long=latex.is_long(table)
        )
        texts[f"tables/{table.key}.md"] = plain.markdown_table(table)
        texts[f"tables/{table.key}.csv"] = plain.csv_table(table)
    for figure in figures:
        texts[f"figures/{figure.key}.tex"] = _latex("figure", figure=figure)
    return {
        **{name: text.encode() for name, text in texts.items()},
        **{f"figures/{figure.key}.pdf": figure.save("pdf") for figure in figures},
        **{f"figures/{key}.png": picture for key, picture in pictures.items()},
        "paper.docx": word_file(title, results.words, paragraphs, tables, figures, pictures, references),
    }


def _figures(results: Results) -> list[Figure]:
    say = JournalVocabulary(results)
    return [
        replace(figure, caption=f"{say(f'paper.figure.{kind}')} {figure.caption}")
        for key, figure in draw_figures(results, column=True).items()
        if (kind := key.split("_")[0]) not in ("glance", "teach")
    ]


def _latex(name: str, **context: object) -> str:
    return environment(latex.escape).get_template(f"{name}.tex").render(context)
