"""THYME and THYME+ (Styler et al. 2014; Wright-Bettner et al. 2020), in Anafora XML."""

import dataclasses
import datetime
import re
from collections.abc import Iterator

from tdg_spark.core import labels
from tdg_spark.core.documents import Document, Reject, Relation
from tdg_spark.core.labels import INVERSE, Kind
from tdg_spark.core.limits import NOTE_CHARS
from tdg_spark.core.records import Link, Span
from tdg_spark.formats.corpora.anafora import Annotation, read_anafora, write_anafora
from tdg_spark.formats.corpora.anchors import ANCHOR, read_anchors, write_anchors
from tdg_spark.formats.corpora.attributes import exported_attributes
from tdg_spark.formats.corpora.file_names import exported_id
from tdg_spark.formats.corpora.line_ends import fit_to_offsets
from tdg_spark.formats.corpora.validation import LoadedDocument, checked, iso_date, make_span
from tdg_spark.formats.notes.note_dates import read_note_date

_KINDS: dict[str, Kind] = {
    kind: kind for kind in (labels.EVENT, labels.TIMEX3, labels.DOCTIME, labels.SECTIONTIME)
}
_OUR_NAMES = {
    "DocTimeRel": "doc_time_rel",
    "Polarity": "polarity",
    "ContextualModality": "modality",
    "ContextualAspect": "aspect",
    "Permanence": "permanence",
    "Degree": "degree",
    "Type": "type",
    "Class": "class",
    "Value": "value",
    "Experiencer": "experiencer",
}
_THEIR_NAMES = {ours: theirs for theirs, ours in _OUR_NAMES.items()}
_IN_CAPITALS = ("doc_time_rel", "polarity", "modality", "experiencer", "class")
_PARENT = "Parent"
"""Is `Target` on a TLINK that was turned round because THYME has no inverse labels."""
_SKIPPED_SECTION = re.compile(
    r'\[start section id="(20104|20105|20116|20138)"\].*?(?:\[end section id="\1"\]|\Z)', re.S
)


def patient_named_by(doc_id: str) -> str:
    """ID001 for ID001_clinic_003. Any other document is its own patient."""
    patient = re.match(r"ID\d+(?=_)", doc_id)
    return patient[0] if patient else doc_id


def read_thyme(
    doc_id: str, xml_name: str, content: bytes, text: str | None, mend_line_ends: bool = False
) -> LoadedDocument:
    info, annotations, unadjudicated = read_anafora(content)
    if text is not None:
        NOTE_CHARS.check(len(text))
        pieces = [piece for each in annotations for piece in each.pieces or ()]
        text = fit_to_offsets(text, pieces, mend_line_ends)
    spans = [_span(each) for each in annotations if each.type in _KINDS]
    tlinks, alinks = (
        tuple(_link(each) for each in annotations if each.type == kind)
        for kind in ("TLINK", "ALINK")
    )
    doc_id = exported_id(doc_id, info.get("id"))
    document = Document(
        doc_id=doc_id,
        text=text,
        date=iso_date(info.get("date")) or _date(text or "", spans),
        spans=tuple(spans),
        tlinks=tlinks,
        alinks=alinks,
        patient_id=info.get("patient") or patient_named_by(doc_id),
        source_format="thyme",
        links_annotated=bool(tlinks) or _had_link_pass(xml_name.lower()),
        unannotated=tuple(_unannotated(text or "", spans, has_others=bool(annotations))),
    )
    reason = "one annotator's work, in a file that has an adjudication"
    rejects = (Reject(doc_id, reason, each.annotation_id) for each in unadjudicated)
    others = len(annotations) - len(spans) - len(tlinks) - len(alinks)
    document, faults, _ = checked(document, rejects)
    anchors, unanchored = read_anchors(document, annotations)
    return LoadedDocument(dataclasses.replace(document, edges=anchors), faults + unanchored, others)


def _had_link_pass(xml_name: str) -> bool:
    """For a file with no TLINK. Some pathology notes have a relation file but were never linked."""
    return "temporal-relation" in xml_name and "_path_" not in xml_name


def _span(entity: Annotation) -> Span:
    attributes = {_OUR_NAMES.get(name, name): value for name, value in entity.properties.items()}
    attributes |= {name: attributes[name].upper() for name in _IN_CAPITALS if name in attributes}
    attributes.pop(ANCHOR, None)
    return make_span(entity.annotation_id, _KINDS[entity.type], entity.pieces or (), attributes)


def _link(relation: Annotation) -> Link:
    source, target, label = map(relation.properties.get, ("Source", "Target", "Type"))
    if relation.properties.get(_PARENT) == "Target" and label in INVERSE:
        return Link(relation.annotation_id, target, source, INVERSE[label], source_label=label)
    return Link(relation.annotation_id, source, target, label)


def _date(text: str, spans: list[Span]) -> datetime.date | None:
    """The first DOCTIME's date, or else the `[meta]` line's. THYME writes the month first."""
    doctimes = sorted(span.bounds for span in spans if span.kind == labels.DOCTIME)
    written = [text[start:end] for start, end in doctimes[:1]]
    written += re.findall(r'^\[meta [^\]]*start_date="([^"]+)"', text)
    return next(filter(None, (read_note_date(each, day_first=False)[0] for each in written)), None)


def _unannotated(text: str, spans: list[Span], has_others: bool) -> Iterator[tuple[int, int]]:
    """The sections that THYME skips, or all of a note that has only another layer's annotations."""
    if text and has_others and not spans:
        yield 0, len(text)
        return
    for section in _SKIPPED_SECTION.finditer(text):
        start, end = section.span()
        if not any(start <= span.bounds[0] < end for span in spans):
            yield start, end


def write_thyme(document: Document, name: str, annotator: str) -> bytes:
    """As Anafora XML. A span with no offsets cannot be written, nor can its links."""
    spans = [span for span in document.spans if span.pieces]
    ids = {span.span_id: f"{n}@e@{name}@{annotator}" for n, span in enumerate(spans, 1)}
    if all("@e@" in span_id for span_id in ids):
        ids = {span_id: span_id for span_id in ids}
    attributes = exported_attributes(document, ids)
    for span_id, anchor in write_anchors(document, ids).items():
        attributes[span_id][ANCHOR] = anchor
    annotations = [
        Annotation(
            ids[span.span_id],
            span.kind,
            list(span.pieces),
            {_THEIR_NAMES.get(name, name): it for name, it in attributes[span.span_id].items()},
        )
        for span in spans
    ]
    links = [("TLINK", each.forwards()) for each in document.relations()]
    links += [
        ("ALINK", Relation(each.source_id or "", each.label or "", each.target_id or "", each))
        for each in document.alinks
    ]
    for number, (kind, (source, label, target, link)) in enumerate(links, 1):
        if source in ids and target in ids:
            properties = {"Source": ids[source], "Type": label, "Target": ids[target]}
            properties |= {} if source == link.source_id else {_PARENT: "Target"}
            annotations.append(Annotation(f"{number}@r@{name}@{annotator}", kind, None, properties))
    info = {"date": document.date, "patient": document.patient_id}
    info |= {} if name == document.doc_id else {"id": document.doc_id}
    return write_anafora({key: str(value) for key, value in info.items() if value}, annotations)
