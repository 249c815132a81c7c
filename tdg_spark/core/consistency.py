"""A growing set of links that can all hold at once, by the point semantics of `closure`."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping

from tdg_spark.core import labels
from tdg_spark.core.closure import Statement, constraints

_Arcs = Mapping[Hashable, list[tuple[Hashable, bool]]]
_KNOWN = labels.THYME_LABELS - {labels.BEFORE_OVERLAP, labels.AFTER_OVERLAP}


class ConsistentLinks:
    """Points joined by "earlier" and "no later" arcs. No cycle may hold an "earlier" one."""

    def __init__(self) -> None:
        self._later: dict[Hashable, list[tuple[Hashable, bool]]] = defaultdict(list)
        self._earlier: dict[Hashable, list[tuple[Hashable, bool]]] = defaultdict(list)
        self._held: set[Hashable] = set()

    def accept(self, statement: Statement) -> bool:
        """Add a link, unless it contradicts those already here; then nothing changes."""
        one, label, two = statement
        added: list[tuple[Hashable, str, Hashable]] = []
        for constraint in constraints((one, labels.coarsen(label, _KNOWN), two)) - self._held:
            first, order, second = constraint
            if self._leads_back(second, first, strict=order == "<"):
                for start, _, end in reversed(added):
                    self._later[start].pop()
                    self._earlier[end].pop()
                return False
            self._later[first].append((second, order == "<"))
            self._earlier[second].append((first, order == "<"))
            added.append(constraint)
        self._held.update(added)
        return True

    def _leads_back(self, start: Hashable, goal: Hashable, strict: bool) -> bool:
        """Search from both ends in turn. The smaller side sets the cost, so a hub stays cheap."""
        forwards = _search(self._later, start, goal, strict)
        backwards = _search(self._earlier, goal, start, strict)
        return any(map(any, zip(forwards, backwards, strict=False)))


def _search(arcs: _Arcs, start: Hashable, goal: Hashable, strict: bool) -> Iterator[bool]:
    """For each step, whether it reaches the goal by a path that is strict, or needs not be."""
    yield start == goal and strict
    seen, pending = {(start, strict)}, [(start, strict)]
    while pending:
        point, was_strict = pending.pop()
        for following, is_strict in arcs[point]:
            state = following, was_strict or is_strict
            yield state == (goal, True)
            if state not in seen:
                seen.add(state)
                pending.append(state)
