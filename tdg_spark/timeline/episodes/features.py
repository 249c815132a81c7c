"""What the rankers see of a claim, and of a draft."""

import datetime
import math
import re
from collections.abc import Sequence
from functools import lru_cache

from tdg_spark.text.sections import section_kind
from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.date_windows import FIRST_DAY, LAST_DAY
from tdg_spark.timeline.episodes.drafts import Draft
from tdg_spark.timeline.episodes.ranker import Features, days_apart, each_of

_TOKEN = re.compile(r"[a-z]/[a-z]\b|[^\W\d_]+|\d[\d/.-]*|[,;:(#]")
NEAR_CHARS, _NEAR_WORDS, _STEM_CHARS = 60, 4, 6
_FIRST, _LAST = 12, 8
"""So many of an episode's claims are weighed from each end, which keeps the work linear."""


@lru_cache(maxsize=4096)
def stems(text: str) -> tuple[str, ...]:
    """The starts of its words, with 0 for any number."""
    return tuple(
        "0" if it[0].isdigit() else it[:_STEM_CHARS] for it in _TOKEN.findall(text.lower())
    )


def sample(claims: Sequence[Claim]) -> Sequence[Claim]:
    return claims if len(claims) <= _FIRST + _LAST else [*claims[:_FIRST], *claims[-_LAST:]]


def between(first: datetime.date | None, second: datetime.date | None) -> int | None:
    """The days from one to the other, if both are known."""
    if first and second and FIRST_DAY < first < LAST_DAY and FIRST_DAY < second < LAST_DAY:
        return (second - first).days
    return None


def around(claim: Claim) -> tuple[str, str]:
    """Its sentence's text just before its phrase, and just after."""
    sentence, phrase = claim.mention.sentence, claim.mention.phrase
    at = max(sentence.find(phrase), 0)
    return sentence[:at][-NEAR_CHARS:], sentence[at + len(phrase) :][:NEAR_CHARS]


def of_words(claim: Claim) -> Features:
    before, after = map(stems, around(claim))
    return (
        each_of("just before", before[-1:] or ["nothing"])
        | each_of("just after", after[:1] or ["nothing"])
        | each_of("before", before[-_NEAR_WORDS:])
        | each_of("after", after[:_NEAR_WORDS])
    )


def of_claim(claim: Claim) -> Features:
    it, (began, ended) = claim.mention, claim.dates
    return {
        "stated": claim.is_stated,
        "exact": claim.is_exact,
        "first-hand": claim.is_first_hand,
        "current": claim.is_current,
        "start": claim.is_start,
        "stop": claim.is_stop,
        "doubtful stop": claim.is_stop and claim.is_doubtful_stop,
        "hold": claim.is_hold,
        "ended": bool(it.ended),
        "ends by its note": ended.last == it.note_date,
        "copied": claim.original is not None,
        "borrowed": claim.borrowed,
        "disagrees": claim.disagrees,
        f"section {section_kind(it.section)}": 1,
        f"tense {it.doc_time_rel}": 1,
        "sentence length": math.log1p(len(it.sentence)) / 5,
    } | days_apart("start width", between(*began))


def of_draft(draft: Draft) -> Features:
    thing, claims, (began, ended) = draft.thing, sample(draft.claims), draft.episode.dates
    return {
        f"type {thing.event_type}": 1,
        f"nature {thing.nature.name}": 1,
        "linked": bool(thing.concept_name),
        "has a side": bool(thing.side),
        "has a site": bool(thing.sites),
        "claims": math.log(len(claims)) / 2,
        "one claim": len(claims) == 1,
        "notes": math.log(len({it.mention.note_id for it in claims})),
        "any stated": any(it.is_stated for it in claims),
        "any start": any(it.is_start for it in claims),
        "any witness": any(it.is_witness for it in claims),
        "any current": any(it.is_current for it in claims),
        "all listed": all(it.is_in_a_list for it in claims),
        "short course": claims[0].is_short_course,
        "stopped": draft.episode.ended,
        "open": ended.last == LAST_DAY,
    } | days_apart("width", between(*began))
