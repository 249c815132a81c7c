"""Dates that name a place in the calendar: "3/24/48", "late June", "fall of 2019", "Friday"."""

import datetime
import re
from contextlib import suppress

from dateutil.relativedelta import relativedelta

from tdg_spark.text.times import periods
from tdg_spark.text.times.filler import is_filler, rest_of
from tdg_spark.text.times.holidays import holiday_in
from tdg_spark.text.times.neighbours import lent_year, with_month
from tdg_spark.text.times.periods import Context, Period
from tdg_spark.text.times.spellings import Fields, read_fields
from tdg_spark.text.times.vocabulary import PART_OF_DAY, WEEKDAY

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"\b{WEEKDAY}\b")
_NAMED_WEEK = re.compile(r"\b(last|this|next) week\b")
_YEARS_AHEAD = 10
"""A two-digit year is the latest one that is at most this far past the note."""


def calendar_date(text: str, context: Context) -> Period | None:
    """Read a calendar date; None if the text is not one. An impossible date raises ValueError."""
    text = with_month(text, context)
    if context.before.endswith("**"):  # Only de-identification's marks make "9-12" a date.
        text = f"**{text}"
    elif context.before.endswith("on the ") and re.fullmatch(r"\d\d?[snrt][tdh]", text):
        text = f"the {text}"
    fields = read_fields(text, context.day_first)
    if fields is None:
        return _day_of_month(text, context) or _weekday(text, context)
    if fields.month and not fields.year:
        fields = fields._replace(year=lent_year(fields.month, context))
    note_date, anchor = context.note_date, context.anchor or Period()
    if fields.year and len(fields.year) == 4:
        period = _in_year(fields, int(fields.year), context)
    elif fields.year and note_date:
        limit = note_date.year + (0 if fields.is_decade else _YEARS_AHEAD)
        period = _in_year(fields, _pivot(int(fields.year), limit, context), context)
    elif not fields.year and (seen_from := note_date or anchor.first):
        period = _with_missing_year(fields, text, context, seen_from)
    elif fields.holiday or fields.is_decade:
        return Period()
    else:
        leap_year = _in_year(fields, 2000, context).value or ""
        return Period(f"XX{fields.year or 'XX'}{leap_year[4:]}")
    return periods.narrow(period, periods.part_named(text))


def weekday_number(name: str) -> int:
    """From 0 for Monday."""
    return _WEEKDAYS.index(name[:3])


def _pivot(short: int, limit: int, context: Context) -> int:
    if re.search(r"\b(?:d\.?o\.?b|born|birth ?date|birth)\W*(?:[io]n )?$", context.before):
        limit -= _YEARS_AHEAD
    return limit - (limit - short) % 100


def _in_year(fields: Fields, year: int, context: Context) -> Period:
    if fields.holiday:
        return periods.day(holiday_in(year, fields.holiday, is_british=context.day_first))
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
    if fields.holiday and context.future is None:
        context = context._replace(future=False)
    note_date, future = _viewpoint(text, context, note_date)
    occurrences = []
    for year in range(note_date.year - 4, note_date.year + 5):
        with suppress(ValueError):  # 29 February
            occurrences.append(_in_year(fields, year, context))
    if not occurrences:
        raise ValueError("No year has this date.")
    return _choose(
        occurrences, text, future, note_date, leeway=14 if fields.day or fields.holiday else 0
    )


def _day_of_month(text: str, context: Context) -> Period | None:
    """ "The 16th", or "Fri 16th"."""
    match = re.fullmatch(
        rf"(?:the |{WEEKDAY}(?: {PART_OF_DAY})?,? (?:the )?)(\d\d?)[snrt][tdh]", text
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
    rest = rest_of(text, *match.span())
    if not is_filler(_NAMED_WEEK.sub("", rest)) or re.search(r"\b(?:before|after|prior)\b", rest):
        return None
    index, named = weekday_number(match[0]), _NAMED_WEEK.search(text)
    if note_date is None:
        return Period(f"XXXX-WXX-{index + 1}")
    note_date, future = (note_date, None) if named else _viewpoint(text, context, note_date)
    this_week = note_date + datetime.timedelta(days=index - note_date.weekday())
    occurrences = [periods.day(this_week + datetime.timedelta(weeks=step)) for step in (-1, 0, 1)]
    if named:
        return occurrences[("last", "this", "next").index(named[1])]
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
