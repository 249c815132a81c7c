"""The days that a patient's notes offer for an episode's start or end, with their features."""

import datetime
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tdg_spark.timeline.episodes import features
from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.courses import is_seen_now
from tdg_spark.timeline.episodes.date_windows import END, LAST_DAY, START, Window
from tdg_spark.timeline.episodes.drafts import Draft
from tdg_spark.timeline.episodes.features import NEAR_CHARS, sample, stems
from tdg_spark.timeline.episodes.ranker import Features, each_of, of
from tdg_spark.timeline.episodes.record import Record, WrittenTime, place_in_sentence

_MOST_JOINING = 12


class Offer(NamedTuple):
    """A likely day, if there is one, in its bounds. One that the rules make has no `claim`."""

    likely: datetime.date | None
    window: Window
    claim: Claim | None
    features: Features
    of_claim: Features | None = None

    @property
    def day(self) -> datetime.date:
        return self.likely or self.window.last


class Offers:
    """For the drafts of one episode, the weightiest first. The rules' offer for that is first."""

    def __init__(self, group: Sequence[Draft], record: Record) -> None:
        self.group, self.landmarks = group, record.landmarks
        claims = (claim for draft in group for claim in draft.claims)
        self.claims = sample(sorted(claims, key=lambda it: it.mention.place))
        self._told = [
            self._with_claim(it, _of_claim(it), _of_times(it, record), _of_landmarks(it, record))
            for it in self.claims
        ]
        self._told += [self._with_claim(it, _of_plan(it)) for it in sample(group[0].plans)]

    def of_start(self) -> list[Offer]:
        last = self.claims[-1].noted
        told = (it for each in self._told for it in each if not _is_only_an_end(it))
        return [*self._by_rules(START), *(it for it in told if it.day <= last)]

    def of_end(self, start: Offer) -> list[Offer]:
        """None is before a note saw the thing go on, and only what was current can have none."""
        ruled, *joined = self._by_rules(END)
        first = max([start.likely or start.window.first, *self._days_seen()])
        found = [ruled, *(it for each in (joined, *self._told) for it in each if it.day >= first)]
        if any(it.is_current for it in self.claims):
            held = max(it.episode.dates.ended.first for it in self.group)
            found.append(Offer(None, Window(held, LAST_DAY), None, {"no end": 1}))
        return found

    def _days_seen(self) -> Iterator[datetime.date]:
        """A list shows it only against a mere hold. A note that stops it may tell of before."""
        stops = (it for it in self.claims if it.is_stop and not it.is_doubtful_stop)
        stopping, nature = {it.mention.note_id for it in stops}, self.group[0].thing.nature
        for claim in self.claims:
            is_seen = is_seen_now(claim, nature) or (claim.is_current and not stopping)
            if is_seen and not claim.disagrees and claim.mention.note_id not in stopping:
                yield claim.dates.ended.first

    def _by_rules(self, point: int) -> Iterator[Offer]:
        for nth, draft in enumerate(self.group):
            own: Features = {"rules": 1}
            own = of("joined", own | features.of_draft(draft)) if nth else own
            yield Offer(draft.likely_days[point], draft.episode.dates[point], None, own)

    def _with_claim(self, claim: Claim, *offers: Iterator[Offer]) -> list[Offer]:
        own = of("its", features.of_claim(claim)) | features.of_words(claim)
        own |= {"first claim": claim is self.claims[0], "last claim": claim is self.claims[-1]}
        return [Offer(*it[:4], own) for each in offers for it in each]


def _is_only_an_end(offer: Offer) -> bool:
    claim = offer.claim
    is_its_stop = claim and claim.is_stop and offer.window.last == claim.dates.ended.last
    return "its end" in offer.features or bool(claim and is_its_stop and not claim.is_stated)


def _of_claim(claim: Claim) -> Iterator[Offer]:
    it, (began, ended) = claim.mention, claim.dates
    if it.likely_date:
        yield Offer(began.nearest(it.likely_date), began, claim, {"its start": 1})
    if ended.last != LAST_DAY:
        yield Offer(it.likely_end and ended.nearest(it.likely_end), ended, claim, {"its end": 1})
    if it.note_date and not claim.original:
        yield Offer(it.note_date, Window(it.note_date, it.note_date), claim, {"its note": 1})


def _of_landmarks(claim: Claim, record: Record) -> Iterator[Offer]:
    """As in "stopped on admission"."""
    texts = () if claim.original else features.around(claim)
    for way, text in zip(("before", "after"), texts, strict=False):
        for kind, at, day in record.landmarks.named_in(text, claim.noted):
            own, words = each_of("landmark", ("any", kind, way)), stems(text[:at])
            own |= each_of("before time", words[-4:]) | each_of("before landmark", words[-2:])
            yield Offer(day, Window(day, day), claim, own)


def _of_plan(plan: Claim) -> Iterator[Offer]:
    for offer in _of_claim(plan):
        yield Offer(*offer[:3], offer.features | of("planned", offer.features))


def _of_times(claim: Claim, record: Record) -> Iterator[Offer]:
    """The times that are written around it, whichever event the model gave them to."""
    for step in () if claim.original else (-1, 1):
        for passed, time in enumerate(record.times_beside(claim, step), 1):
            own = {f"time {step * passed}": 1} | _of_time(claim, time, record)
            middle = time.earliest + (time.latest - time.earliest) // 2
            yield Offer(middle, time.window, claim, own)


def _of_time(claim: Claim, time: WrittenTime, record: Record) -> Features:
    it, is_inside = claim.mention, place_in_sentence(time, claim) is not None
    apart, sharing = time.start_char - it.start_char, record.in_sentence_of(it.note_id, time)
    passed = record.claims_between(it.note_id, it.start_char, time.start_char)
    others = [each for each in sharing if each is not claim]
    before, after = _text_around(time, claim if is_inside else next(iter(sharing), None))
    phrase = it.phrase or " "
    joining = before.rpartition(phrase)[2] if apart > 0 else after.partition(phrase)[0]
    earlier = stems(before[-NEAR_CHARS:])
    return {
        f"{'later' if apart > 0 else 'earlier'} in {'its' if is_inside else 'another'}": 1,
        "characters apart": math.log1p(abs(apart)) / 5,
        "mentions passed": min(len(passed), 8) / 4,
        "no mention passed": not passed,
        "its type passed": any(each.mention.event_type == it.event_type for each in passed),
        "beside its type": any(each.mention.event_type == it.event_type for each in others),
        "it is its start": it.likely_date is not None and time.window.holds(it.likely_date),
        "it is its end": it.end_latest == time.latest,
        "starts another": any(e.is_stated and e.mention.latest == time.latest for e in others),
        "ends another": any(
            e.mention.ended and e.mention.end_latest == time.latest for e in others
        ),
        "same section": bool(sharing) and sharing[0].mention.section == it.section,
        **each_of("time", stems(time.text)),
        **each_of("just before time", earlier[-1:] or ["nothing"]),
        **each_of("before time", earlier[-4:]),
        **each_of("after time", stems(after[:NEAR_CHARS])[:2]),
        **each_of("joined by", stems(joining)[:_MOST_JOINING] if is_inside else ()),
        **each_of("time is of", sorted({str(each.mention.event_type) for each in sharing})),
    }


def _text_around(time: WrittenTime, claim: Claim | None) -> tuple[str, str]:
    """In the claim's sentence. Only mentions carry any text."""
    if claim is None or (at := place_in_sentence(time, claim)) is None:
        return "", ""
    return claim.mention.sentence[:at], claim.mention.sentence[at + len(time.text) :]
