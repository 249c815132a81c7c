"""From a note's graph to its timeline: assert, date, and make a row for each event."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tdg_spark.core import labels
from tdg_spark.core.limits import NOTE_SPANS
from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Parse, Sentence, Span, TimelineEvent
from tdg_spark.text.phrases import event_phrases
from tdg_spark.text.spacing import normalise_whitespace
from tdg_spark.text.times.normalisation import read_times
from tdg_spark.timeline.assertion import dated_tenses, with_cues
from tdg_spark.timeline.dating import Dates, Dating
from tdg_spark.timeline.graph import BEGINS, NoteGraph, can_last, end, has_ended, start, tense
from tdg_spark.timeline.rules import Rules


def build_parse(
    note: Note,
    sentences: Sequence[Sentence],
    spans: Sequence[Span],
    edges: Sequence[Edge],
    day_first: bool = False,
    rules: Rules | None = None,
) -> Parse:
    """Settle the status of an acyclic graph's events, resolve its times, and date the events.

    An edge that cannot hold with stronger evidence is flagged.
    """
    NOTE_SPANS.check(sum(span.start_char is not None for span in spans))
    plain, rules = Note(normalise_whitespace(note.text), note.date), rules or Rules()
    spans = with_cues(plain.text, sentences, _quoting(plain.text, spans), rules)
    spans, contexts = read_times(plain, spans, edges, day_first)
    graph = NoteGraph(plain, sentences, spans, _in_step_with(spans, edges))
    if rules.uses("dated-tense") and (changed := dated_tenses(graph)):
        spans = [changed.get(span.span_id, span) for span in spans]
        graph = NoteGraph(plain, sentences, spans, _in_step_with(spans, edges))
    dating = Dating(graph, contexts, rules)
    flagged = (
        replace(it, contradicted=True) if (it.child_id, it.slot) in dating.contradicted else it
        for it in graph.edges
    )
    quoted = _quoting(note.text, [dating.dated(span) for span in spans])
    return Parse(tuple(sentences), quoted, tuple(flagged), tuple(_rows(note.text, graph, dating)))


def _quoting(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    """The spans, with their words as this text spaces them."""
    return tuple(
        span
        if span.start_char is None or not span.text or text.startswith(span.text, span.start_char)
        else replace(span, text=text[slice(*span.bounds)])
        for span in spans
    )


def _in_step_with(spans: Sequence[Span], edges: Sequence[Edge]) -> list[Edge]:
    """An edge from DocTime is a DocTimeRel, so it changes where a rule has changed that."""
    changed = {it.span_id: it for it in spans if "doc_time_rel_rule" in it.attributes}
    return [
        replace(edge, label=labels.INVERSE[changed[edge.child_id].attributes["doc_time_rel"]])
        if edge.parent_id == DOCTIME_ID and edge.child_id in changed
        else edge
        for edge in edges
    ]


def _rows(text: str, graph: NoteGraph, dating: Dating) -> Iterator[TimelineEvent]:
    events = graph.events
    starts = [dating.dates(start(event)) for event in events]
    days = [dating.day(start(it), began[2]) for it, began in zip(events, starts, strict=True)]
    steps = dating.story.final_steps(days)
    is_typed = all("event_type" in event.attributes for event in events)
    phrases = {} if is_typed else event_phrases(text, list(graph.by_id.values()))
    for event, began, day, step in zip(events, starts, days, steps, strict=True):
        first, last = phrases.get(event.span_id) or event.phrase_bounds
        sentence, said, ended = (
            graph.sentence(event),
            event.attributes.get,
            dating.dates(end(event)),
        )
        opens, closes = event.bounds
        yield TimelineEvent(
            event.span_id,
            opens,
            closes,
            text[opens:closes],
            *began[:2],
            *ended[:2],
            factual=_is_factual(event),
            polarity=said("polarity"),
            modality=said("modality"),
            experiencer=said("experiencer"),
            doc_time_rel=tense(event),
            section=sentence.section,
            sentence=text[sentence.start_char : sentence.end_char],
            confidence=event.confidence,
            phrase=text[first:last],
            event_type=said("event_type"),
            phrase_start=first,
            phrase_end=last,
            step=step,
            day=day,
            likely_date=began[2],
            likely_end=_likely_end(event, began[2], ended),
            start_stated=_is_start_stated(event, began, ended, graph, dating),
            ended=_is_ended(event),
        )


def _is_factual(event: Span) -> bool:
    said = event.attributes.get
    return (
        said("polarity") != "NEG"
        and said("modality") in (None, "ACTUAL")
        and said("experiencer") in (None, "PATIENT")
        and tense(event) != labels.AFTER
    )


def _is_start_stated(
    event: Span, began: Dates, ended: Dates, graph: NoteGraph, dating: Dating
) -> bool:
    """Whether the time that it hangs on, or its verb's, bounds its start and not just its end."""
    if not (began[0] and began[1]) or (began[:2] == ended[:2] and _is_ended(event)):
        return False
    time = graph.time_of(event)
    if time and (event.span_id, "timex") in dating.contradicted:
        return False
    if time and time.span_id == event.attributes.get(labels.END_TIME):
        return graph.time_edges[event.span_id].label == BEGINS
    return graph.is_dated(event) or start(event) in dating.begun


def _is_ended(event: Span) -> bool:
    if "ended_rule" in event.attributes:
        return has_ended(event)
    has_run_its_length = labels.DURATION in event.attributes and tense(event) == labels.BEFORE
    return has_ended(event) or labels.END_TIME in event.attributes or has_run_its_length


def _likely_end(event: Span, began: datetime.date | None, dates: Dates) -> datetime.date | None:
    """With no end stated, a test or a visit ends when it begins. A problem or a drug need not."""
    first, last, likely = dates
    ended = likely or (None if can_last(event) else began)
    if not (last and ended):
        return None
    return min(max(filter(None, (ended, began, first))), last)
