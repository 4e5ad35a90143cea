import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score, median_absolute_error, roc_auc_score
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

import reportgen


def long(**scores):
    """From each model's scores, with shape (runs, cases)."""
    frames = (
        pd.DataFrame({"model": name, "seed": run, "case": np.arange(len(own)), "score": own})
        for name, runs in scores.items()
        for run, own in enumerate(runs)
    )
    return pd.concat(frames).sample(frac=1, random_state=0)


def mean(frame, role="run", **options):
    return reportgen.mean(frame, value="score", id="case", model_column="model", **{role: "seed"}, **options).to_dict()


def scores(shifts, cases=200, seed=0, noise=0.5):
    shared = np.random.default_rng(99).normal(size=cases)
    return shared + np.array(shifts)[:, None] + noise * np.random.default_rng(seed).normal(size=(len(shifts), cases))


def overall(results, metric="mean"):
    return next(e for e in results["estimates"] if e["metric"] == metric and not e["subset"])


def runs_of(patients, rows=300):
    frame, rng = patients(rows).assign(case=np.arange(rows)), np.random.default_rng(0)
    noisy = [(frame["good"] + rng.normal(0, sd, rows)).clip(0.01, 0.99) for sd in (0.05, 0.2, 0.4)]
    return [frame.assign(seed=seed, p=given) for seed, given in enumerate(noisy)]


def test_the_published_interval_is_that_of_a_two_way_analysis_of_variance():
    frame = long(a=scores([0, 0.3, -0.2, 0.1], cases=40))
    squares = anova_lm(ols("score ~ C(seed) + C(case)", frame).fit())["mean_sq"]
    total = squares["C(seed)"] + squares["C(case)"] - squares["Residual"]
    expected = stats.t.interval(
        0.95, 3 * (total / squares["C(seed)"]) ** 2, frame["score"].mean(), np.sqrt(total / 160)
    )
    estimate = overall(mean(frame))
    assert tuple(estimate["intervals"]["obuchowski_rockette"].values()) == pytest.approx(expected)
    assert estimate["se"] == pytest.approx(np.sqrt(total / 160))
    assert estimate["low"] < expected[0] < expected[1] < estimate["high"]


def test_runs_that_drown_the_cases_are_compared_by_welchs_test():
    a, b = scores([0, 1, 2, 0.5], noise=0.01), scores([2, 5, 3, 4], seed=1, noise=0.01)
    [found] = mean(long(a=a, b=b))["comparisons"]
    welch = stats.ttest_ind(*(a.mean(1), b.mean(1))[:: 1 if found["a"] == "a" else -1], equal_var=False)
    assert found["p_value"] == pytest.approx(welch.pvalue, rel=1e-3)
    assert (found["low"], found["high"]) == pytest.approx(tuple(welch.confidence_interval()), rel=1e-3)


def test_copies_of_one_run_change_nothing():
    one = scores([0])
    copies, alone = overall(mean(long(a=np.tile(one, (3, 1))))), overall(reportgen.mean(value=one[0]).to_dict())
    assert [copies[key] for key in ("value", "low", "high")] == pytest.approx(
        [alone[k] for k in ("value", "low", "high")]
    )


def test_a_model_with_one_run_is_set_against_the_others_spread():
    a, b = scores([0, 1, 2], noise=0.01), scores([3], seed=1, noise=0.01)
    [found] = mean(long(a=a, b=b))["comparisons"]
    assert found["p_value"] == pytest.approx(stats.ttest_1samp(a.mean(1), b.mean()).pvalue, rel=1e-3)


def test_each_metric_is_the_mean_of_the_runs_own(patients):
    runs = runs_of(patients)

    def worst_half(truth, given):
        return median_absolute_error(truth, given)

    metrics = ["roc_auc", "f1", reportgen.Metric(worst_half, better="lower", needs="scores")]
    options = {"truth": "truth", "prob": "p", "run": "seed", "id": "case", "resamples": 200}
    results = reportgen.audit(pd.concat(runs), metrics=metrics, **options).results
    for key, function in {
        "roc_auc": roc_auc_score,
        "f1": lambda y, p: f1_score(y, p > 0.5),
        "worst_half": worst_half,
    }.items():
        own = [function(run["truth"], run["p"]) for run in runs]
        estimate = results.estimate("p", key)
        assert [results.estimate("p", key, {"run": str(seed)}).value for seed in range(3)] == pytest.approx(own)
        assert estimate.value == pytest.approx(np.mean(own))
        assert estimate.high - estimate.low > 0.95 * np.ptp(stats.t.interval(0.95, 2, scale=stats.sem(own)))


