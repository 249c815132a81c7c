"""What a corpus reader gives, and the checks that every format's annotations go through."""

import dataclasses
import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.labels import DOCTIME, INVERSE, Kind
from tdg_spark.core.limits import DOCUMENT_LINKS, DOCUMENT_SPANS, NOTE_CHARS
from tdg_spark.core.records import DOCTIME_ID, Link, Span
from tdg_spark.formats.corpora.attributes import checked_attributes

_LARGEST_OFFSET = 2**31 - 1


class LoadedDocument(NamedTuple):
    """A document, its rejected annotations, and a count of those of other layers."""

    document: Document
    rejects: tuple[Reject, ...] = ()
    other_annotations: int = 0


def make_span(
    span_id: str, kind: Kind, pieces: Sequence[tuple[int, int]], attributes: Mapping[str, str]
) -> Span:
    """A span as a file gives it. With no pieces, or an empty one, `checked` will reject it."""
    if not pieces or not all(0 <= start < end <= _LARGEST_OFFSET for start, end in pieces):
        return Span(span_id, kind, 0, 0)
    start, end = min(start for start, _ in pieces), max(end for _, end in pieces)
    fragments = tuple(sorted(pieces)) if len(pieces) > 1 else ()
    return Span(span_id, kind, start, end, attributes=attributes, fragments=fragments)


def iso_date(written: str | None) -> datetime.date | None:
    """None for a date that is missing or is not a whole day."""
    try:
        return datetime.date.fromisoformat((written or "").strip()[:10])
    except ValueError:
        return None


def checked(document: Document, rejects: Iterable[Reject] = (), other: int = 0) -> LoadedDocument:
    """Reject what cannot be used, fill in the spans' text, and see that there is a DOCTIME.

    A TLINK that is rejected stays in the document, so that it can be given its outcome.
    """
    NOTE_CHARS.check(len(document.note.text))
    DOCUMENT_SPANS.check(len(document.spans))
    DOCUMENT_LINKS.check(len(document.tlinks) + len(document.alinks))
    faults = list(rejects)
    spans: dict[str, Span] = {}
    for span in document.spans:
        if fault := _span_fault(span, document.text, spans):
            faults.append(Reject(document.doc_id, fault, span.span_id))
        elif document.text is not None and span.pieces:
            text = document.text[slice(*span.bounds)]
            spans[span.span_id] = dataclasses.replace(span, text=text)
        else:
            spans[span.span_id] = span
    for span_id, span in spans.items():
        spans[span_id], reasons = checked_attributes(span, spans, document.text)
        faults += (Reject(document.doc_id, reason, span_id) for reason in reasons)
    ordered = sorted(spans.values(), key=lambda span: (span.pieces, span.kind, span.span_id))
    if not any(span.kind == DOCTIME for span in ordered):
        ordered.insert(0, Span(DOCTIME_ID, DOCTIME))

    def is_whole(link: Link) -> bool:
        return link.source_id in spans and link.target_id in spans

    tlinks = tuple(_with_distinct_ids(document.tlinks))
    for link in (*tlinks, *document.alinks):
        if not is_whole(link):
            reason = "an end of the link is not a loaded event or time"
            faults.append(Reject(document.doc_id, reason, link.link_id))
    for link in tlinks:
        if is_whole(link) and link.label not in INVERSE:
            faults.append(Reject(document.doc_id, "the link has no known label", link.link_id))
    alinks = tuple(filter(is_whole, document.alinks))
    clean = dataclasses.replace(document, spans=tuple(ordered), tlinks=tlinks, alinks=alinks)
    return LoadedDocument(clean, tuple(faults), other)


def _span_fault(span: Span, text: str | None, earlier: Mapping[str, Span]) -> str | None:
    if span.span_id in earlier or not span.span_id:
        return "the span's id is missing, or an earlier span has it"
    if span.pieces and span.start_char == span.end_char:
        return "the span's offsets are empty or unreadable"
    if span.pieces and text is not None and span.bounds[1] > len(text):
        return "the span ends past the end of the text"
    return None


def _with_distinct_ids(links: Iterable[Link]) -> Iterator[Link]:
    seen = set()
    for number, link in enumerate(links, 1):
        repeated = link.link_id in seen
        seen.add(link.link_id)
        yield dataclasses.replace(link, link_id=f"{link.link_id}#{number}") if repeated else link
