"""Notes from FHIR R4 DocumentReference resources."""

import base64
import re
from collections.abc import Iterator
from email.message import Message
from typing import Any, NamedTuple

import webencodings

from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.html_text import declared_charset, html_to_text
from tdg_spark.formats.notes.raw_notes import RawNote

_PLAIN = "text/plain"
_MEDIA_TYPES = (_PLAIN, "text/html", "application/xhtml+xml")
"""Those that can be read, the best first."""
_DOCUMENT = re.compile(r"(?:.*/)?DocumentReference/([^/]+)(?:/_history/[^/]+)?/?|urn:uuid:(.+)")
_NO_ATTACHMENT = "the DocumentReference has no inline plain-text or HTML attachment"
_BAD_ATTACHMENT = "the attachment is not base64 of text or HTML in its charset"

_Resource = dict[str, Any]


class _Attachment(NamedTuple):
    media_type: str
    charset: str | None
    data: str
    creation: str | None


def read_record(record: _Resource) -> Iterator[RawNote]:
    """The notes of a resource or a Bundle, each followed by a row for every note it replaces."""
    entries = _entries(record)
    ids = {url: note_id for url, note_id, _ in entries if url and note_id}
    for _, note_id, resource in entries:
        if resource["resourceType"] != "DocumentReference":
            yield RawNote(kind=RowStatus.NOT_A_NOTE)
            continue
        note = _note(note_id, resource)
        yield note
        targets = {ids.get(each) or _document_id(each) for each in _replaced(resource)}
        for target in sorted(filter(None, targets - {note_id})):
            yield RawNote(note_id, note.patient_id, kind=RowStatus.REPLACEMENT, replaces=target)


def _entries(record: _Resource) -> list[tuple[str | None, str | None, _Resource]]:
    """Each resource with its URL and id. In a transaction it may have only the URL."""
    if record["resourceType"] != "Bundle" or not _items(record, "entry"):
        return [(None, _string(record, "id"), record)]
    return [
        (url, _string(entry, "resource", "id") or _document_id(url or ""), entry["resource"])
        for entry in _items(record, "entry")
        if _string(entry, "resource", "resourceType")
        for url in [_string(entry, "fullUrl")]
    ]


def _note(note_id: str | None, resource: _Resource) -> RawNote:
    """A document's attachments are forms of one text, so the best that can be read is taken.

    `superseded` does not drop a note: bulk exports give it to notes that nothing replaces.
    """
    note = RawNote(note_id, _patient(_string(resource, "subject", "reference")))
    if "entered-in-error" in (resource.get("status"), resource.get("docStatus")):
        return note._replace(kind=RowStatus.WITHDRAWN)
    problem, blank = _NO_ATTACHMENT, None
    for attachment in sorted(_attachments(resource), key=lambda each: _MEDIA_TYPES.index(each[0])):
        try:
            text = _text(attachment)
        except (ValueError, LookupError):
            problem = _BAD_ATTACHMENT
            continue
        date = (
            _string(resource, "date")
            or attachment.creation
            or _string(resource, "context", "period", "start")
        )
        found = note._replace(note_date=date, text=text)
        if text.strip():
            return found
        blank = blank or found
    return blank if blank and problem == _NO_ATTACHMENT else note._replace(problem=problem)


def _attachments(resource: _Resource) -> Iterator[_Attachment]:
    for content in _items(resource, "content"):
        content_type, data, creation = (
            _string(content, "attachment", name) for name in ("contentType", "data", "creation")
        )
        header = Message()
        header["content-type"] = " ".join((content_type or "").split())
        # `get_content_type` would call a missing or malformed type plain text.
        media_type = (content_type or "").partition(";")[0].strip().lower()
        if data is not None and media_type in _MEDIA_TYPES:
            yield _Attachment(media_type, header.get_content_charset(), data, creation)


def _text(attachment: _Attachment) -> str:
    raw = base64.b64decode("".join(attachment.data.split()), validate=True)
    if attachment.media_type == _PLAIN:
        return _decode(raw, attachment.charset)
    return html_to_text(_decode(raw, attachment.charset or declared_charset(raw)))


def _decode(raw: bytes, charset: str | None) -> str:
    """As a browser does, which lets a byte-order mark win; but strictly, and ASCII as UTF-8."""
    label = "utf-8" if charset in (None, "", "ascii", "us-ascii") else str(charset)
    if webencodings.lookup(label) is None:
        return raw.decode(label)
    return webencodings.decode(raw, label, errors="strict")[0]


def _replaced(resource: _Resource) -> Iterator[str]:
    """The references to what a resource replaces. From R5 on, the code is a CodeableConcept."""
    for relation in _items(resource, "relatesTo"):
        codes = [relation, *_items(relation.get("code"), "coding")]
        reference = _string(relation, "target", "reference")
        if reference and any(each.get("code") == "replaces" for each in codes):
            yield reference.strip()


def _document_id(reference: str) -> str | None:
    found = _DOCUMENT.fullmatch(reference)
    return (found[1] or found[2]) if found else None


def _items(value: object, key: str) -> list[_Resource]:
    items = value.get(key) if isinstance(value, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _string(value: object, *path: str) -> str | None:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def _patient(reference: str | None) -> str | None:
    if reference is None:
        return None
    return reference.split("/_history/")[0].rpartition("Patient/")[2].removeprefix("urn:uuid:")
