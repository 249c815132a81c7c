"""Times that count from the note or from another time: "yesterday", "2 days later", "POD 3"."""

import datetime
import re

from tdg_spark.text.times import periods
from tdg_spark.text.times.amounts import Amount, read_amount
from tdg_spark.text.times.calendar_dates import part_named
from tdg_spark.text.times.periods import Context, Period

_PART_OF_DAY = r"morning|afternoon|evening|night"
_DAYS_FROM_NOTE = [
    (re.compile(rf"\b(?:{spellings})\b"), days)
    for spellings, days in (
        (r"(?:day|night) before (?:yesterday|last)", -2),
        (r"day after tomorrow", 2),
        (r"yesterday|yest|yday|last (?:night|evening|pm)", -1),
        (r"tomorrow|tmrw?|tmw|tomm?", 1),
        (rf"today|tonight|this (?:{_PART_OF_DAY}|[ap]\.?m)", 0),
    )
]
_SAME_DAY = re.compile(rf"(?:the )?(?:day|{_PART_OF_DAY}) of\b")
_PRESENT = re.compile(r"\b(?:now|currently|presently|at present|this time)\b")
_PAST = re.compile(r"\b(?:recently|previously|lately|the past$)")
_STEPS = {"last": -1, "previous": -1, "preceding": -1, "prior": -1, "next": 1, "following": 1}
_NEIGHBOUR = re.compile(
    rf"\b(?P<the>the )?(?P<step>{'|'.join(_STEPS)}|this|that|same) "
    rf"(?P<unit>day|week|month|year|{_PART_OF_DAY})\b"
)
_NUMBERED_DAY = re.compile(
    r"\b(?:pod|ppd|hd|day|d)[ #+-]*(?:no\.? ?)?(\d{1,3})\b|\b(\d{1,3})(?:st|nd|rd|th) [a-z -]*day\b"
)
_FROM_DAY_ZERO = re.compile(r"\b(?:pod|ppd|post)|\bafter\b|\+")
_BACKWARDS = re.compile(r"\b(?:before|prior|earlier|previously|pre-?op\w*|pta)\b")
_FORWARDS = re.compile(r"\b(?:later|after\w*|following|thereafter|post\w*|into)\b")
_WINDOW = re.compile(r"\b(?:last|past|next|coming)\b")


def relative_date(text: str, context: Context) -> Period | None:
    """Read a relative date; None if the text is not one. With no anchor it stays unknown."""
    today = context.today
    for spellings, days in _DAYS_FROM_NOTE:
        if spellings.search(text):
            return offset(today, Amount(days, days, "day"), 1)
    if _PRESENT.search(text):
        return today._replace(value="PRESENT_REF")
    if text.endswith("weekend"):
        return _weekend(text, context)
    if _SAME_DAY.match(text + context.after[:4]) and not _NUMBERED_DAY.search(text):
        return context.anchor or Period()
    if neighbour := _NEIGHBOUR.search(text):
        return periods.narrow(_neighbour(neighbour, today, context), part_named(text))
    if numbered := _NUMBERED_DAY.search(text):
        # The day of an operation is day 0, and the day of admission is day 1.
        days = int(numbered[1] or numbered[2]) - (0 if _FROM_DAY_ZERO.search(text) else 1)
        return offset(context.anchor or Period(), Amount(days, days, "day"), 1)
    if amount := read_amount(text):
        return _counted(amount, text, today, context)
    return Period("PAST_REF") if _PAST.search(text) else None


def duration(text: str, context: Context) -> Period | None:
    """Read a duration. "The past two weeks" and "the next month" also have a place in time."""
    amount = read_amount(text)
    if amount is None:
        return None
    window, today = _WINDOW.search(text), context.note_date
    if window is None or today is None or context.anchor is not None:
        return Period(amount.value)
    if window[0] in ("last", "past"):
        return Period(amount.value, amount.shift(today, -amount.high), today)
    if context.future:
        return Period(amount.value, today, amount.shift(today, amount.high))
    return Period(amount.value)


def _weekend(text: str, context: Context) -> Period:
    if context.note_date is None or context.anchor is not None:
        return Period()
    ahead = "next" in text or (context.future and not re.search("last|past", text))
    monday = context.note_date - datetime.timedelta(days=context.note_date.weekday())
    under_way = context.note_date.weekday() >= 5 and not re.search("last|past", text)
    saturday = monday + datetime.timedelta(days=5 if ahead or under_way else -2)
    week = periods.week(saturday)
    return Period(f"{week.value}-WE", saturday, week.last)


def _neighbour(match: re.Match[str], today: Period, context: Context) -> Period:
    unit = match["unit"] if match["unit"] in periods.AROUND else "day"
    from_note = match["step"] in ("last", "this", "next") and not match["the"] and unit != "day"
    anchor = today if from_note else context.anchor or Period()
    if anchor.first is None or anchor.last is None:
        return Period()
    step, one = _STEPS.get(match["step"], 0), Amount(1, 1, unit)
    first, last = (
        periods.AROUND[unit](one.shift(day, step)) for day in (anchor.first, anchor.last)
    )
    return first if first == last else Period(None, first.first, last.last)


def _counted(amount: Amount, text: str, today: Period, context: Context) -> Period:
    words = f"{text} {' '.join(context.after.split()[:1])}"
    if re.search(
        r"\bago\b" if re.search(r"\bin $", context.before) else r"\b(?:ago|back)\b", words
    ):
        return offset(today, amount, -1)
    if re.match(r" from (?:now|today)\b", context.after):
        return offset(today, amount, 1)
    if _WINDOW.search(text):
        return duration(text, context) or Period()
    if _BACKWARDS.search(words):
        return offset(context.anchor or (Period() if context.future else today), amount, -1)
    if context.future and not _FORWARDS.search(words):
        anchor = context.anchor or today
        ahead = offset(anchor, amount, 1)
        if ahead.first and context.before.endswith("within "):
            return Period(amount.value, anchor.first, ahead.last)
        return ahead
    return offset(context.anchor or Period(), amount, 1)


def offset(anchor: Period, amount: Amount, sign: int) -> Period:
    """The period that lies an amount after (1) or before (-1) another."""
    if anchor.first is None or anchor.last is None:
        return Period()
    return periods.between(*amount.away_from(anchor.first, anchor.last, sign))
