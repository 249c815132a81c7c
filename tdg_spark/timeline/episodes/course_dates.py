"""When one course of a drug, or one bout of an illness, began and ended."""

import datetime

from tdg_spark.timeline.episodes.claims import Claim, Episode
from tdg_spark.timeline.episodes.date_windows import (
    FIRST_DAY,
    LAST_DAY,
    Dates,
    Window,
    days,
    reconcile,
)
from tdg_spark.timeline.episodes.natures import Nature, has

_MISDATED_BY = days(14)
"""A later summary that starts it earlier than this tells of doses or symptoms before."""


def dated_course(claims: list[Claim], stop: Claim | None, nature: Nature) -> Episode:
    claims.sort(key=lambda it: it.mention.place)
    heard = [it for it in claims if not it.disagrees] or claims
    began, starts = _start(heard)
    if stop:
        ended, ends = _stopped(heard, stop), [stop]
    else:
        ended, ends = _unstopped(heard, nature), heard
    began = Window(min(began.first, ended.last), min(began.last, ended.last))
    ended = Window(max(ended.first, began.first), ended.last)
    return Episode(claims, Dates(began, ended), starts, ends, ended=stop is not None)


def _start(claims: list[Claim]) -> tuple[Window, list[Claim]]:
    """A stated start, or else what the first note implies. No start is after the first note.

    A later date within a course is a flare, a cycle or a change of dose, and no rival.
    """
    first_note = [it for it in claims if it.mention.note_id == claims[0].mention.note_id]
    seen = min(it.dates.began.last for it in first_note)
    noted = max(first_note[0].noted, seen)
    implied = _implying_a_start(first_note)
    if stated := [it for it in claims if it.is_stated and it.dates.began.first <= noted]:
        began, starts = _stated_start(stated, noted)
        return began, starts + [it for it in implied if it.dates.began.meets(began)]
    if not implied:
        is_inferred = any(it.mention.earliest for it in first_note)
        return Window(FIRST_DAY, noted if is_inferred else seen), []
    earliest = min(implied, key=lambda it: (not it.is_exact, it.is_current, it.dates.began))
    return earliest.dates.began, [earliest]


def _implying_a_start(first_note: list[Claim]) -> list[Claim]:
    """What a note also lists as standing began before its story, unless a day finds an illness."""
    dated = [it for it in first_note if it.mention.earliest and not _tells_only_its_end(it)]
    if any(it.is_current and not it.mention.earliest for it in first_note):
        return [it for it in dated if _is_found(it)]
    return dated


def _is_found(claim: Claim) -> bool:
    may_be_new = claim.mention.event_type == "problem" and not has("chronic", claim.name)
    return (may_be_new and claim.is_exact) or (has("growth", claim.name) and not claim.is_current)


def _tells_only_its_end(claim: Claim) -> bool:
    began, ended = claim.dates
    return bool(claim.mention.ended) and not (claim.is_exact and began.last < ended.last)


def _stated_start(stated: list[Claim], noted: datetime.date) -> tuple[Window, list[Claim]]:
    best = min(stated, key=lambda it: (it.borrowed, it.dates.began.last))
    if not (best.is_start or (best.is_exact and best.is_first_hand)):
        said = (it for it in stated if it.is_start and it.is_exact and not it.borrowed)
        best = min(said, key=lambda it: it.dates.began.last, default=best)
    witness = next((it for it in stated if it.is_first_hand), None)
    if witness and witness.mention.place[:2] < best.mention.place[:2]:
        is_retold = witness.dates.began.first - best.dates.began.last <= _MISDATED_BY
        if is_retold and not best.is_first_hand and not witness.dates.began.meets(best.dates.began):
            best.disagrees, best = True, witness
    began, starts = best.dates.began, [best]
    for claim in stated:
        if claim is not best and began.meets(claim.dates.began):
            began = began.intersect(claim.dates.began)
            starts.append(claim)
    if best.is_current:
        since = (it for it in stated if it.is_current and not began.meets(it.dates.began))
        rivals = [it for it in since if it.mention.note_id != best.mention.note_id]
        for claim in rivals:
            claim.disagrees = True
        if rivals and not best.is_first_hand:
            began, _ = reconcile([began, *(it.dates.began for it in rivals)])
    return Window(began.first, min(began.last, noted)), starts


def _stopped(claims: list[Claim], stop: Claim) -> Window:
    """The stop's own days, less those on which it is known to have gone on."""
    ended = stop.dates.ended
    held = (it.dates.ended.first for it in claims if it.is_current or it.is_stated)
    return Window(max([ended.first, *(day for day in held if day <= ended.last)]), ended.last)


def _unstopped(claims: list[Claim], nature: Nature) -> Window:
    """The past tense ends a thing by its note's day, unless it is chronic or a standing drug."""
    current = [it for it in claims if it.is_current]
    known = current + [it for it in claims if it.is_stated]
    held = max((it.dates.ended.first for it in known), default=FIRST_DAY)
    if nature is Nature.CHRONIC or (nature is Nature.DRUG and current):
        return Window(held, LAST_DAY)
    last_note = max((it.mention.place[:2] for it in current), default=None)
    later = [it for it in claims if last_note is None or it.mention.place[:2] > last_note]
    past = (it.dates.ended.last for it in later if it.dates.ended.last >= held)
    return Window(held, min(past, default=LAST_DAY))
