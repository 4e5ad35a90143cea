"""Writes sales.csv: simulated weekly sales of three shops, with forecasts whose intervals are too narrow."""

from pathlib import Path

import numpy as np
import pandas as pd

WEEKS, HISTORY, STEPS_AHEAD = 80, 12, 3
USUAL_SALES = {"north": 400, "south": 900, "online": 5000}

rng = np.random.default_rng(0)
mondays = pd.date_range("2023-01-02", periods=WEEKS, freq="7D")
rows = []
for shop, usual in USUAL_SALES.items():
    sales = np.round(usual * rng.lognormal(0, 0.2, WEEKS))
    for made in range(HISTORY - 1, WEEKS - STEPS_AHEAD):
        forecast = sales[made + 1 - HISTORY : made + 1].mean()
        for week in range(made + 1, made + 1 + STEPS_AHEAD):
            rows.append((shop, mondays[made], mondays[week], sales[week], forecast, 0.8 * forecast, 1.2 * forecast))
frame = pd.DataFrame(rows, columns=["shop", "made", "week", "sales", "forecast", "low", "high"])
frame.to_csv(Path(__file__).with_name("sales.csv"), index=False, float_format="%.0f")
