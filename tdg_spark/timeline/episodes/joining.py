"""Joining drafts that tell of one episode in other words, or with a wrong date.

Each draft ranks the weightier ones that it could belong to, against standing alone.
"""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tdg_spark.timeline.episodes import features
from tdg_spark.timeline.episodes.apart import are_apart, may_join
from tdg_spark.timeline.episodes.drafts import Draft
from tdg_spark.timeline.episodes.features import between
from tdg_spark.timeline.episodes.natures import has
from tdg_spark.timeline.episodes.ranker import (
    Features,
    Option,
    days_apart,
    each_of,
    of,
    read_ranker,
)
from tdg_spark.timeline.episodes.told import Told
from tdg_spark.timeline.episodes.vaguer import Ancestors

_SURE = 0.6
"""The chance that a join needs."""
_NEIGHBOURS = 8
"""A draft is tried against so many on either side that share a word, to keep the work linear."""
_MOST_JOINED = 8
"""More drafts than this are a thing that is repeated, and not one that is retold."""
_STEM_CHARS = 3


def join(drafts: Sequence[Draft], ancestors: Ancestors) -> list[list[Draft]]:
    """Every draft is in one group, whose first is its weightiest."""
    groups = {draft: [draft] for draft in drafts}
    joined: dict[Told, list[Told]] = {}
    for told, hosts in with_hosts(drafts, ancestors):
        _, *chances = read_ranker("join").chances(options(told, hosts, ancestors))
        by_group: defaultdict[Told, float] = defaultdict(float)
        for host, chance in zip(hosts, chances, strict=True):
            by_group[joined.setdefault(host, [host])[0]] += chance
        best = max(by_group, key=by_group.__getitem__)
        has_room = len(joined[best]) < _MOST_JOINED
        if (
            by_group[best] > _SURE
            and has_room
            and not any(are_apart(told, it) for it in joined[best])
        ):
            joined[told] = joined[best]
            joined[best].append(told)
            groups[best.draft] += groups.pop(told.draft)
    return list(groups.values())


def with_hosts(drafts: Sequence[Draft], ancestors: Ancestors) -> Iterator[tuple[Told, list[Told]]]:
    """Each draft that could belong to others, with those. The weightiest come first."""
    kept = (it for it in drafts if it.is_studied or _is_a_test(it))
    tolds = [Told(draft, place) for place, draft in enumerate(kept)]
    sharing: defaultdict[str, list[Told]] = defaultdict(list)
    keys = {told: _keys(told, ancestors) for told in tolds}
    for told in (it for it in tolds if it.draft.is_studied):
        for key in keys[told]:
            sharing[key].append(told)
    for told in sorted(tolds, key=lambda it: it.weight, reverse=True):
        near: set[Told] = set()
        for others in (sharing[key] for key in keys[told]):
            at = bisect.bisect(others, told.place, key=lambda it: it.place)
            near.update(others[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS])
        hosts = (it for it in near if it.weight > told.weight and may_join(told, it, ancestors))
        if found := sorted(hosts, key=lambda it: it.place):
            yield told, found


def options(told: Told, hosts: Sequence[Told], ancestors: Ancestors) -> list[Option]:
    """Standing alone, and then each host."""
    own = of("its", told.features | features.of_claim(told.claims[0]))
    own |= features.of_words(told.claims[0]) | each_of("word", sorted(told.words)) | {"bias": 1}
    pairs = ((it.as_host, _of_names(told, it, ancestors), _of_days(told, it)) for it in hosts)
    return [[{"alone": 1}], *([own, *pair] for pair in pairs)]


def _is_a_test(draft: Draft) -> bool:
    return draft.thing.event_type == "test" and draft.has_happened


def _keys(told: Told, ancestors: Ancestors) -> set[str]:
    """What two drafts must share: a word, a concept, or for procedures a month."""
    key, keys = told.thing.key, {it[:_STEM_CHARS] for it in told.words | told.initials}
    month = [f"{told.day:%Y-%m}"] if told.thing.event_type == "procedure" else []
    above = (it for it in ancestors.get(key, ()) if told.thing.event_type != "medication")
    return {key, *keys, *month, *above}


def _of_names(told: Told, host: Told, ancestors: Ancestors) -> Features:
    one, other = told.thing, host.thing
    return {
        "same concept": one.key == other.key,
        "same name": not set(told.names).isdisjoint(host.names),
        "same type": one.event_type == other.event_type,
        "same side": bool(one.side) and one.side == other.side,
        "same site": not told.sites.isdisjoint(host.sites),
        "same head": not told.heads.isdisjoint(host.heads),
        "head is in host": not told.heads.isdisjoint(host.words),
        "has host's head": not host.heads.isdisjoint(told.words),
        "above": told.is_above(host, ancestors),
        "below": host.is_above(told, ancestors),
        "within": told.is_within(host),
        "around": host.is_within(told),
        "share in host": max(len(it & host.words) / (len(it) or 1) for it in told.wordings),
        "share of host": max(len(it & told.words) / (len(it) or 1) for it in host.wordings),
        "no word shared": told.words.isdisjoint(host.words),
        "initials": told.abbreviates(host) or host.abbreviates(told),
        "clipped": told.clips(host) or host.clips(told),
        "growths": all(has("growth", " ".join(it.names)) for it in (told, host)),
        **each_of("lacks", sorted(told.words - host.words)),
    }


def _of_days(told: Told, host: Told) -> Features:
    ours, theirs = told.draft.episode.dates, host.draft.episode.dates
    first, apart = told.claims[0].noted, between(host.day, told.day)
    nearest = min((between(it.noted, first) or 0 for it in host.claims), key=abs)
    said = {(it.mention.note_id, it.sentence) for it in host.claims}
    shared = [it for it in told.claims if (it.mention.note_id, it.sentence) in said]
    return (
        {
            "a note names both": not told.notes.isdisjoint(host.notes),
            "only in host's notes": told.notes <= host.notes,
            "a sentence names both": bool(shared),
            "in brackets": any(features.around(it)[0].endswith("(") for it in shared),
        }
        | days_apart("starts apart", apart)
        | days_apart("bounds apart", theirs.began.days_to(ours.began))
        | days_apart("after host's end", between(theirs.ended.last, told.day))
        | days_apart("after host held", between(theirs.ended.first, told.day))
        | days_apart("host after its end", between(ours.ended.last, host.day))
        | days_apart("noted after host's start", between(host.day, first))
        | days_apart("noted after host's notes", nearest)
    )
