"""Bounds on days that are known only to be in some order."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterable

_Bound = dict[Hashable, datetime.date]
_Links = dict[Hashable, list[Hashable]]


class DayNetwork:
    """Named days, each with the tightest bounds that the accepted orderings imply."""

    def __init__(self) -> None:
        self._lower: _Bound = {}
        self._upper: _Bound = {}
        self._later: _Links = defaultdict(list)
        self._earlier: _Links = defaultdict(list)
        self._trail: list[tuple[_Bound, Hashable, datetime.date | None]] = []

    def fix(self, point: Hashable, day: datetime.date) -> None:
        """Give a known day to a point, before any ordering names it."""
        self._lower[point] = self._upper[point] = day

    def bounds(self, point: Hashable) -> tuple[datetime.date | None, datetime.date | None]:
        """The first and last day that the point can be; None is unbounded."""
        return self._lower.get(point), self._upper.get(point)

    def accept(self, orderings: Iterable[tuple[Hashable, Hashable]]) -> bool:
        """Add "a is no later than b" for every pair, or for none if they cannot all hold."""
        self._trail.clear()
        added: list[tuple[Hashable, Hashable]] = []
        for first, second in orderings:
            lower, upper = self._lower.get(first), self._upper.get(second)
            if lower and upper and lower > upper:
                self._undo(added)
                return False
            added.append((first, second))
            self._later[first].append(second)
            self._earlier[second].append(first)
            if lower:
                self._spread(self._lower, self._later, second, lower, sign=1)
            if upper:
                self._spread(self._upper, self._earlier, first, upper, sign=-1)
        return True

    def _spread(
        self, bound: _Bound, links: _Links, start: Hashable, day: datetime.date, sign: int
    ) -> None:
        pending = [start]
        while pending:
            point = pending.pop()
            old = bound.get(point)
            if old is None or (day - old).days * sign > 0:
                self._trail.append((bound, point, old))
                bound[point] = day
                pending += links[point]

    def _undo(self, added: list[tuple[Hashable, Hashable]]) -> None:
        for first, second in added:
            self._later[first].pop()
            self._earlier[second].pop()
        for bound, point, old in reversed(self._trail):
            if old is None:
                del bound[point]
            else:
                bound[point] = old
