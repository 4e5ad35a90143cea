"""The training data and the test set, read and checked."""

from dataclasses import dataclass, replace
from typing import Any

from reportgen.arguments import is_path, many
from reportgen.errors import InputError
from reportgen.fitting.cases import Cases, read_cases
from reportgen.fitting.features import Features, read_features
from reportgen.fitting.leakage import with_consequence
from reportgen.fitting.options import FitOptions
from reportgen.reading import ReadOptions
from reportgen.reading.formats.records import is_frame
from reportgen.reading.remarks import Remarks
from reportgen.results import Source


@dataclass(frozen=True, eq=False)
class Data:
    features: Features
    cases: Cases
    remarks: Remarks

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.features.dataset.sources if self.features.dataset else ()


def read_training(X: Any, y: Any, fit: FitOptions, read: ReadOptions, for_classes: bool | None) -> Data:
    if (y is None) == (fit.target is None):
        raise InputError("Name the column to predict with --target or, in Python, give its values as y, but not both.")
    target = fit.target if y is None else y
    features = read_features(X, replace(read, truth=target if isinstance(target, str) else None))
    remarks = Remarks()
    if features.dataset is not None:
        remarks = Remarks(list(features.dataset.inferred), [with_consequence(n) for n in features.dataset.notes])
        remarks.guessed_encoding = features.dataset.guessed_encoding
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
    remarks = Remarks()
    try:
        features = read_features(X, read)
        read = replace(_with_present_roles(read, features), task=like.task, positive=training.cases.options.positive)
        cases = read_cases(features, target, read, remarks, known=like.classes)
    except InputError as error:
        raise InputError(f"In the test set: {error}") from error
    return Data(features.like(training.features), cases, remarks)


def _with_present_roles(read: ReadOptions, features: Features) -> ReadOptions:
    """Clusters, time and the like, where the test set has their columns."""

    def if_present(name: Any) -> str | None:
        return name if isinstance(name, str) and features.sheet.get(name) is not None else None

    cluster, time, gain, weight = map(if_present, (read.cluster, read.time, read.gain, read.weight))
    names = [name for name in many(read.by) if isinstance(name, str)]
    by = [name for name in names if if_present(name) or all(map(if_present, name.split(":")))]
    return replace(read, id=None, by=by or None, cluster=cluster, time=time, gain=gain, weight=weight)
