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
PAUSE = days(14)
"""A drug that is taken again so soon after it stopped was only paused."""
_YEAR = days(366)
_LASTING = re.compile(r"\b(?:since|chronic|long ?standing|lifelong|for (?:\w+ ){0,3}years)\b")
_PROSE = re.compile(
    r"\b(?:s?he|patient|pt|takes|taking|continu\w+|re ?start\w*|resum\w+|back|again)\b"
)
_AGAIN = re.compile(r"^(?:recurrent|new)\b|\b(?:second|third|another|new) (?:bout|episode|attack)")
_RESUMED = re.compile(r"\b(?:re ?start|resum)")


@dataclass(slots=True)
class _Course:
    """`known` is the last day that is known of, and `stop` the claim that says it is over."""

    first: datetime.date
    known: datetime.date
    claims: list[Claim] = field(default_factory=list)
    stop: Claim | None = None
    lasts: bool = False
    was_current: bool = False


def courses(claims: list[Claim], nature: Nature) -> list[Episode]:
    first_note = claims[0].mention.note_id
    told = [(when, it) for it in claims if (when := _told_of(it, first_note))]
    found: list[_Course] = []
    for when, claim in sorted(told, key=lambda pair: (pair[0].last, pair[1].is_stop)):
        if not found or _is_new(found[-1], claim, when, nature):
            found.append(_Course(when.first, when.last))
        _extend(found[-1], claim, when, nature)
    found = found or [_Course(FIRST_DAY, FIRST_DAY)]
    home = {claim: course for course in found for claim in course.claims}
    starts = sorted(course.first for course in found)
    for claim in (it for it in claims if it not in home):
        latest = found[max(bisect.bisect(starts, claim.dates.began.last) - 1, 0)]
        home.get(claim.original or claim, latest).claims.append(claim)
    return [dated_course(it.claims, _final_stop(it), nature) for it in found]


def _told_of(claim: Claim, first_note: str) -> Window | None:
    """The days on which a claim places the thing. None if it merely recalls it."""
    it, (began, ended) = claim.mention, claim.dates
    if claim.original and not (claim.is_current and not claim.disagrees):
        return None
    if claim.is_stated:
        return Window(began.first, min(began.last, max(it.note_date or LAST_DAY, began.first)))
    if claim.is_stop:
        return Window(ended.last, ended.last)
    if claim.is_current:
        return Window(ended.first, ended.first)
    is_witnessed = claim.is_first_hand and claim.is_exact
    return began if it.latest and (is_witnessed or it.note_id == first_note) else None


def _is_new(course: _Course, claim: Claim, when: Window, nature: Nature) -> bool:
    if nature is Nature.CHRONIC:
        return False
    silence, (after_start, after_any) = when.first - course.known, _GAPS[nature]
    if claim.borrowed and nature is Nature.DRUG:
        return silence > after_any
    if nature is Nature.BOUT and silence > after_start and is_said_to_recur(claim):
        return True
    if not (claim.is_stated or claim.is_current):
        is_another = _stops_another(course, claim, nature) if claim.is_stop else claim.is_first_hand
        return is_another and silence > after_any
    if (stop := course.stop) and not stop.is_hold:
        is_resumed = when.first - stop.dates.ended.last <= PAUSE
        return not (is_resumed or _is_stale(claim, stop, when, nature))
    if claim.is_stated:
        goes_on = nature is Nature.DRUG and not (claim.is_start or claim.is_short_course)
        if goes_on and not course.stop and course.was_current:
            return False  # A later date of a standing drug is a refill or a change of dose.
        lasts = course.lasts and nature is not Nature.UNKNOWN
        return silence > (after_any if lasts else after_start)
    return silence > after_any and not (course.lasts or _is_standing(claim, nature))


def _stops_another(course: _Course, stop: Claim, nature: Nature) -> bool:
    """Whether a stop's own day cannot be this course's: it had one, or would have run for years."""
    first, last = stop.dates.ended
    is_brief = (nature is Nature.BOUT or stop.is_short_course) and not course.lasts
    is_too_late = is_brief and first - course.known > _YEAR
    return is_too_late or (first == last and course.stop is not None)


def is_said_to_recur(claim: Claim) -> bool:
    return not claim.original and _AGAIN.search(f"{claim.name}; {claim.sentence}") is not None


def _extend(course: _Course, claim: Claim, when: Window, nature: Nature) -> None:
    stop = course.stop
    course.claims.append(claim)
    course.was_current |= claim.is_current
    if stop and _is_stale(claim, stop, when, nature):
        claim.disagrees = True
        return
    if claim.is_stop:
        course.stop = max(filter(None, (stop, claim)), key=_trust_in_stop)
    elif stop and when.first > stop.dates.ended.last and (claim.is_stated or claim.is_current):
        course.stop = None
    if not claim.is_stop or claim.mention.end_earliest:
        course.known = max(course.known, when.last, claim.dates.ended.first)
    course.lasts |= _is_standing(claim, nature) or _is_said_to_last(claim, nature)


def _final_stop(course: _Course) -> Claim | None:
    """A doubtful stop ends a course only if nothing shows that it went on."""
    if not ((stop := course.stop) and stop.is_doubtful_stop):
        return stop
    since = (it for it in course.claims if it.mention.place[:2] >= stop.mention.place[:2])
    return None if _RESUMED.search(stop.sentence) or any(it.is_current for it in since) else stop


def _trust_in_stop(claim: Claim) -> tuple[bool, bool, bool, bool, int, datetime.date]:
    """A dated stop of the thing itself wins: the last first-hand one, or else the first told."""
    ended, told = claim.dates.ended, claim.noted.toordinal()
    is_dated, is_first_hand = ended.last - ended.first <= days(31), claim.is_soon_after(ended)
    order = told if is_first_hand else -told
    return (
        not claim.is_doubtful_stop,
        is_dated,
        not claim.borrowed,
        is_first_hand,
        order,
        ended.first,
    )


def _is_stale(claim: Claim, stop: Claim, when: Window, nature: Nature) -> bool:
    """Whether a list or a copied line still shows what was stopped."""
    is_carried = claim.original is not None or _is_listed(claim, nature)
    is_after = days(0) < when.first - stop.dates.ended.last <= _YEAR
    is_overruled = claim.is_stated or stop.is_doubtful_stop
    return is_carried and is_after and claim.is_current and not is_overruled


def _is_listed(claim: Claim, nature: Nature) -> bool:
    is_jotted = nature is Nature.DRUG and not _PROSE.search(claim.sentence)
    return is_jotted or claim.is_in_a_list or section_kind(claim.mention.section) == "past"


def is_seen_now(claim: Claim, nature: Nature) -> bool:
    """Whether its note says in its own words that it goes on, or has just been resumed."""
    is_resumed = claim.is_stated and _RESUMED.search(claim.sentence) is not None
    is_carried = claim.original is not None or _is_listed(claim, nature)
    return is_resumed or (claim.is_current and not is_carried)


def _is_standing(claim: Claim, nature: Nature) -> bool:
    """Whether it is told as something that was there already, with no date."""
    it = claim.mention
    was_there = it.doc_time_rel == labels.BEFORE_OVERLAP or _is_listed(claim, nature)
    return was_there and claim.is_current and it.earliest is None and not claim.is_short_course


def _is_said_to_last(claim: Claim, nature: Nature) -> bool:
    """As with "since 2015", and not with "since Monday"."""
    is_recent = nature is not Nature.UNKNOWN and claim.is_first_hand
    return not (is_recent or claim.is_short_course) and _LASTING.search(claim.sentence) is not None
