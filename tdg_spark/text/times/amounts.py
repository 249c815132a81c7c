"""Amounts of time, such as "2 wks" or "two to three days", and frequencies, such as "q6h"."""

import datetime
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tdg_spark.text.times.filler import is_filler, rest_of
from tdg_spark.text.times.numbers import in_digits
from tdg_spark.text.times.vocabulary import CACHED, UNIT, UNITS

_VAGUE = {"couple": (2, 3), "few": (2, 5), "several": (3, 8)}
_SHORT = {"yr": "year", "wk": "week"}
_UNIT = "|".join(f"(?P<{unit}>{spellings})" for unit, spellings in UNITS.items())
_NUMBER = r"\d{1,5}(?:\.\d+)?"
_AMOUNT = re.compile(
    rf"(?:(?<![\d./])(?P<low>{_NUMBER})(?:-? ?(?:-|–|to|or|and)[- ]?(?P<high>{_NUMBER}))?\+?"
    rf"|\b(?P<vague>{'|'.join(_VAGUE)})(?: of)?|\b(?:an?|the|last|past|next|every|per|each) "
    r"|(?:^|(?<=some )|(?<=within ))(?=(?:second|minute|hour)s))"
    r"[- ]?(?:(?:more|full|whole|entire|additional|further|consecutive|straight) )?"
    rf"(?:{_UNIT})\b"
)
_SMALLER = re.compile(
    rf"\.?,? (?:and |& |plus |\+ ?)?(?P<low>\d{{1,3}}|an?(?= ))[- ]?(?:{_UNIT})\b"
)
_REWRITES: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(\d+) 2th\b(?! (?:of|day))", r"\1 second"),
        (rf"(?<![\w.])(\.\d+)(?=[- ]?{UNIT})", r"0\1"),
        (rf"\b(\d+)(?:[- ]+1/2|[- ](?:and|&)[- ](?:(?:a|1)[- ]half|1/2))(?=[- ]{UNIT})", r"\1.5"),
        (r"\b(last|this|next) (yr|wk)\b", lambda match: f"{match[1]} {_SHORT[match[2]]}"),
        (r"\bhalf a decade", "5 years"),
        (rf"\b(?:(?:a|1)[- ]half|half(?: an?)?|1/2(?: an?)?)(?=[- ]{UNIT})", "0.5"),
        (r"\b(\d+) fortnights\b", lambda match: f"{2 * int(match[1])} weeks"),
        (r"\b(?:an? |1 )?fortnight\b", "2 weeks"),
        (r"\b(?:a|(\d)) decades?\b", lambda match: f"{match[1] or 1}0 years"),
        (
            rf"\b(?:an?|(\d+)) ({UNIT}) and (?:a )?half",
            lambda match: f"{match[1] or 1}.5 {match[2]}",
        ),
        (rf"\b(?:an?|1) ({UNIT}) or 2\b", r"1-2 \1"),
        (r"\b(\d\d?)(?: ?\+ ?([0-6])| ([1-6])/7) ?(?:weeks|wks?|w)\b", r"\1 weeks \2\3 days"),
        (r"(\d ?y(?:rs?)? ?\d\d?) ?m\b", r"\1mo"),
        (rf"(\d ?{UNIT})\+?(?=\d\d? ?{UNIT})", r"\1 "),
    )
]
UNIT_DAYS = {
    "second": 1 / 86400,
    "minute": 1 / 1440,
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 30.44,
    "year": 365.25,
}
_MONTHS = {"month": 1, "year": 12}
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
    """From `low` to `high` units of time, after so many whole `months` in "2 months 3 days"."""

    low: float
    high: float
    unit: str
    months: int = 0

    @property
    def value(self) -> str:
        """The TIMEX3 duration, with X for a count that is not exact."""
        count = f"{self.low:g}" if self.low == self.high else "X"
        months, clock = f"{self.months}M" * bool(self.months), "T" * (UNIT_DAYS[self.unit] < 1)
        return f"P{months}{clock}{count}{self.unit[0].upper()}"

    def away_from(
        self, first: datetime.date, last: datetime.date, sign: int
    ) -> tuple[datetime.date, datetime.date]:
        """The days that lie this far after (1) or before (-1) a period.

        People round: "three weeks ago" is good to half a week either way. So a period shorter
        than the unit is widened to it.
        """
        near, far = sorted((sign * self.low, sign * self.high))
        grain = UNIT_DAYS[self.unit] / (1 if self.low % 1 == 0 else 2)
        spare = max(int(grain) - (last - first).days - 1, 0)
        slack = datetime.timedelta(days=spare // 2)
        return self.shift(first, near) - slack, self.shift(last, far) + slack

    def shift(self, date: datetime.date, count: float) -> datetime.date:
        """The day `count` of these units from another."""
        if self.months:
            date += relativedelta(months=self.months if count > 0 else -self.months)
        months = count * _MONTHS.get(self.unit, 0)
        if months and months == int(months):
            return date + relativedelta(months=int(months))
        return date + datetime.timedelta(days=round(count * UNIT_DAYS[self.unit]))


@lru_cache(CACHED)
def spell_in_digits(text: str) -> str:
    """Turn "twenty-one" into "21", "third" into "3th" and "1 1/2 days" into "1.5 days"."""
    text = in_digits(text.replace("½", " 1/2")).strip()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text) if pattern.search(text) else text
    return text


def expand_shorthand(text: str) -> str:
    """British shorthand: 3/7 is three days, 2/52 two weeks and 6/12 six months."""
    units = {"7": "days", "52": "weeks", "12": "months"}
    return re.sub(r"(?<![\d/])(\d\d?)/(7|52|12)(?![\d/])", lambda m: f"{m[1]} {units[m[2]]}", text)


@lru_cache(CACHED)
def read_amount(text: str) -> Amount | None:
    """The one amount in text whose numbers are digits; None if other words would change it."""
    match = _AMOUNT.search(text)
    if match is None:
        return None
    amount, end = _amount(match), match.end()
    while (more := _SMALLER.match(text, end)) and (both := _sum(amount, _amount(more))):
        amount, end = both, more.end()
    rest = rest_of(text, match.start(), end)
    return amount if is_filler(re.sub(r"\b(?:ago|1st|1th|every|each)\b", "", rest)) else None


def _amount(match: re.Match[str]) -> Amount:
    found = match.groupdict()
    unit = next(unit for unit in UNITS if found[unit])
    if vague := found.get("vague") or (
        not found["low"] and found[unit].endswith("s") and "several"
    ):
        return Amount(*_VAGUE[vague], unit)
    low = float(found["low"]) if (found["low"] or "a")[0].isdigit() else 1
    return Amount(low, max(low, float(found.get("high") or 0)), unit)


def _sum(large: Amount, small: Amount) -> Amount | None:
    """ "6 weeks and 3 days" in the smaller unit. Months have no fixed length, and stay months."""
    if large.low != large.high or UNIT_DAYS[large.unit] <= UNIT_DAYS[small.unit]:
        return None
    if large.unit in _MONTHS and small.unit not in _MONTHS:
        return small._replace(months=round(large.low * _MONTHS[large.unit])) if small.low else large
    count = large.low * round(UNIT_DAYS[large.unit] / UNIT_DAYS[small.unit]) + small.low
    return Amount(count, count, small.unit, large.months)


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
