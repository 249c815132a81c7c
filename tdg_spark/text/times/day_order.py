"""Dates in a note's text that could be day first or month first, such as 03/04/2024.

Spark reads these patterns too, so they keep to what Python's and Java's syntax share.
"""

import re
from collections.abc import Iterable

from tdg_spark.core.records import Span

_UP_TO_12 = "(?:[1-9]|1[0-2])"
_ANOTHER = rf"(?!0?\1(?![0-9]))0?{_UP_TO_12}(?![0-9])"
EITHER_WAY = (
    rf"(?<![0-9/])(?<![0-9]\.)0?({_UP_TO_12})"
    rf"(?:([-.]){_ANOTHER}\2['’]?[0-9][0-9]|/{_ANOTHER}|-{_ANOTHER}\*\*)"
)
"""Two different numbers up to 12, written as a day and a month are."""
DATE_VALUE = r"^[0-9X]|^P[0-9]+D$"
"""The value of a date or a range of dates, and not of an amount such as "1/2 hour"."""


def ambiguous_dates(spans: Iterable[Span]) -> list[Span]:
    """The resolved times whose days depend on the order."""
    return [
        span
        for span in spans
        if re.search(DATE_VALUE, span.value or "") and re.search(EITHER_WAY, span.text or "")
    ]
