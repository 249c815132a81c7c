"""The confusion plot of a run."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure


def confusion_plot(counts: Mapping[tuple[str, str], int]) -> Figure:
    """Counts by gold and predicted label, shaded by their share of the gold label's."""
    gold = sorted({label for label, _ in counts})
    predicted = [*gold, *sorted({label for _, label in counts} - set(gold))]
    table = np.zeros((len(gold), len(predicted)), dtype=int)
    for (row, column), count in counts.items():
        table[gold.index(row), predicted.index(column)] = count
    shares = table / table.sum(axis=1, keepdims=True)
    figure = Figure((3 + 0.6 * len(predicted), 2.5 + 0.5 * len(gold)), layout="constrained")
    axes = figure.subplots()
    if counts:
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(predicted)), predicted, rotation=45, ha="right")
    axes.set_yticks(range(len(gold)), gold)
    axes.set(xlabel="predicted", ylabel="gold", title="Edges of the dev split")
    for (y, x), number in np.ndenumerate(table):
        colour = "white" if shares[y, x] > 0.5 else "black"
        axes.text(x, y, str(number or ""), ha="center", va="center", color=colour)
    return figure
