"""The best graph without cycles: a maximum spanning arborescence (Chu-Liu 1965, Edmonds 1967)."""

from collections.abc import Sequence
from typing import NamedTuple

from tdg_spark.core.sets import DisjointSets

ROOT = -1


class Option(NamedTuple):
    """A parent that a node may take: another node's index, or ROOT."""

    parent: int
    score: float


class _Arc(NamedTuple):
    score: float
    parent: int
    child: int
    position: int


def decode(options: Sequence[Sequence[Option]]) -> list[int]:
    """Pick one option for each node, with the highest total score and no cycle.

    Every node must have ROOT among its options. Returns each pick's position in its node's list.
    Only cycles cost more than an argmax, and nothing recurses, so a note may have any length.
    """
    incoming = [
        [_Arc(score, parent, child, position) for position, (parent, score) in enumerate(row)]
        for child, row in enumerate(options)
    ]
    best: list[_Arc] = []
    cycle_of: dict[int, int] = {}
    contracted, connected = DisjointSets[int](), DisjointSets[int]()
    while len(best) < len(incoming):
        node = len(best)
        arc = max(
            (arc for arc in incoming[node] if contracted.find(arc.parent) != node),
            key=lambda arc: arc.score,
        )
        best.append(arc)
        if connected.attach(arc.child, to=arc.parent):
            continue
        cycle = [node]
        while (above := contracted.find(best[cycle[-1]].parent)) != node:
            cycle.append(above)
        for member in cycle:
            cycle_of[member] = len(incoming)
            contracted.attach(member, to=len(incoming))
        incoming.append(_arcs_into(cycle, incoming, best, contracted))
    return _expand(best, cycle_of, len(options))


def _arcs_into(
    cycle: list[int], incoming: list[list[_Arc]], best: list[_Arc], contracted: DisjointSets[int]
) -> list[_Arc]:
    """The best arc from each outside parent, scored by what it gains over the arc it displaces."""
    inside = contracted.find(cycle[0])
    by_parent: dict[int, _Arc] = {}
    for member in cycle:
        for arc in incoming[member]:
            parent, gain = contracted.find(arc.parent), arc.score - best[member].score
            if parent != inside and (parent not in by_parent or gain > by_parent[parent].score):
                by_parent[parent] = arc._replace(score=gain)
    return list(by_parent.values())


def _expand(best: list[_Arc], cycle_of: dict[int, int], size: int) -> list[int]:
    picks = [0] * size
    displaced: set[int] = set()
    for node in reversed(range(len(best))):
        if node in displaced:
            continue
        arc = best[node]
        picks[arc.child] = arc.position
        inner = arc.child
        while inner != node:
            displaced.add(inner)
            inner = cycle_of[inner]
    return picks
