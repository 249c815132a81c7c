"""A note's graph, indexed for dating, and the days that evidence is about."""

import bisect
import re
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Sentence, Span
from tdg_spark.text.sections import section_kind

FLOORS = {"near": 0.15, "far": 0.5, "event": 0.35}
"""The confidence that an event's edge needs to carry dates: to a time in its own sentence or
the last one named, to any other time, and to an event."""
BEGINS = labels.INVERSE[labels.BEGINS_ON]
"""The label of an edge from a time to the event that begins at it."""
_CARRIED = 3
"""The sentences for which the last time named stays near, unless it fills a field."""
_FROM_LANDMARK = re.compile(r"(?i)\bpod|\bhd|\bday \d|after|before|prior|post")
_START, _BOUNDS = attrgetter("start_char"), attrgetter("start_char", "end_char")

Point = str | tuple[str, str]
"""A day. A span's id alone names its start."""
NOW: Point = DOCTIME_ID
PRESENTATION: Point = "", "presentation"
"""The visit or admission that the note is about."""


class Evidence(NamedTuple):
    """Gaps that hold together or not at all, and the edge that they come from, if one does."""

    gaps: Sequence[Gap]
    edge: Edge | None = None


def start(span: Span) -> Point:
    return span.span_id


def end(span: Span) -> Point:
    return span.span_id, "end"


def same_day(first: Point, second: Point) -> Evidence:
    return Evidence([Gap(first, second, 0, 0, 0)])


def tense(event: Span) -> str | None:
    return event.attributes.get("doc_time_rel")


def event_type(event: Span) -> str | None:
    return event.attributes.get("event_type")


def phase(event: Span) -> str | None:
    return event.attributes.get("phase")


def has_ended(event: Span) -> bool:
    return event.attributes.get("ended") == "YES"


def is_reopened(event: Span) -> bool:
    """Whether the model ended it, and a rule found that it only begins."""
    return "ended_rule" in event.attributes and not has_ended(event)


def width(time: Span) -> int:
    """The days from a time's first to its last, or 0 if those are not known."""
    return (time.latest - time.earliest).days if time.earliest and time.latest else 0


def step(event: Span) -> int:
    """Its step as the model gives it. 0 is the background, and all events of a model with none."""
    return int(event.attributes.get("step", 0))


def is_background(event: Span) -> bool:
    return phase(event) == labels.BACKGROUND


def can_last(event: Span) -> bool:
    return event_type(event) in ("problem", "medication")


def is_said_to_last(event: Span) -> bool:
    """Whether it goes on at the note's time, or has an end or a length of its own."""
    said = event.attributes
    return (
        tense(event) == labels.BEFORE_OVERLAP or labels.END_TIME in said or labels.DURATION in said
    )


def is_listed(event: Span, sentence: Sentence) -> bool:
    """Whether it is a drug under a heading of medications."""
    return event_type(event) == "medication" and section_kind(sentence.section) == "medications"


def is_length(time: Span) -> bool:
    return time.attributes.get("class") == "DURATION"


def may_move(time: Span) -> bool:
    """Whether a landmark may yet give it another day than its anchor did, as with "POD 7"."""
    return bool(_FROM_LANDMARK.search(time.text or ""))


class NoteGraph:
    """`events` and `times` are those in the text, in its order."""

    def __init__(
        self,
        note: Note,
        sentences: Sequence[Sentence],
        spans: Sequence[Span],
        edges: Sequence[Edge],
    ) -> None:
        self.text, self.date, self.sentences, self.edges = note.text, note.date, sentences, edges
        self.by_id = {span.span_id: span for span in spans}
        placed = sorted((span for span in spans if span.start_char is not None), key=_BOUNDS)
        self.events = [span for span in placed if span.kind == labels.EVENT]
        self.times = [span for span in placed if span.kind != labels.EVENT]
        self._starts = list(map(_START, self.events))
        self._time_starts = list(map(_START, self.times))
        opens = list(map(_START, sentences))
        self.place = {it.span_id: bisect.bisect(opens, _START(it)) - 1 for it in placed}
        self.time_edges = {
            edge.child_id: edge
            for edge in edges
            if edge.slot == "timex" and edge.parent_id not in (None, DOCTIME_ID)
            if self.by_id[edge.child_id].kind != labels.EVENT or self.is_credible(edge)
        }
        self.day_zero = NOW if note.date else PRESENTATION

    def is_credible(self, edge: Edge) -> bool:
        """An edge with no confidence is an annotator's, and sure."""
        if edge.confidence is None:
            return True
        if edge.slot == "event":
            return edge.confidence >= FLOORS["event"]
        child, time = self.by_id[edge.child_id], self.by_id[str(edge.parent_id)]
        apart = self.place[child.span_id] - self.place[time.span_id]
        is_field = self.text.endswith(": ", 0, time.bounds[0])
        near = not apart or (time is self.time_before(child) and apart <= _CARRIED and not is_field)
        return edge.confidence >= FLOORS["near" if near else "far"]

    def doubt_time(self, event: Span) -> None:
        """Let its edge to a time carry no dates."""
        self.time_edges.pop(event.span_id, None)

    def give_time(self, event: Span, time: Span, label: str) -> None:
        """Let it hang on this time, whatever its own edge says."""
        self.time_edges[event.span_id] = Edge(event.span_id, "timex", time.span_id, label)

    def sentence(self, span: Span) -> Sentence:
        return self.sentences[self.place[span.span_id]]

    def events_in(self, first: int, stop: int) -> list[Span]:
        """Those whose heads start in a stretch of the text."""
        return self.events[self.events_before(first) : self.events_before(stop)]

    def events_before(self, offset: int) -> int:
        return bisect.bisect_left(self._starts, offset)

    def times_in(self, sentence: Sentence) -> list[Span]:
        ends = (sentence.start_char, sentence.end_char)
        return self.times[slice(*(bisect.bisect_left(self._time_starts, at) for at in ends))]

    def time_before(self, span: Span) -> Span | None:
        """The last time that the text names before it."""
        at = bisect.bisect_left(self._time_starts, span.bounds[0])
        return self.times[at - 1] if at else None

    def time_of(self, span: Span) -> Span | None:
        """The written time that a span hangs on."""
        edge = self.time_edges.get(span.span_id)
        return self.by_id[edge.parent_id] if edge and edge.parent_id else None

    def is_dated(self, event: Span) -> bool:
        """Whether it hangs on a time that could say when it was. A frequency cannot."""
        time = self.time_of(event)
        return bool(time and time.attributes.get("class") in ("DATE", "TIME", "DURATION"))
