"""Long files, several files and a truth file."""

import pandas as pd
import pytest

from reportgen import limits

FIRST = "id,y_true,y_prob\na,1,0.9\nb,0,0.2\nc,1,0.6\n"


def scores(table):
    return {model.name: model.scores.tolist() for model in table.models}


@pytest.mark.parametrize("options", [{}, {"id": "ID"}])
def test_files_are_joined_by_case(read, save, options):
    other = save("id,y_true,y_prob\nc,TRUE,0.7\nb,FALSE,0.1\na,TRUE,0.8\n", "new.csv")
    table = read([save(FIRST, "old.csv"), other], **options)
    assert scores(table) == {"old": [0.9, 0.2, 0.6], "new": [0.8, 0.1, 0.7]}
    assert [source.name for source in table.sources] == ["old.csv", "new.csv"]


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("id,y_true,y_prob\na,1,0.9\nb,0,0.2\nd,1,0.6\n", "id “c” (row 4) is in old.csv but not in new.csv"),
        (FIRST + "d,1,0.6\n", "id “d” (row 5) is in new.csv but not in old.csv"),
        (FIRST + "c,1,0.6\n", "id “c” (row 5) occurs more than once"),
        ("y_true,y_prob\n1,0.9\n0,0.2\n", "3 rows in old.csv but 2 in new.csv"),
        ("y_true,y_prob\n1,0.9\n1,0.2\n0,0.6\n", "old.csv, row 3, column “y_true” has “0”, but new.csv, row 3"),
    ],
)
def test_files_with_other_cases_are_refused_with_an_example(refusal, save, other, words):
    assert words in refusal([save(FIRST, "old.csv"), save(other, "new.csv")])


def test_files_of_one_name_are_called_after_their_folders(read, save):
    assert list(scores(read([save(FIRST, "knn/oof.csv"), save(FIRST, "svm/oof.csv")]))) == ["knn", "svm"]


def test_files_as_folds(read, refusal, save):
    swapped = "y_prob,Y_TRUE,id\n0.3,0,d\n"
    table = read([save(FIRST, "fold2.csv"), save(swapped, "fold10.csv")])
    assert (table.fold.levels, table.fold.codes.tolist()) == (("fold2", "fold10"), [0, 0, 0, 1])
    assert scores(table) == {"y_prob": [0.9, 0.2, 0.6, 0.3]}
    numbered = [save(FIRST, "0/p.csv"), save(FIRST + "e,1,\n", "1/p.csv")]
    assert "--files-are folds or --files-are models" in refusal(numbered)
    assert "p.csv, row 5" in refusal(numbered, files_are="folds")


def test_a_truth_file_may_share_the_predictions_column_name(read, refusal, save):
    truth = save("id,target,sex\n2,0,f\n1,1,m\n", "solution.csv")
    for options in ({}, {"truth": "target", "prob": "target", "id": "id"}):
        table = read("id,target\n1,0.9\n2,0.2\n", truth_file=truth, by="sex", **options)
        assert (table.truth.tolist(), scores(table)) == ([1, 0], {"target": [0.9, 0.2]})
        assert table.groups[0].codes.tolist() == [1, 0]
    assert "id “2” (row 2) is in solution.csv but not in p.csv" in refusal("id,target\n1,0.9\n", truth_file=truth)


def test_a_long_file_in_any_order(read):
    text = "case,who,y_true,y_prob\n1,a,1,0.9\n2,b,1,0.3\n2,a,1,0.2\n1,b,1,0.8\n"
    table = read(text, model_column="who", id="case")
    assert (scores(table), table.rows_read) == ({"a": [0.9, 0.2], "b": [0.8, 0.3]}, 2)


def test_a_long_file_is_matched_by_a_column_that_identifies_its_cases(read):
    text = "patient_id,model,y_true,y_prob\n1,a,1,0.9\n2,a,1,0.2\n2,b,1,0.3\n1,b,1,0.8\n"
    assert scores(read(text)) == {"a": [0.9, 0.2], "b": [0.8, 0.3]}


