"""A document as brat standoff, for correcting in a labelling tool."""

import json
from collections import Counter
from urllib.parse import quote

from tdg_spark.core import labels
from tdg_spark.core.documents import Document
from tdg_spark.core.records import Span
from tdg_spark.formats.corpora import brat_schema as schema
from tdg_spark.formats.corpora.anchors import ANCHOR, ANCHOR_VALUES, write_anchors
from tdg_spark.formats.corpora.attributes import exported_attributes
from tdg_spark.formats.corpora.standoff import Pieces, by_line


class _Lines:
    """An `.ann` file in the making, which numbers each kind of line."""

    def __init__(self, text: str) -> None:
        self.text, self._counts = text, Counter[str]()
        self.written: list[str] = []

    def add(self, kind: str, body: str) -> str:
        self._counts[kind] += 1
        key = f"{kind}{self._counts[kind]}"
        self.written.append(f"{key}\t{body}\n")
        return key

    def mark(self, mark_type: str, pieces: Pieces) -> str:
        lines = by_line(pieces, self.text)
        offsets = ";".join(f"{start} {end}" for start, end in lines)
        return self.add("T", f"{mark_type} {offsets}\t{' '.join(self.text[a:b] for a, b in lines)}")

    def relation(self, name: str, source: str, target: str) -> None:
        self.add("R", f"{name} Arg1:{source} Arg2:{target}")


def write_brat(document: Document) -> str:
    """The `.ann` file. A span with no offsets cannot be written, nor can its links."""
    lines = _Lines(document.note.text)
    spans = [span for span in document.spans if by_line(span.pieces, lines.text)]
    ids = {span.span_id: _mark(lines, span) for span in spans}
    for stretch in document.unannotated:
        if by_line((stretch,), lines.text):
            lines.mark(schema.UNANNOTATED, (stretch,))
    attributes = exported_attributes(document, ids)
    for span in spans:
        _attributes(lines, ids[span.span_id], span, attributes[span.span_id])
    for span_id, anchor in write_anchors(document, ids).items():
        if span_id in ids and anchor in ANCHOR_VALUES:
            lines.add("A", f"anchor {ids[span_id]} {anchor}")
        elif span_id in ids:
            lines.relation(ANCHOR, ids[span_id], anchor)
    for link in (*document.tlinks, *document.alinks):
        name = (link.label or "").replace("/", "_")
        is_known = name in schema.TLINKS or name in schema.ALINKS
        if is_known and link.source_id in ids and link.target_id in ids:
            lines.relation(name, ids[link.source_id], ids[link.target_id])
    return "".join(lines.written)


def write_meta(document: Document) -> str:
    meta = {
        "id": document.doc_id,
        "patient": document.patient_id,
        "date": document.date and document.date.isoformat(),
        "links_annotated": document.links_annotated,
        "verbs_annotated": document.verbs_annotated,
    }
    return json.dumps(meta, indent=2) + "\n"


def _type(span: Span) -> str:
    event_type, time_class = span.attributes.get("event_type"), span.attributes.get("class")
    if span.kind == labels.EVENT and event_type in schema.EVENT_TYPES:
        return str(event_type)
    is_classed = span.kind == labels.TIMEX3 and time_class in schema.TIME_CLASSES
    return str(time_class) if is_classed else span.kind


def _mark(lines: _Lines, span: Span) -> str:
    phrase = span.pieces if span.phrase_bounds == span.bounds else (span.phrase_bounds,)
    key = lines.mark(_type(span), phrase)
    if schema.usual_head(_type(span), phrase, lines.text) != span.pieces:
        lines.mark(schema.HEAD, span.pieces)
    return key


def _attributes(lines: _Lines, key: str, span: Span, attributes: dict[str, str]) -> None:
    said = {"phrase_start", "phrase_end"}
    if _type(span) != span.kind:
        said.add("event_type" if span.kind == labels.EVENT else "class")
    noted = []
    for name, value in attributes.items():
        if name in labels.TIME_ROLES:
            lines.relation(name, key, value)
        elif span.kind == labels.EVENT and value in schema.CHOICES.get(name, ()):
            lines.add("A", f"{name} {key} {value}")
        elif name not in said:
            noted.append(f"{quote(name, safe='')}={quote(value, safe='/:+')}")
    if noted:
        lines.add("#", f"AnnotatorNotes {key}\t{' '.join(noted)}")
