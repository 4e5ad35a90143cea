"""One piece of work for each process. `python -m benchmarks.speed.jobs NAME ARGUMENT` prints its CPU seconds."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

RESAMPLES = 2000
METRICS = ["accuracy", "precision", "recall", "f1", "mcc", "roc_auc", "brier"]
Work = Callable[[], Any]


def binary(rows: int, models: int = 1) -> tuple[Any, list[Any]]:
    """30% positives, and calibrated models with an AUC of 0.86."""
    rng = np.random.default_rng(0)
    truth = (rng.random(rows) < 0.3).astype(np.int64)
    return truth, [1 / (1 + np.exp(-(1.5 * rng.normal(size=rows) + 2.25 * truth - 2))) for _ in range(models)]


def ours(rows: int) -> Work:
    from reportgen import audit

    truth, (given,) = binary(rows)
    return lambda: audit(truth=truth, prob=given, metrics=METRICS, resamples=RESAMPLES)


def rapidstats(rows: int) -> Work:
    from rapidstats import Bootstrap

    truth, (given,) = binary(rows)
    peer, happened = Bootstrap(iterations=RESAMPLES, method="percentile", seed=0), truth == 1
    return lambda: (
        peer.confusion_matrix(happened, given > 0.5),
        peer.roc_auc(happened, given),
        peer.brier_loss(happened, given),
    )


SCIPY_RESAMPLES = 100


def scipy_over_sklearn(rows: int) -> Work:
    from scipy import stats
    from sklearn import metrics as m

    def scores(truth: Any, given: Any) -> Any:
        of_labels = (m.accuracy_score, m.precision_score, m.recall_score, m.f1_score, m.matthews_corrcoef)
        of_scores = (m.roc_auc_score, m.brier_score_loss)
        return np.array([f(truth, given > 0.5) for f in of_labels] + [f(truth, given) for f in of_scores])

    truth, (given,) = binary(rows)
    how = {"paired": True, "vectorized": False, "method": "percentile", "batch": 10}
    return lambda: stats.bootstrap((truth, given), scores, n_resamples=SCIPY_RESAMPLES, **how)


def _mean_miss(truth: Any, predicted: Any) -> float:
    return float(np.abs(truth - predicted).mean())


def _numbers(rows: int) -> tuple[Any, Any]:
    truth, errors = np.random.default_rng(0).normal(size=(2, rows))
    return 20 + 2 * truth, 20 + 2 * truth + errors


def own_function(rows: int) -> Work:
    from reportgen import audit

    return lambda: audit(*_numbers(rows), metrics=[_mean_miss], resamples=RESAMPLES)


def scipy_over_own_function(rows: int) -> Work:
    from scipy import stats

    how = {"paired": True, "vectorized": False, "method": "percentile", "batch": 100}
    return lambda: stats.bootstrap(_numbers(rows), _mean_miss, n_resamples=RESAMPLES, **how)


def _full_audit(**options: Any) -> Work:
    from reportgen import audit

    return lambda: audit(**options)


def regression(rows: int) -> Work:
    truth, errors = np.random.default_rng(0).normal(size=(2, rows))
    return _full_audit(truth=10 + 2 * truth, pred=10 + 2 * truth + errors)


def classes_100(rows: int) -> Work:
    rng = np.random.default_rng(0)
    truth, given = rng.integers(100, size=rows), rng.normal(size=(rows, 100))
    given[np.arange(rows), truth] += 3
    np.exp(3 * given, out=given)
    return _full_audit(truth=truth, prob=given / given.sum(axis=1, keepdims=True))


def models_20(rows: int) -> Work:
    truth, given = binary(rows, 20)
    return _full_audit(truth=truth, prob={f"model {i}": column for i, column in enumerate(given)})


def subgroups_100(rows: int) -> Work:
    truth, (given,) = binary(rows)
    return _full_audit(truth=truth, prob=given, by={"site": np.char.add("site ", (np.arange(rows) % 100).astype(str))})


def clusters(rows: int) -> Work:
    truth, (given,) = binary(rows)
    return _full_audit(truth=truth, prob=given, cluster=np.arange(rows) // 10)


def time_order(rows: int) -> Work:
    truth, (given,) = binary(rows)
    return _full_audit(truth=truth, prob=given, time=np.arange(rows))


def many_series(rows: int) -> Work:
    """50 rows each of skewed sales, forecast up to five steps ahead, with prediction intervals."""
    rng = np.random.default_rng(0)
    series, time = np.divmod(np.arange(rows), 50)
    usual = rng.lognormal(3, 1.3, rows // 50)[series]
    roles = {"series": series, "time": time + 1, "made_at": time // 5 * 5, "lower": 0.6 * usual, "upper": 1.6 * usual}
    return _full_audit(truth=usual * rng.lognormal(0, 0.3, rows), pred=usual, level=0.9, **roles)


def evidently_report(path: str) -> None:
    import pandas as pd
    from evidently import BinaryClassification, DataDefinition, Dataset, Report
    from evidently.presets import ClassificationPreset

    roles = DataDefinition(classification=[BinaryClassification(target="y_true", prediction_probas="y_prob")])
    data = Dataset.from_pandas(pd.read_csv(path), data_definition=roles)
    Report([ClassificationPreset()]).run(data).save_html(f"{path}.html")


def write_rows(path: str) -> None:
    import pandas as pd

    truth, (given,) = binary(int(path.rsplit("-", 1)[1].split(".")[0]))
    frame = pd.DataFrame({"y_true": truth, "y_prob": given})
    frame.to_csv(path, index=False) if path.endswith(".csv") else frame.to_parquet(path)


if __name__ == "__main__":
    name, argument = sys.argv[1:]
    if argument.isdigit():
        work = globals()[name](int(argument))
        start = time.process_time()
        work()
        print(time.process_time() - start)
    else:
        globals()[name](argument)
