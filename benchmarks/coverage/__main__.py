"""Run as `python -m benchmarks.coverage [FAMILY...]`. Each family writes its own tables to docs/coverage/."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module

import click
from joblib import Parallel, delayed

from benchmarks.coverage import families, pages
from benchmarks.coverage.cells import Alarm, Coverage, Population, Rate

NAMES = [module.name for module in pkgutil.iter_modules(families.__path__)]


def _simulate(cell: Population | Alarm, size: int, samples: int | None) -> Sequence[Coverage | Rate]:
    try:
        return cell.simulate(size, samples or cell.samples)
    except FileNotFoundError as absent:
        print(f"Skipped {cell.name}: there is no {absent.filename}. Its published rows stay.")
        return []


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--only", default="", help="Run the populations whose names hold this text, and keep the others' rows.")
@click.option("--samples", type=int, help="Samples for each cell, in place of the population's own number.")
@click.option("--trial", is_flag=True, help="Print the cells, and write nothing.")
@click.option("--summary", is_flag=True, help="Run nothing: sum up the published cells, and draw docs/coverage.png.")
@click.option("--jobs", default=1, help="Processes; -1 is one for each core.")
def main(names: tuple[str, ...], only: str, samples: int | None, trial: bool, summary: bool, jobs: int) -> None:
    if summary:
        print(pages.summarise())
        return
    for name in names or NAMES:
        family = import_module(f"{families.__name__}.{name}")
        chosen = [(cell, size) for cell in family.CELLS if only in cell.name for size in cell.sizes]
        parts = Parallel(jobs)(delayed(_simulate)(cell, size, samples) for cell, size in chosen)
        measured = [row for part in parts for row in part]
        print(pages.listing(measured))
        if not trial:
            pages.publish(name, family, measured)


if __name__ == "__main__":
    main()
