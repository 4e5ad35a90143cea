import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def clone(tmp_path):
    source = tmp_path / "clone"
    for name in ("reportgen", "templates", "samples"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    return source


def run_demo(folder, formats):
    """With the dependencies but not the editable install, whose import hook would supply whatever the folder lacks."""
    code = (
        f"import reportgen.cli; assert reportgen.cli.__file__.startswith({str(folder)!r});"
        f"reportgen.cli.main(['demo', '--resamples', '200', '--format', {formats!r}])"
    )
    environment = os.environ | {"PYTHONPATH": sysconfig.get_path("platlib")}
    subprocess.run([sys.executable, "-S", "-c", code], cwd=folder, env=environment, check=True)
    return (folder / "report" / "report.html").read_text("utf-8")


def test_the_demo_runs_from_a_built_wheel(clone, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", clone], check=True, capture_output=True)
    zipfile.ZipFile(next((clone / "dist").glob("*.whl"))).extractall(tmp_path / "site")
    assert "ME2" in run_demo(tmp_path / "site", "html,paper")


def test_the_demo_runs_in_a_clone_whose_source_hides_the_installed_package(clone):
    assert "ME2" in run_demo(clone, "html")
