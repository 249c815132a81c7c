"""Dates that name a place in the calendar: "3/24/48", "late June", "fall of 2019", "Friday"."""

import datetime
import re
from contextlib import suppress
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tdg_spark.text.times import periods
from tdg_spark.text.times.periods import Context, Period

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTH_NAME = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_MONTH = rf"(?P<month>{MONTH_NAME})(?![a-z])\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:1[89]|2[0-2])\d\d)"
_ANY_YEAR = r"['’]?(?P<year>(?:1[89]|2[0-2])\d\d|\d\d(?!:\d))"
_SEASON = rf"(?P<season>{'|'.join(periods.SEASONS)})"

_FULL_DATES = (
    rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?P=mark){_ANY_YEAR}",
    rf"{_DAY}[-/. ]?(?:of )?{_MONTH},?[-/ ]?(?:of )?{_ANY_YEAR}",
    rf"{_MONTH} ?(?:the )?{_DAY}(?:, ?| )(?:of )?{_ANY_YEAR}",
    rf"{_MONTH}-{_DAY}(?:, ?|[- ]){_ANY_YEAR}",
)
_PARTIAL_DATES = (
    rf"{_MONTH},?[-/ ]?(?:of )?(?:{_YEAR}|['’](?P<short>\d\d))",
    rf"(?P<month>\d\d?)[-/.]{_YEAR}",
    rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2])",
    rf"{_MONTH}[- ]?(?:the )?{_DAY}",
    rf"{_DAY}[- ]?(?:of )?{_MONTH}",
    r"(?P<one>\d\d?)(?:/|(?<=\*\*\d)-|(?<=\*\*\d\d)-)(?P<two>\d\d?)",
    rf"{_SEASON}(?:,? (?:of )?{_ANY_YEAR})?",
    _MONTH,
    rf"{_YEAR}(?P<decade>['’]?s)?",
    r"['’](?P<short>\d\d)",
)
_SPELLINGS = [
    re.compile(rf"(?<![a-z\d/])(?<!\d\.){spelling}(?![\d/]|\.\d|[a-su-z])")
    for spelling in (*_FULL_DATES, *_PARTIAL_DATES)
]
_TO, _NTH = r" ?(?:[-–]|to|through) ?", r"(\d\d?)(?:st|nd|rd|th)?"
_RANGES = [
    (re.compile(pattern), ends)
    for pattern, *ends in (
        (rf"([a-z]+\.?) {_NTH}{_TO}{_NTH}((?:,? \d{{4}})?)", r"\1 \2\4", r"\1 \3\4"),
        (rf"{_NTH}{_TO}{_NTH} ([a-z]+\.?(?:,? \d{{4}})?)", r"\1 \3", r"\2 \3"),
        (rf"(\d\d?/\d\d?){_TO}(\d\d?/\d\d?)((?:/\d+)?)", r"\1\3", r"\2\3"),
        (rf"((?:\d\d?/){{0,2}}\d{{4}}|\d\d?/\d\d?/\d\d){_TO}([\d/]{{4,10}})", r"\1", r"\2"),
    )
]
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_PARTS = re.compile(
    r"\b(?:(?P<early>early|beginning|start)|(?P<mid>mid|middle)|(?P<late>late|end))\b"
)
_RANGE_END = re.compile(r"\s?(?:[-–]|to|through|until|and)\s?([\w/., ]+)")
_YEARS_AHEAD = 10
"""A two-digit year is the latest one that is at most this far past the note."""


class Fields(NamedTuple):
    """What a date spells out. `year` is as written, in two digits or four."""

    year: str | None
    month: int | None
    day: int | None
    is_season: bool = False
    is_decade: bool = False


def read_fields(text: str, day_first: bool) -> Fields | None:
    """Read the fullest date in lower-cased text. A number over 12 overrides the day order."""
    match = next(filter(None, (spelling.search(text) for spelling in _SPELLINGS)), None)
    if match is None:
        return None
    found = {name: value for name, value in match.groupdict().items() if value}
    year = found.get("year") or found.get("short")
    if "season" in found:
        return Fields(year, periods.SEASONS[found["season"]], None, is_season=True)
    if "one" in found:
        one, two = int(found["one"]), int(found["two"])
        if year is None and two > 31:
            return Fields(found["two"], one, None)
        return Fields(year, *((two, one) if one > 12 or (day_first and two <= 12) else (one, two)))
    name = found.get("month")
    month = None if not name else int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    day = int(found["day"]) if "day" in found else None
    return Fields(year, month, day, is_decade="decade" in found)


def calendar_date(text: str, context: Context) -> Period | None:
    """Read a calendar date; None if the text is not one. An impossible date raises ValueError."""
    if whole := _range(text, context):
        return whole
    fields = read_fields(text, context.day_first)
    if fields is None:
        return _day_of_month(text, context) or _weekday(text, context)
    fields = _with_year_of_range(fields, context)
    note_date = context.note_date
    if fields.year and len(fields.year) == 4:
        period = _in_year(fields, int(fields.year))
    elif fields.year and note_date:
        period = _in_year(fields, _pivot(int(fields.year), note_date.year + _YEARS_AHEAD, context))
    elif not fields.year and note_date:
        period = _with_missing_year(fields, text, context, note_date)
    else:
        leap_year = _in_year(fields, 2000).value or ""
        return Period(f"XX{fields.year or 'XX'}{leap_year[4:]}")
    return periods.narrow(period, part_named(text))


