"""The cases needed, before there is data and after."""

import numpy as np
import pytest
from scipy import stats

import reportgen
from benchmarks import planned as study
from reportgen.inference.sizes import auc_correlation
from reportgen.rendering import render_html


def cases(**options):
    return reportgen.plan(**options).to_dict()["plan"]["cases"]


def test_the_textbook_sizes_for_a_share():
    assert cases(metric="accuracy", expect=0.5, within=0.05) == 385
    assert cases(metric="share", within=0.03) == 1068
    assert cases(metric="sensitivity", within=0.05, prevalence=0.1) == 3850


def test_a_paired_t_test_has_its_power_by_the_noncentral_t():
    def power(n):
        return stats.nct.sf(stats.t.ppf(0.975, n - 1), n - 1, 0.5 * np.sqrt(n))

    n = cases(metric="mean", sd=2, difference=1, correlation=0.5)
    assert power(n - 1) < 0.8 <= power(n)


def test_the_correlation_of_two_aucs_is_that_of_the_placement_values():
    scores = np.random.default_rng(0).multivariate_normal([1.3, 1.3], [[1, 0.8], [0.8, 1]], 100_000)
    simulated = np.corrcoef(stats.norm.cdf(scores).T)[0, 1]
    assert auc_correlation(stats.norm.cdf(1.3 / np.sqrt(2)), 0.8) == pytest.approx(simulated, abs=0.01)


@pytest.mark.parametrize("options", [study.PLANS[1], study.PLANS[3], study.PLANS[5]])
def test_a_planned_study_has_its_precision_or_power(options):
    plan = reportgen.plan(**options).results.plan
    assert study.simulate(plan, 50 if plan.within else 300) == pytest.approx(plan.within or plan.power, rel=0.1)


@pytest.mark.parametrize("options", [*study.PLANS[1::2], {"metric": "recall", "within": 0.4}])
def test_a_plan_is_saved_and_states_its_assumptions(options, tmp_path):
    report = reportgen.plan(**options)
    loaded = reportgen.load(*report.save(tmp_path / "plan.json"), unit="question")
    assert f"{report.to_frame().cases[0]:,}" in loaded.to_dict()["answers"]["good"]
    assert "The questions are independent" in render_html(loaded.results, summary=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"within": 0.1}, "Give --metric"),
        ({"metric": "share"}, "either --within"),
        ({"metric": "share", "expect": 80, "within": 3}, "80% is 0.8"),
        ({"metric": "share", "expect": 0.98, "difference": 0.05}, "plus --difference"),
        ({"metric": "share", "within": 1e-9}, "more than"),
        ({"metric": "share", "within": 0.1, "power": 0.9}, "--power needs --difference"),
        ({"metric": "share", "expect": 0.9, "difference": 0.05, "correlation": 0.8}, "lower --correlation"),
        ({"metric": "mean", "within": 1}, "--sd"),
        ({"metric": "auc", "within": 0.1}, "--expect"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused(options, message):
    with pytest.raises(reportgen.InputError, match=message):
        reportgen.plan(**options)


def test_with_data_a_margin_needs_the_cases_that_a_plan_would():
    old, new = np.random.default_rng(0).normal(size=(2, 400))
    values = {"old": old - old.mean(), "new": new - new.mean() + 0.01}
    test = reportgen.mean(value=values, margin="mean=0.1", resamples=200).results.comparisons[0]
    planned = cases(metric="mean", sd=np.std(old - new), difference=0.1, correlation=0.5)
    assert test.needed.cases == pytest.approx(planned, rel=0.07)
