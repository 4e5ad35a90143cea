"""Cross-validation from start to end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from reportgen.errors import InputError
from reportgen.fitting import built_in, predictions
from reportgen.fitting.checks import check
from reportgen.fitting.data import Data, read_test_set, read_training
from reportgen.fitting.description import describe
from reportgen.fitting.estimators import is_pairwise, is_prefitted, seeded_copy
from reportgen.fitting.fits import Job, Output
from reportgen.fitting.leakage import prefitted_note
from reportgen.fitting.models import name_models, predict_classes
from reportgen.fitting.options import FitOptions
from reportgen.fitting.running import run_jobs
from reportgen.fitting.splits import Split, make_splits
from reportgen.reading import ReadOptions, read_predictions, read_test
from reportgen.reading.remarks import quoted
from reportgen.reading.roles.saved import ROW_INDEX
from reportgen.reading.rows import printed_labels
from reportgen.results import Fitting
from reportgen.table import Table

_DEFAULT_MODEL = "linear"


@dataclass(frozen=True, eq=False)
class _Learner:
    estimator: Any
    description: str
    is_built_in: bool

    def view(self, data: Data) -> Any:
        return data.features.typed if self.is_built_in else data.features.given

    def is_prefitted(self, data: Data) -> bool:
        if self.is_built_in:
            return False
        rows = data.cases.rows
        return is_prefitted(self.estimator, _safe_indexing(self.view(data), rows[:: 1 + len(rows) // 200]))


def cross_validate(models: Any, X: Any, y: Any, fit: FitOptions, read: ReadOptions) -> tuple[Table, Table | None]:
    destination = predictions.destination(fit.save_predictions, inputs=(X, fit.test))
    named = name_models(models)
    data = read_training(X, y, fit, read, predict_classes(named))
    if not named:
        named = {_DEFAULT_MODEL: _DEFAULT_MODEL}
        data.remarks.infer(f"No model was named, so {quoted(_DEFAULT_MODEL)} was fitted; --model chooses others.")
    test = None if fit.test is None else read_test_set(fit.test, data, read)
    cases = data.cases
    splitter_input = None if fit.splitter is None else _safe_indexing(data.features.given, cases.rows)
    splits, splitting = make_splits(cases.table, splitter_input, cases.y[cases.rows], fit)
    learners = {name: _learner(name, model, data, splits, fit.seed) for name, model in named.items()}
    pairwise = any(is_pairwise(learner.estimator) for learner in learners.values())
    prefitted = tuple(name for name, learner in learners.items() if learner.is_prefitted(data))
    if prefitted:
        data.remarks.note(prefitted_note(prefitted))
    data.remarks.notes += check(data, splits, test, has_features=not pairwise)
    outputs = _fit_all(learners, data, splits, test, fit)
    for name, own in outputs.items():
        if any(output.was_renumbered for output in own):
            data.remarks.infer(f"{quoted(name)} refused the classes' names, so it was given them numbered from 0.")

    layout = predictions.Layout.of(outputs, cases.table, read.threshold)
    frame, options = layout.out_of_fold(cases, splits, {name: own[: len(splits)] for name, own in outputs.items()})
    table = _finished(read_predictions(frame, options, cases.table.classes), data, list(named))
    never_scored = len(cases.table) - frame[ROW_INDEX].nunique()
    fitting = Fitting(
        ("X",) if pairwise else data.features.names,
        splitting,
        {name: learner.description for name, learner in learners.items()},
        float(np.mean([len(split.training) for split in splits])) / len(cases.table),
        never_scored,
        prefitted,
        pairwise,
    )
    dropped = (len(data.features) - len(cases.table)) * splits[-1].repeat
    # Where the folds overlap, the rows that are counted are predictions, and a row that was never scored made none.
    rows_read = len(table) + dropped + (never_scored if table.case is None else 0)
    table = replace(table, fitting=fitting, rows_read=rows_read)
    if destination is not None:
        predictions.save(frame, destination)
    if test is None:
        return table, None
    frame, options = layout.beside(test.cases.context, test.cases.options, {n: own[-1] for n, own in outputs.items()})
    return table, replace(_finished(read_test(frame, options, table), test, list(named)), rows_read=len(test.features))


def _learner(name: str, model: Any, data: Data, splits: Sequence[Split], seed: int) -> _Learner:
    if not isinstance(model, str):
        return _Learner(seeded_copy(model, seed), describe(model), is_built_in=False)
    if data.features.typed is None:
        raise InputError(
            f"The built-in model {quoted(name)} needs X to be a table: a file, a frame or a dense array with a column "
            "for each feature. For other input, give an estimator of your own."
        )
    estimator, description = built_in.built_in_model(
        model, for_classes=bool(data.cases.table.classes), training_rows=min(len(split.training) for split in splits)
    )
    return _Learner(seeded_copy(estimator, seed), description, is_built_in=True)


def _fit_all(
    learners: Mapping[str, _Learner], data: Data, splits: Sequence[Split], test: Data | None, fit: FitOptions
) -> dict[str, list[Output]]:
    """Each model's output for each split, and last for the test set."""
    cases, rows = data.cases, data.cases.rows
    examples = np.unique(cases.table.truth, return_index=True)[1][: len(cases.table.classes)]
    classes = tuple(cases.y[rows[examples]].tolist())
    of_repeat = " of repeat {}" if splits[-1].repeat > 1 else ""
    plans = [(f"in fold {s.fold}{of_repeat.format(s.repeat)}", s.training, data, rows[s.scored]) for s in splits]
    if test is not None:
        plans.append(("on all the training data, for the test set", np.arange(len(rows)), test, test.cases.rows))
    jobs = [
        Job(
            model=name,
            place=place,
            estimator=learner.estimator,
            X=learner.view(data),
            y=cases.y,
            training=rows[training],
            clusters=None if cases.table.cluster is None else cases.table.cluster.codes[training],
            new=learner.view(new),
            scored=scored,
            classes=classes,
        )
        for name, learner in learners.items()
        for place, training, new, scored in plans
    ]
    outputs = iter(run_jobs(jobs, fit.jobs, fit.scheduler))
    return {name: [next(outputs) for _ in plans] for name in learners}


def _finished(table: Table, data: Data, order: Sequence[str]) -> Table:
    """With what is known of the data set, where the reader saw only the predictions."""
    data.remarks.check_letters((*printed_labels(table), data.cases.table.truth_name))
    return replace(
        table,
        models=tuple(sorted(table.models, key=lambda model: order.index(model.name))),
        truth_name=data.cases.table.truth_name,
        sources=data.sources,
        inferred=tuple(dict.fromkeys((*data.remarks.inferred, *table.inferred))),
        notes=tuple(dict.fromkeys((*data.remarks.notes, *table.notes))),
    )
