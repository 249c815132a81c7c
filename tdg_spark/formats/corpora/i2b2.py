"""The i2b2 2012 temporal corpus (Sun et al. 2013).

Written from descriptions of the format: no licensed file was at hand to try.
"""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from tdg_spark.core import labels
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import AFTER, BEFORE, EVENT, OVERLAP, SECTIONTIME, TIMEX3, Kind
from tdg_spark.core.records import Link, Span
from tdg_spark.formats.corpora.safe_xml import parse_xml, writable
from tdg_spark.formats.corpora.validation import LoadedDocument, checked, iso_date, make_span

_ROOT = "ClinicalNarrativeTemporalAnnotation"
_KINDS: dict[str, Kind] = {"EVENT": EVENT, "TIMEX3": TIMEX3, "SECTIME": SECTIONTIME}
_TAGS = {kind: tag for tag, kind in _KINDS.items()}
_ATTRIBUTES = {
    "EVENT": {"modality": "modality", "polarity": "polarity", "type": "type"},
    "TIMEX3": {"type": "class", "val": "value", "mod": "mod"},
    "SECTIME": {"type": "type", "dvalue": "value"},
}
"""Their names and ours, in the order on which the official scorers rely."""

_OUR_VALUES = {
    "FACTUAL": "ACTUAL",
    "POSSIBLE": "HEDGED",
    "CONDITIONAL": "HYPOTHETICAL",
    "FREQUENCY": "SET",
}
_THEIR_VALUES = {ours: theirs for theirs, ours in _OUR_VALUES.items()}
_THEIR_VALUES |= {"GENERIC": "CONDITIONAL", "QUANTIFIER": "FREQUENCY", "PREPOSTEXP": "DATE"}
_EVENT_TYPES = ("PROBLEM", "TEST", "TREATMENT", "CLINICAL_DEPT", "EVIDENTIAL", "OCCURRENCE")
_DEFAULTS = {
    "EVENT": {"modality": "FACTUAL", "polarity": "POS", "type": "OCCURRENCE"},
    "TIMEX3": {"type": "DATE", "mod": "NA"},
}
_LABELS = {
    **dict.fromkeys(("BEFORE", "BEFORE_OVERLAP", "ENDED_BY"), BEFORE),
    **dict.fromkeys(("AFTER", "BEGUN_BY"), AFTER),
    **dict.fromkeys(("OVERLAP", "SIMULTANEOUS", "DURING"), OVERLAP),
}
_SECTION_NAMES = ("Admission", "Discharge")
_BARE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)|<")


def read_i2b2(doc_id: str, content: str) -> LoadedDocument:
    head, end_of_text, tags = content.rpartition("</TEXT>")
    tags = re.sub(r'="[^"]*"', lambda value: _BARE.sub(lambda c: html.escape(c[0]), value[0]), tags)
    root = parse_xml(head + end_of_text + tags)
    if root.tag != _ROOT:
        raise TdgError(f"the XML is not i2b2 2012's: its root is not <{_ROOT}>")
    elements = [element for element in root.iterfind("TAGS/*") if element.tag in _KINDS]
    text = _counted_text(root.findtext("TEXT", ""), elements)
    spans = [_span(element) for element in elements if _fits(text, element)]
    reason = "the text at the span's offsets is not the text that it quotes"
    rejects = [Reject(doc_id, reason, each.get("id")) for each in elements if not _fits(text, each)]
    if len(rejects) > max(len(spans), 1):
        raise TdgError("most offsets do not match the text that they quote: check --encoding")
    sections = {
        span.attributes.get("type", "").title(): span for span in spans if span.kind == SECTIONTIME
    }
    ends = {link.get(end) for link in root.iterfind("TAGS/TLINK") for end in ("fromID", "toID")}
    for name in _SECTION_NAMES:
        if name in ends and name not in sections:
            sections[name] = Span(name, SECTIONTIME, attributes={"type": name.upper()})
            spans.append(sections[name])
    discharge = sections.get("Discharge")
    document = Document(
        doc_id=doc_id,
        text=text,
        date=iso_date(discharge.attributes.get("value") if discharge else None),
        spans=tuple(spans),
        tlinks=tuple(_link(element, sections) for element in root.iterfind("TAGS/TLINK")),
        patient_id=doc_id,
        source_format="i2b2",
        links_annotated=bool(ends),
    )
    return checked(document, rejects)


