"""What a relative time counts from: a landmark, a named event, another time or the last moment."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.records import Span
from tdg_spark.text.times.distances import (
    ANCHOR,
    BIRTH,
    NOTE,
    Distance,
    is_clock,
    read_distance,
)
from tdg_spark.text.times.periods import Context
from tdg_spark.timeline.frame import ADMISSION, BORN, OPERATION, Frame
from tdg_spark.timeline.graph import (
    NOW,
    PRESENTATION,
    Evidence,
    NoteGraph,
    Point,
    end,
    is_length,
    same_day,
    start,
    step,
    tense,
    width,
)

NUMBERED = re.compile(
    rf"(?i)(?P<{OPERATION}>\bpod(?![a-z])|post-?\s?(?:op|surg)|pre-?op)"
    rf"|(?P<{ADMISSION}>\bhd(?![a-z])|hospital|\bpta\b)"
)
_ARRIVAL = re.compile(r"(?i)admission|arrival")
TO_OBJECT = r"[\s-]+(?:(?:the|his|her|an?)\s+)?(?:(?!s?he\b)[\w-]+\s+){0,3}$"
COUNTS_FROM = re.compile(
    rf"(?i)\b(?:after|before|prior to|following|post|into|(?<=day )of|(?<=morning )of){TO_OBJECT}"
)
_OPENING = re.compile(r"(?i)(?:\w+, )?(?:(?:after|at|on|within) )?(?:about |approximately |the )?")
_CLAUSE_END = re.compile(r";|, (?:and|but|then) ")
DAY_NUMBER = re.compile(r"(?i)(?<![a-z])d(?:ay)? ?#?\d|(?:st|nd|rd|th) day")
_STILL = re.compile(r"(?i)\b(?:still|now)\b")
_APPOSED = re.compile(r"(?i) ?[,(-]? ?(?:(?:on|at|about|around|exactly|approximately) )*")
_CLOSED = re.compile(r" ?(?:[,.;:)]|$)")
"""What shows that a time opens no clause, as it does in "Admitted 5/1, POD 3 had an ileus"."""
_LOOKED_BACK, _LAST_FEW = 60, 6
_REACH, _STEM_CHARS = 60, 6
_MOST_FLOATING = 300
"""In one note. Each can move every day before it, so the work grows with their square."""
_CLOCK = "clock"


class Floating(NamedTuple):
    """A time that gets its day from another: from the one that it has `named`, if any."""

    time: Span
    distance: Distance
    named: Point | None

    @property
    def rule(self) -> str:
        return "landmark" if self.named else "story"


class Origins:
    """The note's relative times. `anchored` has those that count from their anchor in the graph."""

    def __init__(
        self, graph: NoteGraph, frame: Frame | None, contexts: Mapping[str, Context]
    ) -> None:
        self._graph, self._frame, self._contexts = graph, frame, contexts
        self._events: dict[str, list[Span]] = defaultdict(list)
        for event in graph.events:
            if time := graph.time_of(event):
                self._events[time.span_id].append(event)
        self.anchored: set[str] = set()
        read: dict[str, Floating] = {}
        for time in (graph.by_id[it] for it in contexts):  # Each comes after its anchor.
            parent = graph.time_of(time)
            anchor = read.get(parent.span_id) if parent else None
            if found := self._read(time, contexts[time.span_id], anchor):
                read[time.span_id] = found
        in_text = (read[it.span_id] for it in graph.times if it.span_id in read)
        self.floating = {it.time.span_id: it for it in islice(in_text, _MOST_FLOATING)}

    def date_openings(self) -> None:
        """In "After 5 months of therapy, a scan was clear", the time is that of the main clause."""
        graph = self._graph
        for time, distance, _ in self.floating.values():
            sentence, (first, last) = graph.sentence(time), time.bounds
            comma = graph.text.find(",", last, min(last + _REACH, sentence.end_char))
            is_opening = _OPENING.fullmatch(graph.text, sentence.start_char, first)
            if distance.origin != ANCHOR or comma < 0 or not is_opening:
                continue
            stop = _CLAUSE_END.search(graph.text, comma + 1, sentence.end_char)
            clause = [
                *filter(step, graph.events_in(comma, stop.start() if stop else sentence.end_char))
            ]
            latest = max(map(step, clause), default=0)
            for event in () if any(map(graph.is_dated, clause)) else clause:
                if step(event) == latest:
                    graph.give_time(event, time, labels.CONTAINS)
                    self._events[time.span_id].append(event)

    def restated(self) -> Iterator[Evidence]:
        """In "on POD 3 (5/12)" and "on 4/8, 19 days after the vaccine", two times name one day."""
        for time, date, _ in self._appositions:
            yield Evidence([Gap(start(date), start(time), 0, 0, 0)])

    def doubt_objects(self) -> None:
        """Such a day is not that of the event which it is counted from."""
        for time, date, event in self._appositions:
            is_away = self.floating[time.span_id].distance.likely != 0
            own = self._graph.time_of(event) if event else None
            if event and own and is_away and own in (time, date):
                self._graph.doubt_time(event)
                self._events[own.span_id].remove(event)

    @cached_property
    def _appositions(self) -> list[tuple[Span, Span, Span | None]]:
        """Each floating time beside a whole date, with the date and what the time counts from."""
        graph, found = self._graph, []
        for one, two in pairwise(graph.times):
            time, date = (one, two) if one.span_id in self.floating else (two, one)
            if time.span_id not in self.floating or date.span_id in self.floating:
                continue
            if not date.earliest or width(date) or date.value == "PRESENT_REF":
                continue
            event = object_of(graph, time, COUNTS_FROM)
            is_closed = time is one or event or _CLOSED.match(graph.text, time.bounds[1])
            if is_closed and _APPOSED.fullmatch(graph.text, one.bounds[1], two.bounds[0]):
                found.append((time, date, event))
        return found

    def stated(self) -> Iterator[Evidence]:
        """Each lies at its distance from what it names, and from its anchor in the graph."""
        for time, distance, named in self.floating.values():
            if named:
                yield Evidence([Gap(named, start(time), *distance[:3])])
        for time, (least, most, likely, origin), _ in self.floating.values():
            if origin == ANCHOR and (anchor := self._graph.time_of(time)):
                middle = likely + width(anchor) // 2
                after = Gap(start(anchor), start(time), least, None, middle)
                yield Evidence([after, Gap(end(anchor), start(time), None, most)])

    def implied(self) -> Iterator[Evidence]:
        """With no anchor, "two days later" counts from the moment that the text has just left.

        What only overlaps such a time is likeliest to begin at it.
        """
        for time, distance, named in self.floating.values():
            if not (named or self._graph.time_of(time)) and distance.origin == ANCHOR:
                yield Evidence([Gap(self._left(time, distance), start(time), *distance[:3])])
            for event in self._events[time.span_id]:
                if self._graph.time_edges[event.span_id].label == labels.OVERLAP:
                    yield Evidence([Gap(start(time), start(event), None, None, 0)])

    def clocks(self) -> Iterator[Evidence]:
        """A bare time of day is on the note's day, unless the story has put it on another."""
        bare = (it.time for it in self.floating.values() if it.distance.origin == _CLOCK)
        return (same_day(NOW, start(time)) for time in bare if time.earliest)

    def reached(self) -> Iterator[Evidence]:
        """In "two weeks later she is still sore", the story has reached the note's day."""
        graph = self._graph
        for time, distance, _ in reversed(self.floating.values()) if graph.date else ():
            sentence = graph.sentence(time)
            ends = sentence.start_char, sentence.end_char
            tenses = set(map(tense, graph.events_in(*ends)))
            is_present = labels.OVERLAP in tenses or _STILL.search(graph.text, *ends)
            is_onward = distance.origin == ANCHOR and distance.likely > 0
            if is_onward and is_present and tenses.isdisjoint((labels.BEFORE, labels.AFTER)):
                yield same_day(NOW, start(time))

    def _read(self, time: Span, context: Context, anchor: Floating | None) -> Floating | None:
        """What counts from a floating `anchor` floats with it."""
        if time.attributes.get("class", "DATE") not in ("DATE", "TIME", "DURATION"):
            return None
        if self._frame and _ARRIVAL.fullmatch(time.text or ""):
            arrival = self._frame.point(ADMISSION, time) or PRESENTATION
            return Floating(time, Distance(0, 0, 0), arrival)
        distance = read_distance(time.text or "", context, is_length(time))
        if distance is None and is_clock(time.text or ""):
            if context.anchor is None:
                return Floating(time, Distance(0, 0, 0, _CLOCK), None)
            if anchor:
                is_next = _hour(time) < _hour(anchor.time)
                distance = Distance(0, is_next, is_next, ANCHOR)
            self.anchored.add(time.span_id)
        if distance is None:
            return None
        if distance.origin == ANCHOR:
            self.anchored.add(time.span_id)
        named = self._named(time, distance)
        if context.future and not (named or time.earliest or self._graph.time_of(time)):
            named = self._graph.day_zero if distance.least > 0 else None
        floats = named or time.earliest is None or (anchor and distance.origin == ANCHOR)
        return Floating(time, distance, named) if floats else None

    def _named(self, time: Span, distance: Distance) -> Point | None:
        graph, frame, (first, last) = self._graph, self._frame, time.bounds
        if distance.origin == NOTE:
            return None if time.earliest else graph.day_zero
        if frame is None:
            return None
        if distance.origin == BIRTH:
            return BORN
        if event := object_of(graph, time, COUNTS_FROM):
            return frame.point_of(event, time) or self._first_mention(event, time)
        numbered = NUMBERED.search(graph.text, first, last + len(" postoperatively"))
        if numbered and numbered.start() <= last + 1:
            return frame.point(str(numbered.lastgroup), time)
        return None

    def _first_mention(self, event: Span, time: Span) -> Point | None:
        """In "a week after the ablation", the ablation has usually been told already.

        Its mention here serves only if the model has put that apart from what the time dates.
        """
        own, stem = self._events[time.span_id], _stem(event)
        told = (it for it in self._before(time) if step(it) and _stem(it) == stem)
        if found := next((it for it in told if self._graph.time_of(it) is not time), None):
            return start(found)
        is_merged = step(event) == min(filter(None, map(step, own)), default=None)
        return None if is_merged or self._graph.time_of(event) is time else start(event)

    def _left(self, time: Span, distance: Distance) -> Point:
        """Of the last few events in the text, the nearest in the story on the right side."""
        own = [step(event) for event in self._events[time.span_id] if step(event)]
        is_back_from_note = self._contexts[time.span_id].anchor is None and distance.likely < 0
        if not own or is_back_from_note or DAY_NUMBER.search(time.text or ""):
            return PRESENTATION
        side = range(max(own) + 1, sys.maxsize) if distance.likely < 0 else range(1, min(own))
        last = islice((it for it in self._before(time) if step(it) in side), _LAST_FEW)
        nearest = min(last, key=lambda it: abs(step(it) - own[0]), default=None)
        return start(nearest) if nearest else PRESENTATION

    def _before(self, time: Span) -> Iterator[Span]:
        stop = self._graph.events_before(time.bounds[0])
        return reversed(self._graph.events[max(stop - _LOOKED_BACK, 0) : stop])


def object_of(graph: NoteGraph, time: Span, preposition: re.Pattern[str]) -> Span | None:
    """The event that follows a time and such a preposition."""
    first, last = time.bounds
    for event in graph.events_in(last, min(graph.sentence(time).end_char, last + _REACH)):
        cue = preposition.search(graph.text, first, event.phrase_bounds[0])
        if cue and cue.start() <= last + 1:
            return event
    return None


def _hour(time: Span) -> str:
    return (time.value or "").partition("T")[2]


def _stem(event: Span) -> str:
    """So that "the diagnosis" finds "diagnosed"."""
    return (event.text or "").lower()[:_STEM_CHARS]
