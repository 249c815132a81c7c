"""One patient's mentions, merged into distinct events. docs/patients.md gives the rules.

Mentions of one name and assertion are gathered three times over: copies of a sentence, then
whatever agrees on the dates, then what disagrees and yet must be one event.
"""

import bisect
import datetime
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from operator import attrgetter

from tdg_spark.core.labels import OVERLAP
from tdg_spark.timeline.date_windows import FIRST_DAY, LAST_DAY, Dates, Window, reconcile
from tdg_spark.timeline.mentions import (
    Mention,
    assumed_dates,
    drifts_when_copied,
    event_name,
    happens_once,
    names_nothing,
    says_it_lasts,
    wording,
)

_LONG_GAP = datetime.timedelta(days=366)
"""After so long, "cough for three days" or "has a cough" is another cough."""
_NEIGHBOURS = 16
"""A mention is tried against so many events on either side of it, which keeps the work linear."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """A mention with its own dates. It is `copied` if it repeats an earlier note's sentence."""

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


@dataclass(slots=True)
class _Cluster:
    """Mentions that tell one story. It is matched on `assumed`, and reported as `stated`.

    `last_known` is the last day on which it is known to have begun or gone on.
    """

    stated: Dates
    assumed: Dates
    originals: list[Mention]
    last_known: datetime.date
    lasts: bool
    copies: list[Mention] = field(default_factory=list)
    drifted: bool = False

    def admits(self, other: "_Cluster") -> bool:
        """A mention that is merely current does not revive what was last heard of long ago."""
        first = other.originals[0]
        is_current = first.doc_time_rel == OVERLAP and first.earliest is None
        is_late = first.note_date is not None and first.note_date - self.last_known > _LONG_GAP
        if is_current and is_late and not (self.lasts or other.lasts):
            return False
        return self.assumed.agrees_with(other.assumed)

    def extend_to(self, other: "_Cluster") -> None:
        self.last_known = max(self.last_known, other.stated.ended.first)
        self.lasts |= other.lasts

    def narrow(self, stated: Dates, assumed: Dates) -> None:
        self.stated, self.assumed = self.stated.intersect(stated), self.assumed.intersect(assumed)


def merge_mentions(patient_id: str, mentions: Iterable[Mention]) -> list[PatientEvent]:
    """Every mention is in exactly one event, whatever order they are given in."""
    groups: defaultdict[tuple, list[tuple[str, int, Mention]]] = defaultdict(list)
    name_of, wording_of, lasts = cache(event_name), cache(wording), cache(says_it_lasts)
    for _, of_a_note in groupby(sorted(mentions, key=_place), attrgetter("note_id")):
        seen: Counter[tuple[str, str]] = Counter()
        for mention in of_a_note:
            name, sentence = name_of(mention.phrase), wording_of(mention.sentence)
            nth = seen[sentence, name] = seen[sentence, name] + 1
            scope = (sentence, nth) if names_nothing(mention) else None
            groups[name, mention.assertion, scope].append((sentence, nth, mention))
    events = []
    for (name, (factual, *_), _), group in groups.items():
        clusters = _join_agreeing(_follow_copies(name, group, lasts))
        once = factual and happens_once(name)
        for rivals in [clusters] if once else _join_overlapping(clusters):
            events.append(_event(patient_id, rivals, once))
    return sorted(events, key=lambda event: _place(event.mentions[0]))


def _place(mention: Mention | Evidence) -> tuple[datetime.date, str, int, str]:
    return mention.note_date or LAST_DAY, mention.note_id, mention.start_char, mention.span_id


def _follow_copies(
    name: str, group: list[tuple[str, int, Mention]], lasts: Callable[[str], bool]
) -> list[_Cluster]:
    clusters: list[_Cluster] = []
    latest: dict[tuple[str, int], _Cluster] = {}
    for sentence, nth, mention in group:
        stated, assumed = mention.dates, assumed_dates(mention, name)
        last_known = max(stated.began.last, stated.ended.first)
        new = _Cluster(stated, assumed, [mention], last_known, lasts(sentence))
        old = latest.get((sentence, nth))
        if old and old.admits(new):
            old.copies.append(mention)
            old.extend_to(new)
            if old.stated.began.first != FIRST_DAY:  # The copy can only say that it still holds.
                stated = assumed = Dates(old.stated.began, Window(stated.ended.first, LAST_DAY))
            old.narrow(stated, assumed)
        elif (
            old and _is_recent(old, mention) and drifts_when_copied(mention, new.assumed, sentence)
        ):
            old.copies.append(mention)
            old.drifted = True
        else:
            latest[sentence, nth] = new
            clusters.append(new)
    return clusters


def _is_recent(cluster: _Cluster, mention: Mention) -> bool:
    then, now = (cluster.copies or cluster.originals)[-1].note_date, mention.note_date
    return then is not None and now is not None and now - then <= _LONG_GAP


