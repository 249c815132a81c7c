"""Draw the charts of docs/performance.md from its tables.

python benchmarks/plot.py
"""

import re
from collections.abc import Callable
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
COLOURS = {"One pass": "#1f5fd6", "NLI": "#c2410c", "Specialists": "#15803d"}
Rows = list[list[str]]


def table(first_heading: str) -> Rows:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    found = re.findall(rf"(?m)^\| {first_heading} \|.*\n(?:\|.*\n)+", page)[0]
    return [[it.strip(" *") for it in row.strip("|").split("|")] for row in found.splitlines()[2:]]


def scores(cell: str) -> list[float]:
    """A score, and the ends of its interval if it has one."""
    return [float(it) for it in re.findall(r"\.\d+", cell)]


def accuracy_against_speed(axes: Axes, rows: Rows) -> None:
    for name, dev, _, speed in rows:
        point = float(speed.replace(",", "")), scores(dev)[0]
        colour = COLOURS[name.partition(",")[0]]
        axes.scatter(*point, edgecolors=colour, color="white" if "published" in dev else colour)
        label = name.replace(", ", ",\n", 1) + (" (published F1)" if "published" in dev else "")
        axes.annotate(label, point, (7, 0), textcoords="offset points", va="center")
    axes.margins(x=0.2, y=0.1)
    axes.set(xscale="log", xlabel="Times as fast as exhaustive NLI, on one core")


def learning_curve(axes: Axes, rows: Rows) -> None:
    pairs = [int(row[0].replace(",", "")) for row in rows]
    f1, low, high = zip(*(scores(row[-1]) for row in rows), strict=True)
    axes.plot(pairs, f1, "o-", color=COLOURS["NLI"])
    axes.fill_between(pairs, low, high, color=COLOURS["NLI"], alpha=0.12, linewidth=0)
    axes.set(xscale="log", xlabel="Training pairs seen")
    axes.set_xticks(pairs, [row[0] for row in rows])
    axes.minorticks_off()


def save(name: str, draw: Callable[[Axes, Rows], None], rows: Rows) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    draw(axes, rows)
    axes.set(ylabel="Labelled macro F1 on dev")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    figure.savefig(DOCS / name, dpi=100)


if __name__ == "__main__":
    save("performance.png", accuracy_against_speed, table("Parser"))
    save("learning-curve.png", learning_curve, table("Pairs seen"))
