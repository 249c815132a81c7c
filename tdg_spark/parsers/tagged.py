"""A parser for raw notes, made of a one-pass tagger and a linker that needs spans."""

import dataclasses
from collections.abc import Iterable, Iterator
from itertools import tee

from tdg_spark.core.documents import Document
from tdg_spark.core.labels import DOC_TIME_RELATIONS, EVENT, INVERSE, coarsen
from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Parse, Span
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.parsers.interface import Linker, Parser
from tdg_spark.timeline.note import build_parse
from tdg_spark.timeline.rules import Rules


class TaggedParser(Parser):
    """Keeps the tagger's spans and attributes, and draws the graph anew."""

    def __init__(self, tagger: Parser, linker: Linker, rules: Rules) -> None:
        self._tagger, self._linker, self._rules = tagger, linker, rules

    @with_redacted_errors
    def parse_many(
        self, notes: Iterable[Note], *, day_first: bool = False, token_budget: int | None = None
    ) -> Iterator[Parse]:
        notes, for_tagger = tee(notes)
        parses = self._tagger.parse_many(for_tagger, day_first=day_first, token_budget=token_budget)
        for note, tagged in zip(notes, parses, strict=True):
            yield self._relinked(note, tagged, day_first, token_budget) if tagged.spans else tagged

    def _relinked(self, note: Note, tagged: Parse, day_first: bool, budget: int | None) -> Parse:
        spans = tuple(
            dataclasses.replace(
                _without(span, "value_rule"), value=None, earliest=None, latest=None
            )
            for span in tagged.spans
        )
        document = Document("", note.text, note.date, spans, sentences=tagged.sentences)
        graph = self._linker.link(document, budget)
        dated = document.with_links(spans, graph).spans
        on_doctime = {edge.child_id: edge for edge in graph.edges if edge.parent_id == DOCTIME_ID}
        agreed = [_agreeing(span, on_doctime.get(span.span_id)) for span in dated]
        parse = build_parse(note, tagged.sentences, agreed, graph.edges, day_first, self._rules)
        return dataclasses.replace(parse, tlinks=graph.tlinks)


def _agreeing(span: Span, edge: Edge | None) -> Span:
    """An event's edge from DocTime is its DocTimeRel, so the linker's replaces the tagger's."""
    relation = INVERSE.get(edge.label) if edge else None
    if span.kind != EVENT or not (relation := relation or span.attributes.get("doc_time_rel")):
        return span
    span = _without(span, "doc_time_rel_rule") if edge and edge.label in INVERSE else span
    return span.with_attribute("doc_time_rel", coarsen(relation, DOC_TIME_RELATIONS))


def _without(span: Span, name: str) -> Span:
    """A value that is made anew no longer comes from the rule that the tagger named."""
    kept = {key: value for key, value in span.attributes.items() if key != name}
    return dataclasses.replace(span, attributes=kept)
