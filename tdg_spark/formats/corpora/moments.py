"""Brat's `*` sets as moments: the links inside each, and the steps that their order gives."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from tdg_spark.core.labels import AFTER, BEFORE, EVENT, OVERLAP, SIMULTANEOUS
from tdg_spark.core.records import Link, Span
from tdg_spark.core.sets import DisjointSets
from tdg_spark.formats.corpora.standoff import Arc, Standoff

_TOGETHER = (OVERLAP, SIMULTANEOUS)


def links_within(moment: Arc, spans: Mapping[str, Span]) -> list[Link]:
    """Each event is linked to the event and the time before it, or else to the first time."""
    if (label := moment.type.upper()) not in _TOGETHER:
        return []
    members = sorted(spans.keys() & set(moment.ends), key=lambda key: (spans[key].bounds, key))
    pairs = list(pairwise(key for key in members if spans[key].kind == EVENT))
    time = next((key for key in members if spans[key].kind != EVENT), None)
    for key in members:
        if spans[key].kind != EVENT:
            time = key
        elif time:
            pairs.append((time, key))
    return [Link(f"{moment.arc_id}.{at}", *pair, label) for at, pair in enumerate(pairs, 1)]


def steps_of(found: Standoff, spans: Mapping[str, Span]) -> dict[str, int]:
    """Each event's step, from 1. An event whose moment is in no BEFORE or AFTER has none."""
    moments = DisjointSets[str]()
    arcs = [
        arc._replace(type=arc.type.upper(), ends=tuple(it for it in arc.ends if it in found.marks))
        for arc in (*found.sets, *found.relations)
    ]
    for arc in arcs:
        for pair in pairwise(arc.ends) if arc.type in _TOGETHER else ():
            moments.attach(*pair)
    order = {
        (moments.find(first), moments.find(second))
        for arc in arcs
        if arc.type in (BEFORE, AFTER)
        for first, second in pairwise(arc.ends if arc.type == BEFORE else arc.ends[::-1])
    }
    members = defaultdict(list)
    for key in sorted(found.marks, key=lambda key: (found.marks[key].bounds, key)):
        members[moments.find(key)].append(key)
    ordered = {moment for pair in order for moment in pair}
    events = (
        [key for key in members[moment] if key in spans and spans[key].kind == EVENT]
        for moment in _in_order([it for it in members if it in ordered], order)
    )
    return {key: step for step, keys in enumerate(filter(None, events), 1) for key in keys}


def _in_order(moments: list[str], order: set[tuple[str, str]]) -> Iterator[str]:
    """The text's order settles what `order` leaves open, and breaks a cycle."""
    place, later, waits = (
        {it: at for at, it in enumerate(moments)},
        defaultdict(list),
        Counter[str](),
    )
    for first, second in order:
        if first != second:
            later[first].append(second)
            waits[second] += 1
    queue = sorted((waits[moment] > 0, at) for moment, at in place.items())
    while queue:
        moment = moments[heapq.heappop(queue)[1]]
        if place.pop(moment, None) is not None:
            yield moment
            for each in later[moment]:
                waits[each] -= 1
                if not waits[each] and each in place:
                    heapq.heappush(queue, (False, place[each]))
