"""A note's date, from any of the ways in which exports write it."""

import datetime
import re
from contextlib import suppress
from functools import lru_cache

from dateutil import parser as dates

from tdg_spark.core.ids import NULL_WORD
from tdg_spark.core.limits import Limit

SERIAL_DATE = "note_date looks like a spreadsheet's count of days: format it as YYYY-MM-DD"
BAD_DATE = "note_date is not a whole calendar date: write it as YYYY-MM-DD"
AMBIGUOUS_DATE = "note_date could be day first or month first: pass --day-first or --month-first"
YEAR_OR_DAY_FIRST = (
    "note_date is ambiguous, since its year could be first or last: write it as YYYY-MM-DD, "
    "or pass --day-first or --month-first"
)
DATE_CHARS = Limit(200, BAD_DATE)

_ORACLE_OR_SAS_MOMENT = re.compile(r"^(\d\d-?[A-Za-z]{3}-?(?:\d\d){1,2})[ :]\d\d?[.:]\d\d.*")
_THREE_PAIRS = re.compile(r"(?<![\w:/.+-])(\d\d)([-/. ])(\d\d)\2(\d\d)(?![\d:])")
_ZERO_DATE = re.compile(r"000[01]-?0[01]-?0[01](?!\d)|0?1/0?1/0001\b")
_PLACEHOLDERS = {
    *("1753-01-01", "1800-01-01", "1840-12-31", "1841-01-01", "1858-11-17"),
    *("1899-12-30", "1899-12-31", "1900-01-01", "2079-06-06", "2099-12-31"),
}
"""The first or last days of databases and spreadsheets, which they write for no date."""
_NEVER = 2999
"""Dates that were shifted to hide them come before this year."""


class _FixedCentury(dates.parserinfo):
    """Reads two-digit years as 1969 to 2068, where dateutil would consult the clock."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if year > 99 or century_specified else year + (1900 if year > 68 else 2000)


@lru_cache(maxsize=65536)
def read_note_date(written: str, day_first: bool | None) -> tuple[datetime.date | None, str | None]:
    """The day as written, whatever time and zone follow it; or else the problem with it.

    A placeholder for no date is null, and no problem.
    """
    if len(written) > DATE_CHARS.most:
        return None, BAD_DATE
    written = _ORACLE_OR_SAS_MOMENT.sub(r"\1", written.strip())
    if re.match(NULL_WORD, written) or _ZERO_DATE.match(written):
        return None, None
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", written):
        return None, SERIAL_DATE
    if written.isdigit() and len(written) < len("YYYYMMDD"):
        return None, BAD_DATE
    open_order = re.search(r"(?<![\w:/.+-])\d\d?([-/. ])\d\d?\1\d\d", written)
    orders = [False] if not open_order else [False, True] if day_first is None else [day_first]
    try:
        # A part that is not written comes from the default, so two defaults expose it.
        by_order = [
            {
                dates.parse(
                    written, _FixedCentury(), default=default, dayfirst=order, ignoretz=True
                )
                for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3))
            }
            for order in orders
        ]
    except (ValueError, OverflowError):
        return None, BAD_DATE
    days = {moment.date() for moments in by_order for moment in moments}
    if any(len(moments) > 1 for moments in by_order) or min(days).year < 1000:
        return None, BAD_DATE
    if len(days) > 1:
        return None, AMBIGUOUS_DATE
    day = days.pop()
    if _could_be_year_first(written, day, day_first):
        return None, YEAR_OR_DAY_FIRST
    return (None if str(day) in _PLACEHOLDERS or day.year >= _NEVER else day), None


def _could_be_year_first(written: str, day: datetime.date, day_first: bool | None) -> bool:
    """As 25-02-18 could, unless the user has given an order that it fits."""
    if not (found := _THREE_PAIRS.search(written)):
        return False
    if day_first is not None and int(found[3 if day_first else 1]) <= 12:
        return False
    with suppress(ValueError):
        year, month, last = (int(found[group]) for group in (1, 3, 4))
        return datetime.date(_FixedCentury().convertyear(year), month, last) != day
    return False
