"""What a set of links implies, by reasoning over their start and end points.

THYME's closure is that of its official scorer, anaforatools: BEGINS-ON joins two starts, ENDS-ON
two ends, OVERLAP is not transitive, and THYME+'s two further labels are not known. i2b2's has
BEFORE, AFTER and OVERLAP, and treats OVERLAP as an equivalence.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from tdg_spark.core import labels
from tdg_spark.core.sets import DisjointSets

Statement = tuple[Hashable, str, Hashable]
_Point = tuple[Hashable, str]
_Constraint = tuple[_Point, str, _Point]


def constraints(statement: Statement) -> frozenset[_Constraint]:
    """What a link says of the four points; nothing for a label that the closure does not know."""
    one, label, two = statement
    if labels.is_backwards(label):
        one, label, two = two, labels.INVERSE[label], one
    start1, end1, start2, end2 = (one, "start"), (one, "end"), (two, "start"), (two, "end")
    same_start = [(start1, "=", start2), (start2, "=", start1)]
    same_end = [(end1, "=", end2), (end2, "=", end1)]
    meanings: dict[str, list[_Constraint]] = {
        labels.BEFORE: [(end1, "<", start2)],
        labels.CONTAINS: [(start1, "<", start2), (end2, "<", end1)],
        labels.OVERLAP: [(start1, "<", end2), (start2, "<", end1)],
        labels.BEGINS_ON: same_start,
        labels.ENDS_ON: same_end,
        labels.SIMULTANEOUS: same_start + same_end,
    }
    if label not in meanings:
        return frozenset()
    return frozenset([*meanings[label], (start1, "<", end1), (start2, "<", end2)])


def as_i2b2(statement: Statement) -> Statement:
    """The statement whose THYME closure is this one's i2b2 closure."""
    one, label, two = statement
    label = labels.coarsen(label, labels.I2B2_LABELS)
    return one, labels.SIMULTANEOUS if label == labels.OVERLAP else label, two


class Closure:
    """Answers whether links follow from others. Contradictory links are followed all the same."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        known = {constraint for each in statements for constraint in constraints(each)}
        self._tied = {first for first, order, _ in known if order == "="}
        self._same = DisjointSets[_Point]()
        for first, order, second in known:
            if order == "=":
                self._same.attach(first, second)
        self._next: dict[_Point, set[_Point]] = defaultdict(set)
        for first, order, second in known:
            if order == "<":
                self._next[self._same.find(first)].add(self._same.find(second))
        self._reached: dict[_Point, set[_Point]] = {}

    def entails(self, statement: Statement) -> bool:
        needed = constraints(statement)
        return bool(needed) and all(self._holds(*constraint) for constraint in needed)

    def _holds(self, first: _Point, order: str, second: _Point) -> bool:
        start, goal = self._same.find(first), self._same.find(second)
        if order == "=":
            return start == goal and first in self._tied
        return goal in self._next[start] or goal in self._after(start)

    def _after(self, start: _Point) -> set[_Point]:
        if start not in self._reached:
            reached = self._reached[start] = set()
            pending = [start]
            while pending:
                fresh = self._next[pending.pop()] - reached
                reached |= fresh
                pending += fresh
        return self._reached[start]
