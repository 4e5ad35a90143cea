"""Makes benchmark.parquet: four methods, each trained with five seeds on five of the samples' data sets.

It needs what make_predictions.py needs. Run it with `python -m samples.make_benchmark`.
"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from statsmodels.datasets import anes96

from samples.make_predictions import UCI

METHODS = {
    "Random forest": lambda seed: RandomForestClassifier(50, random_state=seed),
    "Neural network": lambda seed: MLPClassifier((32,), learning_rate_init=0.01, max_iter=60, random_state=seed),
    "Linear SGD": lambda seed: SGDClassifier(alpha=0.001, random_state=seed),
    "Decision tree": lambda seed: DecisionTreeClassifier(max_features="sqrt", random_state=seed),
}


def datasets():
    yeast = pd.read_csv(UCI / "classification/yeast/yeast.data.txt", sep=r"\s+", header=None)
    abalone = pd.read_csv(UCI / "classification/abalone/abalone.data.txt", header=None)
    votes = anes96.load_pandas().data
    tumours, is_benign = load_breast_cancer(return_X_y=True)
    return {
        "Abalone": (abalone.iloc[:, 1:].to_numpy(), abalone[0].to_numpy(str)),
        "Digits": load_digits(return_X_y=True),
        "Tumours": (tumours, 1 - is_benign),
        "Votes": (votes[["selfLR", "ClinLR", "DoleLR", "age", "educ", "income"]].to_numpy(), votes["vote"].astype(int)),
        "Yeast": (yeast.iloc[:, 1:9].to_numpy(), yeast[9].to_numpy(str)),
    }


def runs():
    for dataset, (X, y) in datasets().items():
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=min(500, len(y) // 2), random_state=0)
        for method, make in METHODS.items():
            for seed in range(5):
                predicted = make_pipeline(StandardScaler(), make(seed)).fit(X_train, y_train).predict(X_test)
                rows = {"method": method, "dataset": dataset, "seed": seed, "truth": y_test, "prediction": predicted}
                yield pd.DataFrame(rows).astype({"truth": str, "prediction": str})


if __name__ == "__main__":
    pd.concat(runs()).to_parquet(Path(__file__).with_name("benchmark.parquet"), index=False, compression="zstd")
