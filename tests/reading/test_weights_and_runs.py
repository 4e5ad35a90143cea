import numpy as np
import pandas as pd
import pytest

from reportgen.reading import ReadOptions, read_test, read_values

WEIGHTED = "id,y_true,y_pred,w\n1,1,1,2.5\n2,0,1,{}\n3,0,0,1000\n"


def test_weights_stay_as_given(read):
    assert read(WEIGHTED.format(1), weight="w").weight.tolist() == [2.5, 1, 1000]
    assert read(truth=[0, 1], pred=[1, 1], weight=np.array([3, 4])).weight.tolist() == [3, 4]
    assert read_values([1.0, 2.0], ReadOptions(weight=[3, 4])).weight.tolist() == [3, 4]


@pytest.mark.parametrize("cell", ["-1", "", "NA", "inf", "heavy"])
def test_a_faulty_weight_is_refused_by_row(refusal, cell):
    assert "row 3, column “w”" in refusal(WEIGHTED.format(cell), weight="w")


def test_rows_of_no_weight_are_left_out_even_if_incomplete(read, refusal):
    table = read(WEIGHTED.replace("0,1,{}", "0,,0"), weight="w")
    assert (table.weight.tolist(), table.truth.tolist(), table.rows_read) == ([2.5, 1000], [1, 0], 3)
    assert [(note.code, "1 of the 3 rows" in note.text) for note in table.notes] == [("zero_weights", True)]
    assert "no weight above 0" in refusal(truth=[0, 1], pred=[1, 1], weight=[0, 0])


def test_a_case_has_one_weight(read, refusal):
    long = "id,kind,y_true,y_pred,w\n1,a,1,1,2\n2,a,0,1,3\n2,b,0,0,{}\n1,b,1,0,2\n"
    assert read(long.format(3), weight="w", model_column="kind").weight.tolist() == [2, 3]
    for options in ({"model_column": "kind"}, {"id": "id"}):
        assert "row 4, column “w” has “4” for the same case" in refusal(long.format(4), weight="w", **options)


@pytest.fixture
def runs():
    """Six cases, in another order in each run. Each value spells out its model, its run and its case."""
    rows = [
        {"model": model, "seed": seed, "id": case, "y_true": case + 0.5, "y_pred": base + seed + case / 10}
        for model, base, seeds in (("a", 100, (1, 2, 10)), ("b", 200, (2, 7)))
        for seed in seeds
        for case in np.roll(np.arange(6), seed - 1)
    ]
    return pd.DataFrame(rows)


def check_runs(table):
    assert {model.name: [run.name for run in model.runs] for model in table.models} == {
        "a": ["1", "2", "10"],
        "b": ["2", "7"],
    }
    for model, base in zip(table.models, (100, 200), strict=True):
        assert model.values.tolist() == model.runs[0].values.tolist()
        for run in model.runs:
            assert run.values == pytest.approx(base + int(run.name) + np.arange(6) / 10)


def test_runs_of_a_long_file(read, runs):
    table = read(runs, run="seed")
    check_runs(table)
    assert (table.case, table.notes, len(table.take(np.arange(2)).models[1].runs[1].values)) == (None, (), 2)
    check_runs(read_values(runs, ReadOptions(value="y_pred", run="seed")))
    check_runs(read_test(runs, ReadOptions(run="seed"), table))


def test_runs_of_a_wide_file_and_of_a_file_for_each_model(read, runs):
    wide = runs.pivot(index=["seed", "id", "y_true"], columns="model", values="y_pred").reset_index()
    check_runs(read(wide, pred=["a", "b"], run="seed"))
    check_runs(read({name: rows.drop(columns="model") for name, rows in runs.groupby("model")}, run="seed"))


def test_a_model_s_cut_off_serves_all_its_runs(read):
    data = {"y_true": [0, 1, 0, 1], "a": [0.2, 0.4, 0.35, 0.9], "b": [0.1, 0.9, 0.5, 0.7], "seed": [1, 1, 2, 2]}
    models = read(data, prob=["a", "b"], run="seed", threshold=[0.3, 0.8]).models
    assert [[run.labels.tolist() for run in model.runs] for model in models] == [[[0, 1], [1, 1]], [[0, 1], [0, 0]]]


def test_every_run_covers_every_case(refusal, runs):
    assert "but not in the run “7” of the model “b”" in refusal(runs[:-1], run="seed")
    assert "names no run" in refusal(runs.assign(seed=runs.seed.mask(runs.index == 3)), run="seed")
