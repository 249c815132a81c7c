"""Stretches of the calendar with their TIMEX3 values."""

import calendar
import datetime
import re
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

SEASONS = {"spring": 3, "summer": 6, "fall": 9, "autumn": 9, "winter": 12}
"""The first month of each meteorological season in the northern hemisphere."""

_PARTS = re.compile(
    r"\b(?:(?P<start>beginning|start)|(?P<early>early)|(?P<mid>mid|middle)|(?P<late>late)"
    r"|(?P<end>end))\b"
)
_SEASON_CODES = {3: "SP", 6: "SU", 9: "FA", 12: "WI"}


class Period(NamedTuple):
    """A TIMEX3 value with its first and last day. What is unknown is None."""

    value: str | None = None
    first: datetime.date | None = None
    last: datetime.date | None = None


class Context(NamedTuple):
    """What a time expression is read against.

    `anchor` is its reference time in the graph: empty if that is unknown, None if it is the note.
    `future` says whether its events lie after the note, and is None when nothing tells.
    `before` and `after` are the lower-cased characters around it.
    """

    note_date: datetime.date | None = None
    anchor: Period | None = None
    future: bool | None = None
    day_first: bool = False
    before: str = ""
    after: str = ""

    @property
    def today(self) -> Period:
        return day(self.note_date) if self.note_date else Period()


def day(date: datetime.date) -> Period:
    return Period(date.isoformat(), date, date)


def week(date: datetime.date) -> Period:
    iso = date.isocalendar()
    monday = date - datetime.timedelta(days=date.weekday())
    return Period(f"{iso.year:04}-W{iso.week:02}", monday, monday + datetime.timedelta(days=6))


def month(date: datetime.date) -> Period:
    length = calendar.monthrange(date.year, date.month)[1]
    return Period(date.isoformat()[:7], date.replace(day=1), date.replace(day=length))


def year(date: datetime.date) -> Period:
    return Period(f"{date.year:04}", date.replace(month=1, day=1), date.replace(month=12, day=31))


def season(first: datetime.date) -> Period:
    value = f"{first.year:04}-{_SEASON_CODES[first.month]}"
    return Period(value, first, first + relativedelta(months=3, days=-1))


def long_weekend(date: datetime.date, is_easter: bool = False) -> Period:
    """The weekend nearest a day, stretched to hold it. Easter's runs from Friday to Monday."""
    one = datetime.timedelta(days=1)
    saturday = date + one * (5 - date.weekday() if date.weekday() > 1 else -2 - date.weekday())
    first, last = min(date, saturday - one * is_easter), max(date, saturday + one * (1 + is_easter))
    return Period(f"{week(saturday).value}-WE", first, last)


AROUND = {"day": day, "week": week, "month": month, "year": year}
"""For each unit, the calendar period that holds a given day."""


def between(first: datetime.date, last: datetime.date) -> Period:
    """Some days, with the value of the calendar period that is around their middle."""
    days = (last - first).days
    unit = "day" if days < 4 else "week" if days < 21 else "month" if days < 180 else "year"
    return Period(AROUND[unit](first + (last - first) / 2).value, first, last)


def part_named(text: str) -> str | None:
    """The "start", "early", "mid", "late" or "end" that the text names, if any."""
    match = _PARTS.search(text)
    return match.lastgroup if match else None


def narrow(period: Period, part: str | None) -> Period:
    """The "early", "mid" or "late" half of a period, or its "start" or "end" third.

    The value stays, as with TIMEX3's `mod`.
    """
    if part is None or period.first is None or period.last is None:
        return period
    third = datetime.timedelta(days=((period.last - period.first).days - 1) // 3 + 1)
    if part == "start":
        return period._replace(last=period.first + third)
    if part == "end":
        return period._replace(first=period.last - third)
    quarter = datetime.timedelta(days=(period.last - period.first).days // 4)
    skipped = ("early", "mid", "late").index(part)
    first, last = period.first + skipped * quarter, period.last - (2 - skipped) * quarter
    return Period(period.value, first, last)
