"""Bounds on days that are known only to lie some way apart: a simple temporal network."""

import datetime
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import NamedTuple

_UNBOUNDED = -(10**15)
_LAST_DAY = datetime.date.max.toordinal()


class Gap(NamedTuple):
    """`second` lies from `least` to `most` days after `first`, `likely` so many. None is open."""

    first: Hashable
    second: Hashable
    least: int | None = 0
    most: int | None = None
    likely: int | None = None


class _Side:
    """Lower bounds, or with every sign turned, upper ones."""

    def __init__(self) -> None:
        self.bound: dict[Hashable, int] = defaultdict(lambda: _UNBOUNDED)
        self._links: dict[Hashable, list[tuple[Hashable, int]]] = defaultdict(list)
        self._added: list[Hashable] = []
        self._raised: list[tuple[Hashable, int]] = []

    def link(self, source: Hashable, target: Hashable, days: int) -> bool:
        """Keep `target` so many days above `source`. False if that would raise `source` itself."""
        self._links[source].append((target, days))
        self._added.append(source)
        pending = deque([(target, self.bound[source] + days)])
        while pending:
            point, day = pending.popleft()
            if day > self.bound[point]:
                if point == source:
                    return False
                self._raised.append((point, self.bound[point]))
                self.bound[point] = day
                pending += ((other, day + more) for other, more in self._links[point])
        return True

    def settle(self, keep: bool) -> None:
        if not keep:
            for source in self._added:
                self._links[source].pop()
            self.bound.update(reversed(self._raised))
        self._added, self._raised = [], []


class DayNetwork:
    """Named days, each with the tightest bounds that the accepted gaps imply."""

    def __init__(self) -> None:
        self._lower, self._upper = _Side(), _Side()

    def fix(self, point: Hashable, day: datetime.date) -> None:
        """Give a known day to a point, before any gap names it."""
        self._lower.bound[point], self._upper.bound[point] = day.toordinal(), -day.toordinal()

    def bounds(self, point: Hashable) -> tuple[datetime.date | None, datetime.date | None]:
        """The first and last day that the point can be; None is unbounded."""
        return to_date(self._lower.bound[point]), to_date(-self._upper.bound[point])

    def accept(self, gaps: Iterable[Gap]) -> bool:
        """Add all the gaps, or none if they cannot all hold."""
        holds = all(
            (least is None or self._separate(first, second, least))
            and (most is None or self._separate(second, first, -most))
            for first, second, least, most, _ in gaps
        )
        self._lower.settle(holds)
        self._upper.settle(holds)
        return holds

    def _separate(self, first: Hashable, second: Hashable, days: int) -> bool:
        fits = self._lower.bound[first] + days <= -self._upper.bound[second]
        return (
            fits and self._lower.link(first, second, days) and self._upper.link(second, first, days)
        )


class LikelyDays:
    """Best guesses at how far apart named days lie. The first guess about two days stands."""

    def __init__(self) -> None:
        self._above: dict[Hashable, tuple[Hashable, int]] = {}

    def guess(self, first: Hashable, second: Hashable, days: int) -> None:
        (root, offset), (other, its_offset) = self._find(first), self._find(second)
        if root != other:
            self._above[other] = root, offset + days - its_offset

    def between(self, first: Hashable, second: Hashable) -> int | None:
        (root, offset), (other, its_offset) = self._find(first), self._find(second)
        return its_offset - offset if root == other else None

    def _find(self, point: Hashable) -> tuple[Hashable, int]:
        path, offset = [], 0
        while point in self._above:
            path.append(point)
            point = self._above[point][0]
        for each in reversed(path):
            offset += self._above[each][1]
            self._above[each] = point, offset
        return point, offset


def to_date(ordinal: int) -> datetime.date | None:
    """None outside the calendar."""
    return datetime.date.fromordinal(ordinal) if 1 <= ordinal <= _LAST_DAY else None
