"""From a note's graph to its timeline: bounds on the day each event began and ended."""

import bisect
import dataclasses
import datetime
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tdg_spark.core import labels
from tdg_spark.core.bounds import DayNetwork
from tdg_spark.core.labels import INVERSE
from tdg_spark.core.limits import NOTE_SPANS
from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Parse, Sentence, Span, TimelineEvent
from tdg_spark.text.corrections import correct
from tdg_spark.text.corrections.draft import is_unlikely
from tdg_spark.text.phrases import event_phrases
from tdg_spark.text.spacing import normalise_whitespace
from tdg_spark.text.times.amounts import expand_shorthand, read_amount, spell_in_digits
from tdg_spark.text.times.normalisation import resolve_times

_Point = tuple[str, str]
_Orderings = list[tuple[_Point, _Point]]


def build_parse(
    note: Note,
    sentences: Sequence[Sentence],
    spans: Sequence[Span],
    edges: Sequence[Edge],
    day_first: bool = False,
) -> Parse:
    """Correct a predicted acyclic graph, resolve its times, and carry their days to the events.

    Evidence is taken in order of strength: edges to a time in the text, then DocTimeRel, then edges
    between events, each by confidence. An edge that cannot hold with those before it is flagged.
    An unlikely edge between events is no evidence, and is not flagged.
    """
    plain = Note(normalise_whitespace(note.text), note.date)
    spans, edges = correct(plain, sentences, _quoting(plain.text, spans), edges, day_first)
    NOTE_SPANS.check(sum(span.start_char is not None for span in spans))
    spans = resolve_times(plain, spans, edges, day_first)
    by_id = {span.span_id: span for span in spans}
    events = [span for span in spans if span.kind == labels.EVENT]
    network = _network(spans)
    contradicted = set()
    for edge in sorted(_evidence(by_id, edges), key=_strength):
        assert edge.parent_id is not None
        parent, child = by_id[edge.parent_id], by_id[edge.child_id]
        if not network.accept(_orderings(parent, edge.label, child)):
            contradicted.add((edge.child_id, edge.parent_id))
        elif note.date and _is_age_of(parent, edge.label, child, plain.text):
            _date_onset(network, parent, child, note.date)
    flagged = tuple(
        dataclasses.replace(edge, contradicted=True)
        if (edge.child_id, edge.parent_id) in contradicted
        else edge
        for edge in edges
    )
    phrases = event_phrases(note.text, spans)
    rows = tuple(_row(it, phrases[it.span_id], network, note.text, sentences) for it in events)
    return Parse(tuple(sentences), _quoting(note.text, spans), flagged, rows)


