"""Which words a reader may pass over. Any other word left unread costs a time its value."""

import re

from tdg_spark.text.times.holidays import HOLIDAY
from tdg_spark.text.times.vocabulary import MONTH, WEEKDAY

_NAMES_A_TIME = (
    rf"\b(?:{MONTH}|{WEEKDAY}|{HOLIDAY}|spring|summer|autumn|winter|today|tomorrow|yesterday"
    r"|(?:minute|hour|day|week|weekend|month|year|decade)s?|wks?|yrs?|mos|century)\b"
)
_MEANINGFUL = re.compile(
    rf"\d|{_NAMES_A_TIME}|\b(?:(?:hundred|thousand|million|dozen|quarter)s?|half|few|several|many"
    r"|couple|aged?|old|cycle|gestation\w*|birthday|ago|minus|plus|every|each)\b"
)
_DATED = re.compile(rf"\d[-/.]\d|\d{{4}}|\bthe \d+\w\w$|\b(?:age|gestation)\b|{_NAMES_A_TIME}")
_LANDMARK = re.compile(r"\b(?:after|before|prior to|following|post|into|since|of|from|s/p)\b")


def is_filler(words: str) -> bool:
    """Whether lower-cased words, such as "at about", leave a time as it is."""
    return not _MEANINGFUL.search(words)


def rest_of(text: str, start: int, end: int) -> str:
    """The words around a stretch, less the event that it counts from: "after [the 2nd dose]"."""
    cue = _LANDMARK.search(text, end)
    names_event = cue and not _DATED.search(text, cue.end())
    return f"{text[:start]} {text[end : cue.end() if cue and names_event else None]}"
