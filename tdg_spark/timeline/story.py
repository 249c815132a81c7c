"""What the model's steps say about days: a date flows through its moment, and bounds the rest."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.records import Span
from tdg_spark.timeline.graph import NOW, Evidence, NoteGraph, same_day, start, step, tense

_STEP_OF_TENSE = {labels.OVERLAP: 2, labels.AFTER: 3}


def moments(graph: NoteGraph) -> list[list[Span]]:
    """The events of each step, in order of time. The background is left out."""
    found = defaultdict(list)
    for event in graph.events:
        found[step(event)].append(event)
    return [found[number] for number in sorted(found) if number]


def from_moments(graph: NoteGraph) -> Iterator[Evidence]:
    """Events of one step began on one day. Neighbours in the text are the surest of that."""
    pairs = [pair for events in moments(graph) for pair in pairwise(events)]
    apart = [(graph.place[b.span_id] - graph.place[a.span_id], a, b) for a, b in pairs]
    apart.sort(key=lambda it: it[0])
    yield from (same_day(start(a), start(b)) for sentences, a, b in apart if not sentences)
    for event in graph.events:
        if event.attributes.get("phase") == labels.TODAY and tense(event) == labels.OVERLAP:
            yield same_day(NOW, start(event))
    yield from (same_day(start(a), start(b)) for sentences, a, b in apart if sentences)


def from_order(graph: NoteGraph) -> Iterator[Evidence]:
    for earlier, later in pairwise(moments(graph)):
        yield Evidence([Gap(start(earlier[-1]), start(later[0]))])


def final_steps(graph: NoteGraph, days: Mapping[str, int | None]) -> dict[str, int]:
    """Steps from 0 that agree with the likely days. With no steps, DocTimeRel gives the order."""
    told = {
        event.span_id: step(event)
        if "step" in event.attributes
        else _STEP_OF_TENSE.get(tense(event) or "", 1)
        for event in graph.events
    }
    keys, reached = {}, float("-inf")
    for span_id in sorted(told, key=told.__getitem__):
        day = days[span_id]
        keys[span_id] = reached if day is None else day, told[span_id]
        reached = keys[span_id][0] if told[span_id] else reached
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
    return {span_id: ranks[key] for span_id, key in keys.items()}
