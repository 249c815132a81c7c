"""Times whose spelling leaves no doubt, found without a model."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tdg_spark.text.times.amounts import COUNT, UNIT
from tdg_spark.text.times.calendar_dates import MONTH_NAME
from tdg_spark.text.times.figures import is_announced, is_figure

_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_DAYS = rf"{_DAY}(?:[-–]{_DAY})?"
_MONTH = rf"(?:{MONTH_NAME})"
_YEAR = r"(?:19|2[01])\d\d"
_SMALL = r"(?:[12]\d|3[01]|0?[1-9])"
_SPELLINGS = (
    rf"{_YEAR}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?(?:T\d\d:\d\d(?::\d\d)?)?",
    rf"\d\d?(?P<again>[-/.])\d\d?(?P=again){_YEAR}",
    rf"{_SMALL}(?P<short>[-/.]){_SMALL}(?P=short)\d\d",
    rf"{_DAY}[-/]?{_MONTH}[-/]?(?:{_YEAR}|\d\d)",
    rf"{_DAYS}\s+(?:of\s+)?{_MONTH}\.?,?\s+{_YEAR}",
    rf"{_MONTH}\.?\s+(?:{_DAYS},?\s+|of\s+)?{_YEAR}",
    rf"(?-i:(?=[A-Z][a-z])){_MONTH}\.?\s+{_DAYS}",
    rf"(?:0?[1-9]|1[0-2])/(?!2000){_YEAR}",
    rf"(?<=\[\*\*)(?:\d\d?-\d\d?|{_YEAR})(?=\*\*)",
    rf"(?<=[a-z]\s\(){_YEAR}(?=\))",
    rf"(?:(?<=\bin\s)|(?<=\bsince\s)){_YEAR}",
    r"yesterday|tomorrow|today|tmrw",
    r"(?:last|next)\s+(?:mon|tues|wednes|thurs|fri|satur|sun)day",
    rf"{COUNT}[- ]?{UNIT}\s+ago",
    r"(?:pod|(?-i:HD)|(?:post-?op(?:erative)?|hospital) day) ?#? ?\d\d?(?! ?(?:x|times|days|h))",
    rf"(?:[x\u00d7]|rtc|f/?u) ?(?P<length>\d\d? ?{UNIT})(?! ago)",
)
_TIME = re.compile(rf"(?<![\w/.+])(?:{'|'.join(_SPELLINGS)})(?![\w/]|[.:]\d)", re.I)


class PlainTime(NamedTuple):
    start: int
    end: int
    timex_class: str


def plain_times(text: str, start: int, end: int) -> Iterator[PlainTime]:
    """Those of one sentence, in order. Only its place makes "10-20-10" a date, and not doses."""
    for match in _TIME.finditer(text, start, end):
        doubtful = match["short"] in ("-", ".") and not is_announced(text, match.start())
        if match["length"]:
            yield PlainTime(*match.span("length"), "DURATION")
        elif not doubtful and not is_figure(text, *match.span()):
            yield PlainTime(*match.span(), "DATE")
