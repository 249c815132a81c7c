"""What is known of the days on which an event began and ended, and how two accounts combine."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

FIRST_DAY, LAST_DAY = datetime.date.min, datetime.date.max
START, END = range(2)
"""The two points of an event, as places in its `Dates`."""


def days(count: int) -> datetime.timedelta:
    return datetime.timedelta(days=count)


class Window(NamedTuple):
    """The days, inclusive, on one of which something happened."""

    first: datetime.date
    last: datetime.date

    @classmethod
    def of(cls, first: datetime.date | None, last: datetime.date | None) -> "Window":
        return cls(first or FIRST_DAY, last or LAST_DAY)

    @property
    def bounds(self) -> tuple[datetime.date | None, datetime.date | None]:
        """With None where it is unbounded."""
        return (
            None if self.first == FIRST_DAY else self.first,
            None if self.last == LAST_DAY else self.last,
        )

    def holds(self, day: datetime.date) -> bool:
        return self.first <= day <= self.last

    def nearest(self, day: datetime.date) -> datetime.date:
        """The day itself, if it is in the window."""
        return min(max(day, self.first), self.last)

    def widened(self, by: datetime.timedelta) -> "Window":
        return Window(max(self.first, FIRST_DAY + by) - by, min(self.last, LAST_DAY - by) + by)

    def meets(self, other: "Window") -> bool:
        return self.first <= other.last and other.first <= self.last

    def days_to(self, other: "Window") -> int:
        """By how many the other is later, or 0 if they meet."""
        return max((other.first - self.last).days, 0) + min((other.last - self.first).days, 0)

    def spanning(self, other: "Window") -> "Window":
        return Window(min(self.first, other.first), max(self.last, other.last))

    def intersect(self, other: "Window") -> "Window":
        return Window(max(self.first, other.first), min(self.last, other.last))


class Dates(NamedTuple):
    """The windows of an event's first day and of its last."""

    began: Window
    ended: Window

    def intersect(self, other: "Dates") -> "Dates":
        return Dates(self.began.intersect(other.began), self.ended.intersect(other.ended))

    def agrees_with(self, other: "Dates") -> bool:
        """Whether one event could satisfy both."""
        (began, ended), (also_began, also_ended) = self, other
        last = min(ended.last, also_ended.last)
        can_begin = max(began.first, also_began.first) <= min(began.last, also_began.last, last)
        return can_begin and max(ended.first, also_ended.first) <= last


def reconcile(windows: Sequence[Window]) -> tuple[Window, bool]:
    """The days that all allow and False, or else the span of those that disagree and True."""
    first, last = max(each.first for each in windows), min(each.last for each in windows)
    if first <= last:
        return Window(first, last), False
    rivals = [each for each in windows if each.last < first or each.first > last]
    return Window(min(each.first for each in rivals), max(each.last for each in rivals)), True
