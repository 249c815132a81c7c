"""Times that count from the note or from another time: "yesterday", "2 days later", "POD 3"."""

import datetime
import math
import re

from tdg_spark.text.times import periods
from tdg_spark.text.times.amounts import Amount, read_amount
from tdg_spark.text.times.filler import is_filler, rest_of
from tdg_spark.text.times.periods import Context, Period
from tdg_spark.text.times.vocabulary import AGO, PART_OF_DAY

_DAYS_FROM_NOTE = [
    (re.compile(rf"\b(?:{spellings})\b"), days)
    for spellings, days in (
        (rf"(?:day|{PART_OF_DAY}) before (?:yesterday|last$)", -2),
        (r"day after (?:tomorrow|next$)", 2),
        (r"yesterday|yest|yday|last (?:night|evening|pm)", -1),
        (r"tomorrow|tmrw?|tmw|tomm?", 1),
        (rf"today|tonight|this (?:{PART_OF_DAY}|[ap]\.?m|date)", 0),
    )
]
_SAME_DAY = re.compile(rf"(?:the )?(?:day|{PART_OF_DAY}) of\b")
_SAME_TIME = re.compile(
    r"(?:at )?(?:that|the same) (?:time|point)"
    r"|(?:(?:later|early|late|in|the) )*(?:afternoon|evening|night)(?: hours| time)?"
    r"|(?:(?:later|earlier|early|late) )?(?:in|during) the day"
    r"|(?:the )?(?:rest|remainder) of the (?:day|evening)"
)
_OVERNIGHT = re.compile(r"over ?night|o/n|(?:(?:early|in|the) )*morning")
_NEXT_TO = re.compile(rf"^(?:the )?(?:day|{PART_OF_DAY})(?= (?:after|before|prior|following)\b)")
_COUNTS_ON = re.compile(r" (?:after|before|prior|following)\b")
_PRESENT = re.compile(
    r"\b(?:now(?:adays)?|currently|present(?:ly)?|this (?:time|point)|the moment|so far)\b"
)
_PAST = re.compile(r"\b(?:recently|previously|lately|the past$)")
_WEEKEND = re.compile(r"\b(?:weekend|w/e)$")
_STEPS = {"last": -1, "previous": -1, "preceding": -1, "prior": -1, "next": 1, "following": 1}
_NEIGHBOUR = re.compile(
    rf"\b(?P<the>the )?(?P<step>{'|'.join(_STEPS)}|this|that|same) "
    rf"(?P<unit>day|week|month|year|{PART_OF_DAY})\b"
)
_NUMBERED = re.compile(
    r"\b(?:pod|ppd|hd|dol|day(?: of life)?|d|night|(?P<week>week|wk))[ #+-]*(?:no\.? ?|number )?"
    r"(?P<count>\d{1,3})(?:(?:-| to | and )(?P<until>\d{1,3}))?\b"
    rf"|\b(?P<nth>\d{{1,3}})(?:st|nd|rd|th) [a-z -]*?(?:day|{PART_OF_DAY}|(?P<weeks>week))\b"
)
_FROM_DAY_ZERO = re.compile(r"\b(?:pod|ppd|post)|\bafter\b|\+")
_BACKWARDS = re.compile(r"\b(?:before\w*|prior|earlier|previously|pre-?op\w*|pta)\b")
_FORWARDS = re.compile(r"\b(?:later|after\w*|following|thereafter|post\w*|into)\b")
_WINDOW = re.compile(r"\b(?:last|past|next|(?:up)?coming)\b")
_ELSEWHERE = re.compile(r"\b(?:before|after|prior to)\b")
_OTHER_CLOCK = re.compile(
    r"(?:\baged?(?: of)?|\b(?:cycle|c) ?#?\d+,?) \0|\0[- ](?:old|of age)\b"
    r"|\0[ ,'’]+(?:of )?(?:(?:the|each|her) )?(?:cycle|gestation|pregnan)"
)
"""An age, a cycle day or a week of pregnancy, in the words around a time, which NUL stands for."""
_MANY_HOURS = 6


