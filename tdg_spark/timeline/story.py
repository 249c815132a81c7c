"""What the model's steps say about days: a date flows through its moment, and bounds the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.records import Span
from tdg_spark.timeline.graph import (
    NOW,
    PRESENTATION,
    Evidence,
    NoteGraph,
    phase,
    same_day,
    start,
    step,
    tense,
)
from tdg_spark.timeline.verbs import has_untold_start

_STEP_OF_TENSE = {labels.OVERLAP: 2, labels.AFTER: 3}
_THEN = re.compile(r"(?i)\b(?:then|followed by|subsequently|after which)\b")
_FARTHEST_TIE = 3
"""In sentences. The model compares near events best."""


class Story:
    """`moments` has the events of each step, in order of time. The background is left out."""

    def __init__(self, graph: NoteGraph) -> None:
        self._graph, self._told, found = graph, list(_told_steps(graph)), defaultdict(list)
        for event, told in zip(graph.events, self._told, strict=True):
            if told[0] and not has_untold_start(graph, event):
                found[told].append(event)
        self.moments = [found[told] for told in sorted(found)]
        pairs = (pair for events in self.moments for pair in pairwise(events))
        apart = ((graph.place[b.span_id] - graph.place[a.span_id], a, b) for a, b in pairs)
        self._neighbours = sorted(apart, key=lambda it: it[0])

    def found_today(self) -> Iterator[Evidence]:
        """What is found today began on the note's day."""
        for event in self._graph.events:
            is_new = phase(event) == labels.TODAY and not has_untold_start(self._graph, event)
            if is_new and tense(event) == labels.OVERLAP:
                yield same_day(NOW, start(event))

    def steps(self) -> Iterator[Evidence]:
        """Events of one step began on one day, the nearest first, and a later step no earlier.

        A far tie is only a guess, as it is that an event is of the presentation's day.
        """
        for event in self._graph.events:
            if phase(event) == labels.INDEX:
                yield Evidence([Gap(PRESENTATION, start(event), None, None, 0)])
        for apart, a, b in self._neighbours:
            days = 0 if apart <= _FARTHEST_TIE else None
            yield Evidence([Gap(start(a), start(b), days, days, 0)])
        for earlier, later in pairwise(self.moments):
            if tense(earlier[-1]) != labels.AFTER:  # Plans may be carried out in any order.
                yield Evidence([Gap(start(earlier[-1]), start(later[0]))])

    def final_steps(self, days: Sequence[int | None]) -> list[int]:
        """Steps from 0 that agree with each event's likely day. With none told, DocTimeRel's."""
        told = [
            its if "step" in event.attributes else (_STEP_OF_TENSE.get(tense(event) or "", 1), 0)
            for event, its in zip(self._graph.events, self._told, strict=True)
        ]
        keys, reached = {}, float("-inf")
        for at in sorted(range(len(told)), key=told.__getitem__):
            day = days[at]
            keys[at] = reached if day is None else day, told[at]
            reached = keys[at][0] if told[at][0] else reached
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
        return [ranks[keys[at]] for at in range(len(told))]


def _told_steps(graph: NoteGraph) -> Iterator[tuple[int, int]]:
    """Each event's step, and how often "then" has parted that step within a sentence."""
    last: dict[int, Span] = {}
    parts: dict[int, int] = defaultdict(int)
    for event in graph.events:
        told = step(event)
        previous = last.get(told) if told else None
        if previous and graph.sentence(previous) is graph.sentence(event):
            parts[told] += bool(_THEN.search(graph.text, previous.bounds[1], event.bounds[0]))
        last[told] = event
        yield told, parts[told]
