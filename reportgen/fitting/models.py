"""From what the user calls a model to estimators with names."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from reportgen import limits
from reportgen.arguments import imported
from reportgen.errors import InputError, did_you_mean
from reportgen.fitting import built_in
from reportgen.limits import check_limit
from reportgen.reading.remarks import quoted


def name_models(models: Any) -> dict[str, Any]:
    """Each model's name, with its estimator or the name of a built-in model. Empty when none is given."""
    if isinstance(models, Mapping):
        given = [(str(name), model) for name, model in models.items()]
    else:
        listed = models if isinstance(models, list | tuple) else [] if models is None else [models]
        given = [(_default_name(model), model) for model in listed]
    check_limit(len(given), limits.MODELS, "models", "The run", "Compare fewer at once.")
    named: dict[str, Any] = {}
    for stem, model in given:
        name, number = stem, 1
        while name in named:
            number += 1
            name = f"{stem} {number}"
        named[name] = _resolve(name, model)
    return named


def predict_classes(models: Mapping[str, Any]) -> bool | None:
    """Whether the user's own estimators are classifiers; None when none of them says."""
    tagged = {name: model for name, model in models.items() if hasattr(model, "__sklearn_tags__")}
    classifiers = [name for name, model in tagged.items() if is_classifier(model)]
    regressors = [name for name, model in tagged.items() if is_regressor(model)]
    if classifiers and regressors:
        raise InputError(
            f"The model {quoted(classifiers[0])} predicts classes and {quoted(regressors[0])} predicts numbers, "
            "so they cannot be compared. Give models of one kind."
        )
    return bool(classifiers) if classifiers or regressors else None


def _default_name(model: Any) -> str:
    if isinstance(model, str):
        return model.rpartition(":")[2]
    if isinstance(model, Pipeline):
        return _default_name(model.steps[-1][1])
    return str(getattr(model, "__name__", type(model).__name__))


def _resolve(name: str, model: Any) -> Any:
    if isinstance(model, str):
        if model.casefold() in built_in.NAMES:
            return model.casefold()
        if ":" not in model:
            raise InputError(
                f"There is no built-in model {quoted(model)}.{did_you_mean(model, built_in.NAMES)} "
                f"Choose from {', '.join(built_in.NAMES)}, or name your own as package.module:name."
            )
        model = imported(model, "--model")
    if isinstance(model, type) or (callable(model) and not hasattr(model, "fit")):
        try:
            model = model()
        except Exception as error:
            raise InputError(
                f"The model {quoted(name)} could not be made by calling it with no arguments: {error}"
            ) from error
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(
            f"The model {quoted(name)} is a {type(model).__name__}, which lacks fit or predict. "
            "Give a scikit-learn estimator, or a function that returns one."
        )
    return model