def relative_date(text: str, context: Context) -> Period | None:
    """Read a relative date; None if the text is not one. With no anchor it stays unknown."""
    today, anchor = context.today, context.anchor or Period()
    for spellings, days in _DAYS_FROM_NOTE:
        if _is_all(spellings, text):
            return offset(today, Amount(days, days, "day"), 1)
    if _is_all(_PRESENT, text):
        return today._replace(value="PRESENT_REF")
    if _is_all(_WEEKEND, text):
        return _weekend(text, context)
    if _OVERNIGHT.fullmatch(text):
        sign = 1 if context.anchor or context.future or text.endswith("morning") else -1
        return offset(context.anchor or today, Amount(0, 1, "day"), sign)
    same_day = _SAME_DAY.match(text + context.after[:4])
    is_during = text == "the day" and not _COUNTS_ON.match(context.after)
    if is_during or _SAME_TIME.fullmatch(text) or (same_day and is_filler(text[same_day.end() :])):
        return anchor
    if neighbour := _is_all(_NEIGHBOUR, text):
        return periods.narrow(_neighbour(neighbour, today, context), periods.part_named(text))
    if _OTHER_CLOCK.search(f"{context.before[-20:]}\0{context.after[:24]}") or "cycle" in text:
        return None
    if numbered := _is_all(_NUMBERED, text):
        return offset(anchor, _days_into(numbered), 1)
    if amount := read_amount(_NEXT_TO.sub("1 day", text)):
        return _counted(amount, text, today, context)
    return Period("PAST_REF") if _is_all(_PAST, text) else None


def duration(text: str, context: Context) -> Period | None:
    """Read a duration. "The past two weeks" and "the next month" also have a place in time."""
    amount = read_amount(text)
    if amount is None or re.search(r"(?:before last|after next)$", text):
        return None
    window, today = _WINDOW.search(text), context.note_date
    if window and today and window[0] in ("last", "past"):
        if context.anchor is None:
            return Period(amount.value, amount.shift(today, -amount.high), today)
    elif window and today and (context.future or (context.future, context.anchor) == (None, None)):
        return Period(amount.value, today, amount.shift(today, amount.high))
    return Period(amount.value)


def _is_all(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The match, if the other words are filler and do not put the time before or after it."""
    match = pattern.search(text)
    if match and is_filler(rest_of(text, *match.span())):
        return None if _ELSEWHERE.search(text, 0, match.start()) else match
    return None


def _days_into(numbered: re.Match[str]) -> Amount:
    """The day of an operation is day 0, and the day of admission is day 1."""
    first = int(numbered["count"] or numbered["nth"])
    last = max(int(numbered["until"] or 0), first)
    if numbered["week"] or numbered["weeks"]:
        return Amount(7 * max(first - 1, 0), 7 * last, "day")
    if re.search(r"[ d]-\d|\b(?:before|prior)\b", numbered.string):
        return Amount(-last, -first, "day")
    skipped = 0 if _FROM_DAY_ZERO.search(numbered.string) or not first else 1
    return Amount(first - skipped, last - skipped, "day")


def _weekend(text: str, context: Context) -> Period:
    today, past = context.note_date, re.search("last|past", text)
    if today is None or (context.anchor and not re.match("last|this|next|the past", text)):
        return Period()
    under_way = today.weekday() >= 5
    if "next" in text:
        weeks = int(under_way)
    else:
        weeks = 0 if not past and (context.future or under_way or "coming" in text) else -1
    return periods.long_weekend(today + datetime.timedelta(days=5 - today.weekday(), weeks=weeks))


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
    back = re.search(r"\bback\b", words) and not context.before.endswith("in ")
    ago = re.search(rf"\b{AGO}", text) or re.match(f" {AGO}", context.after)
    if back or ago:
        booked = context.future and ago and ago[0].endswith("out")  # "Book it two weeks out."
        return offset(today, amount, 1 if booked else -1)
    if re.match(r" from (?:now|today)\b", context.after):
        return offset(today, amount, 1)
    if _WINDOW.search(rest_of(text, 0, 0)):
        return duration(text, context) or Period()
    if _BACKWARDS.search(words):
        return offset(context.anchor or (Period() if context.future else today), amount, -1)
    if context.future and not _FORWARDS.search(words):
        anchor = context.anchor or today
        ahead = offset(anchor, amount, 1)
        if ahead.first and context.before.endswith("within "):
            return Period(amount.value, anchor.first, ahead.last)
        return ahead
    return offset(context.anchor or Period(), _past_midnight(amount), 1)


def _past_midnight(amount: Amount) -> Amount:
    """ "Eight hours later" may be on the next day."""
    if amount.unit != "hour" or amount.high < _MANY_HOURS:
        return amount
    return Amount(amount.low // 24, math.ceil(amount.high / 24), "day")


def offset(anchor: Period, amount: Amount, sign: int) -> Period:
    """The period that lies an amount after (1) or before (-1) another."""
    if anchor.first is None or anchor.last is None:
        return Period()
    return periods.between(*amount.away_from(anchor.first, anchor.last, sign))
