"""A population's true values, from scikit-learn on all of its rows or on a very large sample."""

import numpy as np
from scipy import optimize, special
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from benchmarks.coverage.cells import Rows


def true_values(drawn: Rows) -> dict[str, float]:
    truth = drawn["truth"]
    if drawn["task"] == "regression":
        predicted = drawn["pred"]
        return {
            "mse": metrics.mean_squared_error(truth, predicted),
            "rmse": metrics.root_mean_squared_error(truth, predicted),
            "mae": metrics.mean_absolute_error(truth, predicted),
            "mape": metrics.mean_absolute_percentage_error(truth, predicted),
            "mean_error": np.mean(predicted - truth),
            "r2": metrics.r2_score(truth, predicted),
        }
    given = drawn["prob"]
    labels = (given > drawn["threshold"]).astype(int) if given.ndim == 1 else given.argmax(axis=1)
    # The label metrics need only each cell of the confusion matrix, with its count as a weight.
    table = metrics.confusion_matrix(truth, labels)
    cells = {"y_true": np.repeat(range(len(table)), len(table)), "y_pred": np.tile(range(len(table)), len(table))}
    cells["sample_weight"] = table.ravel()
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(**cells, zero_division=np.nan)
    found = {
        "accuracy": metrics.accuracy_score(**cells),
        "balanced_accuracy": metrics.balanced_accuracy_score(**cells),
        "mcc": metrics.matthews_corrcoef(**cells),
        "kappa": metrics.cohen_kappa_score(cells["y_true"], cells["y_pred"], sample_weight=table.ravel()),
        "log_loss": metrics.log_loss(truth, given),
        "brier": metrics.brier_score_loss(truth, given),
    }
    if given.ndim == 1:
        found |= {"recall": recall[1], "specificity": recall[0], "precision": precision[1], "npv": precision[0]}
        found |= {"f1": f1[1]}
    else:
        found |= {"macro_precision": precision.mean(), "macro_recall": recall.mean(), "macro_f1": f1.mean()}
        truth = np.eye(len(table))[truth]
    found["roc_auc"] = metrics.roc_auc_score(truth, given)
    found["average_precision"] = metrics.average_precision_score(truth, given)
    return found | {"log_likelihood": -found["log_loss"]}


def true_calibration(drawn: Rows) -> dict[str, float]:
    """The intercept, with the slope held at 1, makes the expected count of events equal the observed one."""
    usable = (drawn["prob"] > 0) & (drawn["prob"] < 1)
    truth, logits = drawn["truth"][usable], special.logit(drawn["prob"][usable])
    return {
        "calibration_slope": LogisticRegression(C=1e12, tol=1e-10).fit(logits[:, None], truth).coef_[0, 0],
        "calibration_intercept": optimize.brentq(lambda a: np.sum(truth - special.expit(a + logits)), -30, 30),
    }
