"""Writes biopsies.csv, a data set to fit models on, and yeast_checked.csv, a weighted sample of yeast.csv."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

HERE = Path(__file__).parent

tumours = load_breast_cancer(as_frame=True)
features = ("radius", "texture", "smoothness", "concavity", "symmetry")
biopsies = pd.DataFrame({name: tumours.data[f"mean {name}"] for name in features})
biopsies["diagnosis"] = tumours.target_names[tumours.target]
biopsies.to_csv(HERE / "biopsies.csv", index=False)

yeast = pd.read_csv(HERE / "yeast.csv").drop(columns="fold")
yeast["weight"] = np.where(yeast["probability"] > 0.02, 1, 5)
is_checked = np.random.default_rng(0).random(len(yeast)) < 1 / yeast["weight"]
yeast[is_checked].to_csv(HERE / "yeast_checked.csv", index=False, float_format="%.4g")
