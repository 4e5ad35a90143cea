import subprocess
import sys

import pandas as pd
import pytest

import reportgen
from reportgen.demos import DEMOS
from reportgen.reading import ReadOptions, read_predictions

OF_ONE_DATASET = [name for name, demo in DEMOS.items() if "dataset" not in demo.options]


@pytest.mark.parametrize("name", OF_ONE_DATASET)
def test_each_demo_uses_all_of_its_sample_and_names_every_model(name):
    demo = DEMOS[name]
    results = reportgen.audit(demo.path, resamples=200, **demo.options).results
    assert results.rows.used == len(pd.read_csv(demo.path))
    assert [results.words.names[model.name] for model in results.models] == demo.options["name"]


@pytest.mark.parametrize("name", OF_ONE_DATASET)
def test_each_sample_reads_with_no_flags(name):
    options = DEMOS[name].options
    table = read_predictions(DEMOS[name].path, ReadOptions())
    assert len(table.models) == len(options["name"])
    assert (table.task == "regression", table.fold is not None) == ("pred" in options, "fold" in options)


def test_every_sample_is_described_and_each_demos_has_a_licence():
    folder = DEMOS["yeast"].path.parent
    described, _, licences = (folder / "README.md").read_text(encoding="utf-8").partition("## Sources and licences")
    assert all(f"`{path.name}`" in described for path in (*folder.glob("*.csv"), *folder.glob("*.parquet")))
    assert all(f"| `{demo.path.name}` |" in licences for demo in DEMOS.values())


def test_listing_the_demos_loads_no_heavy_library():
    code = "import sys, reportgen.demos; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
