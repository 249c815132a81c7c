"""A document with its annotations: a corpus's gold, or a parser's predictions."""

import dataclasses
import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tdg_spark.core.labels import (
    DEPEND_ON,
    DOCTIME,
    EVENT,
    INVERSE,
    OVERLAP,
    SIMULTANEOUS,
    TIMEX3,
    Kind,
    is_backwards,
)
from tdg_spark.core.records import Edge, Link, Note, Sentence, Span

MACCROBAT = "maccrobat"
"""The `source_format` of a corpus that marks clinical events alone."""


@dataclass(frozen=True, slots=True)
class Document:
    """`text` is None in a corpus without it. `sentences` is filled only if the corpus gives them.

    `unannotated` lists the stretches of text that annotators skipped. `header` is a TDG article's.
    """

    doc_id: str
    text: str | None
    date: datetime.date | None
    spans: tuple[Span, ...] = ()
    edges: tuple[Edge, ...] = ()
    tlinks: tuple[Link, ...] = ()
    alinks: tuple[Link, ...] = ()
    patient_id: str | None = None
    split: str | None = None
    source_format: str | None = None
    links_annotated: bool = True
    sentences: tuple[Sentence, ...] = ()
    unannotated: tuple[tuple[int, int], ...] = ()
    header: str | None = None

    @property
    def note(self) -> Note:
        return Note(self.text or "", self.date)

    @property
    def doctime(self) -> Span | None:
        """The DocTime of the graph: the first DOCTIME."""
        return next((span for span in self.spans if span.kind == DOCTIME), None)

    @property
    def verbs_annotated(self) -> bool:
        """Whether events of type `other` were looked for, so that their absence is a negative."""
        return self.source_format != MACCROBAT

    def role(self, span: Span) -> Kind:
        """EVENT, DOCTIME for the graph's own, or TIMEX3 for any other time."""
        return span.kind if span.kind == EVENT or span is self.doctime else TIMEX3

    def without_gold(self) -> "Document":
        """The note and its spans, with none of what a linker is to predict: links or DocTimeRel."""
        spans = (
            dataclasses.replace(
                span, attributes={k: v for k, v in span.attributes.items() if k != "doc_time_rel"}
            )
            for span in self.spans
        )
        return self.with_graph(spans, ())

    def with_graph(self, spans: Iterable[Span], edges: Iterable[Edge]) -> "Document":
        """The same note with other spans and edges, and the links that those edges state.

        An edge from DocTime is a link only in the news corpus; elsewhere it is DocTimeRel.
        """
        spans, edges = tuple(spans), tuple(edges)
        unlinked = {span.span_id for span in spans if span.kind == DOCTIME}
        stated = (
            edge
            for edge in edges
            if edge.parent_id is not None
            and edge.label != DEPEND_ON
            and (edge.parent_id not in unlinked or self.source_format == "tdg")
        )
        tlinks = tuple(
            Link(f"l{number}", edge.parent_id, edge.child_id, edge.label, outcome="kept")
            for number, edge in enumerate(stated, 1)
        )
        return dataclasses.replace(self, spans=spans, edges=edges, tlinks=tlinks, alinks=())

    def with_links(self, spans: Iterable[Span], graph: "Graph") -> "Document":
        """As `with_graph`, but with the parser's own links and DocTimeRel where it gave them."""
        relations = dict(graph.doc_time_rels)
        dated = (span.with_attribute("doc_time_rel", relations.get(span.span_id)) for span in spans)
        plain = self.with_graph(dated, graph.edges)
        if not graph.tlinks or plain.doctime is None:
            return plain
        from_doctime = (
            dataclasses.replace(link, link_id=f"d{link.link_id}")
            for link in plain.tlinks
            if link.source_id == plain.doctime.span_id
        )
        return dataclasses.replace(plain, tlinks=(*graph.tlinks, *from_doctime))

    def relations(self) -> list["Relation"]:
        """The TLINKs that have two ends and a known label, in order."""
        ids = {span.span_id for span in self.spans}
        return [
            Relation(link.source_id, link.label, link.target_id, link)
            for link in self.tlinks
            if link.source_id in ids and link.target_id in ids and link.label in INVERSE
        ]


class Graph(NamedTuple):
    """What a parser makes of given spans.

    The specialists also give pairwise links, and each event's id with its DocTimeRel.
    """

    edges: tuple[Edge, ...]
    tlinks: tuple[Link, ...] = ()
    doc_time_rels: tuple[tuple[str, str], ...] = ()


class Relation(NamedTuple):
    """A usable TLINK, in either direction."""

    source: str
    label: str
    target: str
    link: Link

    def reverse(self) -> "Relation":
        """The same statement, read from the other end."""
        return Relation(self.target, INVERSE[self.label], self.source, self.link)

    def forwards(self) -> "Relation":
        """As THYME would write it."""
        return self.reverse() if is_backwards(self.label) else self

    def meaning(self) -> tuple[str, str, str]:
        """Equal for any two ways of writing one statement."""
        if self.label in (OVERLAP, SIMULTANEOUS):
            return min(self[:3], self.reverse()[:3])
        return self.forwards()[:3]


class Reject(NamedTuple):
    """A document, or with `annotation_id` one annotation of it, that was not loaded."""

    doc_id: str
    reason: str
    annotation_id: str | None = None
