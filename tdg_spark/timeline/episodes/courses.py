"""Splitting the claims about an illness or a drug into its bouts or courses, and dating each.

Claims are taken in order of the day that they tell of. Each goes on the course before it, unless
that was stopped or last heard of long ago.
"""

import bisect
import datetime
import re
from dataclasses import dataclass, field

from tdg_spark.core import labels
from tdg_spark.text.sections import section_kind
from tdg_spark.timeline.episodes.claims import Claim, Episode
from tdg_spark.timeline.episodes.course_dates import dated_course
from tdg_spark.timeline.episodes.date_windows import FIRST_DAY, LAST_DAY, Window, days
from tdg_spark.timeline.episodes.natures import Nature

_GAPS = {
    Nature.BOUT: (days(30), days(120)),
    Nature.DRUG: (days(90), days(400)),
    Nature.UNKNOWN: (days(0), days(366)),
}
"""The silence after which a stated start is a new course, and that after which any mention is."""
_PAUSE = days(14)
"""A drug that is taken again so soon after it stopped was only paused."""
_STALE_FOR = days(366)
_LASTING = re.compile(r"\b(?:since|chronic|long ?standing|lifelong|for (?:\w+ ){0,3}years)\b")
_PROSE = re.compile(
    r"\b(?:s?he|patient|pt|takes|taking|continu\w+|re ?start\w*|resum\w+|back|again)\b"
)
_AGAIN = re.compile(r"\b(?:recurrent|recurrence|relapse|new|another|second)\b")
_HOLD = re.compile(r"\b(?:held|hold|holding|paused|withheld|interrupted)\b")


@dataclass(slots=True)
class _Course:
    """`known` is the last day that is known of, and `stop` the claim that says it is over."""

    first: datetime.date
    known: datetime.date
    claims: list[Claim] = field(default_factory=list)
    stop: Claim | None = None
    lasts: bool = False


def courses(claims: list[Claim], nature: Nature) -> list[Episode]:
    first_note = claims[0].mention.note_id
    told = [(when, it) for it in claims if (when := _told_of(it, first_note))]
    found: list[_Course] = []
    for when, claim in sorted(told, key=lambda pair: (pair[0].last, bool(pair[1].mention.ended))):
        if not found or _is_new(found[-1], claim, when, nature):
            found.append(_Course(when.first, when.last))
        _extend(found[-1], claim, when, nature)
    found = found or [_Course(FIRST_DAY, FIRST_DAY)]
    home = {claim: course for course in found for claim in course.claims}
    starts = sorted(course.first for course in found)
    for claim in (it for it in claims if it not in home):
        latest = found[max(bisect.bisect(starts, claim.dates.began.last) - 1, 0)]
        home.get(claim.original or claim, latest).claims.append(claim)
    return [dated_course(it.claims, it.stop, nature) for it in found]


def _told_of(claim: Claim, first_note: str) -> Window | None:
    """The days on which a claim places the thing. None if it merely recalls it."""
    it, (began, ended) = claim.mention, claim.dates
    if claim.original and not (claim.is_current and not claim.disagrees):
        return None
    if claim.is_stated:
        return Window(began.first, min(began.last, max(it.note_date or LAST_DAY, began.first)))
    if it.ended and it.end_latest:
        return Window(it.end_latest, it.end_latest)
    if claim.is_current:
        return Window(ended.first, ended.first)
    return began if it.latest and (claim.is_first_hand or it.note_id == first_note) else None


def _is_new(course: _Course, claim: Claim, when: Window, nature: Nature) -> bool:
    if nature is Nature.CHRONIC:
        return False
    it, silence = claim.mention, when.first - course.known
    after_start, after_any = _GAPS[nature]
    if claim.borrowed and nature is Nature.DRUG:
        return silence > after_any
    if _AGAIN.search(claim.name) and claim.is_current and not course.lasts:
        return silence > after_start
    if not (claim.is_stated or claim.is_current):
        is_retold = not (claim.is_first_hand or (it.ended and it.end_earliest == it.end_latest))
        return not is_retold and silence > after_any * (1 if course.stop or not it.ended else 3)
    if stop := course.stop:
        is_resumed = when.first - stop.dates.ended.last <= _PAUSE
        return not (is_resumed or _is_stale(claim, stop, when, nature))
    if claim.is_stated:
        return silence > (
            after_any if course.lasts and nature is not Nature.UNKNOWN else after_start
        )
    return silence > after_any and not (course.lasts or _is_standing(claim))


def _extend(course: _Course, claim: Claim, when: Window, nature: Nature) -> None:
    it, stop = claim.mention, course.stop
    course.claims.append(claim)
    if stop and _is_stale(claim, stop, when, nature):
        claim.disagrees = True
        return
    if it.ended and it.end_latest:
        course.stop = max(filter(None, (stop, claim)), key=_trust_in_stop)
    elif stop and _goes_on(claim, stop, when):
        course.stop = None
    if not it.ended or it.end_earliest:
        course.known = max(course.known, when.last, claim.dates.ended.first)
    course.lasts |= _is_standing(claim) or _LASTING.search(claim.sentence) is not None


def _goes_on(claim: Claim, stop: Claim, when: Window) -> bool:
    if claim.is_current and _HOLD.search(stop.sentence):
        return True
    return when.first > stop.dates.ended.last and (claim.is_stated or claim.is_current)


def _trust_in_stop(claim: Claim) -> tuple[bool, bool, bool, int]:
    """A dated stop of the thing itself wins: the last first-hand one, or else the first told."""
    ended, told = claim.dates.ended, (claim.mention.note_date or LAST_DAY).toordinal()
    is_dated, is_first_hand = ended.last - ended.first <= days(31), claim.is_soon_after(ended)
    return is_dated, not claim.borrowed, is_first_hand, told if is_first_hand else -told


def _is_stale(claim: Claim, stop: Claim, when: Window, nature: Nature) -> bool:
    """Whether a list or a copied line still shows what was stopped."""
    is_jotted = nature is Nature.DRUG and not _PROSE.search(claim.sentence)
    is_carried = claim.original or _is_listed(claim) or is_jotted
    is_after = days(0) < when.first - stop.dates.ended.last <= _STALE_FOR
    is_undated = claim.is_current and not claim.is_stated
    was_one_dose = stop.dates.began == stop.dates.ended
    is_final = not (was_one_dose or _HOLD.search(stop.sentence))
    return bool(is_carried) and is_undated and is_after and is_final


def _is_listed(claim: Claim) -> bool:
    return section_kind(claim.mention.section) in ("medications", "past")


def _is_standing(claim: Claim) -> bool:
    """Whether it is told as something that was there already, with no date."""
    it = claim.mention
    was_there = it.doc_time_rel == labels.BEFORE_OVERLAP or _is_listed(claim)
    return was_there and claim.is_current and it.earliest is None
