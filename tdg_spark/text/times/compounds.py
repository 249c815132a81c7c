"""Dates built on other dates: "a week from Friday", "the end of last month", "Mar-Jul 2022"."""

import datetime
import re
from collections.abc import Callable

from dateutil.relativedelta import relativedelta

from tdg_spark.text.times import periods
from tdg_spark.text.times.amounts import read_amount
from tdg_spark.text.times.calendar_dates import calendar_date, weekday_number
from tdg_spark.text.times.holidays import HOLIDAY
from tdg_spark.text.times.periods import Context, Period
from tdg_spark.text.times.relative_dates import offset, relative_date
from tdg_spark.text.times.spellings import read_fields
from tdg_spark.text.times.vocabulary import MONTH, PART_OF_DAY, SEASON, TO, UNIT, WEEKDAY, YEAR

_OPENING = re.compile(
    r"^(?:(?:on|in|at|by|over|during|since|from|between|about|around|approx(?:imately|\.)?"
    r"|sometime) )+"
)
_NTH = r"(?P<nth>\d\d?(?=[snrt][tdh])|last|final)(?:st|nd|rd|th)?"
_RECURRING = rf"(?:week|month|year|weekend|{WEEKDAY}|{SEASON}|{MONTH}|{HOLIDAY})"
_NAMED_YEAR = (
    r"(?:(?:last|this|next|that|the (?:same|following|previous|next|prior)) (?:year|yr)"
    r"|(?:the )?year (?:before last|after next)|\d\d? years? ago)"
)
_YEAR_BEFORE = re.compile(
    rf"(?:\b(?P<named>(?:last|next) year)|(?:^|[.:\n] ?)in (?P<year>{YEAR}))\b"
    r"(?:(?!\b(?:and|but|then|again)\b)[^.;\n\d])* [io]n $"
)
_MONTHS_IN = {"half": 6, "quarter": 3}


def read_date(text: str, context: Context) -> Period | None:
    """Any date, in lower case and digits; None unless all of it is understood."""
    text = _OPENING.sub("", text)
    if stated := _YEAR_BEFORE.search(context.before):
        whole = f"{text} of {stated['named'] or stated['year']}"
        if date := read_date(whole, context._replace(before="")):
            return date
    if date := calendar_date(text, context):
        return date
    for pattern, read in _FORMS:
        if (match := pattern.fullmatch(text)) and (date := read(match, context)):
            return date
    return _range(text, context) or relative_date(text, context)


def _in_named_year(match: re.Match[str], context: Context) -> Period | None:
    """ "March of last year", or "two years ago in March"."""
    if not re.search(rf"\b(?:{MONTH}|{SEASON}|{HOLIDAY})\b|\d/\d", match["date"]):
        return None
    if ago := re.fullmatch(r"(\d+) years? ago", match["year"]):
        year = context.note_date and context.note_date.year - int(ago[1])
    else:
        first = (read_date(match["year"], context) or Period()).first
        year = first and first.year
    return read_date(f"{match['date']} {year}", context) if year else Period()


def _repeated(match: re.Match[str], context: Context) -> Period | None:
    """ "The week before last" is last week's last week. So is "two summers ago" for summers."""
    side, found = "next" if match[0].endswith("next") else "last", context.today
    for _ in range(int(match.groupdict().get("count", 2))):
        today = found.last if side == "next" else found.first
        found = read_date(f"{side} {match['what']}", Context(today)) or Period()
    return found


def _counted_from(match: re.Match[str], context: Context) -> Period | None:
    """ "Two days before 3/4/2020". Whole weeks from a named day are exact."""
    amount = read_amount(re.sub(rf"^(?:the )?(day|{PART_OF_DAY})$", "1 day", match["amount"]))
    cue = match.groupdict().get("cue") or (
        "ago" if match["date"].startswith(("last", "yest")) else "from"
    )
    if re.fullmatch(rf"(?:this )?{WEEKDAY}", match["date"]) and cue in ("from", "on", "ago"):
        context = context._replace(future=cue != "ago", anchor=None)
    elif context.future:  # "Due 4 weeks from May 30" may count from a day that has passed.
        context = context._replace(future=None)
    anchor = amount and read_date(match["date"], context)
    if not (amount and anchor):
        return None
    rough = re.search(r"about|around|approx|roughly|~", context.before[-16:] + match["amount"])
    exact = cue in ("from", "on", "ago") and not rough and anchor.value != "PRESENT_REF"
    if exact and amount.unit == "week" and amount.low == amount.high:
        amount = amount._replace(low=7 * amount.low, high=7 * amount.high, unit="day")
    return offset(anchor, amount, -1 if cue in ("before", "prior to", "ago") else 1)


def _weekday_beside(match: re.Match[str], context: Context) -> Period | None:
    """ "The Friday before Christmas", or "the weekend after 3/4"."""
    date = read_date(match["date"], context)
    if not (date and date.first and date.last):
        return date and Period()
    side, today = ("last", date.first) if match["cue"] == "before" else ("next", date.last)
    return read_date(f"{side} {match['what']}", Context(today))


def _around_a_day(match: re.Match[str], context: Context) -> Period | None:
    """ "The week of 3/4", "week ending 3/4" or "Labor Day weekend"."""
    date = read_date(
        " ".join(filter(None, (match["date"], match.groupdict().get("year")))), context
    )
    if not (date and date.first and date.first == date.last):
        return date and Period()
    day, six = date.first, datetime.timedelta(days=6)
    if match["what"].startswith("weekend"):
        return periods.long_weekend(day, is_easter="easter" in match["date"])
    if match["what"] in ("week ending", "w/e"):
        return periods.between(day - six, day)
    starts = day.weekday() == 6 or match["what"] not in ("week", "week of")
    return periods.between(day, day + six) if starts else periods.week(day)


