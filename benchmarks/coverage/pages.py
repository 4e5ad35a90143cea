"""The study's published tables and its figure."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from benchmarks.coverage.cells import Coverage, Rate

FOLDER = Path(__file__).parents[2] / "docs" / "coverage"
_METHODS = {"normal": "± 1.96 SE", "percentile": "Percentile bootstrap", "ours": "reportgen"}
_ENDINGS = {Coverage: ".csv", Rate: ".alarms.csv"}


def listing(measured: Sequence[Coverage | Rate]) -> str:
    frames = (pd.DataFrame(row for row in measured if isinstance(row, kind)) for kind in _ENDINGS)
    return "\n".join(frame.round(3).to_string(index=False) for frame in frames if len(frame))


def publish(name: str, family: ModuleType, measured: Sequence[Coverage | Rate]) -> None:
    """Replaces the rows of the populations that were measured, and rewrites the family's page."""
    title, _, introduction = (family.__doc__ or name).strip().partition("\n")
    page = [f"# {title.removesuffix('.')}", introduction.strip(), "[The study](../coverage.md) explains the columns."]
    order = {cell.name: place for place, cell in enumerate(family.CELLS)}
    for kind, table in ((Coverage, _coverage_table), (Rate, _alarm_table)):
        path = FOLDER / f"{name}{_ENDINGS[kind]}"
        rows = pd.DataFrame(row for row in measured if isinstance(row, kind)).round(3)
        if path.exists():
            earlier = pd.read_csv(path)
            rows = pd.concat([earlier[~earlier.population.isin(rows.get("population", []))], rows])
        if len(rows):
            rows = rows.sort_values("population", key=lambda names: names.map(order), kind="stable")
            rows.to_csv(path, index=False)
            page += [table(rows), f"[Every cell]({path.name})"]
    (FOLDER / f"{name}.md").write_text("\n\n".join(filter(None, page)) + "\n", encoding="utf-8")


def _label(row: pd.Series) -> str:
    return f"{row.population} †" if row.tuned else str(row.population)


def _percent(share: float) -> str:
    return f"{share:.1%}" if share > 0 else "–"


def _coverage_table(cells: pd.DataFrame) -> str:
    lines = [
        f"| Population | Rows | Samples | {' | '.join(_METHODS.values())} | Worst | Misled | Fragile | Width |",
        "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|",
    ]
    for _, part in cells.groupby("population", sort=False):
        sizes = "; ".join(f"{size:,}" for size in part.rows.unique())
        means = " | ".join(_percent(part[method].mean()) for method in _METHODS)
        lines.append(
            f"| {_label(part.iloc[0])} | {sizes} | {part.samples.max():,} | {means} | {part.ours.min():.1%} "
            f"| {part.misled.max():.1%} | {part.fragile.mean():.0%} | {part.width.mean():.2f} |"
        )
    return "\n".join(lines)


def _alarm_table(rates: pd.DataFrame) -> str:
    lines = [
        "| Population | Rows | Claim | Samples | Made falsely | A real difference | Power |",
        "|---|--:|---|--:|--:|---|--:|",
    ]
    for _, row in rates.iterrows():
        lines.append(
            f"| {_label(row)} | {row.rows:,} | {row.event} | {row.samples:,} | {row.false_rate:.1%} "
            f"| {row.difference} | {row.power:.0%} |"
        )
    return "\n".join(lines)


def published(alarms: bool = False) -> pd.DataFrame:
    paths = [path for path in sorted(FOLDER.glob("*.csv")) if path.name.endswith(_ENDINGS[Rate]) == alarms]
    return pd.concat(pd.read_csv(path).assign(family=path.name.split(".")[0]) for path in paths)


def _title(name: str) -> str:
    return (FOLDER / f"{name}.md").read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def summarise() -> str:
    """The figures of docs/coverage.md, and every cell that misses a target."""
    cells, rates = published().query("confidence == 0.95"), published(alarms=True)
    _draw(cells[cells.percentile > 0], FOLDER.with_suffix(".png"))
    lines = [
        "| Family | Cells | ± 1.96 SE | reportgen | Worst | Misled | Fragile | Width |",
        "|---|--:|--:|--:|--:|--:|--:|--:|",
    ]
    for name, part in [*cells.groupby("family"), ("all", cells)]:
        holding = part[part.ours >= 0.92]
        label = "All" if name == "all" else f"[{_title(name)}]({FOLDER.name}/{name}.md)"
        lines.append(
            f"| {label} | {len(part)} | {_percent(part.normal[part.normal > 0].mean())} | {part.ours.mean():.1%} "
            f"| {part[~part.beyond].ours.min():.1%} | {part.misled.max():.1%} "
            f"| {holding.fragile.mean():.0%} | {holding.width.mean():.2f} |"
        )
    ample = cells[cells.well_behaved]
    lines.append(f"\nWorst ample cell: fragile {ample.fragile.max():.1%}, width {ample.width.max():.2f}\n")
    short = cells[((cells.ours < 0.92) & ~cells.beyond) | (cells.misled > 0.0705)]
    return "\n".join([*lines, short.to_string(index=False), rates[rates.false_rate > 0.0605].to_string(index=False)])


def _draw(cells: pd.DataFrame, path: Path) -> None:
    figure = Figure((8, 3), layout="constrained")
    axes = figure.subplots()
    rng = np.random.default_rng(0)
    for row, method in enumerate(_METHODS):
        heights = row + rng.uniform(-0.3, 0.3, len(cells))
        for beyond, style in ((False, {"c": "#16365c", "s": 7}), (True, {"c": "#c0561b", "s": 16, "marker": "x"})):
            shown = (cells.beyond == beyond).to_numpy()
            label = ("Named beforehand as beyond any interval" if beyond else "One cell") if row == 0 else None
            axes.scatter(100 * cells[method][shown], heights[shown], alpha=0.6, linewidths=0.8, label=label, **style)
    axes.axvline(95, color="black", linewidth=0.8, linestyle="--")
    axes.set_yticks(range(len(_METHODS)), list(_METHODS.values()))
    axes.invert_yaxis()
    axes.set_xlabel("Share of samples whose 95% interval holds the true value (%)")
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, dpi=130)
