"""A time's anchor in a corpus's file. No TLINK can state it, so it is a property of the time."""

from collections.abc import Mapping, Sequence

from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.labels import DEPEND_ON, DOCTIME, EVENT, UNLOCATABLE
from tdg_spark.core.records import Edge
from tdg_spark.formats.corpora.anafora import Annotation

ANCHOR = "Anchor"
_DOCTIME, _UNKNOWN = ANCHOR_VALUES = "DocTime", "Unknown"


def write_anchors(document: Document, ids: Mapping[str, str]) -> dict[str, str]:
    """The property's value by span, for each time whose anchor is not the usual one."""
    doctime = document.doctime.span_id if document.doctime else None
    names: dict[str | None, str] = dict(ids.items())
    names |= {doctime: _DOCTIME, None: _UNKNOWN}
    usual = {
        span.span_id: None if span.attributes.get("class") in UNLOCATABLE else doctime
        for span in document.spans
        if span.kind not in (EVENT, DOCTIME)
    }
    return {
        edge.child_id: names[edge.parent_id]
        for edge in document.edges
        if edge.label == DEPEND_ON
        and edge.parent_id in names
        and edge.parent_id != usual.get(edge.child_id, edge.parent_id)
    }


def read_anchors(
    document: Document, annotations: Sequence[Annotation]
) -> tuple[tuple[Edge, ...], tuple[Reject, ...]]:
    """The edges that the times of a checked document state, and the anchors that name no time."""
    assert document.doctime is not None
    times = {span.span_id for span in document.spans if span.kind != EVENT}
    parents: dict[str, str | None] = {span_id.lower(): span_id for span_id in times}
    parents |= {_DOCTIME.lower(): document.doctime.span_id, _UNKNOWN.lower(): None}
    edges, rejects = [], []
    for span_id, _, _, properties in annotations:
        if ANCHOR not in properties or span_id not in times or span_id == document.doctime.span_id:
            continue
        parent = parents.get(properties[ANCHOR].lower(), span_id)
        if parent == span_id:
            reason = f"the time's {ANCHOR} is not another time, {_DOCTIME} or {_UNKNOWN}"
            rejects.append(Reject(document.doc_id, reason, span_id))
        else:
            edges.append(Edge(span_id, "timex", parent, DEPEND_ON, origin="anchor"))
    return tuple(edges), tuple(rejects)
