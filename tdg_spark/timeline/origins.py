"""What a relative time counts from: a landmark, a named event, another time or the last moment."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.records import Span
from tdg_spark.text.times import distances
from tdg_spark.text.times.distances import Distance, read_distance
from tdg_spark.text.times.periods import Context
from tdg_spark.timeline.frame import ADMISSION, BIRTH, OPERATION, Frame
from tdg_spark.timeline.graph import NOW, PRESENTATION, Evidence, NoteGraph, Point, end, start, step

_NUMBERED = re.compile(
    rf"(?i)(?P<{OPERATION}>\bpod(?![a-z])|post-?\s?(?:op|surg)|pre-?op)"
    rf"|(?P<{ADMISSION}>\bhd(?![a-z])|hospital|\bpta\b)"
)
_COUNTS_FROM = re.compile(
    r"(?i)\b(?:after|before|prior to|following|post|into|(?<=day )of|(?<=morning )of)"
    r"[\s-]+(?:(?:the|his|her|an?)\s+)?(?:(?!s?he\b)[\w-]+\s+){0,3}$"
)
_LOOKED_BACK = 40


class Origins:
    """The note's relative times. Those that are `floating` get their days from other days."""

    def __init__(self, graph: NoteGraph, frame: Frame | None, contexts: Mapping[str, Context]):
        self._graph, self._frame = graph, frame
        self._events: dict[str, list[Span]] = defaultdict(list)
        for event in graph.events:
            if time := graph.time_of(event):
                self._events[time.span_id].append(event)
        self.floating: dict[str, tuple[Distance, Point | None]] = {}
        for time in graph.times:
            if time.attributes.get("class", "DATE") not in ("DATE", "TIME"):
                continue
            if distance := read_distance(time.text or "", contexts[time.span_id]):
                named = self._named(time, distance)
                if named or time.earliest is None:
                    self.floating[time.span_id] = distance, named

    def stated(self) -> Iterator[Evidence]:
        """Each is one day, at its distance from what it names and from its anchor in the graph."""
        for time, distance, named in self._each():
            yield Evidence([Gap(start(time), end(time), 0, 0, 0)])
            if named:
                yield Evidence([Gap(named, start(time), *distance[:3])])
        for time, distance, _ in self._each():
            anchor = self._graph.time_of(time)
            if distance.origin == distances.ANCHOR and anchor:
                least, most, likely, _ = distance
                width = anchor.earliest and anchor.latest and anchor.latest - anchor.earliest
                likely += width.days // 2 if width else 0
                gaps = Gap(start(anchor), start(time), least, None, likely)
                yield Evidence([gaps, Gap(end(anchor), start(time), None, most)])

    def implied(self) -> Iterator[Evidence]:
        """ "Two days later" with no anchor counts from the moment that the text has just left."""
        for time, distance, named in self._each():
            if not (named or self._graph.time_of(time)) and distance.origin == distances.ANCHOR:
                yield Evidence([Gap(self._left(time, distance), start(time), *distance[:3])])

    def _each(self) -> Iterator[tuple[Span, Distance, Point | None]]:
        return ((self._graph.by_id[key], *found) for key, found in self.floating.items())

    def _named(self, time: Span, distance: Distance) -> Point | None:
        graph, frame = self._graph, self._frame
        if distance.origin == distances.NOTE:
            return None if time.earliest else NOW if graph.date else PRESENTATION
        if frame is None:
            return None
        if distance.origin == distances.BIRTH:
            return frame.point(BIRTH, time)
        first, last = time.bounds
        for event in graph.events_in(last, min(graph.sentence(time).end_char, last + 60)):
            if event.attributes.get("event_type") == labels.OTHER_TYPE:
                continue
            cue = _COUNTS_FROM.search(graph.text, first, event.phrase_bounds[0])
            if cue and cue.start() <= last + 1 and graph.time_of(event) is not time:
                return start(event)
        numbered = _NUMBERED.search(graph.text, first, last + len(" after hospital"))
        if numbered and numbered.start() <= last + 1:
            return frame.point(str(numbered.lastgroup), time)
        return None

    def _left(self, time: Span, distance: Distance) -> Point:
        """The last event before a time in the text that is on the right side of it in the story."""
        own = [step(event) for event in self._events[time.span_id] if step(event)]
        stop = self._graph.events_before(time.bounds[0])
        if not own or re.search(r"(?i)\bd(?:ay)? ?\d|(?:st|nd|rd|th) day", time.text or ""):
            return PRESENTATION
        for event in reversed(self._graph.events[max(stop - _LOOKED_BACK, 0) : stop]):
            on_its_side = step(event) > max(own) if distance.likely < 0 else step(event) < min(own)
            if step(event) and on_its_side:
                return start(event)
        return PRESENTATION
