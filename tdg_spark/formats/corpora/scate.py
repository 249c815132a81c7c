"""SCATE operators (Bethard and Parker 2016), joined to a THYME document's timexes by overlap."""

from collections.abc import Iterator, Sequence

from tdg_spark.core import labels
from tdg_spark.core.conversion import Operator
from tdg_spark.core.documents import Document
from tdg_spark.core.records import Span
from tdg_spark.formats.corpora.anafora import Annotation, read_anafora

_LABELS = {
    "Last": labels.AFTER,
    "Before": labels.AFTER,
    "Next": labels.BEFORE,
    "After": labels.BEFORE,
    "This": labels.OVERLAP,
}
"""Table 1 of Yao et al. 2023, turned to read from the anchor to the timex."""


def read_operators(content: bytes, document: Document) -> list[Operator]:
    """The operators that have a timex and an anchor in the document, in order of preference.

    Of two on one timex, the outer comes first: "two days before" rather than "last Friday".
    """
    entities = [each for each in read_anafora(content).annotations if each.pieces]
    inner = {value for each in entities for value in each.properties.values()}
    operators = sorted(
        (each for each in entities if each.type in _LABELS),
        key=lambda each: (each.annotation_id in inner, each.pieces, each.type),
    )
    times = [span for span in document.spans if span.kind != labels.EVENT]
    return [
        Operator(timex.span_id, _LABELS[operator.type], anchor.span_id)
        for operator in operators
        for timex in _overlapping(operator, times)
        for anchor in _anchors(operator, entities, document)
        if anchor is not timex
    ]


def _anchors(
    operator: Annotation, entities: list[Annotation], document: Document
) -> Iterator[Span]:
    anchoring = operator.properties.get("Interval-Type")
    if anchoring == "DocTime" and document.doctime:
        yield document.doctime
    named = [each for each in entities if each.annotation_id == operator.properties.get("Interval")]
    if anchoring == "Link" and named:
        # A few files use an id twice. The nearer entity is the one meant.
        anchor = min(named, key=lambda each: abs(_start(each) - _start(operator)))
        is_event = anchor.type == "Event"
        pool = [span for span in document.spans if (span.kind == labels.EVENT) == is_event]
        yield from _overlapping(anchor, pool)


def _start(entity: Annotation) -> int:
    return min(entity.pieces or [(0, 0)])[0]


def _overlapping(entity: Annotation, spans: Sequence[Span]) -> list[Span]:
    return [
        span
        for span in spans
        if any(a < end and start < b for a, b in entity.pieces or () for start, end in span.pieces)
    ]
