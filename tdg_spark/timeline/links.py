"""What a graph's edges, and its events' ends and lengths, say about days."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.labels import INVERSE
from tdg_spark.core.records import DOCTIME_ID, Edge, Span
from tdg_spark.text.times.distances import read_length
from tdg_spark.timeline.graph import (
    BEGINS,
    PRESENTATION,
    Evidence,
    NoteGraph,
    Point,
    can_last,
    end,
    event_type,
    has_ended,
    is_background,
    is_length,
    is_reopened,
    is_said_to_last,
    may_move,
    phase,
    start,
    step,
    tense,
    width,
)
from tdg_spark.timeline.verbs import ends_at

_ENDS = INVERSE[labels.ENDS_ON]
_STARTING = (labels.CONTAINS, labels.CONTAINS_SUBEVENT, BEGINS, INVERSE[labels.NOTED_ON])
_DASH = re.compile(r" ?(?:[-–—]|to|through|thru) ?")
_AFTER = re.compile(r"(?i)(?: [a-z]+){0,2} (?:after|following|followed the) (?:[\w-]+ ){0,5}$")
_OF = re.compile(r"(?i)(?: history| hx)? of (?:[a-z]+ )?")
_TO_COME = re.compile(r"(?i)\b(?:will|to(?= continue| be | run| complete| take)) (?:\w+ ){1,4}$")
_PRESCRIBED = re.compile(
    r"(?i)\b(?:continue|cont|start(?:ed)?|planned|intended|aiming|total|prescribed|then|course)\b"
)
_SO_FAR = re.compile(r"(?i)\b(?:ha(?:s|d|ve)|been|past|last|now|since|so far|already|ago)\b")
_PUT_OFF = re.compile(
    r"(?i)\b(?:(?:rescheduled|postponed|moved|deferred|delayed|put off|brought forward) from"
    r"|originally (?:planned|scheduled|booked|due) (?:for|on)|instead of) $"
)
_ON = re.compile(r"(?i) (?:[io]n |\()")
_FOLLOWED = re.compile(r"(?i)\b(?:followed by|subsequently)\b")
_WEEK, _MONTH = 7, 28
_SURE, _SURE_IF_ANCHORED = 0.5, 0.6


def from_times(graph: NoteGraph, distances: Container[str], by_verbs: bool) -> Iterator[Evidence]:
    """Edges to written times, the surest first, then the times at which events ended."""
    for edge in sorted(graph.time_edges.values(), key=_doubt):
        event, time = graph.by_id[edge.child_id], graph.by_id[str(edge.parent_id)]
        if event.kind != labels.EVENT or time is _length_of(graph, event, distances):
            continue
        only_ends = event.attributes.get(labels.END_TIME) == time.span_id and edge.label != BEGINS
        only_ends = only_ends or (by_verbs and ends_at(graph, event, time))
        label = _ENDS if only_ends else edge.label
        label = BEGINS if label == _ENDS and is_reopened(event) else label
        yield Evidence(_gaps(time, label, event, time.span_id in distances), edge)
    for event in graph.events:
        last = graph.by_id.get(event.attributes.get(labels.END_TIME, ""))
        if last and last is not graph.time_of(event) and not is_reopened(event):
            yield Evidence(_gaps(last, _ENDS, event))


def is_doubtful(graph: NoteGraph, evidence: Evidence, anchored: Container[str]) -> bool:
    """Whether its edge may well be wrong, and is not to a date right beside it.

    An edge to an `anchored` time is only as sure as that time's edge to its own anchor.
    """
    if (edge := evidence.edge) is None:
        return False
    event, time = graph.by_id[edge.child_id], graph.by_id[str(edge.parent_id)]
    confidence, least = 1 - _doubt(edge), _SURE
    if time.span_id in anchored:
        further = graph.time_edges.get(time.span_id)
        confidence, least = confidence * (1 - _doubt(further) if further else 1), _SURE_IF_ANCHORED
    return confidence < least and not _is_beside(graph, event, time)


def _is_beside(graph: NoteGraph, event: Span, time: Span) -> bool:
    return _ON.fullmatch(graph.text, event.phrase_bounds[1], time.bounds[0]) is not None


def from_neighbours(graph: NoteGraph, by_verbs: bool) -> Iterator[Evidence]:
    """In "a leak on POD 5" the date is the leak's, if the model gave it none."""
    for time in (it for it in graph.times if it.attributes.get("class") == "DATE"):
        at = graph.events_before(time.bounds[0])
        for event in graph.events[max(at - 1, 0) : at]:
            is_beside = _is_beside(graph, event, time)
            if is_beside and event.confidence is not None and not graph.is_dated(event):
                is_end = by_verbs and ends_at(graph, event, time)
                yield Evidence(_gaps(time, _ENDS if is_end else labels.CONTAINS, event))


