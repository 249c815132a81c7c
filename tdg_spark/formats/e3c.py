"""The events and times of an E3C document, in WebAnno XMI (Magnini et al. 2020)."""

import datetime
from itertools import accumulate
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import EVENT, TIMEX3, Kind
from tdg_spark.core.records import Document, Span

_ID = "{http://www.omg.org/XMI}id"
_ATTRIBUTES: dict[Kind, dict[str, str]] = {
    EVENT: {"docTimeRel": "doc_time_rel", "polarity": "polarity", "contextualModality": "modality"},
    TIMEX3: {"timex3Class": "class"},
}


def read_e3c(doc_id: str, content: bytes) -> Document:
    """Read the text, the date and the spans. The file's UTF-16 offsets become code points."""
    try:
        root = ElementTree.fromstring(content)
    except (ParseError, DefusedXmlException):
        raise TdgError(f"{doc_id} is not well-formed XML, or declares entities.") from None
    sofa, metadata = root.find("{*}Sofa"), root.find("{*}METADATA")
    if sofa is None:
        raise TdgError(f"{doc_id} is not WebAnno XMI: it has no Sofa element.")
    text = sofa.get("sofaString", "")
    units = accumulate((1 + (ord(char) > 0xFFFF) for char in text), initial=0)
    offsets = {str(unit): point for point, unit in enumerate(units)}
    spans = []
    for kind, names in _ATTRIBUTES.items():
        for element in root.iterfind(f"{{*}}{kind}"):
            span_id = f"{kind}-{element.get(_ID)}"
            start, end = offsets.get(element.get("begin", "")), offsets.get(element.get("end", ""))
            if start is None or end is None:
                raise TdgError(f"{doc_id}: the offsets of {span_id} are not in the text.")
            attributes = {names[key]: value for key, value in element.items() if key in names}
            spans.append(Span(span_id, kind, start, end, text[start:end], attributes))
    date = _date(None if metadata is None else metadata.get("docTime"))
    return Document(doc_id, text, date, tuple(sorted(spans, key=lambda span: span.bounds)))


def _date(written: str | None) -> datetime.date | None:
    """None for a date that is missing or is not a whole day."""
    try:
        return datetime.date.fromisoformat(written or "")
    except ValueError:
        return None