def _range(text: str, context: Context) -> Period | None:
    """Two dates in one span, which run from the first to the second and have a length as value."""
    for pattern, ends in _RANGES:
        if (match := pattern.fullmatch(text)) and read_fields(match.expand(ends[0]), False):
            one, two = (calendar_date(match.expand(end), context) or Period() for end in ends)
            if one.first and two.last and one.first <= two.last:
                return Period(f"P{(two.last - one.first).days + 1}D", one.first, two.last)
            return Period()
    return None


def _with_year_of_range(start: Fields, context: Context) -> Fields:
    """The first date of "June 2 to July 11, 2024" takes its year from the second."""
    rest = None if start.year else _RANGE_END.match(context.after)
    end = rest and next(filter(None, (each.match(rest[1]) for each in _SPELLINGS)), None)
    fields = read_fields(end[0], context.day_first) if end else None
    if not (fields and fields.year and fields.month and start.month):
        return start
    year = int(fields.year) - (start.month > fields.month)
    return start._replace(year=str(year) if len(fields.year) == 4 else f"{year % 100:02}")


def part_named(text: str) -> str | None:
    """The "early", "mid" or "late" that the text names, if any."""
    match = _PARTS.search(text)
    return match.lastgroup if match else None


def _pivot(short: int, limit: int, context: Context) -> int:
    if re.search(r"\b(?:d\.?o\.?b|born|birth ?date|birth)\W*(?:[io]n )?$", context.before):
        limit -= _YEARS_AHEAD
    return limit - (limit - short) % 100


def _in_year(fields: Fields, year: int) -> Period:
    month, day = (1 if number is None else number for number in (fields.month, fields.day))
    first = datetime.date(year, month, day)
    if fields.is_decade:
        return Period(str(year)[:3], first, datetime.date(year + 9, 12, 31))
    if fields.is_season:
        return periods.season(first)
    unit = "day" if fields.day else "month" if fields.month else "year"
    return periods.AROUND[unit](first)


def _with_missing_year(
    fields: Fields, text: str, context: Context, note_date: datetime.date
) -> Period:
    if named := re.search(r"\b(last|this|next) year", text):
        return _in_year(fields, note_date.year + ("last", "this", "next").index(named[1]) - 1)
    note_date, future = _viewpoint(text, context, note_date)
    if re.search(r"\b(?:that|same) year", text):
        return _in_year(fields, note_date.year)
    occurrences = []
    for year in range(note_date.year - 4, note_date.year + 5):
        with suppress(ValueError):  # 29 February
            occurrences.append(_in_year(fields, year))
    if not occurrences:
        raise ValueError("No year has this date.")
    return _choose(occurrences, text, future, note_date, leeway=14 if fields.day else 0)


def _day_of_month(text: str, context: Context) -> Period | None:
    """ "The 16th", or "Fri 16th"."""
    match = re.fullmatch(
        r"(?:the |(?:mon|tue|wed|thu|fri|sat|sun)\w* (?:the )?)(\d\d?)[snrt][tdh]", text
    )
    if match is None or context.note_date is None:
        return None
    today, future = _viewpoint(text, context, context.note_date)
    months = (periods.month(today + relativedelta(months=step)) for step in range(-2, 3))
    ends = (month.last for month in months if month.last and month.last.day >= int(match[1]))
    occurrences = [periods.day(end.replace(day=int(match[1]))) for end in ends]
    return _choose(occurrences, text, future, today, leeway=0)


def _weekday(text: str, context: Context) -> Period | None:
    match, note_date = _WEEKDAY.search(text), context.note_date
    if match is None:
        return None
    index = _WEEKDAYS.index(match[1][:3])
    if note_date is None:
        return Period(f"XXXX-WXX-{index + 1}")
    note_date, future = _viewpoint(text, context, note_date)
    this_week = note_date + datetime.timedelta(days=index - note_date.weekday())
    occurrences = [periods.day(this_week + datetime.timedelta(weeks=step)) for step in (-1, 0, 1)]
    if named := re.search(r"\b(last|next) week", text):
        return occurrences[0 if named[1] == "last" else 2]
    return _choose(occurrences, text, future, note_date, leeway=0)


def _viewpoint(
    text: str, context: Context, note_date: datetime.date
) -> tuple[datetime.date, bool | None]:
    """The middle of the reference time, or else the note's date and the side that events are on."""
    anchor = context.anchor
    if anchor and anchor.first and anchor.last and not text.startswith(("last", "this", "next")):
        return anchor.first + (anchor.last - anchor.first) / 2, None
    return note_date, context.future


def _choose(
    occurrences: list[Period], text: str, future: bool | None, today: datetime.date, leeway: int
) -> Period:
    """The nearest occurrence on the side that the words, or else the events, point to.

    Events are weaker evidence than words: they pass over an occurrence only if it lies more than
    `leeway` days on the wrong side.
    """
    if re.search(r"\b(?:last|past|previous)\b", text):
        future, leeway = False, -1
    elif re.search(r"\b(?:next|coming|following)\b", text):
        future, leeway = True, -1

    def rank(period: Period) -> tuple[bool, int]:
        assert period.first and period.last
        ahead, behind = (period.first - today).days, (today - period.last).days
        if leeway < 0:
            wrong_side = (ahead if future else behind) <= 0
        else:
            wrong_side = future is not None and (behind if future else ahead) > leeway
        return wrong_side, max(ahead, behind)

    return min(occurrences, key=rank)