def test_a_column_of_car_models(read, refusal):
    text = "model,y_true,y_pred\nGolf,10.5,11\nGolf,12.5,12\nPolo,8.5,9\n"
    assert "--by model" in refusal(text)
    assert len(read(text, by="model")) == 3


def test_models_on_different_folds_are_refused(refusal, save):
    files = [save(f"y_true,y_pred,fold\n1,1,1\n0,0,{fold}\n1,1,2\n", f"m{fold}.csv") for fold in (1, 2)]
    assert "same folds" in refusal(files)


def test_too_many_models(refusal):
    rows = "".join(f"m{number},1,1\n" for number in range(limits.MODELS + 1))
    assert f"the limit is {limits.MODELS}" in refusal("model,y_true,y_pred\n" + rows)


NAMES = [f"{letter}.png" for letter in "abcdef"]
SOLD = [1, 1, 1, 0, 1, 0]


@pytest.mark.parametrize(("key", "cases"), [("filename", NAMES), ("SK_ID_CURR", range(6)), ("ticket", range(6))])
def test_a_truth_file_is_matched_by_any_column_that_lists_the_cases(read, refusal, save, key, cases):
    answers = pd.DataFrame({key: cases, "sold": SOLD})
    truth = save(answers, "truth.csv")
    table = read(answers[::-1], truth_file=truth)
    assert table.truth.tolist() == table.models[0].labels.tolist() == SOLD[::-1]
    assert "in another order" in refusal(answers[::-1].rename(columns={key: "item"}), truth_file=truth)


def test_a_shuffled_index_is_not_paired_by_position(read, refusal, save):
    truth = save(pd.DataFrame({"y": SOLD}).to_csv(), "truth.csv")
    backwards = pd.DataFrame({"pred": SOLD})[::-1].to_csv()
    assert "--id" in refusal(backwards, truth_file=truth)
    assert read(backwards, truth_file=truth, id="index").truth.tolist() == SOLD[::-1]


def test_frames_in_a_mapping_are_models_matched_by_name_and_not_by_rank(read):
    old = pd.DataFrame({"rank": range(6), "image": NAMES, "y_true": 1, "y_prob": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]})
    old.loc[2:3, "y_true"] = 0
    table = read({"old": old, "new": old[::-1].assign(rank=range(6))})
    assert scores(table) == dict.fromkeys(["old", "new"], old["y_prob"].tolist())


def test_rows_with_one_key_and_other_outcomes_are_not_one_case(read, refusal):
    text = "doc_id,line,y_true,y_pred\n" + "".join(f"{row // 2},{row % 2},{row % 2},1\n" for row in range(8))
    assert "row 3, column “y_true”: “1” differs from an earlier row" in refusal(text, id="doc_id")
    assert read(text, id=["doc_id", "line"]).case is None
    unflagged = read(text)
    assert (unflagged.case, [note.code for note in unflagged.notes]) == (None, ["possible_cluster"])


@pytest.mark.parametrize("labels", [SOLD, list("aabbab")])
def test_a_saved_series_with_a_text_index_keeps_its_first_row(read, save, labels):
    real = pd.Series(labels, NAMES, name="sold")
    table = read(real[::-1].rename("pred").to_csv(), truth_file=save(real.to_csv(), "truth.csv"), id="index")
    assert (len(table), table.truth.tolist()) == (6, table.models[0].labels.tolist())


def test_a_possible_cluster_is_counted_in_cases_where_they_recur(read):
    rows = "".join(f"{row // 2},{row // 4},{row % 2},{row // 2 % 2}\n" for row in range(16))
    (note,) = read("rowIndex,patient,y_pred,y_true\n" + rows).notes
    assert "4 different values in 8 cases" in note.text
