"""Overruling an event's status by a table of cues, in the manner of ConText (Harkema et al. 2009).

A value that is changed names its rule, in an attribute such as `polarity_rule`.
"""

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from tdg_spark.core import labels
from tdg_spark.core.records import Edge, Note, Sentence, Span
from tdg_spark.timeline.graph import NoteGraph, tense
from tdg_spark.timeline.rules import Cue, Rules

_VALUES = {
    "negated": ("polarity", "NEG"),
    "affirmed": ("polarity", "POS"),
    "hedged": ("modality", "HEDGED"),
    "hypothetical": ("modality", "HYPOTHETICAL"),
    "planned": ("doc_time_rel", labels.AFTER),
    "relative": ("experiencer", "OTHER"),
    "patient": ("experiencer", "PATIENT"),
}
_TO_NEXT = re.compile(r"[ :]*(?:[\w'-]+\s+){0,2}")
_TO_PREVIOUS = re.compile(r"[\s:?-]*")
_LIST_END = re.compile(r"[;:()]|\s[-–]\s")
_ONLY_MEANT = re.compile(r"(?i)\b(?:\w*scheduled|booked|planned|due|was to|were to|set for)\b")


def with_cues(
    text: str, sentences: Sequence[Sentence], spans: Sequence[Span], rules: Rules
) -> list[Span]:
    """A span with no confidence is a corpus's annotation, and stays as it is."""
    pattern, cues = _matcher(rules)
    events = sorted(filter(_is_predicted, spans), key=lambda event: event.bounds)
    starts = [event.bounds[0] for event in events]
    changed: dict[str, Span] = {}
    for sentence in sentences:
        first, stop = (bisect.bisect_left(starts, at) for at in _offsets(sentence))
        found = list(pattern.finditer(text, *_offsets(sentence))) if stop > first else []
        for number, match in enumerate(found):
            cue = cues.get(_key(match[0]))
            limit = found[number + 1].start() if found[number + 1 :] else sentence.end_char
            if cue and cue.means in _VALUES:
                for event in _scope(cue, match, limit, events[first:stop]):
                    latest = changed.get(event.span_id, event)
                    changed[event.span_id] = _overruled(latest, *_VALUES[cue.means], cue.rule)
    return [changed.get(span.span_id, span) for span in spans]


def with_dated_tenses(
    note: Note, sentences: Sequence[Sentence], spans: Sequence[Span], edges: Sequence[Edge]
) -> list[Span]:
    """What is dated before the note is not a plan, and what is dated after it has not happened."""
    graph, changed = NoteGraph(note, sentences, spans, edges), {}
    for event in filter(_is_predicted, graph.events):
        time, sentence = graph.time_of(event), graph.sentence(event)
        if not (note.date and time and time.earliest and time.latest):
            continue
        label = graph.time_edges[event.span_id].label
        if graph.sentence(time) is not sentence or not _starts_in(label):
            continue
        if time.earliest > note.date and event.attributes.get("event_type") != labels.OTHER_TYPE:
            changed[event.span_id] = labels.AFTER
        elif time.latest < note.date and tense(event) == labels.AFTER:
            meant = _ONLY_MEANT.search(note.text, *_offsets(sentence))
            changed[event.span_id] = labels.AFTER if meant else labels.BEFORE
    return [
        _overruled(it, "doc_time_rel", changed[it.span_id], "dated-tense")
        if it.span_id in changed
        else it
        for it in spans
    ]


def _starts_in(label: str) -> bool:
    return label in (labels.CONTAINS, labels.INVERSE[labels.BEGINS_ON])


def _is_predicted(span: Span) -> bool:
    return span.kind == labels.EVENT and span.confidence is not None


def _offsets(sentence: Sentence) -> tuple[int, int]:
    return sentence.start_char, sentence.end_char


def _key(words: str) -> str:
    return " ".join(words.lower().split())


@lru_cache(maxsize=8)
def _matcher(rules: Rules) -> tuple[re.Pattern[str], dict[str, Cue]]:
    """The longest cue at a place wins, so "no change in" hides "no". A site's cue replaces ours."""
    cues = {_key(cue.words): cue for cue in rules.all_cues()}
    spellings = (
        r"\s+".join(map(re.escape, words.split())) + (r"(?![\w-])" if words[-1].isalnum() else "")
        for words in sorted(cues, key=len, reverse=True)
    )
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(spellings) or '(?!)'})", re.I), cues


def _scope(cue: Cue, match: re.Match[str], limit: int, events: list[Span]) -> Iterator[Span]:
    """A list ends at `limit`, where the next cue is, or at a verb or a break in the sentence."""
    text = match.string
    if cue.scope == "previous":
        for event in [it for it in events if it.bounds[1] <= match.start()][-1:]:
            gap = min(event.phrase_bounds[1], match.start()), match.start()
            if _TO_PREVIOUS.fullmatch(text, *gap):
                yield event
        return
    stop = _LIST_END.search(text, match.end() + 1, limit)
    ahead = [it for it in events if match.end() <= it.bounds[0] < (stop.start() if stop else limit)]
    for event in ahead:
        if event.attributes.get("event_type") == labels.OTHER_TYPE:
            return
        near = _TO_NEXT.fullmatch(text, match.end(), max(event.phrase_bounds[0], match.end()))
        if near or cue.scope == "list":
            yield event
        if cue.scope == "next":
            return


def _overruled(event: Span, name: str, value: str, rule: str) -> Span:
    """One doubt never replaces another."""
    old = event.attributes.get(name)
    if old == value or (name == "modality" and old not in (None, "ACTUAL")):
        return event
    return replace(event, attributes={**event.attributes, name: value, f"{name}_rule": rule})