def test_a_gate_that_one_lucky_run_passes_is_not_passed_by_the_method(patients):
    runs = runs_of(patients, 2000)
    options = {"truth": "truth", "prob": "p", "metrics": "roc_auc", "require": "roc_auc>=0.72", "resamples": 200}
    [lucky] = reportgen.audit(runs[0], **options).to_dict()["requirements"]
    method = reportgen.audit(pd.concat(runs), run="seed", id="case", **options).to_dict()
    assert (lucky["status"], method["requirements"][0]["status"]) == ("met", "not_shown")
    assert method["requirements"][0]["needed"] is None
    assert "more training runs" in method["answers"]["next"]


@pytest.mark.parametrize(("shifts", "runs_help"), [([0, 0.5, 1, -0.5], True), ([0] * 10, False)])
def test_it_says_whether_runs_or_cases_would_help(shifts, runs_help):
    [summary] = mean(long(a=scores(shifts)))["run_summaries"]
    assert (summary["with_twice_the_runs"] < summary["with_twice_the_cases"]) == runs_help
    assert (summary["run_share"] > 0.5) == runs_help


@pytest.mark.parametrize(("gaps", "outcome"), [([1, 1, 1], "higher"), ([3, -1, 1], "undecided")])
def test_a_gap_between_groups_counts_only_the_runs_disagreement_about_it(gaps, outcome):
    frame = long(a=scores([-3, 0, 3], cases=400)).assign(half=lambda f: np.where(f["case"] < 200, "east", "west"))
    frame["score"] += (frame["half"] == "east") * np.array(gaps)[frame["seed"]]
    assert mean(frame, by="half")["gaps"][0]["outcome"] == outcome


def test_repeats_that_differ_beyond_chance_are_runs():
    frame = long(a=scores([0, 0.4, -0.3]), b=scores([0.5, 0.1, 0.3], seed=1))
    as_repeats, as_runs = mean(frame, "repeat"), mean(frame)
    assert as_repeats["comparisons"][0] == pytest.approx(as_runs["comparisons"][0] | {"subset": pytest.approx({})})
    assert "repeats_as_runs" in {finding["code"] for finding in as_repeats["findings"]}


@pytest.mark.parametrize("kept", [1.0, 0.7])
def test_repeated_answers_give_the_result_of_averaging_within_each_case(kept):
    answers = (scores([0] * 4) > 0) * 1, (scores([0.1] * 4, seed=2) > 0) * 1
    frame = long(a=answers[0], b=answers[1]).pivot(index=["case", "seed"], columns="model", values="score")
    frame = frame.reset_index().sample(frac=kept, random_state=0)
    found = reportgen.mean(frame, value=["a", "b"], id="case", repeat="seed").to_dict()
    averaged = reportgen.mean(frame.groupby("case").mean(), value=["a", "b"]).to_dict()
    assert found["design"]["repeats_are"] == "answers"
    for key in ("low", "high"):
        assert overall(found)[key] == pytest.approx(overall(averaged)[key])
    assert found["comparisons"][0]["p_value"] == pytest.approx(averaged["comparisons"][0]["p_value"])


def test_repeated_labels_are_about_as_sure_as_their_average():
    is_right, truth = scores([1] * 5, cases=500, noise=1) > 0, np.arange(500) % 2
    pred = np.where(is_right, truth, 1 - truth).ravel()
    results = reportgen.audit(truth=np.tile(truth, 5), pred=pred, repeat=np.repeat(range(5), 500), metrics="accuracy")
    estimate, expected = overall(results.to_dict(), "accuracy"), stats.ttest_1samp(is_right.mean(0), 0)
    assert (estimate["low"], estimate["high"]) == pytest.approx(tuple(expected.confidence_interval()), abs=0.003)


def test_shuffled_repeats_are_matched_by_a_column_that_plainly_names_the_cases():
    frame = long(a=scores([0, 0, 0], seed=3)).drop(columns="model").rename(columns={"case": "question_id"})
    found, given = (reportgen.mean(frame, value="score", repeat="seed", **ids) for ids in ({}, {"id": "question_id"}))
    assert overall(found.to_dict()) == overall(given.to_dict())


def test_repeats_of_other_cases_are_left_apart_and_said_to_be(patients, codes):
    frame = pd.concat(patients(100, seed).assign(again=seed) for seed in range(3))
    assert "repeats_as_unmatched" in codes(
        reportgen.audit(frame, truth="truth", prob="good", repeat="again", metrics="f1")
    )
