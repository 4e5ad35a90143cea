"""Rankings across folds, and the allowance for their shared training data."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.neighbors import KNeighborsRegressor

import reportgen
from reportgen.inference.families.stratified import (
    StratifiedAuc,
    StratifiedAveragePrecision,
    StratifiedOrder,
    precision_by_chance,
)

RNG = np.random.default_rng(0)
FOLD = np.arange(400) // 80
TRUTH = (RNG.random(400) < 0.15 + 0.17 * FOLD).astype(int)
NOISE = RNG.standard_normal(400).round(1)
WEIGHTS = RNG.uniform(0.5, 2, 400)
RANKINGS = ["roc_auc", "average_precision"]


def audit(score, truth=TRUTH, fold=FOLD, metrics=RANKINGS, **options):
    return reportgen.audit(truth=truth, prob=score, fold=fold, metrics=metrics, resamples=200, **options).results


def overall(results, metric):
    return results.estimate(results.lead_model, metric)


def finding(results, code):
    return next((found for found in results.findings if found.code == code), None)


def mean_of_folds(metric, score, weights):
    parts = [(TRUTH[k == FOLD], score[k == FOLD], weights[k == FOLD]) for k in range(5)]
    if metric == "roc_auc":
        shares = [(w @ y) * (w @ (1 - y)) for y, _, w in parts]
        return np.average([roc_auc_score(y, s, sample_weight=w) for y, s, w in parts], weights=shares)
    shares = [w @ y for y, _, w in parts]
    return np.average([average_precision_score(y, s, sample_weight=w) for y, s, w in parts], weights=shares)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
def test_a_score_that_only_knows_its_fold_does_not_beat_guessing(weights):
    score = NOISE + 2 * FOLD
    results = audit(score, weight=weights)
    for metric in RANKINGS:
        expected = mean_of_folds(metric, score, np.ones(400) if weights is None else weights)
        assert overall(results, metric).value == pytest.approx(expected)
    assert [comparison.outcome for comparison in results.comparisons] == ["undecided"] * 2
    assert results.design.within_folds == tuple(RANKINGS)
    pooled = roc_auc_score(TRUTH, score, sample_weight=weights)
    assert results.fold_summaries[0].pooled == pytest.approx(pooled)
    assert pooled > 0.7
    assert f"{pooled:.2f}" in finding(results, "ranked_within_folds").text


def test_scales_that_differ_are_seen_in_stratified_folds_too():
    truth, score = np.arange(400) % 2, NOISE + 2 * (np.arange(400) % 2)
    shifted, plain = (overall(audit(s, truth), "roc_auc") for s in (score + 2 * FOLD, score))
    assert shifted.value == pytest.approx(plain.value, abs=0.01)
    assert plain.value == pytest.approx(roc_auc_score(truth, score))


def test_folds_that_differ_only_in_their_base_rates_stay_pooled():
    results = audit(NOISE + TRUTH)
    assert overall(results, "roc_auc").value == pytest.approx(roc_auc_score(TRUTH, NOISE + TRUTH))
    assert (results.design.within_folds, finding(results, "ranked_within_folds")) == ((), None)


def test_all_models_are_ranked_alike_when_one_is_distorted():
    score = (10 * NOISE).round() + 10 * TRUTH
    results = audit({"plain": score, "shifted": score - 30 * FOLD})
    assert results.comparison("plain", "shifted", "roc_auc").difference == 0


def test_leave_one_out_leaves_no_pair_and_blames_no_reversed_score():
    truth = TRUTH[:: 400 // 40]
    results = audit((truth.sum() - truth) / 39, truth, np.arange(40))
    assert [(overall(results, key).value, overall(results, key).reasons[0].cause) for key in RANKINGS] == [
        (None, "no_pairs")
    ] * 2
    assert finding(results, "reversed_score") is None
    assert "0.00" in finding(results, "no_pairs_in_folds").text


def test_a_cut_off_for_all_folds_is_not_chosen_from_unlike_scores():
    estimate = overall(audit(NOISE + 2 * FOLD, metrics=["recall_at_specificity@0.9"]), "recall_at_specificity@0.9")
    assert (estimate.value, estimate.reasons[0].cause) == (None, "unlike_folds")


def test_clusters_that_each_fill_a_fold_keep_their_variance():
    cluster = np.arange(400) // 20
    score = NOISE + 3 * TRUTH * (cluster % 2) + 3 * cluster
    plain, clustered = (overall(audit(score, fold=cluster, cluster=c), "roc_auc") for c in (None, cluster))
    assert clustered.se > 1.3 * plain.se


def test_a_trend_across_folds_is_no_correlation():
    truth, predicted = FOLD + RNG.standard_normal(400), FOLD + NOISE
    results = reportgen.audit(truth=truth, pred=predicted, fold=FOLD, metrics=["pearson"], resamples=200).results
    dummies = np.eye(5)[FOLD]
    residuals = [values - dummies @ np.linalg.lstsq(dummies, values, rcond=None)[0] for values in (truth, predicted)]
    assert overall(results, "pearson").value == pytest.approx(stats.pearsonr(*residuals).statistic)


@pytest.mark.parametrize(("kind", "metric"), [(StratifiedAuc, RANKINGS[0]), (StratifiedAveragePrecision, RANKINGS[1])])
def test_influence_values_and_resamples_follow_the_weights(kind, metric):
    score = NOISE + TRUTH
    statistic = kind([StratifiedOrder(TRUTH == 1, score, FOLD, WEIGHTS)])
    for row in (0, 7, 150, 399):
        nudged = WEIGHTS + 1e-6 * (np.arange(400) == row)
        slope = (mean_of_folds(metric, score, nudged) - mean_of_folds(metric, score, WEIGHTS)) / 1e-6
        assert statistic.influence()[row] == pytest.approx(400 * slope, rel=1e-3)
    redrawn = RNG.integers(1, 4, 400).astype(float)
    assert statistic.terms[0].on_all_rows(400, redrawn) == pytest.approx(mean_of_folds(metric, score, redrawn))


def test_the_baseline_of_average_precision_is_that_of_a_shuffle_within_folds():
    orders = [StratifiedOrder(TRUTH == 1, RNG.random(400), np.arange(400) // 8) for _ in range(400)]
    shuffled = np.mean([StratifiedAveragePrecision([order]).value for order in orders])
    assert precision_by_chance(orders[0]) == pytest.approx(shuffled, abs=0.004)


def test_only_a_stable_learner_gets_a_narrower_interval():
    X = RNG.standard_normal((300, 4))
    y = X[:, 0] + RNG.standard_normal(300)
    models = {"stable": Ridge(), "unstable": KNeighborsRegressor(1)}
    results = reportgen.cross_validate(models, X, y, metrics=["mae"], resamples=200).results
    stable, unstable = (results.estimate(name, "mae") for name in models)
    assert (stable.high - stable.low) / (2 * 1.96 * stable.se) < 1.25
    assert (unstable.high - unstable.low) / (2 * 1.96 * unstable.se) > 1.3
    assert stable.fold_discount < 1.2 < 1.6 < unstable.fold_discount <= 2
