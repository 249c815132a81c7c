"""What a mention is worth as evidence: whether it is a copy, states its date, or is first-hand."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tdg_spark.core import labels
from tdg_spark.text.sections import section_kind
from tdg_spark.timeline.episodes.date_windows import LAST_DAY, Dates, Window, days
from tdg_spark.timeline.episodes.mentions import Mention, event_name, wording
from tdg_spark.timeline.episodes.natures import ends_in, has

_COPIED_FOR, _FIRST_HAND = days(366), days(42)
_EXACT, _MONTH, _SURE_AHEAD = days(7), days(31), days(92)
_HOLD = re.compile(
    r"\b(?:held|hold|holding|paused|withheld|interrupted|omitted)\b(?!.*\bpermanent)"
)
_START = re.compile(r"\b(?:start(?:ed|ing)|beg[au]n|commenced|initiated|since|diagnosed|c1 ?d1)\b")
_STOP = re.compile(
    r"\b(?:stop|discontinu|d c|dc\b|ceas|complet|finish|last|final|off\b|until|thr(?:u|ough)|switch"
    r"|chang|replac|dropp|withdr|no longer|quit|wean|held|hold|paus|withheld|course|x ?\d"
    r"|for \w+ (?:day|week|month)|abandon)"
)
_TIME_WORDS = re.compile(
    r"\b(?:yesterday|tomorrow|ago|last|next|since|(?:hour|day|week|wk|month|year|yr)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august"
    r"|september|october|november|december|x?\d+ ?(?:d|wks?|mos?|yrs?)|\d\d? \d\d?)\b"
)
_SINCE_LAST_NOTE = re.compile(r"\b(?:overnight|24 (?:hours|hrs|h)|last (?:visit|seen))\b")
_NEXT_VISIT = re.compile(r"\b(?:follow ?up|f u|return|rtc|recheck|see (?:her|him|them|you))\b")


@dataclass(slots=True, eq=False)
class Claim:
    """A mention, with the wordings of its phrase and sentence.

    It is matched on `dates`. A copy of an earlier note's sentence has an `original`. A claim is
    `borrowed` if it names its thing by a broader word, and `disagrees` once it is overruled.
    """

    mention: Mention
    name: str
    sentence: str
    nth: int
    dates: Dates
    original: "Claim | None" = None
    borrowed: bool = False
    disagrees: bool = False

    @property
    def is_stated(self) -> bool:
        """Whether its own note writes when it began. The first release did not record that."""
        it = self.mention
        is_written = it.start_stated is not False and it.earliest is not None
        return is_written and not (self.original or self.is_hold)

    @property
    def is_current(self) -> bool:
        """Whether it holds on its note's day."""
        first, last = self.dates.ended.bounds
        has_undated_end = self.mention.ended and not self.mention.end_latest
        return first is not None and last is None and not has_undated_end

    @property
    def is_exact(self) -> bool:
        return self.dates.began.last - self.dates.began.first <= _EXACT

    @property
    def is_within_a_month(self) -> bool:
        return self.dates.began.last - self.dates.began.first <= _MONTH

    @property
    def is_start(self) -> bool:
        """Whether its date is said to be the first day, and is not just one of its days."""
        return self.is_stated and self.is_within_a_month and bool(_START.search(self.sentence))

    @property
    def is_hold(self) -> bool:
        is_treatment = self.mention.event_type != "problem"
        return bool(self.mention.ended and is_treatment and _HOLD.search(self.sentence))

    @property
    def is_doubtful_stop(self) -> bool:
        """Whether it is a hold, or a drug's end that no word of stopping bears out."""
        return self.is_hold or self._lacks_a_word_of_stopping

    @property
    def _lacks_a_word_of_stopping(self) -> bool:
        return self.mention.event_type == "medication" and not _STOP.search(self.sentence)

    @property
    def is_in_a_list(self) -> bool:
        return section_kind(self.mention.section) == "medications"

    @property
    def is_stop(self) -> bool:
        """Whether it ends its thing. A drug needs a word for that, or a day after its first."""
        it, (began, ended) = self.mention, self.dates
        if not it.ended or ended.last == LAST_DAY:
            return False
        has_own_day = ended.first > began.first and ended.last - ended.first <= _MONTH
        return has_own_day or not self._lacks_a_word_of_stopping

    @property
    def is_short_course(self) -> bool:
        """Whether it names a drug that is seldom taken for years on end."""
        return has("short course", f"{self.name} {wording(self.mention.concept_name or '')}")

    @property
    def is_first_hand(self) -> bool:
        return self.is_soon_after(self.dates.began)

    @property
    def is_witness(self) -> bool:
        """Whether a note of the time writes the day on which it began."""
        return self.is_stated and self.is_exact and self.is_first_hand

    @property
    def noted(self) -> datetime.date:
        """Its note's day. An undated note comes last."""
        return self.mention.note_date or LAST_DAY

    def is_soon_after(self, window: Window) -> bool:
        day = self.mention.note_date
        return day is not None and day - window.first <= _FIRST_HAND


