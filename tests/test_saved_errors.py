"""The file of the worst cases."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import reportgen
from reportgen.errors import InputError


@pytest.fixture
def worst(tmp_path):
    def run(*data, analysis=reportgen.audit, **options):
        report = analysis(*data, save_errors=tmp_path / "worst.csv", resamples=200, **options)
        assert b"worst.csv" not in report.results.to_json() and b"case-" not in report.results.to_json()
        return pd.read_csv(tmp_path / "worst.csv")

    return run


@pytest.fixture
def frame():
    truth, noise = np.random.default_rng(0).normal(size=(2, 400))
    return pd.DataFrame({"id": [f"case-{row}" for row in range(400)], "truth": truth + 9, "pred": truth + 9 + noise})


def test_the_largest_misses_with_their_rows_in_the_file(worst, frame, tmp_path):
    frame.loc[0, "pred"] = np.nan
    frame.to_csv(tmp_path / "in.csv", index=False)
    found, largest = worst(tmp_path / "in.csv", drop_missing=True), (frame.pred - frame.truth).abs().nlargest(100).index
    assert found.row.tolist() == (largest + 2).tolist() and found.id.tolist() == frame.id[largest].tolist()
    mae = (frame.pred - frame.truth).abs()
    assert found["effect on mae"][0] == pytest.approx(mae.mean() - mae.drop(largest[0]).mean(), rel=0.01)


def test_it_follows_the_primary_metric_and_the_weights(worst, frame):
    weight = np.arange(400) % 7 + 1
    shares = (frame.pred / frame.truth - 1).abs()
    harm = weight * (shares - np.average(shares, weights=weight))
    assert worst(frame, primary="mape", weight=weight).id.tolist() == frame.id[harm.nlargest(100).index].tolist()
    assert worst(frame, primary="median_absolute_error").row[0] == (frame.pred - frame.truth).abs().idxmax() + 1


def test_each_model_of_a_long_file_has_its_own_rows(worst, frame):
    long = pd.concat([frame.assign(model="a"), frame.assign(model="b", pred=frame.pred[::-1].to_numpy())[::-1]])
    found = worst(long.reset_index(drop=True))
    cited = long.iloc[found.row - 1]
    assert (cited.model.tolist(), cited.id.tolist()) == (found.model.tolist(), found.id.tolist())
    assert set(found.model) == {"a", "b"}


def test_for_classes_the_most_confident_mistakes_come_first(worst):
    rng = np.random.default_rng(0)
    given = rng.uniform(size=150)
    truth = (rng.uniform(size=150) < given).astype(int)
    wrong = worst(truth=truth, prob=given, primary="accuracy")
    assert sorted(wrong.row - 1) == np.flatnonzero((given > 0.5) != truth).tolist()
    assert wrong.row[0] - 1 == np.abs(given - truth).argmax()
    without = [metrics.roc_auc_score(np.delete(truth, row), np.delete(given, row)) for row in range(150)]
    assert worst(truth=truth, prob=given).row[0] - 1 == np.argmax(without)


def test_a_perfect_model_has_no_worst_case(worst):
    assert worst(truth=["a", "b", "c"] * 5, pred=["a", "b", "c"] * 5).empty


def test_text_stays_text_in_a_spreadsheet(worst):
    columns = {"=id": ["=1+1", "@x", "c"], "truth": ["-a", "+b", "c"], "pred": ["+b", "-a", "c"]}
    found = worst(pd.DataFrame(columns), id="=id", primary="accuracy")
    assert (found["'=id"].tolist(), found.truth.tolist()) == (["'=1+1", "'@x"], ["'-a", "'+b"])


def test_cross_validation_cites_the_data_sets_rows(worst, frame, tmp_path):
    frame.loc[[3, 77], "truth"] = np.nan, 500
    frame.to_csv(tmp_path / "in.csv", index=False)
    options = {"target": "truth", "drop": "id", "drop_missing": True}
    found = worst("linear", tmp_path / "in.csv", analysis=reportgen.cross_validate, **options)
    assert found.loc[0, ["file", "row", "id"]].tolist() == ["in.csv", 79, "case-77"]


def test_it_never_replaces_an_input(frame, tmp_path):
    frame.to_csv(source := tmp_path / "in.csv", index=False)
    (tmp_path / "link.csv").symlink_to(source)
    before, both = source.read_bytes(), tmp_path / "out.csv"
    for target, message in [
        (source, "would replace"),
        (tmp_path / "link.csv", "would replace"),
        ("a.xlsx", "with .csv"),
    ]:
        with pytest.raises(InputError, match=message):
            reportgen.audit(source, save_errors=target)
    with pytest.raises(InputError, match="would replace"):
        reportgen.cross_validate("linear", source, target="truth", save_errors=source)
    with pytest.raises(InputError, match="another option names"):
        reportgen.cross_validate("linear", source, target="truth", save_errors=both, save_predictions=both)
    assert source.read_bytes() == before
