import numpy as np

from reportgen.fitting.dataset import read_dataset
from reportgen.reading import ReadOptions

TEXT = ";Size;job;code;region\n0;1,5;nurse;007;NA\n1;?;?;010;EU\n2;NA;;1;EU\n3;2;None;1;EU\n"


def test_features_are_numbers_or_text(tmp_path):
    (tmp_path / "data.csv").write_text(TEXT)
    frame = read_dataset(tmp_path / "data.csv", ReadOptions()).frame
    assert list(frame.columns) == ["Size", "job", "code", "region"]
    np.testing.assert_array_equal(frame["Size"], [1.5, np.nan, np.nan, 2])
    assert frame["job"].isna().tolist() == [False, True, True, False]


def test_real_data_with_question_marks(real):
    data = read_dataset(real / "datasets" / "ozone_onehr.csv", ReadOptions())
    assert data.frame.shape == (2536, 74)
    assert data.frame.isna().any(axis=1).sum() == 688
    assert [note.code for note in data.remarks.notes] == ["possible_time"]