def doubt_misplaced(graph: NoteGraph) -> None:
    """No past event is dated in future, and in "fever after surgery on 3/2" the date is not its."""
    for event in graph.events:
        time = graph.time_of(event)
        if not (time and time.earliest and event.confidence is not None):
            continue
        is_ahead = graph.date and time.earliest > graph.date and tense(event) != labels.AFTER
        sequel = _AFTER.match(graph.text, event.phrase_bounds[1], time.bounds[0])
        if width(time) < _WEEK and graph.sentence(event) is graph.sentence(time):
            sequel = sequel or _FOLLOWED.search(graph.text, time.bounds[1], event.bounds[0])
        is_sequel = sequel and graph.sentence(event) is graph.sentence(time)
        is_put_off = _PUT_OFF.search(graph.text, max(time.bounds[0] - 30, 0), time.bounds[0])
        if is_sequel or is_put_off or (is_ahead and not may_move(time)):
            graph.doubt_time(event)


def from_ranges(graph: NoteGraph) -> Iterator[Evidence]:
    """A treatment that hangs on either date of "1/8 - 5/1" ran from the first to the second."""
    ranges = {}
    for first, last in pairwise(graph.times):
        is_range = _DASH.fullmatch(graph.text, first.bounds[1], last.bounds[0])
        if is_range and first.latest and last.earliest and first.latest < last.earliest:
            ranges[first.span_id] = ranges[last.span_id] = first, last
    for event in graph.events:
        time = graph.time_of(event)
        if time and time.span_id in ranges and _is_treatment(event):
            first, last = ranges[time.span_id]
            yield Evidence([*_gaps(first, BEGINS, event), *_gaps(last, _ENDS, event)])


def from_tenses(graph: NoteGraph) -> Iterator[Evidence]:
    """Each event's edge from DocTime, or else its DocTimeRel. What has ended is before it."""
    edges = {edge.child_id: edge for edge in graph.edges if edge.parent_id == DOCTIME_ID}
    for event in graph.events:
        edge = edges.get(event.span_id)
        label = edge.label if edge else INVERSE.get(tense(event) or "")
        if has_ended(event) and tense(event) != labels.AFTER:
            label = INVERSE[labels.BEFORE]
        if label:
            yield Evidence(_gaps(graph.by_id[DOCTIME_ID], label, event), edge)


def from_events(graph: NoteGraph) -> Iterator[Evidence]:
    """Edges between events, the surest first."""
    for edge in sorted((it for it in graph.edges if it.slot == "event"), key=_doubt):
        if edge.parent_id and graph.is_credible(edge):
            parent, child = graph.by_id[edge.parent_id], graph.by_id[edge.child_id]
            yield Evidence(_gaps(parent, edge.label, child), edge)


def from_lengths(graph: NoteGraph, distances: Container[str]) -> Iterator[Evidence]:
    """A length runs from an event's start to its end, or to when it was found still going on."""
    for event in graph.events:
        time = _length_of(graph, event, distances)
        if time and (length := read_length(time.text or "")):
            if is_background(event) and length.most < _MONTH:
                continue
            is_course = _is_treatment(event) and graph.time_of(event) not in (None, time)
            is_short = is_course and graph.is_dated(event) and length.most < 2 * _MONTH
            is_ordered = _is_to_come(graph, event, time)
            if is_ordered and length.least > 2 * _MONTH and tense(event) != labels.BEFORE:
                continue  # "Continue for five years" says neither when it began, nor that it will.
            until = end(event) if is_short or is_ordered else _measured_to(graph, event)
            # A course "for 10 days" has its last dose 9 or 10 days after its first.
            least = max(length.least - (until == end(event)), 0)
            yield Evidence([Gap(start(event), until, least, length.most, length.likely)])


def _is_to_come(graph: NoteGraph, event: Span, length: Span) -> bool:
    """Whether it is the length that is ordered, and not how long the event has gone on."""
    text, at, sentence = graph.text, length.bounds[0], graph.sentence(length)
    said = text[sentence.start_char : sentence.end_char]
    is_ordered = _is_treatment(event) and _PRESCRIBED.search(said) and not _SO_FAR.search(said)
    return bool(is_ordered or _TO_COME.search(text, max(at - 40, 0), at))


def _is_treatment(event: Span) -> bool:
    return event_type(event) in ("medication", "procedure", "encounter")


def _doubt(edge: Edge) -> float:
    return 0 if edge.confidence is None else 1 - edge.confidence


