"""The training data and the test set, read and checked."""

from dataclasses import dataclass, replace
from typing import Any

from reportgen.arguments import is_path, many
from reportgen.errors import InputError
from reportgen.fitting.cases import Cases, read_cases
from reportgen.fitting.features import Features, read_features
from reportgen.fitting.options import FitOptions
from reportgen.reading import ReadOptions
from reportgen.reading.formats.records import is_frame
from reportgen.reading.held_out import with_present_roles
from reportgen.reading.remarks import Remarks


@dataclass(frozen=True, eq=False)
class Data:
    features: Features
    cases: Cases
    remarks: Remarks


def read_training(X: Any, y: Any, fit: FitOptions, read: ReadOptions, for_classes: bool | None) -> Data:
    if (y is None) == (fit.target is None):
        raise InputError("Name the column to predict with --target or, in Python, give its values as y, but not both.")
    target = fit.target if y is None else y
    features = read_features(X, replace(read, truth=target if isinstance(target, str) else None))
    remarks = features.dataset.remarks if features.dataset else Remarks()
    cases = read_cases(features, target, read, remarks, for_classes=for_classes)
    dropped = many(fit.drop)
    if dropped and features.dataset is None:
        raise InputError("drop needs X to be a frame with named columns. Take the columns out of the array instead.")
    left_out = cases.reserved | {features.sheet.find(str(name), "--drop").name for name in dropped}
    return Data(features.without(left_out), cases, remarks)


def read_test_set(test: Any, training: Data, read: ReadOptions) -> Data:
    like = training.cases.table
    assert like.task != "mean"
    if is_path(test) or is_frame(test):
        X, target = test, like.truth_name
    elif isinstance(test, tuple | list) and len(test) == 2:
        X, target = test
    else:
        raise InputError("test takes a path or a frame that holds the target's column, or else a pair (X, y).")
    try:
        features = read_features(X, read)
        # The doubts about its columns would repeat those about the training data.
        remarks = replace(features.dataset.remarks, notes=[]) if features.dataset else Remarks()
        read = replace(
            with_present_roles([features.sheet], read), task=like.task, positive=training.cases.options.positive
        )
        cases = read_cases(features, target, read, remarks, known=like.classes)
    except InputError as error:
        raise InputError(f"In the test set: {error}") from error
    return Data(features.like(training.features), cases, remarks)
