import numpy as np
import pytest
from scipy import special

import reportgen


def mean_doubt(truth, y_score):
    return float(np.log1p(-y_score / 2).mean())


@pytest.mark.parametrize("scale", [1, 100])
def test_a_float32_matrix_gives_the_results_of_the_same_numbers_in_float64(scale):
    rng = np.random.default_rng(0)
    truth = rng.integers(5, size=300)
    single = (scale * special.softmax(rng.normal(size=(300, 5)) + 2 * np.eye(5)[truth], axis=1)).astype(np.float32)
    own = {"metrics": [mean_doubt, "top_accuracy@2"], "loss": lambda truth, given: np.sqrt(given).sum(axis=1)}
    for options in ({"by": np.arange(300) % 2, "fold": np.arange(300) % 3}, own):
        first, second = (
            reportgen.audit(truth=truth, prob=given, resamples=200, **options).to_dict()
            for given in (single, single.astype(np.float64))
        )
        assert first["estimates"]
        assert {**first, "provenance": None} == {**second, "provenance": None}
