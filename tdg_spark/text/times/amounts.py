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
    "thirtieth": "30th",
}
_NUMBER_WORD = re.compile(
    rf"\b(?:({_TENS.replace(' ', '|')})[- ](?!\w+teen|ten|eleven|twelve|\w+ty))?"
    rf"({'|'.join(_NUMBERS)})\b"
)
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
    rf"(?:(?<![\d./])(?P<low>{_NUMBER})(?: ?(?:-|–|to|or) ?(?P<high>{_NUMBER}))?"
    rf"|\b(?P<vague>{'|'.join(_VAGUE)})(?: of)?|\b(?:an?|the|last|past|next|every|per|each) )"
    rf"[- ]?(?:more )?(?:{_UNIT})\b"
)
UNIT = rf"(?:{'|'.join(_UNITS.values())})\b"
COUNT = rf"(?:\d{{1,3}}|an?|{'|'.join([*_CARDINALS.split(), *_TENS.split()])})"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\b(\d+)(?:[- ]+1/2|[- ]and[- ]a[- ]half)(?=[- ]{UNIT})", r"\1.5"),
        (rf"\b(?:a half|half an?|1/2)(?=[- ]{UNIT})", "0.5"),
        (rf"\ban? ({UNIT}) and a half", r"1.5 \1"),
        (r"\b(?:an? |1 )?fortnight\b", "2 weeks"),
        (r"\b(?:an? |1 )decade\b", "10 years"),
    )
]
_SPOKEN_YEAR = re.compile(
    r"\b(?:(19|20)(?= (?:oh \d|\d\d)$)|2 thousand)(?: (?:and |oh )?(\d\d?))?$"
)
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}
_FREQUENCIES = {
    r"b\.?i\.?d|bd|(?:twice|2 times) (?:daily|a day|per day)": "PT12H",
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
        grain = _DAYS[self.unit] / (1 if self.low % 1 == 0 else 2)
        spare = max(int(grain) - (last - first).days - 1, 0)
        slack = datetime.timedelta(days=spare // 2)
        return self.shift(first, near) - slack, self.shift(last, far) + slack

    def shift(self, date: datetime.date, count: float) -> datetime.date:
        """The day `count` of these units from another."""
        months = count * {"month": 1, "year": 12}.get(self.unit, 0)
        if months and months == int(months):
            return date + relativedelta(months=int(months))
        return date + datetime.timedelta(days=round(count * _DAYS[self.unit]))


def spell_in_digits(text: str) -> str:
    """Turn "twenty-one" into "21", "third" into "3th" and "1 1/2 days" into "1.5 days"."""

    def digits(match: re.Match[str]) -> str:
        tens = _NUMBERS[match[1]][0] if match[1] else ""
        return tens + _NUMBERS[match[2]]

    spelled, text = text, _NUMBER_WORD.sub(digits, text).replace("½", " 1/2")
    if text != spelled:
        text = _SPOKEN_YEAR.sub(lambda year: f"{year[1] or 20}{int(year[2] or 0):02}", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def expand_shorthand(text: str) -> str:
    """British shorthand: 3/7 is three days, 2/52 two weeks and 6/12 six months."""
    units = {"7": "days", "52": "weeks", "12": "months"}
    return re.sub(r"(?<![\d/])(\d\d?)/(7|52|12)(?![\d/])", lambda m: f"{m[1]} {units[m[2]]}", text)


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
    low = float(match["low"] or 1)
    return Amount(low, max(low, float(match["high"] or 0)), unit)


def read_frequency(text: str) -> str | None:
    """The time between repeats, as a TIMEX3 duration."""
    text = re.sub(r"\b(\d) ?x ", r"\1 times ", text)
    for spellings, value in _FREQUENCIES.items():
        if re.fullmatch(rf"(?:once )?(?:{spellings})\.?", text):
            return value
    if re.search(r"\b(?:twice|times|days (?:a|per))\b", text):
        return None
    amount = read_amount(text)
    return amount.value if amount else None
