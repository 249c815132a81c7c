"""Amounts of time, such as "2 wks" or "two to three days", and frequencies, such as "q6h"."""

import datetime
import re
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    **{word: str(number) for number, word in enumerate(_CARDINALS.split())},
    **{word: f"{number}th" for number, word in enumerate(_ORDINALS.split())},
    **{word: str(20 + 10 * number) for number, word in enumerate(_TENS.split())},
}
_NUMBER_WORD = re.compile(rf"\b(?:({_TENS.replace(' ', '|')})[- ])?({'|'.join(_NUMBERS)})\b")
_VAGUE = {"couple": (2, 3), "few": (2, 5), "several": (3, 8)}
_UNITS = {
    "minute": "minutes?|mins?",
    "hour": "hours?|hrs?|h",
    "day": "days?|nights?|d",
    "week": "weeks?|wks?|w",
    "month": "months?|mos?|mths?",
    "year": "years?|yrs?|y",
}
_UNIT = "|".join(f"(?P<{unit}>{spellings})" for unit, spellings in _UNITS.items())
_NUMBER = r"\d{1,4}(?:\.\d+)?"
_AMOUNT = re.compile(
    rf"(?:(?<![\d.])(?P<low>{_NUMBER})(?: ?(?:-|–|to|or) ?(?P<high>{_NUMBER}))?"
    rf"|\b(?P<vague>{'|'.join(_VAGUE)})(?: of)?|\b(?:an?|the|last|past|next|every|per|each) )"
    rf"(?P<half>[- ]and[- ]a[- ]half)?[- ]?(?:more )?(?:{_UNIT})\b"
)
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}
_FREQUENCIES = {
    r"b\.?i\.?d|bd|twice (?:daily|a day|per day)": "PT12H",
    r"t\.?i\.?d|tds|3 times (?:daily|a day|per day)": "PT8H",
    r"q\.?i\.?d|qds|4 times (?:daily|a day|per day)": "PT6H",
    r"qod|every other day|alternate days": "P2D",
    r"every other week": "P2W",
    r"daily|nightly|q\.?d|qday|qhs|q[ap]m|(?:every|each) (?:morning|evening)|at bedtime": "P1D",
    r"hourly": "PT1H",
    r"weekly": "P1W",
    r"monthly": "P1M",
    r"yearly|annual(?:ly)?": "P1Y",
}


class Amount(NamedTuple):
    """From `low` to `high` units of time."""

    low: float
    high: float
    unit: str

    @property
    def value(self) -> str:
        """The TIMEX3 duration, with X for a count that is not exact."""
        count = f"{self.low:g}" if self.low == self.high else "X"
        return f"P{'T' if self.unit in ('minute', 'hour') else ''}{count}{self.unit[0].upper()}"

    def away_from(
        self, first: datetime.date, last: datetime.date, sign: int
    ) -> tuple[datetime.date, datetime.date]:
        """The days that lie this far after (1) or before (-1) a period.

        People round: "three weeks ago" is good to half a week either way. So a period shorter
        than the unit is widened to it.
        """
        near, far = sorted((sign * self.low, sign * self.high))
        spare = max(int(_DAYS[self.unit]) - (last - first).days - 1, 0)
        slack = datetime.timedelta(days=spare // 2)
        return self.shift(first, near) - slack, self.shift(last, far) + slack

    def shift(self, date: datetime.date, count: float) -> datetime.date:
        """The day `count` of these units from another."""
        months = count * {"month": 1, "year": 12}.get(self.unit, 0)
        if months and months == int(months):
            return date + relativedelta(months=int(months))
        return date + datetime.timedelta(days=round(count * _DAYS[self.unit]))


def spell_in_digits(text: str) -> str:
    """Turn "twenty-one" into "21" and "third" into "3th", in lower-cased text."""

    def digits(match: re.Match[str]) -> str:
        tens = _NUMBERS[match[1]][0] if match[1] else ""
        return tens + _NUMBERS[match[2]]

    return _NUMBER_WORD.sub(digits, text)


def read_amount(text: str) -> Amount | None:
    """The first amount in text whose numbers are digits."""
    match = _AMOUNT.search(text)
    if match is None:
        return None
    unit = next(unit for unit in _UNITS if match[unit])
    if match["vague"]:
        return Amount(*_VAGUE[match["vague"]], unit)
    if not match["low"] and match[unit].endswith("s"):
        return Amount(*_VAGUE["several"], unit)
    low = float(match["low"] or 1) + (0.5 if match["half"] else 0)
    return Amount(low, max(low, float(match["high"] or 0)), unit)


def read_frequency(text: str) -> str | None:
    """The time between repeats, as a TIMEX3 duration."""
    for spellings, value in _FREQUENCIES.items():
        if re.fullmatch(rf"(?:once )?(?:{spellings})\.?", text):
            return value
    if re.search(r"\b(?:twice|times)\b", text):
        return None
    amount = read_amount(text)
    return amount.value if amount else None
