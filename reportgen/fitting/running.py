"""Runs the fits: here, on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import joblib

from reportgen.errors import InputError
from reportgen.fitting.fits import Job, Predicted, cause, run_job
from reportgen.progress import progress
from reportgen.reading.remarks import quoted

#: Seconds to wait for a scheduler to answer, and then for it to have a worker.
PATIENCE = 15.0


def run_jobs(jobs: Sequence[Job], at_once: int | None, scheduler: str | None) -> list[Predicted | None]:
    # Cancelling tasks on Dask prints tracebacks, so there a failure waits for the other fits.
    run = joblib.delayed(run_job if scheduler is None else _output_or_error)
    # As arguments of their own, the data go to a Dask worker once, and not with every job.
    calls = (run(replace(job, X=None, new=None), job.X, job.new) for job in jobs)
    outputs = []
    with _workers(at_once and min(at_once, len(jobs)), scheduler), progress("fitting") as advance:
        try:
            for output in joblib.Parallel(return_as="generator")(calls):
                outputs.append(output)
                advance(1 / len(jobs))
        except InputError:
            raise
        except Exception as error:
            job = jobs[len(outputs)]
            raise InputError(
                f"The workers failed before the model {quoted(job.model)} was fitted {job.place} ({cause(error)}). "
                "They need enough memory and the same packages as here. Without --jobs and --scheduler none is used."
            ) from error
    for output in outputs:
        if isinstance(output, InputError):
            raise output
    return outputs


@contextmanager
def _workers(at_once: int | None, scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        with joblib.parallel_config(n_jobs=at_once):
            yield
        return
    with _connect(scheduler) as client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise InputError(
                f"The Dask scheduler at {scheduler} has no workers. Start one with: dask worker {scheduler}"
            ) from error
        with joblib.parallel_config(backend="dask", client=client, n_jobs=at_once or -1):
            yield


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            '--scheduler needs Dask, which is not installed. Install it with: pip install "dask[distributed]"'
        ) from error
    try:
        return Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answered at {scheduler}. Give the address that `dask scheduler` prints when it "
            "starts, such as tcp://127.0.0.1:8786."
        ) from error


def _output_or_error(job: Job, X: Any, new: Any) -> Predicted | InputError | None:
    try:
        # Otherwise an estimator's own parallel loops would go back to the cluster, as tasks too small to be worth it.
        with joblib.parallel_config(backend="sequential"):
            return run_job(job, X, new)
    except InputError as error:
        return InputError(str(error))
