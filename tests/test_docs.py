"""The manual's examples run, and it names everything that the product offers."""

import re
import shlex
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from reportgen import limits
from reportgen.cli import main
from reportgen.metrics import METRICS

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def blocks(page, language):
    return [textwrap.dedent(block) for block in re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "samples").symlink_to(ROOT / "samples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["README.md", "guide.md"])
def test_the_examples_run(clone, page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("reportgen ")]
    assert commands
    for command in commands:
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == 0, (command, result.output)
    for code in blocks(page, "python"):
        exec(code, {})


def test_the_example_configuration_is_accepted(clone):
    Path("c.toml").write_text(blocks("reference.md", "toml")[0])
    rows = [f"{i % 2},0.{i % 7 + 1},0.{3 + 4 * (i % 2)},{i // 2}" for i in range(200)]
    Path("p.csv").write_text("\n".join(["outcome,old,new,patient", *rows]))
    result = CliRunner().invoke(main, ["audit", "p.csv", "--config", "c.toml", "-o", "r.json"])
    assert "Met: recall >= 0.8 (new)" in result.output


def test_every_metric_is_in_the_reference():
    assert not [key for key in METRICS if not re.search(f"`{key}[`@]", PAGES["reference.md"])]


def test_every_finding_and_limit_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "reportgen").rglob("*.py"))
    codes = set(re.findall(r'\b(?:Finding|Note)\(\s*"(\w+)"', source))
    assert len(codes) > 20
    assert not [code for code in codes if not any(f"`{code}`" in page for page in PAGES.values())]
    for limit in (limits.ROWS, limits.COLUMNS, limits.CLASSES, limits.MODELS, limits.RESAMPLES):
        assert f"{limit:,} |" in PAGES["inputs.md"]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])
    assert not [target for target in targets if not (folder / target).exists()]
