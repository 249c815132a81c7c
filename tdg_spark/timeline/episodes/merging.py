"""The rows of a patient's timeline, from their mentions."""

import datetime
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tdg_spark.concepts.wording import side
from tdg_spark.timeline.episodes.claims import Claim, as_claims
from tdg_spark.timeline.episodes.drafts import Draft, draft_episodes
from tdg_spark.timeline.episodes.joining import join
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.record import Record, Times
from tdg_spark.timeline.episodes.settling import settle
from tdg_spark.timeline.episodes.vaguer import Ancestors

MERGE_VERSION = 7
"""Raise it whenever a change to the code or the rankers changes what is made of given mentions."""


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
    patient_id: str,
    mentions: Iterable[Mention],
    ancestors: Ancestors | None = None,
    times: Times | None = None,
) -> list[PatientEvent]:
    """Every mention is in exactly one event, whatever order they are given in.

    Without `times`, an episode's days can come only from its mentions' own.
    """
    claims, ancestors = as_claims(mentions), ancestors or {}
    record, groups = Record(claims, times or {}), join(draft_episodes(claims, ancestors), ancestors)
    groups.sort(key=lambda group: min(it.claims[0].mention.place for it in group))
    return [_row(patient_id, group, record) for group in groups]


def _row(patient_id: str, group: list[Draft], record: Record) -> PatientEvent:
    began, likely_date, ended, likely_end, is_over = settle(group, record)
    claims = sorted((it for draft in group for it in draft.claims), key=lambda it: it.mention.place)
    thing = next((it.thing for it in group if it.thing.side), group[0].thing)
    mentions = [claim.mention for claim in claims]
    key = next((it.thing.key for it in group if it.thing.concept_name), group[0].thing.key)
    naming = {claim for draft in group if draft.thing.key == key for claim in draft.claims}
    own = [it.mention for it in claims if it in naming and not it.borrowed] or mentions
    first = mentions[0]
    concept_id, concept_name = _concept(own) or _concept(mentions) or (None, None)
    noted = [it.note_date for it in mentions if it.note_date]
    scores = [it.confidence for it in mentions if it.confidence is not None]
    identity = json.dumps([patient_id, first.note_id, first.span_id])
    named = next((it for it in own if thing.side and side(it.phrase)), None)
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
        event_type=group[0].thing.event_type,
        likely_date=likely_date,
        likely_end=likely_end,
        concept_id=concept_id,
        concept_name=concept_name,
        side=thing.side if named else None,
        ended=is_over,
    )


def _concept(mentions: list[Mention]) -> tuple[str | None, str | None] | None:
    """The commonest; in a tie, the first."""
    counts = Counter((it.concept_id, it.concept_name) for it in mentions if it.concept_id)
    return max(counts, key=counts.__getitem__, default=None)


def _evidence(claim: Claim) -> Evidence:
    it = claim.mention
    place = it.note_id, it.note_date, it.span_id, it.start_char, it.end_char
    bounds = it.earliest, it.latest, it.end_earliest, it.end_latest
    return Evidence(*place, *bounds, claim.original is not None, claim.disagrees, it.kept)
