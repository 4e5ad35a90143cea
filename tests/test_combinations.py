"""Options that are used together give a sound report, and none of them goes unheeded."""

import pandas as pd
import pytest

import reportgen
from reportgen.rendering.views import outline
from tests.combinations import OF_MODELS, drawn, faults, frame, keywords, numbers, report_of

BINARY = {"truth": "event", "prob": ["pa", "pb"], "resamples": 200}


@pytest.mark.parametrize(("kind", "names"), list(drawn(seed=1, count=10)), ids=str)
def test_a_combination_is_sound_or_is_refused_by_name(kind, names, tmp_path):
    try:
        report = report_of(kind, names, tmp_path)
    except reportgen.InputError as error:
        assert any(f"--{option.replace('_', '-')}" in str(error) for option in keywords(kind, names))
    else:
        assert list(faults(report, tmp_path)) == []
        assert numbers(report) != numbers(report_of(kind, (), tmp_path))


@pytest.mark.parametrize(
    ("given", "metric"),
    [
        ({"cost_miss": 4, "cost_false_alarm": 1}, "expected_cost"),
        ({"prevalence": 0.1}, "precision_at_prevalence"),
        ({"loss": {"gap": lambda truth, risk: abs(truth - risk)}}, "gap"),
    ],
)
def test_the_metric_that_an_option_adds_has_a_table_of_data_sets(given, metric):
    results = reportgen.audit(frame(0, 1, 1), dataset="corpus", **BINARY, **given).to_dict()
    assert [table["metric"] for table in results["datasets"]["standings"]] == ["roc_auc", metric]


def test_a_report_shows_the_periods_when_a_change_over_time_is_undecided(tmp_path):
    report = report_of("numbers", ("cluster", "run", "time"), tmp_path)
    assert "neither shown nor ruled out" in repr(outline(report.results))


def test_the_worst_forecasts_are_saved_from_every_repeat(tmp_path):
    report_of("numbers", ("repeat", "save_errors", "series"), tmp_path)
    saved = pd.read_csv(tmp_path / "errors.csv")
    assert set(saved["again"]) == {0, 1}
    assert (saved["effect on relative_mae"] > 0).all()


def test_an_own_metric_in_groups_that_have_no_positives(tmp_path):
    rows = frame(0, 1, 1).assign(event=lambda rows: rows.event * (rows.ward == "ward 0"))
    report = reportgen.audit(rows, by="ward", **BINARY, **OF_MODELS["own"])
    assert list(faults(report, tmp_path)) == []


def test_the_widest_difference_is_inside_its_interval_with_follow_up(tmp_path):
    rows = frame(0, 1, 1).assign(pa=lambda rows: rows.event * 1.0, pb=0.3)
    report = reportgen.audit(rows, follow_up="months", horizon=12, by="region", metrics="recall", **BINARY)
    assert list(faults(report, tmp_path)) == []


def test_a_metric_that_can_have_no_table_is_named():
    results = reportgen.audit(frame(0, 1, 1), dataset="corpus", headline="accuracy,oe_ratio", **BINARY).to_dict()
    assert any("oe_ratio has no better side" in line for line in results["provenance"]["skipped"])


@pytest.mark.parametrize("is_cv", [False, True])
@pytest.mark.parametrize("lacking", [[], ["w", "owner", "day"]])
def test_a_test_set_that_lacks_the_weights_clusters_or_time_is_pointed_out(is_cv, lacking):
    columns = ["event", "pa", "w", "owner", "day"]
    development, test = frame(0, 1, 1)[columns], frame(1, 1, 1)[columns].assign(w=1).drop(columns=lacking)
    given = {"weight": "w", "cluster": "owner", "time": "day", "test": test, "metrics": "accuracy", "resamples": 200}
    if is_cv:
        report = reportgen.cross_validate("linear", development, "event", folds=2, **given)
    else:
        report = reportgen.audit(development, truth="event", prob="pa", **given)
    found = {finding["code"] for finding in report.to_dict()["findings"] if finding["code"].startswith("test_lacks")}
    assert found == ({"test_lacks_weights", "test_lacks_clusters", "test_lacks_time"} if lacking else set())
