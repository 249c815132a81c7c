"""Reading brat standoff: our own export, MACCROBAT, and other files that use either's types."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, ValidationError

from tdg_spark.core import labels
from tdg_spark.core.documents import MACCROBAT, Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import EVENT, TIMEX3, Kind
from tdg_spark.core.limits import NOTE_CHARS
from tdg_spark.core.records import Link, Span
from tdg_spark.formats.corpora import brat_schema as schema
from tdg_spark.formats.corpora import maccrobat
from tdg_spark.formats.corpora.anafora import Annotation
from tdg_spark.formats.corpora.anchors import ANCHOR, read_anchors
from tdg_spark.formats.corpora.file_names import exported_id
from tdg_spark.formats.corpora.moments import links_within, steps_of
from tdg_spark.formats.corpora.standoff import (
    Pieces,
    Standoff,
    counted_text,
    quotes,
    read_standoff,
    rejoined,
)
from tdg_spark.formats.corpora.validation import LoadedDocument, checked, make_span

_KINDS: dict[str, Kind] = {
    **dict.fromkeys((*schema.EVENT_TYPES, EVENT), EVENT),
    **dict.fromkeys((*schema.TIME_CLASSES, TIMEX3), TIMEX3),
    labels.DOCTIME: labels.DOCTIME,
    labels.SECTIONTIME: labels.SECTIONTIME,
}
_TYPES = {name.lower(): name for name in (*_KINDS, schema.HEAD, schema.UNANNOTATED)}
_FLAGS = {
    **dict.fromkeys(("negation", "negated"), ("polarity", "NEG")),
    **dict.fromkeys(("speculation", "uncertain"), ("modality", "HEDGED")),
    "ended": ("ended", "YES"),
}
"""Attributes with no value, which brat shows as tick boxes."""

_NOTED = re.compile(r"(?<!\S)([\w.%~-]+)=(\S+)")


class _Meta(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str | None = None
    patient: str | None = None
    date: datetime.date | None = None
    links_annotated: bool | None = None
    verbs_annotated: bool = True


def read_brat(doc_id: str, text: str, source: str, meta_json: str | None = None) -> LoadedDocument:
    NOTE_CHARS.check(len(text))
    meta, found = _read_meta(meta_json), read_standoff(source)
    if not found.marks and meta_json is None:
        raise TdgError("the .ann file has no spans, so the note is taken to be unlabelled")
    # An export escapes the id in its file names. A renamed copy is another document.
    doc_id = exported_id(doc_id, meta.id)
    text = counted_text(text, found.marks.values())
    in_file, is_maccrobat = set(found.marks), maccrobat.is_its_schema(found)
    _keep_quoting(found, text)
    if is_maccrobat:
        maccrobat.translate(found, text)
    by_type = _by_type(found)
    if found.marks and not by_type:
        raise TdgError("no span has a type that is read: docs/corpora.md lists them")
    spans = {span.span_id: span for span in _spans(found, by_type, text)}
    tlinks, alinks, anchors, others = _links(found, spans)
    if (found.sets or is_maccrobat) and not any("step" in it.attributes for it in spans.values()):
        for key, step in steps_of(found, spans).items():
            spans[key] = spans[key].with_attribute("step", str(step))
    for arc in found.sets:
        if not in_file.issuperset(arc.ends):
            found.faults.append((arc.arc_id, "a member of the set is not in the file"))
    document = Document(
        doc_id=doc_id,
        text=text,
        date=meta.date,
        spans=tuple(spans.values()),
        tlinks=tuple(tlinks),
        alinks=tuple(alinks),
        patient_id=meta.patient or doc_id,
        source_format=MACCROBAT if is_maccrobat or not meta.verbs_annotated else "brat",
        links_annotated=bool(tlinks or meta.links_annotated),
        unannotated=tuple(_unannotated(found, by_type, spans)),
    )
    document, faults, _ = checked(document, (Reject(doc_id, why, key) for key, why in found.faults))
    edges, unanchored = read_anchors(document, anchors)
    others += len(found.marks) - sum(map(len, by_type.values()))
    return LoadedDocument(replace(document, edges=edges), faults + unanchored, others)


def _read_meta(source: str | None) -> _Meta:
    try:
        return _Meta() if source is None else _Meta.model_validate_json(source)
    except ValidationError:
        raise TdgError(
            f"the {schema.META} file must be a JSON object with its date as YYYY-MM-DD, "
            f"and no keys but {', '.join(_Meta.model_fields)}"
        ) from None


def _keep_quoting(found: Standoff, text: str) -> None:
    """Reject the marks that do not fit the text."""
    kept = {key: mark for key, mark in found.marks.items() if quotes(mark, text)}
    if len(found.marks) - len(kept) > max(len(kept), 1):
        raise TdgError(
            "most offsets do not match the text that they quote: "
            "check the text's version and --encoding"
        )
    reason = "the text at the span's offsets is not the text that it quotes"
    found.faults += [(key, reason) for key in found.marks if key not in kept]
    found.marks = {key: it._replace(pieces=rejoined(it.pieces, text)) for key, it in kept.items()}


def _by_type(found: Standoff) -> dict[str, list[str]]:
    """The ids of the marks of each type that we know, in whatever case it is written."""
    by_type = defaultdict(list)
    for key, mark in found.marks.items():
        if name := _TYPES.get(mark.type.lower()):
            by_type[name].append(key)
    return dict(by_type)


def _spans(found: Standoff, by_type: dict[str, list[str]], text: str) -> Iterator[Span]:
    heads = _heads(found, by_type)
    for name, kind in _KINDS.items():
        for key in by_type.get(name, ()):
            mark, attributes = found.marks[key], _attributes(found, key)
            if name != kind:
                attributes["event_type" if kind == EVENT else "class"] = name
            head = heads.get(key) or schema.usual_head(name, mark.pieces, text)
            yield make_span(key, kind, head, attributes).with_phrase(*mark.bounds)


def _heads(found: Standoff, by_type: dict[str, list[str]]) -> dict[str, Pieces]:
    """A Head belongs to the shortest event around it that has none yet."""
    events = (key for name, keys in by_type.items() if _KINDS.get(name) == EVENT for key in keys)
    bounds = sorted(
        ((*found.marks[key].bounds, key) for key in events), key=lambda it: it[1] - it[0]
    )
    heads: dict[str, Pieces] = {}
    for head_id in by_type.get(schema.HEAD, ()):
        first, last = found.marks[head_id].bounds
        around = (key for start, end, key in bounds if start <= first and last <= end)
        if owner := next((key for key in around if key not in heads), None):
            heads[owner] = found.marks[head_id].pieces
        else:
            found.faults.append((head_id, "the Head lies in no event, or in one that has another"))
    return heads


def _attributes(found: Standoff, key: str) -> dict[str, str]:
    noted = _NOTED.findall(found.notes.get(key, ""))
    attributes = {unquote(name): unquote(value) for name, value in noted}
    for written, value in found.attributes.get(key, {}).items():
        name = written.lower()
        if name in _FLAGS and value.lower() in ("", "true"):
            attributes.update([_FLAGS[name]])
        elif name in schema.CHOICES:
            attributes[name] = value.upper()
        elif name != "anchor":
            attributes[written] = value or "YES"
    return attributes


def _links(
    found: Standoff, spans: dict[str, Span]
) -> tuple[list[Link], list[Link], list[Annotation], int]:
    """The TLINKs, ALINKs and anchors, and a count of the rest. Ends and lengths go into `spans`."""
    tlinks, alinks, others = [], [], 0
    passed_over = found.marks.keys() - spans.keys()
    anchors = {key: it["anchor"] for key, it in found.attributes.items() if "anchor" in it}
    for key, written, (source, target) in found.relations:
        name, role = written.upper(), written.lower()
        if not passed_over.isdisjoint((source, target)):
            others += 1
        elif name in schema.TLINKS:
            tlinks.append(Link(key, source, target, schema.TLINKS[name]))
        elif name in schema.ALINKS:
            alinks.append(Link(key, source, target, name))
        elif role not in (*labels.TIME_ROLES, ANCHOR.lower()):
            others += 1
        elif source not in spans or (spans[source].kind == EVENT) != (role in labels.TIME_ROLES):
            found.faults.append((key, "the relation starts at no span that can have it"))
        elif role in spans[source].attributes or source in anchors:
            found.faults.append((key, "the span already has such a relation"))
        elif role in labels.TIME_ROLES:
            spans[source] = spans[source].with_attribute(role, target)
        else:
            anchors[source] = target
    for arc in found.sets:
        tlinks += links_within(arc, spans)
    stated = [Annotation(key, TIMEX3, None, {ANCHOR: it}) for key, it in anchors.items()]
    return tlinks, alinks, stated, others


def _unannotated(
    found: Standoff, by_type: dict[str, list[str]], spans: dict[str, Span]
) -> Iterator[tuple[int, int]]:
    """The stretches marked as such, less any span that is labelled inside them."""
    labelled = sorted(span.phrase_bounds for span in spans.values())
    for start, end in sorted(found.marks[it].bounds for it in by_type.get(schema.UNANNOTATED, ())):
        for first, last in labelled:
            if first < end and start < last:
                yield from [(start, first)] if start < first else ()
                start = last
        if start < end:
            yield start, end
