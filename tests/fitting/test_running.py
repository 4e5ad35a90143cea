import socket
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from reportgen.errors import InputError
from reportgen.fitting import running

MODELS = {"linear": "linear", "unseeded": ExtraTreesClassifier(5)}
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
# Workers in threads start at once, and over TCP every job is still serialised.
LOOPBACK |= {"processes": False, "protocol": "tcp"}


@pytest.fixture
def scores(fit, data):
    def run(models=MODELS, **options):
        table = fit(models, data("multiclass"), "outcome", drop="colour", folds=3, repeats=2, **options)
        return np.stack([model.scores for model in table.models])

    return run


def test_results_do_not_depend_on_the_number_of_jobs(scores):
    np.testing.assert_array_equal(scores(jobs=2), scores())


def test_a_dask_cluster_runs_the_fits_and_changes_nothing(scores):
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster:
        np.testing.assert_array_equal(scores(scheduler=cluster.scheduler_address), scores())
        with Client(cluster, set_as_default=False) as client:
            executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert len(executed) == 2
        assert min(executed.values()) > 0
        with pytest.raises(InputError, match=r"“LogisticRegression” failed in fold 1 of repeat 1\..*'C' parameter"):
            scores(LogisticRegression(C=-1), scheduler=cluster.scheduler_address)


def test_a_scheduler_without_workers(scores, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE", 1.0)
    with LocalCluster(n_workers=0, **LOOPBACK) as cluster, pytest.raises(InputError, match="has no workers"):
        scores(scheduler=cluster.scheduler_address)


@pytest.fixture
def silent_address():
    """A loopback port that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_a_scheduler_that_does_not_answer(scores, silent_address, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE", 0.3)
    with pytest.raises(InputError, match=f"No Dask scheduler answered at {silent_address}"):
        scores(scheduler=silent_address)


def test_without_dask_the_message_says_what_to_install(scores, silent_address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="pip install"):
        scores(scheduler=silent_address)
