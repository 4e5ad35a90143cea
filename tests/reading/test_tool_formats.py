"""What Spark, pandas and evaluation harnesses write."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from reportgen.errors import InputError
from reportgen.reading import ReadOptions, read_values

CHANCE = [0.9, 0.2, 0.6, 0.4]
FRAME = pd.DataFrame({"y_true": [1.5, 2.5, 3.5, 4.5], "y_pred": [1.0, 2.0, 3.0, 4.0]})


def dense(*values):
    return {"type": 1, "size": None, "indices": None, "values": list(values)}


def test_spark_s_vectors(read, save, tmp_path):
    sparse = {"type": 0, "size": 9, "indices": [4], "values": [1.0]}
    rows = [
        {"label": real, "features": sparse, "rawPrediction": dense(-p, p), "probability": dense(1 - p, p)}
        | {"prediction": float(p > 0.5)}
        for real, p in zip([1.0, 0.0, 0.0, 1.0], CHANCE, strict=True)
    ]
    parquet.write_table(pa.Table.from_pylist(rows), tmp_path / "p.parquet")
    for data in (tmp_path / "p.parquet", save(json.dumps(rows), "p.json"), pd.read_parquet(tmp_path / "p.parquet")):
        (model,) = read(data).models
        assert (model.scores.tolist(), model.labels.tolist(), model.are_probabilities) == (CHANCE, [1, 0, 1, 0], True)


def test_a_partitioned_folder(read, tmp_path):
    FRAME.assign(site=["a/b", "a/b", "c", "c"]).to_parquet(tmp_path / "by_site", partition_cols=["site"])
    table = read(tmp_path / "by_site", by="site")
    assert (table.truth.tolist(), table.groups[0].levels) == (FRAME.y_true.tolist(), ("a/b", "c"))
    assert table.sources[0].name == "by_site"


def test_a_folder_s_pieces_are_in_order_and_other_files_are_not_pooled(read, refusal, tmp_path):
    for name in ("a.parquet", "b.parquet"):
        FRAME.to_parquet(tmp_path / name)
    assert "Name the files in it" in refusal(tmp_path)
    (folder := tmp_path / "out" / "_temporary").mkdir(parents=True)
    for name, rows in (("../part.2", FRAME[:2]), ("../part.10", FRAME[2:]), ("part.11", FRAME)):
        rows.to_parquet(folder / f"{name}.parquet")
    assert read(folder.parent).truth.tolist() == FRAME.y_true.tolist()


@pytest.mark.parametrize("frequency", ["D", "W", "M", "Q"])
def test_periods_stand_for_their_start(read, tmp_path, frequency):
    periods = pd.period_range("2020-11-30", periods=4, freq=frequency)
    frame = FRAME.assign(when=periods)
    frame.to_parquet(tmp_path / "p.parquet")
    for data in (frame, frame.set_index("when"), frame.to_csv(index=False), tmp_path / "p.parquet"):
        assert read(data, time="when").time.values.tolist() == [period.start_time.timestamp() for period in periods]


def test_iso_weeks(read, refusal):
    times = read(FRAME.assign(week=["2020-W53", "2021W01", "2021-W01-3", "2021-w2"]), time="week").time.values
    assert (times[0], (np.diff(times) / 86_400).tolist()) == (pd.Timestamp("2020-12-28").timestamp(), [7, 2, 5])
    assert "“2021-W53” is not a date" in refusal(FRAME.assign(week=["2021-W01"] * 3 + ["2021-W53"]), time="week")


def inspect_log(*answers):
    samples = [
        {"id": case, "epoch": epoch, "target": "A", "scores": {"match": {"value": mark}}, "metadata": {"level": 3}}
        for case, epoch, mark in answers
    ]
    return json.dumps({"eval": {}, "samples": samples, "reductions": [{}]}, indent=1)


def test_inspect_s_logs_are_paired_by_sample_and_epoch(save):
    first = save(inspect_log((1, 1, "C"), (2, 1, "I"), (1, 2, "P"), (2, 2, "N")), "a.json")
    second = save(inspect_log((2, 2, "C"), (1, 2, 0.25), (2, 1, "I"), (1, 1, "I")), "b.json")
    table = read_values([first, second], ReadOptions())
    assert [model.values.tolist() for model in table.models] == [[1, 0, 0.5, 0], [0, 0, 0.25, 1]]
    assert (table.case.tolist(), table.notes) == ([0, 1, 0, 1], ())


def test_a_faulty_log_is_refused(save):
    with pytest.raises(InputError, match="a part is missing"):
        read_values(save(inspect_log((1, 1, "C")).replace("value", "mark")), ReadOptions())
