"""What a date leaves to the words beside it: the month in "3 and 9 May", the year of a range."""

import re

from tdg_spark.text.times.periods import Context
from tdg_spark.text.times.spellings import read_fields
from tdg_spark.text.times.vocabulary import AND, DAY, MONTH, TO, YEAR

_JOIN = rf"(?:{TO}|{AND})"
_MONTH_BEFORE = re.compile(rf"(?:\b({MONTH})\.? |(?<![\d/])(\d\d?)/)(?:{DAY}{_JOIN})+$")
_MONTH_AFTER = re.compile(rf"(?:{_JOIN}{DAY})+ (?:of )?({MONTH})\b")
_ITEM = rf"(?:\d\d?/\d\d?|(?:{DAY} (?:of )?)?{MONTH}\.?(?: {DAY})?|{DAY})(?![a-z\d])"
_YEAR_AFTER = re.compile(
    rf"(?:{_JOIN}(?P<last>{_ITEM}))+"
    rf"(?:(?:(?<=/\d)|(?<=/\d\d))/(?P<slashed>{YEAR}|\d\d)"
    rf"|(?<!/\d)(?<!/\d\d),? (?:of |in )?(?P<year>{YEAR}))\b"
)


def with_month(text: str, context: Context) -> str:
    """A bare day in a list or a range takes its neighbour's month."""
    bare = re.fullmatch(rf"(?:the )?({DAY})((?:,? {YEAR})?)", text)
    if bare and (month := _MONTH_AFTER.match(context.after)):
        return f"{bare[1]} {month[1]}{bare[2]}"
    if bare and (month := _MONTH_BEFORE.search(context.before)):
        if month[1]:
            return f"{month[1]} {bare[1]}{bare[2]}"
        return text if context.day_first else f"{month[2]}/{bare[1]}"
    return text


def lent_year(month: int, context: Context) -> str | None:
    """The year, as written, that a date in this month takes from the end of its list or range."""
    found = _YEAR_AFTER.match(context.after)
    if found is None:
        return None
    written = found["year"] or found["slashed"]
    last = read_fields(found["last"], context.day_first)
    year = int(written) - bool(last and last.month and month > last.month)
    return str(year) if len(written) == 4 else f"{year % 100:02}"
