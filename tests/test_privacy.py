"""No id, row or value of the user's is in any output: marks are planted, and every output is searched for them."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import LeaveOneOut, ShuffleSplit
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import reportgen
from reportgen.cli.terminal import say_results

ROWS = 48
MARK = "zqx"
QUICK = {"resamples": 200}


def marked(rng):
    row = np.arange(ROWS)
    frame = pd.DataFrame({name: rng.uniform(0.1, 0.9, ROWS) for name in ("amount", "a", "b", "gain")})
    return frame.assign(
        label=row % 2,
        id=[f"{MARK}-row{i}" for i in row],
        patient=[f"{MARK}-patient{i // 2}" for i in row],
        ward=[f"{MARK}-ward{i % 4}" for i in row],
        # Two large groups, and a few small ones.
        sex=["alone", "pair", "pair", *np.where(row[3:] % 4 < 2, "f", "m")],
        # The first period holds one row.
        day=np.where(row < 20, np.minimum(row, 1), row),
    )


def random_call(rng, folder):
    """A report from a random mix of the options that take ids, each given as a name, a list or an array."""
    frame = marked(rng)
    task = rng.choice(["binary", "regression", "mean"])
    roles = {"cluster": "patient", "fold": rng.choice(["id", "patient", "ward"]), "by": rng.choice(["id", "sex"])}
    roles = {role: str(column) for role, column in (roles | {"time": "day"}).items() if rng.random() < 0.6}
    data, models = frame, ["a", "b"]
    if (shape := rng.choice(["wide", "repeats", "long"])) == "repeats":
        data = pd.concat([frame.assign(again=f"{MARK}-repeat{i}") for i in range(2)], ignore_index=True)
        roles |= {"repeat": "again", "fold": roles.get("fold", "ward")}
    elif shape == "long":
        data, models = pd.concat([frame.assign(model=f"model {m}", a=frame[m]) for m in "ab"], ignore_index=True), ["a"]
        roles |= {"model_column": "model", "id": "id"}
    spellings = [lambda name: name, lambda name: data[name].tolist(), lambda name: data[name].to_numpy()]
    options = {role: spellings[rng.integers(3)](column) for role, column in roles.items()} | QUICK
    if rng.random() < 0.5:
        path = folder / f"{MARK}-folder" / "data.csv"
        path.parent.mkdir()
        data.to_csv(path, index=False)
        data = path
    if task == "mean":
        return frame, reportgen.mean(data, value=models, **options)
    outputs = {"truth": "label", "prob": models} if task == "binary" else {"truth": "amount", "pred": models}
    return frame, reportgen.audit(data, **outputs, **options)


def assert_nothing_leaks(frame, report, texts=()):
    document = json.dumps(report.to_dict())
    assert not [text[:40] for text in (document, *texts) if MARK in text.casefold()]
    errors = [frame[m] - frame[truth] for m in "ab" for truth in ("amount", "label")]
    chances = [np.log(np.where(frame.label, frame[m], 1 - frame[m])) for m in "ab"]
    private = np.abs(np.concatenate([frame.amount, frame.a, frame.b, *errors, *np.square(errors), *chances]))
    shown = np.array([float(number) for number in re.findall(r"\d+\.\d{9,}(?:e-?\d+)?", document)])
    assert not shown[np.isclose(shown[:, None], private, rtol=1e-11, atol=0).any(axis=1)].tolist()


def texts_in(folder):
    for file in (file for file in folder.rglob("*") if file.is_file() and file.suffix not in (".png", ".pdf")):
        content = file.read_bytes()
        if zipfile.is_zipfile(file):
            archive = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
        # Embedded fonts and pictures hold every three letters by chance.
        yield re.sub(r"base64,[\w+/=]+", "", content.decode(errors="replace"))


@pytest.mark.parametrize("seed", range(30))
def test_no_mark_is_in_any_output(seed, tmp_path, capsys):
    frame, report = random_call(np.random.default_rng(seed), tmp_path)
    say_results(report.results)
    # Every document is made from the results alone, so a few suffice.
    if seed < 4:
        report.save(tmp_path / "out", format="html,paper" if seed < 1 else "html")
    assert_nothing_leaks(frame, report, [capsys.readouterr().out, *texts_in(tmp_path / "out")])


@pytest.mark.parametrize("cv", [LeaveOneOut(), ShuffleSplit(8, test_size=0.5, random_state=0), 3])
def test_no_mark_comes_through_cross_validation(cv):
    frame = marked(np.random.default_rng(0))
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    report = reportgen.cross_validate(
        model, frame.id.tolist(), frame.label, cv=cv, by=frame.id.tolist(), metrics="accuracy", **QUICK
    )
    assert_nothing_leaks(frame, report)


def test_a_tiny_test_set_gives_no_row_back():
    frame = marked(np.random.default_rng(0))
    assert_nothing_leaks(frame, reportgen.audit(frame, truth="amount", pred="a", test=frame[:1], **QUICK))


def test_leave_one_out_keeps_the_pooled_figures_and_says_what_is_withheld(tmp_path):
    frame = marked(np.random.default_rng(0))
    report = reportgen.audit(frame, truth="label", prob="a", fold="id", **QUICK)
    document = report.to_dict()
    assert not [estimate for estimate in document["estimates"] if estimate["subset"]]
    accuracy = next(summary for summary in document["fold_summaries"] if summary["metric"] == "accuracy")
    assert (accuracy["folds"], accuracy["mean"]) == (ROWS, pytest.approx(np.mean((frame.a > 0.5) == frame.label)))
    assert "withheld" in report.save(tmp_path / "r.html")[0].read_text("utf-8")


def test_a_small_group_keeps_its_size_and_its_counts_and_a_group_of_one_only_its_size(tmp_path):
    report = reportgen.audit(marked(np.random.default_rng(0)), truth="label", prob="a", by="sex", primary="brier")
    known = {
        (e["subset"]["group"]["sex"], e["metric"]): (e["n"], e["value"] is not None)
        for e in report.to_dict()["estimates"]
        if e["subset"]
    }
    assert [known[level, "accuracy"] for level in ("alone", "pair")] == [(1, False), (2, True)]
    assert [known[level, "brier"][1] for level in ("alone", "pair", "f")] == [False, False, True]
    assert re.search(r">\s*withheld\s*<", report.save(tmp_path / "r.html")[0].read_text("utf-8"))


@pytest.mark.parametrize(
    ("names", "shown"),
    [([0, 1], ["0", "1"]), (["Fold01", "Fold02"], None), (["A", "B"], None), ([48213, 90417], ["1", "2"])],
)
def test_folds_keep_names_that_only_count_them(names, shown):
    report = reportgen.audit([0, 0, 1, 1] * 5, [0, 1, 1, 1] * 5, fold=names * 10, metrics="accuracy", **QUICK)
    assert [e["subset"]["fold"] for e in report.to_dict()["estimates"] if e["subset"]] == (shown or names)


@pytest.mark.parametrize(
    ("large", "reference", "blank"),
    [("a", None, "ax"), ("ab", None, "x"), ("ab", "group=x", "ab"), ("ab", "group=a", "x")],
)
def test_a_gap_is_blank_if_either_side_is_a_small_group_alone(large, reference, blank):
    by = [*large * 20, *"xxx"]
    report = reportgen.mean(value=np.linspace(0, 1, len(by)), by=by, reference=reference, **QUICK)
    assert {gap["level"] for gap in report.to_dict()["gaps"] if gap["difference"] is None} == set(blank)
