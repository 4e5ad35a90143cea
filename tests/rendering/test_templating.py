from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from reportgen import InputError
from reportgen.rendering import render_html, save
from reportgen.results import Words

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>'


@pytest.fixture
def folder(tmp_path):
    def make(files):
        for name, text in files.items():
            (tmp_path / "house" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "house" / name).write_text(text, encoding="utf-8")
        return tmp_path / "house"

    return make


def test_a_folder_adds_a_logo_a_style_and_a_line(results, page, words, folder):
    summary = '{% include "default/sections/summary.html" %}<p>Approved for {{ say.counted(results.rows.used) }}.</p>'
    house = folder({"logo.svg": LOGO, "house.css": "h1 { color: teal; }", "sections/summary.html": summary})
    made = page(results("counts"), templates=house)
    assert made.select_one("img.logo")["src"].startswith("data:image/svg+xml")
    assert made.style.string.strip().endswith("h1 { color: teal; }")
    assert words(made.select_one("#summary")).endswith("Approved for 100 cases.")
    assert made.select_one("#summary .answer")


@pytest.mark.parametrize("files", [["parts.html"], ["report.html", "headings.html"], ["style.css"]])
def test_files_copied_from_version_0_1_keep_the_figures_and_the_notes(results, tmp_path, files):
    with ZipFile(Path(__file__).with_name("house_style_0.1.zip")) as templates:
        templates.extractall(tmp_path, files)
    noted = replace(results("counts"), words=Words(notes="# Sign-off"))
    made = BeautifulSoup(render_html(noted, templates=tmp_path), "html.parser")
    shown = [len(figure.select("img[src^='data:image/svg'], svg[display=block]")) for figure in made.select("figure")]
    assert shown == [1, 1]
    assert made.select_one(".notes h2").string == "Sign-off"


def test_a_house_style_stays_light_unless_it_asks(results, page, folder):
    def is_dark(css):
        return "color-scheme: dark" in page(results("counts"), templates=folder({"house.css": css})).style.string

    assert not is_dark("h1 { color: navy; }")
    assert is_dark('{% include "dark.css" %}')


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"sections/summary.html": "fine\n{% if %}"}, r"summary\.html fails at line 2"),
        ({"sections/summary.html": "{{ nothing }}"}, r"summary\.html fails at line 1: 'nothing' is undefined"),
        ({"sections/summary.html": "{{ results.__class__.__name__ }}"}, "unsafe"),
        ({"sections/summary.html": "{{ asset('../outside.svg') }}"}, "no file"),
        ({"sections/sumary.html": ""}, 'Did you mean "sections/summary.html"'),
    ],
)
def test_a_broken_template_is_named(results, folder, tmp_path, files, message):
    (tmp_path / "outside.svg").write_text(LOGO)
    with pytest.raises(InputError, match=message):
        render_html(results("counts"), summary=True, templates=folder(files))


def test_a_missing_folder_is_refused(results, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        render_html(results("counts"), templates=tmp_path / "none")


def test_the_pdf_reads_no_file_that_a_template_points_to(results, folder, tmp_path):
    (tmp_path / "outside.svg").write_text(LOGO)
    house = folder({"sections/summary.html": f'<img alt="x" src="{(tmp_path / "outside.svg").as_uri()}">'})
    with pytest.raises(InputError, match="outside the report"):
        save(results("counts"), tmp_path / "out", summary=True, templates=house)
    assert not (tmp_path / "out").exists()


def test_a_template_for_the_paper_kit_is_refused_and_not_ignored(results, tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "main.tex").write_text("Ours.")
    with pytest.raises(InputError, match="not the paper kit"):
        render_html(results("counts"), templates=tmp_path)
