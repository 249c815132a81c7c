"""The rows of a patient's timeline, from their mentions."""

import datetime
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tdg_spark.concepts.wording import side
from tdg_spark.timeline.episodes.claims import Claim, Episode, as_claims
from tdg_spark.timeline.episodes.coreference import resolve_vaguer
from tdg_spark.timeline.episodes.courses import courses
from tdg_spark.timeline.episodes.date_windows import FIRST_DAY, LAST_DAY, Window, days
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.natures import Nature
from tdg_spark.timeline.episodes.occurrences import occurrences
from tdg_spark.timeline.episodes.things import Thing, gather
from tdg_spark.timeline.episodes.vaguer import Ancestors

MERGE_VERSION = 5
"""Raise it whenever a change to the code changes what is made of given mentions."""

_PLANNED = False, "POS", "ACTUAL", "PATIENT"
_PLAN_HOLDS = days(120)


@dataclass(frozen=True, slots=True)
class Evidence:
    """A mention with its own dates.

    It is `copied` if it repeats an earlier note's sentence, and `disagrees` if it was overruled.
    """

    note_id: str
    note_date: datetime.date | None
    span_id: str
    start_char: int
    end_char: int
    earliest: datetime.date | None
    latest: datetime.date | None
    end_earliest: datetime.date | None
    end_latest: datetime.date | None
    copied: bool
    disagrees: bool
    kept: Mapping[str, str | None] | None


@dataclass(frozen=True, slots=True)
class PatientEvent:
    """A row of `parsed/patient_timeline`."""

    event_id: str
    event: str
    earliest: datetime.date | None
    latest: datetime.date | None
    end_earliest: datetime.date | None
    end_latest: datetime.date | None
    factual: bool
    polarity: str | None
    modality: str | None
    experiencer: str | None
    confidence: float | None
    conflicting: bool
    first_noted: datetime.date | None
    last_noted: datetime.date | None
    mentions: tuple[Evidence, ...]
    event_type: str | None
    likely_date: datetime.date | None
    likely_end: datetime.date | None
    concept_id: str | None
    concept_name: str | None
    side: str | None
    ended: bool


def merge_mentions(
    patient_id: str, mentions: Iterable[Mention], ancestors: Ancestors | None = None
) -> list[PatientEvent]:
    """Every mention is in exactly one event, whatever order they are given in."""
    things = resolve_vaguer(gather(as_claims(mentions)), ancestors or {})
    plans: defaultdict[str, list[Mention]] = defaultdict(list)
    for thing in things:
        if thing.claims[0].mention.assertion == _PLANNED:
            plans[thing.key] += (claim.mention for claim in thing.claims)
    rows = []
    for thing in things:
        lasts = thing.nature not in (Nature.ONCE, Nature.OPERATION, Nature.OCCURRENCE)
        for episode in (courses if lasts else occurrences)(thing.claims, thing.nature):
            episode.claims.sort(key=lambda it: it.mention.place)
            ordered = plans[thing.key] if thing.nature is not Nature.OCCURRENCE else []
            rows.append(
                (episode.claims[0].mention.place, _row(patient_id, thing, episode, ordered))
            )
    return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def _row(patient_id: str, thing: Thing, episode: Episode, plans: list[Mention]) -> PatientEvent:
    claims, (began, ended) = episode.claims, episode.dates
    mentions = [claim.mention for claim in claims]
    own = [claim.mention for claim in claims if not claim.borrowed] or mentions
    first = mentions[0]
    concept_id, concept_name = _concept(own) or _concept(mentions) or (None, None)
    noted = [it.note_date for it in mentions if it.note_date]
    scores = [it.confidence for it in mentions if it.confidence is not None]
    identity = json.dumps([patient_id, first.note_id, first.span_id])
    named = next((it for it in own if thing.side and side(it.phrase)), None)
    likely_date, likely_end = _likely_days(episode, plans)
    return PatientEvent(
        hashlib.sha256(identity.encode()).hexdigest()[:32],
        (named or own[0]).phrase,
        *began.bounds,
        *ended.bounds,
        factual=first.factual,
        polarity=first.polarity,
        modality=first.modality,
        experiencer=first.experiencer,
        confidence=max(scores, default=None),
        conflicting=any(claim.disagrees for claim in claims),
        first_noted=min(noted, default=None),
        last_noted=max(noted, default=None),
        mentions=tuple(map(_evidence, claims)),
        event_type=thing.event_type,
        likely_date=likely_date,
        likely_end=likely_end,
        concept_id=concept_id,
        concept_name=concept_name,
        side=thing.side if named else None,
        ended=episode.ended,
    )


def _concept(mentions: list[Mention]) -> tuple[str | None, str | None] | None:
    """The commonest; in a tie, the first."""
    counts = Counter((it.concept_id, it.concept_name) for it in mentions if it.concept_id)
    return max(counts, key=counts.__getitem__, default=None)


def _likely_days(
    episode: Episode, plans: list[Mention]
) -> tuple[datetime.date | None, datetime.date | None]:
    """The first and last day, inside the bounds and in order. An open end has no day."""
    began, ended = episode.dates
    can_end = began.first <= ended.last
    within = began.intersect(Window(FIRST_DAY, ended.last)) if can_end else began
    starts = [(it.mention.likely_date, it.mention.dates.began) for it in episode.starts]
    is_vague = not any(it.is_within_a_month for it in episode.starts)
    guessed, planned = _best_guess(starts, within), _as_planned(plans, within)
    start = (planned or guessed) if is_vague else (guessed or planned)
    if ended.last == LAST_DAY or not can_end:
        return start, None
    ends = [(it.mention.likely_end, it.mention.dates.ended) for it in episode.ends]
    return start, _best_guess(ends, ended.intersect(Window(start or began.first, LAST_DAY)))


def _best_guess(
    guesses: Sequence[tuple[datetime.date | None, Window]], within: Window
) -> datetime.date | None:
    """Of days, each with its mention's own bounds: one that fits, then the most exact."""

    def doubt(guess: tuple[datetime.date, Window]) -> tuple[bool, int, int]:
        day, own = guess
        unbounded = own.bounds.count(None)
        return (
            within.nearest(day) != day,
            unbounded,
            0 if unbounded else (own.last - own.first).days,
        )

    best = min(((day, own) for day, own in guesses if day), key=doubt, default=None)
    return within.nearest(best[0]) if best else None


def _as_planned(plans: list[Mention], within: Window) -> datetime.date | None:
    """What was prescribed or booked, and is later told of with no date, likely began as planned."""
    planned = (day for it in plans if (day := it.likely_date or it.note_date))
    fitting = (day for day in planned if days(0) <= within.last - day <= _PLAN_HOLDS)
    return max((day for day in fitting if day >= within.first), default=None)


def _evidence(claim: Claim) -> Evidence:
    it = claim.mention
    place = it.note_id, it.note_date, it.span_id, it.start_char, it.end_char
    bounds = it.earliest, it.latest, it.end_earliest, it.end_latest
    return Evidence(*place, *bounds, claim.original is not None, claim.disagrees, it.kept)