def _quoting(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    """The spans, with their words as this text spaces them."""
    return tuple(
        span
        if not (span.text and span.pieces) or text.startswith(span.text, span.start_char)
        else dataclasses.replace(span, text=text[slice(*span.bounds)])
        for span in spans
    )


def _network(spans: Sequence[Span]) -> DayNetwork:
    network = DayNetwork()
    for span in spans:
        start, end = _points(span)
        if span.earliest and span.latest:
            network.fix(start, span.earliest)
            network.fix(end, span.latest)
        else:
            network.accept([(start, end)])
    return network


def _evidence(by_id: dict[str, Span], edges: Sequence[Edge]) -> Iterator[Edge]:
    """The edges that place an event, and a DocTime edge for each event whose graph has none."""
    for edge in edges:
        child = by_id[edge.child_id]
        if child.kind != labels.EVENT:
            continue
        if edge.parent_id is not None and not is_unlikely(edge):
            yield edge
        relation = child.attributes.get("doc_time_rel")
        if edge.slot == "timex" and edge.parent_id != DOCTIME_ID and relation:
            yield Edge(child.span_id, "timex", DOCTIME_ID, INVERSE[relation], child.confidence)


def _strength(edge: Edge) -> tuple[bool, bool, float]:
    return edge.slot == "event", edge.parent_id == DOCTIME_ID, -(edge.confidence or 0)


def _points(span: Span) -> tuple[_Point, _Point]:
    return (span.span_id, "start"), (span.span_id, "end")


def _orderings(parent: Span, label: str, child: Span) -> _Orderings:
    """What a label says, as pairs of days of which the first is no later than the second."""
    if parent.attributes.get("class") in ("SET", "QUANTIFIER"):
        return []
    if parent.value == "PRESENT_REF" and label == labels.CONTAINS:
        label = labels.OVERLAP  # What holds "currently" need not have begun today.
    if labels.is_backwards(label) or label == labels.AFTER_OVERLAP:
        parent, label, child = child, INVERSE[label], parent
    (parent_start, parent_end), (child_start, child_end) = _points(parent), _points(child)

    def within_child(point: _Point) -> _Orderings:
        return [(child_start, point), (point, child_end)]

    match label:
        case labels.BEFORE:
            return [(parent_end, child_start)]
        case labels.OVERLAP:
            return [(parent_start, child_end), (child_start, parent_end)]
        case labels.BEFORE_OVERLAP:
            return [(parent_start, child_start), (child_start, parent_end)]
        case labels.SIMULTANEOUS:
            same = [(parent_start, child_start), (parent_end, child_end)]
            return same + [(second, first) for first, second in same]
        case labels.CONTAINS | labels.CONTAINS_SUBEVENT:
            # What still holds at the note began within its container, and may outlast it.
            last = child_start if _is_ongoing(child) else child_end
            return [(parent_start, child_start), (last, parent_end)]
        case labels.BEGINS_ON | labels.NOTED_ON:
            return within_child(parent_start)
        case labels.ENDS_ON:
            return within_child(parent_end)
    return []


def _is_ongoing(event: Span) -> bool:
    return event.attributes.get("doc_time_rel") == labels.BEFORE_OVERLAP


def _is_age_of(parent: Span, label: str, child: Span, text: str) -> bool:
    """Whether the parent says how long an ongoing event has lasted: "cough for three days"."""
    if parent.attributes.get("class") != "DURATION" or label != labels.CONTAINS:
        return False
    throughout = parent.earliest is None or text.endswith("for ", 0, parent.start_char)
    return throughout and _is_ongoing(child)


def _date_onset(network: DayNetwork, age: Span, event: Span, today: datetime.date) -> None:
    amount = read_amount(expand_shorthand(spell_in_digits((age.text or "").lower())))
    if amount is None:
        return
    with suppress(ValueError, OverflowError):  # before the year 1
        first, last = amount.away_from(today, today, -1)
        network.fix(first, first)
        network.fix(last, last)
        start = _points(event)[0]
        network.accept([(first, start), (start, last)])


def _row(
    event: Span, phrase: str, network: DayNetwork, text: str, sentences: Sequence[Sentence]
) -> TimelineEvent:
    start, end = event.bounds
    sentence = sentences[bisect.bisect(sentences, start, key=lambda each: each.start_char) - 1]
    began, ended = (network.bounds(point) for point in _points(event))
    polarity, modality, experiencer, doc_time_rel = (
        event.attributes.get(name)
        for name in ("polarity", "modality", "experiencer", "doc_time_rel")
    )
    factual = (
        polarity != "NEG"
        and modality in (None, "ACTUAL")
        and experiencer in (None, "PATIENT")
        and doc_time_rel != labels.AFTER
    )
    return TimelineEvent(
        span_id=event.span_id,
        start_char=start,
        end_char=end,
        event=text[start:end],
        earliest=began[0],
        latest=began[1],
        end_earliest=ended[0],
        end_latest=ended[1],
        factual=factual,
        polarity=polarity,
        modality=modality,
        experiencer=experiencer,
        doc_time_rel=doc_time_rel,
        section=sentence.section,
        sentence=text[sentence.start_char : sentence.end_char],
        confidence=event.confidence,
        phrase=phrase,
    )
