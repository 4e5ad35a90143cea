"""Run as `make benchmark`, which passes the Python of the peers' environment. Prints the tables of docs/speed.md."""

import os
import platform
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.jobs import RESAMPLES, SCIPY_RESAMPLES

_JOB = ("-m", "benchmarks.speed.jobs")
_RUNS = 3
# Idle worker threads spin, which would be charged to whichever side starts more of them.
_ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "DO_NOT_TRACK": "1"}


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB" if self.seconds < 1000 else f"{self.seconds:,.0f} s"


def _once(arguments: tuple[str, ...], inner: bool, python: str = sys.executable) -> Cost:
    with subprocess.Popen([python, *arguments], stdout=subprocess.PIPE, env=_ENVIRONMENT) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(float(printed) if inner else usage.ru_utime + usage.ru_stime, megabytes)


def cost(*arguments: object, inner: bool = False, python: str = sys.executable) -> Cost:
    """The least of a few runs, or one run of slow work. `inner` times the call alone, without imports and set-up."""
    texts = tuple(map(str, arguments))
    first = _once(texts, inner, python)
    return first if first.seconds > 15 else min(first, *(_once(texts, inner, python) for _ in range(_RUNS - 1)))


def row(work: str, ours: Cost, against: str, theirs: Cost, *, times_faster: bool = False) -> None:
    ratio = (
        f"{theirs.seconds / ours.seconds:,.0f} times faster" if times_faster else f"{ours.seconds / theirs.seconds:.2f}"
    )
    print(f"| {work} | {ours} | {against} | {theirs} | {ratio} |", flush=True)


def beside_peers(folder: Path, peers: str) -> None:
    print("| Work | Ours | Against | Its cost | Time ratio |\n|---|--:|---|--:|--:|")
    for rows in (10_000, 100_000):
        ours, work = cost(*_JOB, "ours", rows, inner=True), f"Seven metrics, {rows:,} rows"
        row(work, ours, "rapidstats", cost(*_JOB, "rapidstats", rows, inner=True, python=peers), times_faster=True)
        few = cost(*_JOB, "scipy_over_sklearn", rows, inner=True)
        scaled = replace(few, seconds=few.seconds * RESAMPLES / SCIPY_RESAMPLES)
        row(work, ours, "SciPy over scikit-learn", scaled, times_faster=True)
    for rows in (1_000, 10_000, 100_000):
        ours, theirs = (cost(*_JOB, job, rows, inner=True) for job in ("own_function", "scipy_over_own_function"))
        row(f"A user's own function, {rows:,} rows", ours, "`scipy.stats.bootstrap`", theirs)

    def report(file: str, formats: str = "html") -> Cost:
        if not (folder / file).exists():
            _once((*_JOB, "write_rows", str(folder / file)), inner=False)
        return cost("-m", "reportgen", "audit", folder / file, "-o", folder / "report", "--format", formats)

    small = report("rows-10000.csv")
    row(
        "HTML report, 10,000 rows",
        small,
        "evidently",
        cost(*_JOB, "evidently_report", folder / "rows-10000.csv", python=peers),
    )
    row("HTML report, CSV of 1,000,000 rows", report("rows-1000000.csv"), "10,000 rows", small)
    million = report("rows-1000000.parquet")
    row("HTML report, Parquet of 10,000,000 rows", report("rows-10000000.parquet"), "1,000,000 rows", million)
    row("HTML and PDF, 10,000 rows", report("rows-10000.csv", "html,pdf"), "HTML alone", small)
    row("`reportgen --help`", cost("-m", "reportgen", "--help"), "`import pandas`", cost("-c", "import pandas"))


def growth() -> None:
    print("\n| Full audit of | 10,000 rows | 100,000 rows | Time ratio |\n|---|--:|--:|--:|")
    for job in ("regression", "classes_100", "models_20", "subgroups_100", "clusters", "time_order", "many_series"):
        usual, tenfold = (cost(*_JOB, job, rows, inner=True) for rows in (10_000, 100_000))
        name = " ".join(sorted(job.split("_"), key=str.isalpha))
        print(f"| {name} | {usual} | {tenfold} | {tenfold.seconds / usual.seconds:.1f} |", flush=True)


def main(peers: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        beside_peers(Path(folder), peers)
    growth()
    packages = ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "weasyprint")
    print(
        f"\nPython {platform.python_version()}, {', '.join(f'{name} {version(name)}' for name in packages)}", flush=True
    )
    listing = (
        "from importlib.metadata import version as v; print(*(f'{n} {v(n)}' for n in ('rapidstats', 'evidently')))"
    )
    subprocess.run([peers, "-c", listing], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
