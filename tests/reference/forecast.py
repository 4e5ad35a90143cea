"""Writes forecast.csv and forecast.json. It needs utilsforecast, which the tests themselves do not."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from utilsforecast import losses

HERE = Path(__file__).parent
rng = np.random.default_rng(0)
months = pd.date_range("2019-01-01", periods=28, freq="MS")
rows = []
for name, size in {"small": 3, "middling": 200, "large": 50_000}.items():
    y = size * (5 + np.cumsum(rng.normal(0.1, 0.15, len(months))))
    for cutoff in range(len(months) - 3):
        for ahead in (1, 2, 3):
            drift, reach = y[cutoff] + 0.1 * size * ahead, 0.1 * size * ahead**0.5
            ends = (drift - reach, drift + reach, drift - 0.5 * reach, drift + 0.5 * reach)
            rows.append((name, months[cutoff + ahead], months[cutoff], y[cutoff + ahead], y[cutoff], drift, *ends))
columns = "unique_id ds cutoff y Naive Drift Drift-lo-90 Drift-hi-90 Drift-lo-80 Drift-hi-80"
frame = pd.DataFrame(rows, columns=columns.split()).round(dict.fromkeys(columns.split()[3:], 3))
frame.to_csv(HERE / "forecast.csv", index=False)


def scores(part):
    """By series. With its cutoff column, utilsforecast would score each window apart."""
    part, models = part.drop(columns="cutoff"), ["Drift"]
    found = {
        "mae": losses.mae(part, models),
        "rmse": losses.rmse(part, models),
        "mape": losses.mape(part, models),
        "wape": losses.wape(part, models),
        "relative_mae": losses.rmae(part, models, "Naive"),
        "pinball@0.9": losses.quantile_loss(part, {"Drift": "Drift"}, 0.9),
        "share_below": losses.calibration(part, {"Drift": "Drift"}),
        "interval_coverage": losses.coverage(part, models, 90),
        "interval_score": losses.winkler_score(part, models, 90),
    }
    return {key: table.set_index("unique_id")["Drift"].to_dict() for key, table in found.items()}


ahead = frame.groupby(["unique_id", "cutoff"]).cumcount() + 1
expected = {
    "utilsforecast": version("utilsforecast"),
    "pooled": scores(frame.assign(unique_id="all")),
    "series": scores(frame),
    "horizons": {str(steps): scores(part) for steps, part in frame.groupby(ahead)},
}
(HERE / "forecast.json").write_text(json.dumps(expected, indent=1) + "\n")
