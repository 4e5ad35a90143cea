"""No output replaces an input, and status 1 means a failed requirement and nothing else."""

import json
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import reportgen
from reportgen.cli import main

FRAME = pd.DataFrame({"y_true": [0, 1, 1, 0] * 8, "y_prob": [0.2, 0.8, 0.4, 0.6] * 8})
QUICK = "--resamples 200 --metrics accuracy"


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()
    for name in ("p.json", "mine/results.json"):
        FRAME.to_json(name, orient="records")
    FRAME.to_csv("p.csv", index=False)
    FRAME[["y_prob"]].to_csv("scores.csv", index=False)
    Path("link.json").symlink_to("p.json")
    Path("linked").symlink_to("mine")
    Path("hard.json").hardlink_to("p.json")
    for folder in ("runs/old", "runs/new", "pieces"):
        Path(folder).mkdir(parents=True)
    for method in ("old", "new"):
        FRAME.to_json(f"runs/{method}/a.json", orient="records")
        FRAME.to_csv(f"runs/{method}/b.csv", index=False)
    FRAME.to_parquet("pieces/part-0.parquet")
    Path("piece.json").symlink_to("pieces/part-0.parquet")
    for name in ("settings.json", "settings.csv"):
        Path(name).write_text("seed = 1")
    Path("mine/report.html").write_text('{% include "_banner.html" %}')
    Path("mine/_banner.html").write_text("Ours")


@pytest.mark.parametrize(
    "line",
    [
        "audit p.json -o p.json",
        "audit p.csv p.json -o mine/../p.json",
        "audit link.json -o p.json",
        "audit p.json -o link.json",
        "audit p.json -o hard.json",
        "audit mine/results.json -o linked",
        "audit scores.csv --truth-file p.json -o p.json",
        "audit p.csv --test p.json -o p.json",
        "audit p.csv --config settings.json -o settings.json",
        "audit p.csv --notes mine/_banner.html -o mine/_banner.html",
        "audit p.csv --templates mine -o linked --format html",
        "audit p.csv --templates mine -o mine/_banner.html",
        "audit runs -o runs/old/a.json",
        "audit runs/{method}/{dataset}.json -o runs/new/a.json",
        "audit runs/{method}/b.csv --save-errors runs/new/b.csv",
        "audit pieces -o piece.json",
        "audit p.csv --test pieces -o piece.json",
        "mean p.json --value y_prob -o p.json",
        "cv p.json --target y_true -o p.json",
        "cv p.csv --target y_true --save-predictions p.csv",
        "cv p.csv --target y_true --config settings.csv --save-predictions settings.csv",
    ],
)
def test_no_output_replaces_an_input(line):
    before = contents()
    result = run(f"{line} {QUICK}")
    assert (result.exit_code, contents()) == (2, before)
    assert "would" in result.stderr


def test_save_spares_the_inputs_from_another_working_folder(monkeypatch):
    report = reportgen.audit({"old": "p.json", "new": Path("p.csv")}, resamples=200)
    monkeypatch.chdir("mine")
    with pytest.raises(reportgen.InputError, match="would replace"):
        report.save("../p.json")


def test_save_spares_the_tables_of_a_folder_but_not_an_earlier_report_in_it():
    reportgen.audit("runs", resamples=200, metrics="accuracy").save("runs/report", format="json")
    again = reportgen.audit("runs", resamples=200, metrics="accuracy")
    assert again.save("runs/report", format="json")
    with pytest.raises(reportgen.InputError, match="would replace"):
        again.save("runs/old/a.json")


def test_a_report_is_rendered_again_in_its_own_folder():
    how = "--format json,html --summary"
    assert run(f"audit p.csv {QUICK} {how}").exit_code == 0
    assert run(f"render report/results.json --title Again {how}").exit_code == 0
    assert reportgen.load("report").to_dict()["words"]["title"] == "Again"


@pytest.mark.parametrize(
    ("line", "status"),
    [("counts --correct 9 --of 10 -o r.json", 0), ("counts --of 3", 2), ("audit --help", 0), ("--help", 0), ("x", 2)],
)
def test_output_that_no_one_reads_changes_nothing(line, status):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "reportgen", *line.split()]
    assert subprocess.run(command, stdout=writing, stderr=writing, check=False).returncode == status
    os.close(writing)
    assert Path("r.json").exists() == ("r.json" in line)


@pytest.mark.parametrize("error", [ZeroDivisionError(), BrokenPipeError(), MemoryError(), EOFError(), SystemExit(1)])
def test_an_unforeseen_failure_is_not_a_failed_requirement(error, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr("reportgen.api.analyse", fail)
    result = run("audit p.csv")
    assert result.exit_code == 2
    assert type(error).__name__ in result.stderr


@pytest.mark.parametrize(
    ("options", "is_refused"),
    [
        ({"cost_miss": 1e308, "cost_false_alarm": 1e308}, True),
        ({"cost_miss": 1e-20, "cost_false_alarm": 1}, True),
        ({"prevalence": 1e-320}, True),
        ({"within": "recall=1e-300"}, True),
        ({"cost_miss": 1e15, "cost_false_alarm": 1e30, "prevalence": 1e-30, "within": "recall=1e-100"}, False),
        (
            {"cost_miss": 1e-15, "cost_false_alarm": 1e-30, "margin": "recall=1e-100", "require": "log_loss<1e100"},
            False,
        ),
    ],
)
def test_an_extreme_option_gives_a_report_or_a_refusal(options, is_refused):
    with pytest.raises(reportgen.InputError) if is_refused else nullcontext():
        reportgen.audit(FRAME, resamples=200, **options).save("r.html")
    assert Path("r.html").exists() != is_refused


@pytest.mark.parametrize(
    "edit",
    [
        {"models": []},
        {"models": [{"name": "another"}]},
        {"estimates": []},
        {"headline": []},
        {"primary": "nonsense"},
        {"confidence": 95},
        {"confusions": [{"model": "y_prob", "cells": [[7, 9, 1]]}]},
    ],
)
def test_an_edited_results_file_is_refused_by_name(edit):
    document = reportgen.audit("p.csv", name="y_prob", resamples=200).to_dict()
    model = document["models"][0]["name"]
    Path("edited.json").write_text(json.dumps(document | edit).replace('"y_prob"', json.dumps(model)))
    with pytest.raises(reportgen.InputError, match=r"edited\.json"):
        reportgen.load("edited.json").save("r.html")


def test_a_results_file_saved_by_notepad_opens():
    document = reportgen.counts(correct=9, of=10).to_dict()
    Path("r.json").write_text(json.dumps(document), "utf-8-sig")
    assert reportgen.load("r.json").to_dict() == document


def test_a_switch_given_as_text_in_the_configuration_means_what_it_says():
    Path("gap.csv").write_text(Path("p.csv").read_text() + "1,\n")
    for answer, status in (("no", 2), ("yes", 0)):
        Path("c.toml").write_text(f'drop_missing = "{answer}"')
        assert run(f"audit gap.csv --config c.toml {QUICK} -o r.json").exit_code == status


def test_tiny_probabilities_give_a_report():
    FRAME.assign(y_prob=FRAME.y_prob * 1e-200).to_csv("tiny.csv", index=False)
    assert run("audit tiny.csv --resamples 200 -o r.html").exit_code == 0
