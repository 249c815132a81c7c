"""Times that say how long ago an event was: "six weeks out from surgery", "C1D8 of FOLFOX"."""

import re
from collections.abc import Iterator, Mapping

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.records import Span
from tdg_spark.text.times.distances import read_length
from tdg_spark.text.times.periods import Context
from tdg_spark.timeline.graph import Evidence, NoteGraph, event_type, phase, start, tense
from tdg_spark.timeline.origins import (
    COUNTS_FROM,
    DAY_NUMBER,
    NUMBERED,
    TO_OBJECT,
    Floating,
    object_of,
)

_SINCE = re.compile(rf"(?i)\b(?:(?:out|on|removed) from|s/p|status post|since){TO_OBJECT}")
_FROM = re.compile(rf"(?i)\b(?:from|s/p|status post){TO_OBJECT}")
_AFTER = re.compile(rf"(?i)\b(?:after|following|post){TO_OBJECT}")
_OF = re.compile(rf"(?i)\bof{TO_OBJECT}")
_NEXT, _IN_HOSPITAL = re.compile(r"(?<=\d) $"), re.compile(r"(?i)h|pta")
_STOP = re.compile(r"(?:[.;\r\n]|$)|, (?!s?he\b|the\b|patient\b|pt\b)")
_IS_NOW = re.compile(r"\b(?:is|are|now|currently) (?:about |approximately |nearly )?$")
_CURRENT = (labels.OVERLAP, labels.BEFORE_OVERLAP)
_BESIDE = (" ", ", ", " (", " - ", ": ")


def elapsed(
    graph: NoteGraph, contexts: Mapping[str, Context], floating: Mapping[str, Floating]
) -> Iterator[Evidence]:
    """Each such event lies that far before the note."""
    for time in graph.times:
        words, is_now = time.text or "", bool(_IS_NOW.search(contexts[time.span_id].before))
        if NUMBERED.match(words) or words.lower().startswith(("day +", "d+")):
            event, found = _operation(graph, time, is_now), floating.get(time.span_id)
            length = found and found.distance
        else:
            find = _course if DAY_NUMBER.search(words) else _past_event
            event = find(graph, time, is_now)
            length = read_length(words) if event else None
        if event and length:
            yield Evidence([Gap(start(event), graph.day_zero, *length[:3])])


def _operation(graph: NoteGraph, time: Span, is_now: bool) -> Span | None:
    """As in "POD 3 s/p colectomy", or "POD 3 colectomy"."""
    opens = is_now or time.bounds[0] == graph.sentence(time).start_char
    if not opens or time.earliest not in (None, graph.date):
        return None
    if event := object_of(graph, time, _FROM):
        return event
    event = object_of(graph, time, _AFTER) or object_of(graph, time, _NEXT)
    if not event or event_type(event) != "procedure" or _IN_HOSPITAL.match(time.text or ""):
        return None
    stands_alone = _STOP.match(graph.text, event.phrase_bounds[1])
    return event if stands_alone and _is_today(graph, time, event) else None


def _course(graph: NoteGraph, time: Span, is_now: bool) -> Span | None:
    """As in "day 4 of cefepime", or "cefepime, day 4"."""
    drug = object_of(graph, time, _OF) or _drug_before(graph, time)
    is_current = drug and tense(drug) in _CURRENT and not _is_dated_apart(graph, time)
    return drug if is_now or is_current else None


def _past_event(graph: NoteGraph, time: Span, is_now: bool) -> Span | None:
    """As in "3 days since her fall", or "seen 3 weeks after repair"."""
    if event := object_of(graph, time, _SINCE):
        return event
    if is_now:
        return object_of(graph, time, COUNTS_FROM)
    event = object_of(graph, time, _AFTER)
    return event if event and _is_today(graph, time, event) else None


def _is_today(graph: NoteGraph, time: Span, past: Span) -> bool:
    """Whether the time opens a jotting or follows today's visit, and dates nothing else past."""
    sentence, first = graph.sentence(time), time.bounds[0]
    events = graph.events_in(sentence.start_char, sentence.end_char)
    others = [it for it in events if it is not past and event_type(it) != labels.OTHER_TYPE]
    before = {event_type(it) for it in others if it.bounds[0] < first}
    is_visit = before == {"encounter"} and not graph.text.endswith("for ", 0, first)
    is_jotting = first == sentence.start_char and _STOP.match(graph.text, past.phrase_bounds[1])
    is_today = all(tense(it) == labels.OVERLAP or phase(it) == labels.TODAY for it in others)
    is_free = graph.date and not (graph.time_of(time) or _is_dated_apart(graph, time))
    return bool((is_visit or is_jotting) and is_today and is_free) and tense(past) == labels.BEFORE


def _is_dated_apart(graph: NoteGraph, time: Span) -> bool:
    """Whether its sentence names another day than the note's, as in "C1D1 on 7/6"."""
    beside = (it for it in graph.times_in(graph.sentence(time)) if it is not time)
    return any(it.earliest not in (None, graph.date) for it in beside)


def _drug_before(graph: NoteGraph, time: Span) -> Span | None:
    at = graph.events_before(time.bounds[0])
    drug = graph.events[at - 1] if at else None
    gap = graph.text[drug.phrase_bounds[1] : time.bounds[0]] if drug else ""
    return drug if drug and event_type(drug) == "medication" and gap in _BESIDE else None
