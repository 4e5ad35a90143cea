"""Data moves one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "reportgen"
STAGES = {
    "reading",
    "fitting",
    "table",
    "inference",
    "metrics",
    "analysis",
    "results",
    "tasks",
    "wording",
    "plotting",
    "rendering",
}
STAGES |= {"api", "cli", "report"}
DRAWING = {"matplotlib", "jinja2", "weasyprint"}
COMPUTING = {"pandas", "scipy", "sklearn"}
MAY_USE = {
    "inference": ({"inference", "results"}, DRAWING | {"pandas", "sklearn"}),
    "metrics": ({"metrics", "inference", "results"}, DRAWING | {"pandas", "sklearn"}),
    "results": ({"results", "tasks"}, DRAWING | COMPUTING),
    "reading": ({"reading", "table", "tasks", "results", "wording"}, DRAWING),
    "fitting": ({"fitting", "reading", "table", "tasks", "results", "wording"}, DRAWING),
    "analysis": ({"analysis", "metrics", "inference", "tasks", "table", "results"}, DRAWING | {"pandas", "sklearn"}),
    "wording": ({"wording", "results", "metrics", "inference", "tasks"}, DRAWING | COMPUTING),
    "plotting": (
        {"plotting", "wording", "results", "metrics", "inference", "tasks"},
        COMPUTING | {"jinja2", "weasyprint"},
    ),
    "rendering": ({"rendering", "plotting", "wording", "results", "metrics", "inference", "tasks"}, COMPUTING),
}


def imports_of(folder):
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("folder", MAY_USE)
def test_a_stage_imports_only_what_comes_before_it(folder):
    stages, barred = MAY_USE[folder]
    imported = list(imports_of(folder))
    assert imported
    assert {parts[1] for parts in imported if parts[0] == "reportgen"} & STAGES <= stages
    assert not {parts[0] for parts in imported} & barred


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "import reportgen; reportgen.audit(truth=[0, 1, 1], prob=[.1, .8, .4]).to_dict()",
            DRAWING | {"sklearn", "joblib"},
        ),
        ("from reportgen.cli import main; main(['--help'], standalone_mode=False)", DRAWING | COMPUTING | {"numpy"}),
    ],
)
def test_nothing_heavy_is_loaded_before_it_is_needed(code, unwanted):
    listing = subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True, check=True
    )
    assert not set(listing.stdout.decode().splitlines()[-1].split()) & unwanted
