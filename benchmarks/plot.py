"""Draw docs/performance.png from the table of parsers in docs/performance.md.

python benchmarks/plot.py
"""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
COLOURS = {"One pass": "#1f5fd6", "NLI": "#c2410c", "Specialists": "#15803d"}


def main() -> None:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    table = re.findall(r"(?m)^\| Parser \|.*\n(?:\|.*\n)+", page)[0]
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for line in table.splitlines()[2:]:
        name, dev, _, rate, _ = (cell.strip(" *") for cell in line.strip("|").split("|"))
        point = float(rate), float(re.findall(r"\.\d+", dev)[0])
        colour = COLOURS[name.partition(",")[0]]
        axes.scatter(*point, edgecolors=colour, color="white" if "published" in dev else colour)
        label = name.replace(", ", ",\n", 1) + (" (published F1)" if "published" in dev else "")
        side = {"ha": "right", "x": -7} if "frozen" in name else {"ha": "left", "x": 7}
        axes.annotate(
            label, point, (side["x"], 0), textcoords="offset points", ha=side["ha"], va="center"
        )
    axes.set(xscale="log", xlim=(1e-4, 1e2), ylim=(0.53, 0.74))
    axes.set(xlabel="Dev articles a second, on one core", ylabel="Labelled macro F1 on dev")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    figure.savefig(DOCS / "performance.png", dpi=100)


if __name__ == "__main__":
    main()
