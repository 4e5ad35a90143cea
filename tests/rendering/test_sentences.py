"""What the report says, given data whose right reading is known."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.rendering.templating import shorten
from reportgen.results import Rows


@pytest.fixture
def says(page, words):
    return lambda results, selector: words(page(results).select_one(selector))


def audit(**options):
    return reportgen.audit(resamples=200, **options).results


def test_accuracy_that_guessing_matches_is_the_first_thing_said(results, says):
    answer = says(results("cells"), ".answer")
    assert answer.startswith("The model is right 96.8% of the time, but always answering “negative” is right 96.6%")
    assert "found 7 of the 51" in answer
    assert "4 false alarms" in answer


def test_that_comes_before_the_winner_of_a_comparison(says):
    truth = np.arange(400) < 8
    answer = says(audit(truth=truth, pred={"a": np.arange(400) < 1, "b": np.arange(400) % 2 == 0}), ".answer")
    assert answer.startswith("“a” is right 98.2% of the time, but always answering")
    assert "“a” is better than “b”" in answer


@pytest.mark.parametrize("order", [("close", "far"), ("far", "close")])
def test_the_lower_error_wins_by_a_positive_lead_in_either_order(says, order):
    truth = np.arange(300.0)
    misses = {"close": np.resize([1, -1, 1.5, -0.5], 300), "far": np.resize([3, -4, -2, 3], 300)}
    results = audit(truth=truth, pred={name: truth + misses[name] for name in order}, task="regression")
    assert says(results, ".answer").startswith("“close” is better than “far” on average miss (MAE), by 2.0")
    assert "(plausibly 1." in says(results, ".answer")
    assert says(results, "#comparison tbody td").startswith("−2.0")


def test_an_undecided_comparison_is_not_called_a_tie(results, says):
    assert says(results("mean"), ".answer").startswith("This sample cannot tell whether “new” or “old” is higher")
    assert "better" not in says(results("mean"), ".answer")


def test_a_forecast_that_beats_only_the_naive_one_says_so(results, says):
    assert "not clearly better than always predicting one typical value" in says(results("forecast"), ".answer b")
    assert "It does beat repeating the last value." in says(results("forecast"), ".answer")


def test_page_one_counts_the_rows_left_out(results, says):
    assert "3 of 103 rows left out" in says(replace(results("counts"), rows=Rows(103, 100)), ".subtitle")


def test_requirements_head_page_one_with_the_failures_first(results, page, words):
    required = page(results("everything")).select_one("header + .required")
    assert words(required.select_one(".item")).startswith("Not met: Recall at least 80%")


def test_a_perfect_score_is_not_called_certain(says):
    truth = np.arange(20) < 8
    results = audit(truth=truth, pred=truth)
    assert "plausibly 84% to 100%" in says(results, ".answer")
    assert "both fail" in says(results, "#certainty")


def test_a_small_group_is_listed_as_too_few_to_tell(says):
    truth = np.arange(402) % 2
    results = audit(
        truth=truth,
        pred=truth ^ (np.arange(402) % 5 == 0),
        by={"place": ["north"] * 200 + ["south"] * 200 + ["isle"] * 2},
    )
    assert "Too few to tell whether results differ: isle." in says(results, "#groups")
    assert "gaps that matter are not ruled out" in says(results, "#summary")


def test_a_fold_without_positives_is_left_out_of_the_mean(says):
    truth = np.array([0] * 10 + [0, 1] * 10)
    text = says(audit(truth=truth, pred=truth, fold=np.arange(30) // 10), "#folds")
    assert "Recall is undefined in 1 of 3 folds, which its mean leaves out." in text


def test_the_bars_run_from_worst_to_best_for_errors_too(results, page):
    bar = page(results("abalone")).select_one("svg.bar")
    guessing = float(bar.select_one("[stroke-dasharray]")["d"][1:].split()[0])
    assert "Average miss" in bar.title.string
    assert float(bar.circle["cx"]) > guessing


def test_twenty_models_are_all_ranked(results, page):
    assert len(page(results("many_models")).select('[aria-label="The ranking"] tbody tr')) == 20


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["experiment_seven_logistic", "experiment_seven_bayes"], ["…logistic", "…bayes"]),
        (["The first of a great many words", "Short"], ["The first…words", "Short"]),
    ],
)
def test_long_names_are_shortened_to_what_tells_them_apart(names, short):
    assert [shorten(name, 18, names) for name in names] == short


def test_names_that_differ_only_in_the_middle_stay_distinct():
    names = ["other", *(f"{'a' * 30}{middle}{'z' * 30}" for middle in "12")]
    assert len({shorten(name, 18, names) for name in names}) == 3


def test_the_answer_ends_with_the_warning_that_undermines_it(says):
    truth = np.arange(400) % 2
    frame = pd.DataFrame({"y": truth, "p": truth ^ (np.arange(400) % 7 == 0), "patient_id": np.arange(400) // 20})
    answer = says(audit(data=frame, truth="y", pred="p"), ".answer")
    assert "Keep in mind: Several rows may come from the same source. If so, these figures are less sure" in answer
    assert "Keep in mind" not in says(audit(data=frame[["y", "p"]], truth="y", pred="p"), ".answer")


def test_the_rival_model_is_not_mistaken_for_guessing(says):
    truth, rows = np.arange(400) % 2, np.arange(400)
    results = audit(truth=truth, pred={"a": truth ^ (rows % 10 == 0), "b": truth ^ (rows % 5 < 1)})
    assert "“a” is right 90% of the time and “b” 80%; guessing, by always answering" in says(results, ".answer")


@pytest.mark.parametrize(
    ("bound", "said"), [("accuracy>=0.9", "could be as low as 86%"), ("accuracy>=0.95", "could be as high as 97%")]
)
def test_an_unproven_requirement_says_which_end_of_the_range_is_in_the_way(says, bound, said):
    text = says(reportgen.counts(correct=93, of=100, require=[bound]).results, ".required .item")
    assert text.startswith("Not proven")
    assert f"It is 93% here, but {said}." in text


def test_limits_are_given_in_each_measures_own_units(results, says):
    assert "5 points for accuracy, recall and precision; 0.05 for ranking" in says(results("yeast"), "#certainty p")


def test_a_large_standard_error_keeps_its_size(page, words):
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 1e6, 400)
    made = page(audit(truth=truth, pred=truth + rng.normal(0, 1e5, 400)))
    row = next(words(row) for row in made.select(".dense tr") if words(row).startswith("Mean squared error"))
    assert re.search(r"billion \(\d+ million\)", row)


def test_a_much_narrower_range_is_given_the_digits_to_show_it(says):
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 30, 6000)
    misses = np.repeat(rng.normal(0, 12, 20), 300) + rng.normal(size=6000)
    text = says(audit(truth=truth, pred=truth + misses, cluster=np.arange(6000) // 300), "#certainty")
    low, high = re.search(r"every row as independent, gives ([\d.]+) to ([\d.]+)\.", text).groups()
    assert 0 < float(high) - float(low) < 0.6


def test_two_groups_have_one_gap_between_them(page, words):
    rows = np.arange(2000)
    truth, is_north = rows % 2, rows < 1000
    wrong = np.where(is_north, rows % 3 == 0, rows % 21 == 0)
    made = page(audit(truth=truth, pred=truth ^ wrong, by={"place": np.where(is_north, "north", "south")}))
    gaps = [words(row) for row in made.select('[aria-label="Gaps between groups"] tbody tr')]
    assert gaps
    assert all(gap.startswith("north against “south”") for gap in gaps)


def test_values_that_never_vary_get_no_section_on_their_spread(page):
    assert not page(reportgen.mean(pd.DataFrame({"x": [0] * 10}), value="x").results).select("#performance")


def test_only_real_tests_are_called_tests(results, says):
    assert "test" not in says(results("abalone"), "#appendix .small")
    assert says(results("cells"), "#appendix .small").endswith("applies: McNemar’s exact test.")


def test_a_geometric_mean_is_not_passed_off_as_what_most_cases_were_given(page, words):
    # 90 cases give the truth 99%, and 10 give it 1e-10: 0.99 ** 0.9 / 10 is 9.9%.
    truth, given = [1, 0] * 50, [0.99, 0.01] * 45 + [1e-10, 1 - 1e-10] * 5
    text = words(page(reportgen.audit(truth=truth, prob=given, resamples=200).results))
    assert "far below what most cases were given. The model averaged 10% for the true outcome" in text
    assert "typically gave" not in text
