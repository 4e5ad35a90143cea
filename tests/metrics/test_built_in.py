"""The metrics that are only resampled or take a parameter, against NumPy, SciPy and scikit-learn."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import reportgen
from reportgen.metrics import METRICS


def values(**options):
    return {e.metric: e.value for e in reportgen.audit(**options, resamples=200).results.estimates if not e.subset}


@pytest.mark.parametrize("seed", range(3))
def test_quantiles_and_correlations(seed):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=101 + seed).round(1)
    predicted = (truth + rng.standard_t(4, len(truth))).round(1)
    expected = {
        "median_absolute_error": metrics.median_absolute_error(truth, predicted),
        "error_quantile@0.93": np.quantile(np.abs(truth - predicted), 0.93),
        "pearson": stats.pearsonr(truth, predicted).statistic,
        "spearman": stats.spearmanr(truth, predicted).statistic,
    }
    assert values(truth=truth, pred=predicted, task="regression", metrics=list(expected)) == pytest.approx(expected)


@pytest.mark.parametrize("digits", [1, 6])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_best_rates_over_cut_offs(digits, is_weighted):
    rng = np.random.default_rng(digits)
    truth, weight = np.arange(200) % 2, rng.uniform(1, 3, 200) if is_weighted else None
    scores = stats.norm.cdf(rng.normal(truth)).round(digits)
    false_alarms, recall, _ = metrics.roc_curve(truth, scores, sample_weight=weight, drop_intermediate=False)
    expected = {
        "recall_at_specificity@0.8": recall[false_alarms <= 0.2].max(),
        "specificity_at_recall@0.9": 1 - false_alarms[recall >= 0.9].min(),
    }
    assert values(truth=truth, prob=scores, weight=weight, metrics=list(expected)) == pytest.approx(expected)


def test_top_accuracy_with_ties_and_its_baseline():
    rng = np.random.default_rng(0)
    truth, scores = rng.choice(5, 300, p=[0.1, 0.4, 0.1, 0.3, 0.1]), rng.multinomial(10, [0.2] * 5, 300) / 10
    results = reportgen.audit(truth=truth, prob=scores, metrics="top_accuracy@2", resamples=200).results
    assert results.estimates[0].value == pytest.approx(metrics.top_k_accuracy_score(truth, scores, k=2))
    assert results.baseline("top_accuracy@2").value == pytest.approx(np.isin(truth, [1, 3]).mean())


def test_no_constant_beats_the_baseline_of_a_median_error():
    truth = np.random.default_rng(0).lognormal(size=201)
    results = reportgen.audit(truth=truth, pred=truth * 1.1, metrics="median_absolute_error", resamples=200).results
    best = min(np.median(np.abs(truth - constant)) for constant in np.linspace(0, 3, 3001))
    assert results.baseline("median_absolute_error").value == pytest.approx(best, abs=1e-3)


def test_a_key_with_a_parameter_serves_in_every_option():
    truth = np.random.default_rng(0).normal(size=400)
    results = reportgen.audit(
        truth=truth, pred=truth * 0.9, require="error_quantile@90%<1", within="error_quantile@0.90=0.5", resamples=200
    ).results
    assert [(rule.metric, rule.status) for rule in results.requirements] == [("error_quantile@0.9", "met")]
    assert results.estimate(results.lead_model, "error_quantile@0.9").within == 0.5


def test_the_architectures_recipe_adds_a_metric_that_is_not_smooth(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    recipe = re.search(r"## Adding a metric.*?```text\n(.*?)```", page, re.DOTALL)[1]
    rng = np.random.default_rng(0)
    truth = rng.normal(size=300)
    predicted = {"a": truth + rng.normal(1, 1, 300), "b": truth + rng.normal(0, 1, 300)}
    try:
        exec(recipe, {})
        report = reportgen.audit(truth=truth, pred=predicted, by={"g": np.arange(300) % 2}, resamples=200)
        report.save(tmp_path / "report.html")
    finally:
        METRICS.pop("median_error", None)
    estimate = report.results.estimate("a", "median_error")
    assert estimate.value == pytest.approx(np.median(predicted["a"] - truth))
    assert estimate.low < 1 < estimate.high
    assert report.results.comparison("a", "b", "median_error").outcome == "b"
    assert report.results.estimate("a", "median_error", {"group": {"g": "1"}}).low is not None
