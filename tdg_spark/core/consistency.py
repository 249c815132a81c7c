"""A growing set of links that can all hold at once, by the point semantics of `closure`."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping

from tdg_spark.core import labels
from tdg_spark.core.closure import Statement, constraints
from tdg_spark.core.sets import DisjointSets

_Arcs = dict[Hashable, dict[Hashable, bool]]
"""Each point's neighbours on one side, and whether each is strictly so."""

_KNOWN = labels.THYME_LABELS - {labels.BEFORE_OVERLAP, labels.AFTER_OVERLAP}


class ConsistentLinks:
    """Points joined by "earlier" and "no later" arcs. No cycle may hold an "earlier" one.

    Equal points are merged, so that the many events on one date cost no more than one.
    """

    def __init__(self) -> None:
        self._later: _Arcs = defaultdict(dict)
        self._earlier: _Arcs = defaultdict(dict)
        self._same = DisjointSets[Hashable]()
        self._linked: set[Hashable] = set()

    def accept(self, statement: Statement) -> bool:
        """Add a link, unless it contradicts those already here; then nothing changes."""
        one, label, two = statement
        wanted = constraints((one, labels.coarsen(label, _KNOWN), two))
        has_new_end = one != two and not {one, two} <= self._linked
        added: list[tuple[Hashable, Hashable, bool | None]] = []
        for start, order, end in wanted:
            first, second, strict = self._same.find(start), self._same.find(end), order == "<"
            held = self._later[first].get(second)
            if held in (True, strict) or (first == second and not strict):
                continue
            if not has_new_end and self._leads_back(second, first, strict):
                for arc in reversed(added):
                    self._set(*arc)
                return False
            self._set(first, second, strict)
            added.append((first, second, held))
        for start, order, end in wanted:
            if order == "=":
                self._merge(self._same.find(start), self._same.find(end))
        self._linked |= {one, two}
        return True

    def _set(self, first: Hashable, second: Hashable, strict: bool | None) -> None:
        """With None, remove the arc."""
        if strict is None:
            del self._later[first][second], self._earlier[second][first]
        else:
            self._later[first][second] = self._earlier[second][first] = strict

    def _merge(self, *points: Hashable) -> None:
        small, large = sorted(points, key=lambda it: len(self._later[it]) + len(self._earlier[it]))
        if not self._same.attach(small, to=large):
            return
        arcs = [(small, other, strict) for other, strict in self._later[small].items()]
        arcs += [(other, small, strict) for other, strict in self._earlier[small].items()]
        for start, end, strict in arcs:
            self._set(start, end, None)
            first, second = self._same.find(start), self._same.find(end)
            if first != second:
                self._set(first, second, strict or self._later[first].get(second, False))

    def _leads_back(self, start: Hashable, goal: Hashable, strict: bool) -> bool:
        """Search from both ends in turn. The smaller side sets the cost, so a hub stays cheap."""
        forwards = _search(self._later, start, goal, strict)
        backwards = _search(self._earlier, goal, start, strict)
        return any(map(any, zip(forwards, backwards, strict=False)))


def _search(
    arcs: Mapping[Hashable, Mapping[Hashable, bool]], start: Hashable, goal: Hashable, strict: bool
) -> Iterator[bool]:
    """For each step, whether it reaches the goal by a path that is strict, or need not be."""
    yield start == goal and strict
    seen, pending = {(start, strict), (goal, False)}, [(start, strict)]
    while pending:
        point, was_strict = pending.pop()
        if goal in arcs[point]:
            yield was_strict or arcs[point][goal]
        for following, is_strict in arcs[point].items():
            yield False
            if (state := (following, was_strict or is_strict)) not in seen:
                seen.add(state)
                pending.append(state)
