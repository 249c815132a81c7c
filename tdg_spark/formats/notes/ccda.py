"""A note from a C-CDA document: its sections' narrative, its patient and its date."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.attachments import (
    MEDIA_TYPES,
    PLAIN,
    XML,
    attachment_text,
    from_base64,
    media_type,
)
from tdg_spark.formats.notes.html_text import html_to_text
from tdg_spark.formats.notes.raw_notes import RawNote
from tdg_spark.formats.notes.xml_tree import read_tree

CCDA_HINT = r"[<:]ClinicalDocument[\s>]"

_ROOT = re.compile(
    r"[\s\ufeff]*+(?:(?><\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)\s*+)*+"
    r"<(?:\w+:)?ClinicalDocument[\s>]",
    re.S,
)
_AS_HTML = {"paragraph": "p", "list": "ul", "item": "li", "footnote": "div"} | {
    name: name for name in ("table", "tr", "td", "th", "caption", "br", "sup")
}
_SOCIAL_SECURITY = "2.16.840.1.113883.4.1"
_NO_NARRATIVE = "the C-CDA document has no narrative, or only a scan or a link"


def is_ccda(text: str) -> bool:
    """Whether the text is XML with a ClinicalDocument at its root. Its start is enough."""
    return _ROOT.match(text) is not None


def read_ccda(name: str, text: str) -> RawNote:
    """The note has its file's name as its id. A document that cannot be read is a reject."""
    note = RawNote(re.sub(r"(?i)\.(?:xml|c?cda)(?:\.gz)?$", "", name))
    try:
        document = _parse(text)
        note = note._replace(patient_id=_patient(document), note_date=_date(document))
        return note._replace(text=_narrative(document))
    except TdgError as error:
        return note._replace(problem=str(error))


def ccda_to_text(text: str) -> str:
    return _narrative(_parse(text))


def _parse(text: str) -> Element:
    return read_tree(text.lstrip("\ufeff \t\r\n").rstrip("\0"))


def _patient(document: Element) -> str | None:
    """The first id that is known and is no Social Security number."""
    roles = document.findall("{*}recordTarget/{*}patientRole")
    if len(roles) > 1:
        raise TdgError("the C-CDA document is about more than one patient")
    ids = [
        each
        for role in roles
        for each in role.iterfind("{*}id")
        if not each.get("nullFlavor") and each.get("root") != _SOCIAL_SECURITY
    ]
    # A root alone that is an OID mostly names the hospital, and would join its patients.
    uuids = (root for each in ids if "-" in (root := each.get("root", "")))
    return next(filter(None, (each.get("extension") for each in ids)), next(uuids, None))


def _date(document: Element) -> str | None:
    time = document.find("{*}effectiveTime")
    written = None if time is None else time.get("value")
    return written and re.sub(r"^(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", written.strip())


def _narrative(document: Element) -> str:
    body = document.find("{*}component/{*}nonXMLBody/{*}text")
    sections = document.iterfind("{*}component/{*}structuredBody//{*}section")
    try:
        text = "\n\n".join(filter(None, map(_section, sections))) if body is None else _body(body)
    except RecursionError:
        raise TdgError("the C-CDA document is nested too deeply") from None
    if not text.strip():
        raise TdgError(_NO_NARRATIVE)
    return text


def _body(body: Element) -> str:
    """Of an unstructured document."""
    kind, content = media_type(body.get("mediaType", PLAIN)), "".join(body.itertext())
    if kind not in MEDIA_TYPES or kind in XML or body.get("compression"):
        raise TdgError(_NO_NARRATIVE)
    if body.get("representation") == "B64":
        return attachment_text(from_base64(content), f"{kind}; charset={body.get('charset', '')}")
    return attachment_text(content.encode(), f"{kind}; charset=utf-8").strip()


def _section(section: Element) -> str:
    """Its title as a heading, and its text. One with no elements has only its own line ends."""
    title = " ".join(section.findtext("{*}title", "").split()).rstrip(":")
    block = section.find("{*}text")
    text = "" if block is None else html_to_text("".join(_html(block)), keep_lines=not len(block))
    return "\n".join(filter(None, [title and f"{title}:", text]))


def _html(element: Element) -> Iterator[str]:
    if element.get("revised") == "delete":
        return
    name = _AS_HTML.get(element.tag.rpartition("}")[2], "span")
    yield f"<{name}>{html.escape(element.text or '')}"
    for child in element:
        yield from _html(child)
        yield html.escape(child.tail or "")
    yield f"</{name}>"