def _length_of(graph: NoteGraph, event: Span, distances: Container[str]) -> Span | None:
    """A window is no length: "twice in the past week". Nor is a distance: "after two days"."""
    before = graph.time_before(event) if can_last(event) else None
    is_plain = before and is_length(before) and not (before.earliest or before.span_id in distances)
    if before and is_plain and _OF.fullmatch(graph.text, before.bounds[1], event.phrase_bounds[0]):
        return before
    time, edge = graph.time_of(event), graph.time_edges.get(event.span_id)
    length = graph.by_id.get(event.attributes.get(labels.DURATION, ""))
    if length and (is_reopened(event) or _is_of_something_else(graph, event, length)):
        return None
    if length and is_length(length):
        is_its_own = length.span_id not in distances or graph.text.startswith(
            " of", length.end_char
        )
        return length if is_its_own else None
    if time and time.span_id in distances:
        return None
    if not (time and edge and is_length(time) and edge.label in (labels.CONTAINS, BEGINS)):
        return None
    throughout = time.earliest is None or graph.text.endswith("for ", 0, time.start_char)
    return time if throughout and tense(event) == labels.BEFORE_OVERLAP else None


def _is_of_something_else(graph: NoteGraph, event: Span, length: Span) -> bool:
    """In "lost his wife of 32 years", the losing did not last so long."""
    is_verb = event_type(event) == labels.OTHER_TYPE
    return is_verb and graph.text.endswith(" of ", event.bounds[1] + 1, length.start_char)


def _measured_to(graph: NoteGraph, event: Span) -> Point:
    """A complaint's length is that at the visit of its sentence, and a treatment's is its whole."""
    if has_ended(event) or labels.END_TIME in event.attributes or tense(event) == labels.AFTER:
        return end(event)
    is_over = tense(event) == labels.BEFORE
    if is_over and _is_treatment(event):
        return end(event)
    sentence = graph.sentence(event)
    for other in graph.events_in(sentence.start_char, sentence.end_char):
        is_visit = event_type(other) == "encounter" and other is not event
        told_as_past = tense(other) == labels.BEFORE and (is_over or graph.is_dated(other))
        if is_visit and told_as_past and step(other) >= step(event):
            return start(other)
    if not is_over:
        return graph.day_zero
    is_earlier = phase(event) in (labels.EARLIER, labels.BACKGROUND)
    return PRESENTATION if is_earlier else end(event)


def _gaps(parent: Span, label: str, child: Span, floats: bool = False) -> list[Gap]:
    """A time that `floats` is one day, wherever that turns out to be."""
    if parent.attributes.get("class") in ("SET", "QUANTIFIER"):
        return []
    if parent.value == "PRESENT_REF" and label == labels.CONTAINS:
        label = labels.OVERLAP  # What holds "currently" need not have begun today.
    gaps = [Gap(*pair) for pair in _orderings(parent, label, child)]
    if label == _ENDS or label in _STARTING:
        point = end(child) if label == _ENDS else start(child)
        gaps.append(Gap(start(parent), point, None, None, 0 if floats else width(parent) // 2))
    return gaps


def _orderings(parent: Span, label: str, child: Span) -> list[tuple[Point, Point]]:
    """What a label says, as pairs of days of which the first is no later than the second."""
    if labels.is_backwards(label) or label == labels.AFTER_OVERLAP:
        parent, label, child = child, INVERSE[label], parent
    match label:
        case labels.BEFORE:
            return [(end(parent), start(child))]
        case labels.OVERLAP:
            return [(start(parent), end(child)), (start(child), end(parent))]
        case labels.BEFORE_OVERLAP:
            return [(start(parent), start(child)), (start(child), end(parent))]
        case labels.SIMULTANEOUS:
            same = [(start(parent), start(child)), (end(parent), end(child))]
            return same + [(second, first) for first, second in same]
        case labels.CONTAINS | labels.CONTAINS_SUBEVENT:
            last = start(child) if _may_outlast(child, parent) else end(child)
            return [(start(parent), start(child)), (last, end(parent))]
        case labels.BEGINS_ON | labels.NOTED_ON:
            return [(start(child), start(parent)), (start(parent), end(child))]
        case labels.ENDS_ON:
            return [(start(child), end(parent)), (end(parent), end(child))]
    return []


def _may_outlast(event: Span, container: Span) -> bool:
    """A fever "on May 3" began that day. One "in 2019" ended then only if it has ended."""
    if is_said_to_last(event):
        return True
    is_over = has_ended(event) and width(container) >= _WEEK
    return can_last(event) and not is_over
