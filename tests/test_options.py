"""The signatures and the flags agree with the declaration of options."""

import inspect
import re
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn import metrics

import reportgen
from reportgen.arguments import flag
from reportgen.cli import main
from reportgen.options import options_of

FUNCTIONS = {
    name: getattr(reportgen, {"cv": "cross_validate", "render": "load"}.get(name, name), None) for name in main.commands
}
TRUTH = [0, 1, 1, 0, 1, 0] * 5
RISK = [0.2, 0.9, 0.4, 0.1, 0.7, 0.6] * 5
QUICK = {"resamples": 200, "metrics": "accuracy"}


@pytest.mark.parametrize("command", [name for name, function in FUNCTIONS.items() if function])
def test_a_function_has_each_declared_option_as_a_typed_and_described_keyword(command):
    function = FUNCTIONS[command]
    parameters = inspect.signature(function).parameters.values()
    written = {p.name: (p.annotation, p.default) for p in parameters if p.kind is p.KEYWORD_ONLY}
    declared = [one for one in options_of(command).values() if one.only != "command line"]
    assert written == {one.name: (one.type, one.default) for one in declared}
    assert all(f"{one.name}: {one.help}" in function.__doc__ for one in declared)


@pytest.mark.parametrize("command", main.commands)
def test_help_has_an_example_and_every_flag_with_the_common_ones_first(command):
    text = CliRunner().invoke(main, [command, "--help"]).output
    assert f"  reportgen {command} " in text
    assert re.findall(r"^(\w[\w ]+):$", text, re.MULTILINE)[0] == "Common"
    assert all(re.search(rf"{flag(name)}\s", text) for name, one in options_of(command).items() if one.only != "python")


@pytest.mark.parametrize("typed", ["'my file.csv' --truth y", "--truth y p.csv", ".", "- --truth y"])
def test_a_file_in_place_of_a_command_points_to_audit(typed):
    result = CliRunner().invoke(main, typed)
    assert result.exit_code == 2
    assert f"Try: reportgen audit {typed}" in result.stderr


def test_a_misspelt_command_is_not_taken_for_a_file():
    assert "No such command 'audti'" in CliRunner().invoke(main, "audti p.csv").stderr


@pytest.mark.parametrize(("method", "is_bound"), [("delong", False), ("hoeffding", True)])
def test_an_interval_that_does_not_apply_is_told_only_its_own_needs(method, is_bound):
    with pytest.raises(reportgen.InputError, match="applies to none") as refusal:
        reportgen.mean(RISK, interval=method, resamples=200)
    assert ("--bounds" in str(refusal.value)) == is_bound


@pytest.mark.parametrize(
    ("keyword", "remedy"),
    [
        ("y_true", '"truth"'),
        ("y_score", '"prob"'),
        ("scoring", '"metrics"'),
        ("sample_weight", '"weight"'),
        ("groups", '"cluster"'),
        ("random_state", '"seed"'),
        ("target", '"truth"'),
        ("clustre", '"cluster"'),
        ("format", "save"),
        ("value", "does not apply to audit"),
    ],
)
def test_an_unknown_keyword_gets_our_name_for_it(keyword, remedy):
    with pytest.raises(reportgen.InputError, match=remedy):
        reportgen.audit(**{keyword: "x"})


@pytest.mark.parametrize(
    ("truth", "predicted", "role"),
    [
        (TRUTH, [round(risk) for risk in RISK], "pred"),
        (["a", "b", "c"] * 9, ["a", "c", "c"] * 9, "pred"),
        ([0, 1, 2] * 9, np.array([[0.5, 0.3, 0.2], [0.1, 0.8, 0.1], [0.4, 0.3, 0.3]] * 9), "prob"),
        (RISK, RISK[::-1], "pred"),
    ],
)
def test_two_arrays_are_the_truth_and_the_predictions(truth, predicted, role):
    named = reportgen.audit(truth=truth, **{role: predicted}, resamples=200)
    assert reportgen.audit(truth, predicted, resamples=200).to_dict() == named.to_dict()


@pytest.mark.parametrize("predicted", [RISK, {"old": RISK, "new": RISK[::-1]}])
def test_fractions_beside_two_classes_are_probabilities(predicted):
    estimates = reportgen.audit(TRUTH, predicted, resamples=200).to_dict()["estimates"]
    assert next(e["value"] for e in estimates if e["metric"] == "brier") == pytest.approx(
        metrics.brier_score_loss(TRUTH, RISK)
    )


def test_two_files_are_not_taken_for_two_arrays():
    with pytest.raises(reportgen.InputError, match="several files as one list"):
        reportgen.audit("a.csv", "b.csv")


def test_a_switch_given_as_text_means_what_it_says():
    audit = partial(reportgen.audit, [*TRUTH, 1], [*RISK, None], **QUICK)
    assert audit(drop_missing="Yes").to_dict()["rows"]["used"] == len(TRUTH)
    for off in ("no", "False", "0", np.False_):
        with pytest.raises(reportgen.InputError, match="--drop-missing"):
            audit(drop_missing=off)
    with pytest.raises(reportgen.InputError, match="on or off"):
        audit(drop_missing="perhaps")
    assert "--require-each" not in audit(drop_missing=1, require_each="no").to_dict()["provenance"]["command"]


def test_the_command_names_a_function():
    def my_error(truth, predicted):
        return np.abs(truth - predicted).mean()

    given = ["mae", metrics.mean_squared_log_error, my_error, metrics.get_scorer("neg_max_error")]
    given.append(reportgen.Metric(my_error, name="miss", better="lower"))
    command = reportgen.audit(RISK, RISK[::-1], metrics=given, resamples=200).to_dict()["provenance"]["command"]
    assert "--metrics mae,sklearn.metrics:mean_squared_log_error,my_error,max_error,miss " in command