def _join_agreeing(clusters: list[_Cluster]) -> list[_Cluster]:
    """The most exact go first, so a vague one joins an event and never bridges two."""
    days: list[datetime.date] = []
    joined: list[_Cluster] = []
    for cluster in sorted(clusters, key=_vagueness):
        first, last = cluster.assumed.began.bounds
        day = last or first or LAST_DAY
        at = bisect.bisect(days, day)
        near = range(max(at - _NEIGHBOURS, 0), min(at + _NEIGHBOURS, len(days)))
        fitting = [index for index in near if joined[index].admits(cluster)]
        if not fitting:
            days.insert(at, day)
            joined.insert(at, cluster)
            continue
        _, nearest = min((abs(days[index] - day), index) for index in fitting)
        host = joined[nearest]
        host.originals += cluster.originals
        host.copies += cluster.copies
        host.drifted |= cluster.drifted
        host.extend_to(cluster)
        if len(fitting) == 1:
            host.narrow(cluster.stated, cluster.assumed)
    return joined


def _vagueness(cluster: _Cluster) -> tuple[int, datetime.timedelta]:
    began = cluster.assumed.began
    return began.bounds.count(None), began.last - began.first


def _join_overlapping(clusters: list[_Cluster]) -> list[list[_Cluster]]:
    """What surely went on over the same days is one event: "since 2010" and "since 2012"."""
    events: list[list[_Cluster]] = []
    lasting: list[_Cluster] = []
    until = FIRST_DAY
    for cluster in sorted(clusters, key=lambda each: each.stated.began.last):
        since, to = cluster.stated.began.last, cluster.stated.ended.first
        if since >= to:
            events.append([cluster])
            continue
        if since >= until:
            events.append(lasting := [])
        lasting.append(cluster)
        until = max(until, to)
    return events


def _event(patient_id: str, rivals: list[_Cluster], once: bool) -> PatientEvent:
    began, starts_differ = reconcile([each.stated.began for each in rivals])
    ended, ends_differ = reconcile([each.stated.ended for each in rivals])
    mentions = [(mention, False) for each in rivals for mention in each.originals]
    mentions += [(mention, True) for each in rivals for mention in each.copies]
    mentions.sort(key=lambda pair: _place(pair[0]))
    first = mentions[0][0]
    noted = [each.note_date for each, _ in mentions if each.note_date]
    scores = [each.confidence for each, _ in mentions if each.confidence is not None]
    identity = json.dumps([patient_id, first.note_id, first.span_id])
    types = Counter(each.event_type for each, _ in mentions if each.event_type)
    likely_date, likely_end = _likely_days(mentions, began, ended)
    return PatientEvent(
        hashlib.sha256(identity.encode()).hexdigest()[:32],
        first.phrase,
        *began.bounds,
        *ended.bounds,
        factual=first.factual,
        polarity=first.polarity,
        modality=first.modality,
        experiencer=first.experiencer,
        confidence=max(scores, default=None),
        conflicting=starts_differ or (ends_differ and not once) or any(it.drifted for it in rivals),
        first_noted=min(noted, default=None),
        last_noted=max(noted, default=None),
        mentions=tuple(_evidence(*pair) for pair in mentions),
        event_type=max(types, key=types.__getitem__, default=None),
        likely_date=likely_date,
        likely_end=likely_end,
    )


def _likely_days(
    mentions: list[tuple[Mention, bool]], began: Window, ended: Window
) -> tuple[datetime.date | None, datetime.date | None]:
    """The first and last day, inside the merged bounds and in order. An open end has no day."""
    can_end = began.first <= ended.last
    starts = [(it.likely_date, it.dates.began, copy) for it, copy in mentions if it.likely_date]
    start = _best_guess(
        starts, began.intersect(Window(FIRST_DAY, ended.last)) if can_end else began
    )
    if ended.last == LAST_DAY or not can_end:
        return start, None
    ends = [(it.likely_end, it.dates.ended, copy) for it, copy in mentions if it.likely_end]
    return start, _best_guess(ends, ended.intersect(Window(start or began.first, LAST_DAY)))


def _best_guess(
    guesses: list[tuple[datetime.date, Window, bool]], within: Window
) -> datetime.date | None:
    """Of days, each with its mention's own bounds and whether that is a copy.

    An original wins, then a day that fits, then the most exact mention, then the first.
    """

    def doubt(guess: tuple[datetime.date, Window, bool]) -> tuple[bool, bool, int, int]:
        day, own, copied = guess
        unbounded = own.bounds.count(None)
        width = 0 if unbounded else (own.last - own.first).days
        return copied, within.nearest(day) != day, unbounded, width

    return within.nearest(min(guesses, key=doubt)[0]) if guesses else None


def _evidence(it: Mention, copied: bool) -> Evidence:
    bounds = it.earliest, it.latest, it.end_earliest, it.end_latest
    return Evidence(
        it.note_id, it.note_date, it.span_id, it.start_char, it.end_char, *bounds, copied
    )
