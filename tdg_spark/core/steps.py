"""From beliefs about pairs of events to one order of moments."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Comparison(NamedTuple):
    """The log probabilities that an event began before, with, or after a `reference` event."""

    reference: int
    earlier: float
    same: float
    later: float


def decode_steps(comparisons: Iterable[Sequence[Comparison]]) -> list[int]:
    """Each event's step, from 0. An event is compared only with events that come before it here.

    Each in turn joins a moment or opens a new one, wherever its comparisons are likeliest.
    """
    order: list[int] = []
    rank: list[int] = []
    moment_of: list[int] = []
    for row in comparisons:
        gains: dict[int, list[float]] = {}
        for reference, earlier, same, later in row:
            gain = gains.setdefault(rank[moment_of[reference]], [0.0, 0.0])
            gain[0] += same - earlier
            gain[1] += later - earlier
        place, joins = _best_place(gains, len(order))
        if not joins:
            order.insert(place, len(rank))
            rank.append(place)
            for at in range(place + 1, len(order)):
                rank[order[at]] = at
        moment_of.append(order[place])
    return [rank[moment] for moment in moment_of]


def _best_place(gains: dict[int, list[float]], moments: int) -> tuple[int, bool]:
    """A rank, and whether to join the moment there. Scores count from being earliest of all."""
    ranks = sorted(gains)
    options, passed = [(0.0, ranks[0] if ranks else moments, False)], 0.0
    for at in ranks:
        options.append((passed + gains[at][0], at, True))
        passed += gains[at][1]
        options.append((passed, at + 1, False))
    return max(options)[1:]