def _counted_text(text: str, elements: list[Element]) -> str:
    """The text as the offsets count it: with its first newline or not, and with either line end."""
    text_forms = [text, text.removeprefix("\n")]
    text_forms += [text_form.replace("\n", "\r\n") for text_form in text_forms]
    return max(text_forms, key=lambda text_form: sum(_fits(text_form, each) for each in elements))


def _offsets(element: Element) -> tuple[int, int]:
    start, end = (element.get(name, "") for name in ("start", "end"))
    return (int(start), int(end)) if re.fullmatch(r"\d{1,9},\d{1,9}", f"{start},{end}") else (0, 0)


def _fits(text: str, element: Element) -> bool:
    found, quoted = text[slice(*_offsets(element))], element.get("text", "")
    return found.split() == quoted.split() and found[:1].isspace() == quoted[:1].isspace()


def _span(element: Element) -> Span:
    attributes = {
        ours: _OUR_VALUES.get(value, value)
        for theirs, ours in _ATTRIBUTES[element.tag].items()
        if (value := element.get(theirs))
    }
    return make_span(element.get("id", ""), _KINDS[element.tag], [_offsets(element)], attributes)


def _link(element: Element, sections: dict[str, Span]) -> Link:
    source, target = (
        sections[end].span_id if end in sections else end or None
        for end in (element.get("fromID", ""), element.get("toID", ""))
    )
    written = element.get("type") or None
    label = _LABELS.get((written or "").upper())
    return Link(element.get("id", ""), source, target, label, None if written == label else written)


def write_i2b2(document: Document) -> str:
    """Labels merge into i2b2's three. DocTime, which i2b2 lacks, is left out with its links."""
    text = writable(document.note.text)
    cdata = text.replace("]]>", "]]]]><![CDATA[>").replace("\r", "]]>&#13;<![CDATA[")
    lines = ['<?xml version="1.0" encoding="UTF-8" ?>', f"<{_ROOT}>"]
    lines += [f"<TEXT><![CDATA[{cdata}]]></TEXT>", "<TAGS>", *_tags(document, text), "</TAGS>"]
    return "\n".join([*lines, f"</{_ROOT}>", ""])


def _tags(document: Document, text: str) -> Iterator[str]:
    native = document.source_format == "i2b2"
    ends: dict[str, tuple[str, str]] = {}
    elements: dict[str, list[dict[str, object]]] = {
        tag: [] for tag in ("EVENT", "TIMEX3", "TLINK", "SECTIME")
    }
    for span in document.spans:
        if span.kind == labels.DOCTIME:
            continue
        if not span.pieces:
            ends[span.span_id] = span.span_id, ""
            continue
        # Only i2b2's own section times are admissions and discharges.
        tag = _TAGS[span.kind if native or span.kind == EVENT else TIMEX3]
        (start, end), number = span.bounds, len(elements[tag])
        name, quoted = span.span_id if native else f"{tag[0]}{number}", text[start:end]
        ends[span.span_id] = name, quoted
        place = {"id": name, "start": start, "end": end, "text": quoted}
        elements[tag].append(place | _their_attributes(tag, span))
    for source, label, target, link in document.relations():
        if source in ends and target in ends:
            elements["TLINK"].append(
                {
                    "id": link.link_id if native else f"TL{len(elements['TLINK'])}",
                    **dict(zip(("fromID", "fromText"), ends[source], strict=True)),
                    **dict(zip(("toID", "toText"), ends[target], strict=True)),
                    "type": link.source_label or labels.coarsen(label, labels.I2B2_LABELS),
                }
            )
    for tag, group in elements.items():
        for attributes in group:
            written = (f'{name}="{_quoted(value)}"' for name, value in attributes.items())
            yield f"<{tag} {' '.join(written)} />"


def _their_attributes(tag: str, span: Span) -> dict[str, object]:
    values = {**span.attributes, **({"value": span.value} if span.value else {})}
    if tag == "EVENT" and values.get("type") not in _EVENT_TYPES:
        values.pop("type", None)
    return {
        theirs: _THEIR_VALUES.get(values[ours], values[ours])
        if ours in values
        else _DEFAULTS.get(tag, {}).get(theirs, "")
        for theirs, ours in _ATTRIBUTES[tag].items()
    }


def _quoted(value: object) -> str:
    return escape(re.sub(r"\s", " ", writable(str(value))), {'"': "&quot;"})
