"""How many days a time lies from something else, for times whose own date may be unknown."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from tdg_spark.text.times import periods
from tdg_spark.text.times.amounts import UNIT_DAYS, expand_shorthand, read_amount, spell_in_digits
from tdg_spark.text.times.clock import split_clock
from tdg_spark.text.times.periods import Context, Period
from tdg_spark.text.times.relative_dates import relative_date
from tdg_spark.text.times.vocabulary import CACHED

NOTE, ANCHOR, BIRTH = "note", "anchor", "birth"
_ANY_DAY = datetime.date(2003, 7, 16)
"""The middle of a week, a month and a year, from which "last month" is an average way off."""

_AGE = re.compile(
    r"(?:(?:the )?aged?(?: of)? |an? (?=.*old))(.+?)(?:[- ]old)?|(.+?)[- ](?:of age|old)"
)
_AGE_FOLLOWS = re.compile(r"\b(?:s?he was|i was|aged?|age of) (?:only |just |about )?$")
_BARE_AGE, _COUNTED = re.compile(r"[0-9]{1,2}"), re.compile(r"[ -]?[\w%]")
_UNBORN = re.compile(r"\b(?:gestational|corrected|postmenstrual) $")
_YEARS_OLD = re.compile(r"(?<=\d)[- ]?y\.?/?o\b\.?")
_LAST_HOUR = 24
_COURSE_DAY = re.compile(r"(?:c(?:ycle)? ?#?(\d\d?)[ ,/]*)?d(?:ay)? ?#? ?(\d\d?)\b")
_NTH_DAY = re.compile(r"(?:the )?(\d\d?)(?:st|nd|rd|th) day")
_AWAY = re.compile(r"\b(?:after|at) (?:(?:about|approximately|the|his|her|an?) )*$")
_AFTERWARDS = re.compile(r"\s(?:later|after|post|prior|before|follow|pta)")
_WINDOW = re.compile(r"\b(?:last|past|next)\b")
_CYCLE_DAYS = 7, 42, 21


class Distance(NamedTuple):
    """From `least` to `most` days, and `likely` so many. `origin` is what they count from."""

    least: int
    most: int
    likely: int
    origin: str | None = None


def read_distance(text: str, context: Context, tagged_as_length: bool) -> Distance | None:
    """Words such as "two days later" count from an ANCHOR, "last week" from the NOTE.

    An age counts from BIRTH. A length is a distance after "within", or before "follow-up".
    """
    words = _plain(text)
    if context.before.endswith("within ") and not context.future and not _WINDOW.search(words):
        length = read_length(text)
        return Distance(0, length.most, length.likely, ANCHOR) if length else None
    if tagged_as_length and not (
        _AWAY.search(context.before) or _AFTERWARDS.search(words + context.after[:10])
    ):
        return None
    if age := _age(words, context):
        return age
    references = {ANCHOR: (None, periods.day(_ANY_DAY)), NOTE: (_ANY_DAY, Period())}
    for origin, (today, anchor) in references.items():
        try:
            rest = split_clock(words, False)[0]
            found = relative_date(rest, context._replace(note_date=today, anchor=anchor))
        except (ValueError, OverflowError):
            return None
        if found and found.first and found.last and found.value != "PRESENT_REF":
            return _between((found.first - _ANY_DAY).days, (found.last - _ANY_DAY).days, origin)
    return None


def _age(words: str, context: Context) -> Distance | None:
    """A child of three is anywhere in her fourth year. "At 59" is too late to be an hour."""
    if _BARE_AGE.fullmatch(words):
        is_late = context.before.endswith(" at ") and int(words) > _LAST_HOUR
        is_alone = not _COUNTED.match(context.after)
        words = (
            f"age {words}" if _AGE_FOLLOWS.search(context.before) or (is_late and is_alone) else ""
        )
    found = _AGE.fullmatch(_YEARS_OLD.sub(" years old", words))
    if not found or _UNBORN.search(context.before):
        return None
    count = found[1] or found[2]
    amount = read_amount(f"{count} years" if count.isdecimal() else count)
    if amount is None or amount.high > 120:
        return None
    unit = UNIT_DAYS[amount.unit]
    return _between(int(amount.low * unit), int((amount.high + 1) * unit), BIRTH)


@lru_cache(CACHED)
def read_length(text: str) -> Distance | None:
    """How long something lasted, or how far a course has got: "two weeks", "day 5", "C2D8"."""
    words = _NTH_DAY.sub(r"day \1", _plain(text))
    if course := _COURSE_DAY.match(words):
        cycles, days = max(int(course[1] or 1) - 1, 0), max(int(course[2]) - 1, 0)
        least, most, likely = (days + cycles * each for each in _CYCLE_DAYS)
        return Distance(least, most, likely)
    amount = read_amount(words)
    if amount is None or amount.shift(datetime.date.min, min(amount.high, 999)).year > 150:
        return None
    first, last = amount.away_from(_ANY_DAY, _ANY_DAY, 1)
    return _between((first - _ANY_DAY).days, (last - _ANY_DAY).days)


def is_clock(text: str) -> bool:
    """Whether it is a time of day and nothing more."""
    try:
        rest, clock = split_clock(_plain(text), False)
    except ValueError:
        return False
    return bool(clock) and not re.search(r"\d|day|night", rest)


@lru_cache(CACHED)
def _plain(text: str) -> str:
    return expand_shorthand(spell_in_digits(" ".join(text.lower().split())))


def _between(least: int, most: int, origin: str | None = None) -> Distance:
    return Distance(least, most, round((least + most) / 2), origin)
