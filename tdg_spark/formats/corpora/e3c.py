"""E3C (Magnini et al. 2020), in WebAnno XMI."""

from collections.abc import Iterator
from itertools import accumulate
from xml.etree.ElementTree import Element

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import CONTAINS, EVENT, INVERSE, TIMEX3
from tdg_spark.core.limits import NOTE_CHARS
from tdg_spark.core.records import Link
from tdg_spark.formats.corpora.safe_xml import parse_xml
from tdg_spark.formats.corpora.validation import LoadedDocument, checked, iso_date, make_span

_ID = "{http://www.omg.org/XMI}id"
_OUR_NAMES = {
    "docTimeRel": "doc_time_rel",
    "contextualModality": "modality",
    "contextualAspect": "aspect",
    "eventType": "type",
    "timex3Class": "class",
}
_NOT_ATTRIBUTES = {_ID, "sofa", "begin", "end", "TLINK", "ALINK", "timexLink"}
_TLINKS = (("TLINK", "EVENTTLINKLink"), ("timexLink", "TIMEX3TimexLinkLink"))
_ALINKS = (("ALINK", "EVENTALINKLink"),)


def read_e3c(doc_id: str, content: bytes) -> LoadedDocument:
    """The file's UTF-16 offsets become code points. Each case report is its own patient."""
    root = parse_xml(content)
    sofa, metadata = root.find("{*}Sofa"), root.find("{*}METADATA")
    if sofa is None:
        raise TdgError("the XML is not WebAnno XMI: it has no Sofa element")
    text = sofa.get("sofaString", "")
    NOTE_CHARS.check(len(text))
    units = accumulate((1 + (ord(char) > 0xFFFF) for char in text), initial=0)
    offsets = {str(unit): point for point, unit in enumerate(units)}
    spans, owners = [], {}
    for kind in (EVENT, TIMEX3):
        for element in root.iterfind(f"{{*}}{kind}"):
            span_id = f"{kind}-{element.get(_ID)}"
            start, end = (offsets.get(element.get(key, ""), -1) for key in ("begin", "end"))
            spans.append(make_span(span_id, kind, [(start, end)], _attributes(element)))
            owners[span_id] = element
    document = Document(
        doc_id=doc_id,
        text=text,
        date=iso_date(None if metadata is None else metadata.get("docTime")),
        spans=tuple(spans),
        tlinks=tuple(_links(root, owners, _TLINKS)),
        alinks=tuple(_links(root, owners, _ALINKS)),
        patient_id=doc_id,
        source_format="e3c",
    )
    return checked(document)


def _attributes(element: Element) -> dict[str, str]:
    return {
        _OUR_NAMES.get(name, name): INVERSE[CONTAINS] if value == "IS-CONTAINED" else value
        for name, value in element.items()
        if name not in _NOT_ATTRIBUTES and value
    }


def _links(
    root: Element, owners: dict[str, Element], kinds: tuple[tuple[str, str], ...]
) -> Iterator[Link]:
    """A span lists its link elements, and is their source. Ids repeat across element types."""
    for attribute, tag in kinds:
        elements = {element.get(_ID): element for element in root.iterfind(f"{{*}}{tag}")}
        for source, owner in owners.items():
            for link_id in owner.get(attribute, "").split():
                element = elements.get(link_id, Element(tag))
                written = element.get("target")
                names = (f"{kind}-{written}" for kind in (EVENT, TIMEX3))
                target = next((name for name in names if name in owners), written)
                yield Link(f"{attribute}-{link_id}", source, target, element.get("role"))