def _nth_of(match: re.Match[str], context: Context) -> Period | None:
    """ "The 12th of this month", "the last week of January" or "the first half of 2020"."""
    whole = _whole(match["date"], context)
    if not (whole and whole.first and whole.last):
        return whole and Period()
    nth, what = int(match["nth"]) if match["nth"].isdigit() else -1, match["what"] or "day"
    days = [whole.first + datetime.timedelta(n) for n in range((whole.last - whole.first).days + 1)]
    if what in _MONTHS_IN and len(days) > 360:
        size = _MONTHS_IN[what]
        first = whole.first + relativedelta(months=12 - size if nth < 0 else size * (nth - 1))
        part = [day for day in days if first <= day < first + relativedelta(months=size)]
    elif what == "half":
        part = days[: len(days) // 2] if nth == 1 else days[len(days) // 2 - 1 :]
    elif amount := read_amount(what if " " in what else f"1 {what}"):
        size = max((amount.shift(whole.first, amount.high) - whole.first).days, 1)
        part = days[-size:] if nth < 0 else days[size * (nth - 1) : size * nth]
    else:
        named = [
            day for day in days if day.weekday() == weekday_number(what.replace("weekend", "sat"))
        ]
        part = named[-1:] if nth < 0 else named[nth - 1 : nth]
        if part and what == "weekend":
            return periods.long_weekend(part[0])
    return periods.between(part[0], part[-1]) if part else Period()


def _quarter(match: re.Match[str], context: Context) -> Period | None:
    return read_date(f"{match['nth']}th quarter of {match['year']}", context)


def _end_of(match: re.Match[str], context: Context) -> Period | None:
    """ "The end of the month", or "the middle of the week before last"."""
    whole = _whole(match["date"], context)
    return whole and periods.narrow(whole, periods.part_named(match["part"]))


def _whole(text: str, context: Context) -> Period | None:
    """The period that a part is taken from. "The month" is the reference time's, or the note's."""
    if unit := re.fullmatch(r"(?:the )?(week|month|year)", text):
        anchored = context.anchor and context.anchor.first and not context.future
        text = f"{'that' if anchored else 'this'} {unit[1]}"
    whole = read_date(text, context)
    return None if whole and whole.first and whole.first == whole.last else whole


def _range(text: str, context: Context) -> Period | None:
    """Two dates in one span, which run from the first to the second and have a length as value."""
    text = re.sub(rf"^(\d\d)(\d\d{TO})(\d\d)$", r"\1\2\1\3", text)
    for join in re.finditer(f"{TO}| and |(?<=[a-z])/(?=[a-z])", text):
        one, two = text[: join.start()], text[join.end() :]
        end = calendar_date(two, context._replace(before=text[: join.end()]))
        end = context.today if two in ("present", "now", "date", "today") else end
        if end is None:
            continue
        back = Context(end.last, None, False, context.day_first, after=text[join.start() :])
        fields = read_fields(one, context.day_first)
        if fields and fields.year:
            back = context
        if start := calendar_date(one, back):
            if start.first and end.last and start.first <= end.last:
                return Period(f"P{(end.last - start.first).days + 1}D", start.first, end.last)
            return Period()
    return None


_Reader = Callable[[re.Match[str], Context], Period | None]
_READERS: dict[str, _Reader] = {
    rf"(?P<date>.+?),? (?:of |in )?(?P<year>{_NAMED_YEAR})": _in_named_year,
    rf"(?P<year>{_NAMED_YEAR}|{YEAR}),? (?:[io]n |at |around )?(?P<date>.+)": _in_named_year,
    rf"(?:the )?(?P<what>{_RECURRING}) (?:before last|after next)": _repeated,
    rf"(?P<count>[1-9]) (?P<what>weekend|{WEEKDAY}|{SEASON}|christmas|easter)e?s ago": _repeated,
    rf"(?:the )?(?P<what>weekend|{WEEKDAY}) (?P<cue>before|after|following)"
    r" (?P<date>.+)": _weekday_beside,
    r"(?:the )?(?P<what>week(?:end)? of|week (?:ending|commencing|beginning|starting)|w/[ce])"
    r" (?P<date>.+)": _around_a_day,
    rf"(?P<date>.*(?:{HOLIDAY}|july|4th?)) (?:holiday |bank holiday )?(?P<what>weekend|week)"
    rf"(?:,? (?:of |in )?(?P<year>{YEAR}))?": _around_a_day,
    rf"(?:the )?{_NTH}(?: (?P<what>half|quarter|weekend|{WEEKDAY}|(?:\w+ (?:of )?)?{UNIT}))?"
    r" (?:(?:of|in) |(?=(?:this|last|next) month))(?P<date>.+)": _nth_of,
    rf"q(?P<nth>[1-4])[ /-]?(?:of )?(?P<year>{YEAR})": _quarter,
    r"(?:(?:towards?|near) )?(?:the )?(?P<part>end|beginning|start|middle|mid|early|late)"
    r"(?: of | in |[- ])(?P<date>.+)": _end_of,
    r"(?P<amount>.+?) (?P<cue>from|after|following|before|prior to|ago"
    r"|(?:(?<=week )|(?<=weeks ))on)(?: on)?"
    r" (?P<date>.+)": _counted_from,
    r"(?P<amount>(?:a|\d) weeks?) (?P<date>today|tomorrow|yesterday"
    rf"|(?:last |next |this )?{WEEKDAY})": _counted_from,
}
_FORMS = [(re.compile(pattern), read) for pattern, read in _READERS.items()]