class Episode(NamedTuple):
    """The claims about one real thing, its dates, and those that its best guesses come from."""

    claims: list[Claim]
    dates: Dates
    starts: Sequence[Claim]
    ends: Sequence[Claim]
    ended: bool = False


def as_claims(mentions: Iterable[Mention]) -> list[Claim]:
    """In the order of the record."""
    claims, wording_of = [], cache(wording)
    originals: dict[tuple, Claim] = {}
    for _, of_a_note in groupby(sorted(mentions, key=attrgetter("place")), attrgetter("note_id")):
        seen: Counter[tuple] = Counter()
        for mention in of_a_note:
            name, sentence = event_name(mention.phrase), wording_of(mention.sentence)
            key = sentence, name, mention.assertion
            nth = seen[key] = seen[key] + 1
            claim = Claim(mention, name, sentence, nth, _assumed_dates(mention, name))
            _compare(claim, originals.get((key, nth)))
            originals[key, nth] = claim
            claims.append(claim)
    return claims


def _assumed_dates(mention: Mention, name: str) -> Dates:
    """A test or a visit that overlaps its note is taken to be of that day, and not to last.

    An end that is months ahead, or only follows from an ordered length, may never come.
    """
    day, is_brief = mention.note_date, mention.event_type == "test" or ends_in("brief", name)
    if day and is_brief and mention.doc_time_rel == labels.OVERLAP and mention.earliest is None:
        that_day = Dates(Window(day, day), Window(day, day))
        if that_day.agrees_with(mention.dates):
            return that_day
    began, ended = mention.dates
    if day and mention.factual and ended.first - day > (_SURE_AHEAD if mention.ended else days(0)):
        return Dates(began, Window(max(day, began.first), LAST_DAY))
    return mention.dates


def _compare(claim: Claim, before: Claim | None) -> None:
    """Mark a claim as a copy, if it is one, given the last with the same sentence."""
    if before is None:
        return
    original = before.original or before
    then, now = before.mention.note_date, claim.mention.note_date
    if original.dates.agrees_with(claim.dates):
        claim.original = original
    elif then and now and now - then <= _COPIED_FOR and _drifts_when_copied(claim, now):
        claim.original, claim.disagrees = original, claim.mention.start_stated is not False


def _drifts_when_copied(claim: Claim, day: datetime.date) -> bool:
    """Whether a new date for an old sentence is the copy's doing, as with "fell yesterday".

    It is not if the line is about its own visit, the time since the last one, or the next one.
    """
    began, sentence = claim.dates.began, claim.sentence
    if began == (day, day) or _SINCE_LAST_NOTE.search(sentence):
        return False
    if began.first >= day and _NEXT_VISIT.search(sentence):
        return False
    return _TIME_WORDS.search(sentence) is not None
