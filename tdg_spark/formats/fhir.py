"""A note from a FHIR R4 DocumentReference."""

import base64
from email.message import Message
from typing import Any

from tdg_spark.formats.raw_notes import NOT_A_NOTE, RawNote


def unbundle(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A Bundle's resources, or else the record itself."""
    entries = record.get("entry") if record.get("resourceType") == "Bundle" else None
    if not isinstance(entries, list):
        return [record]
    resources = (entry.get("resource") for entry in entries if isinstance(entry, dict))
    return [resource for resource in resources if _string(resource, "resourceType") and resource]


def read_resource(resource: dict[str, Any]) -> RawNote:
    """Read the first plain-text attachment.

    `superseded` does not drop a note: bulk exports give it to notes that nothing replaces.
    A note entered in error is read as empty, which removes the rows that it had.
    """
    if resource["resourceType"] != "DocumentReference":
        return RawNote(problem=NOT_A_NOTE)
    note = RawNote(_string(resource, "id"), _patient(_string(resource, "subject", "reference")))
    if "entered-in-error" in (resource.get("status"), resource.get("docStatus")):
        return note._replace(text="")
    contents = resource.get("content")
    for content in contents if isinstance(contents, list) else ():
        header, data = Message(), _string(content, "attachment", "data")
        header["content-type"] = _string(content, "attachment", "contentType") or "no/type"
        if data is None or header.get_content_type() != "text/plain":
            continue
        try:
            raw = base64.b64decode("".join(data.split()), validate=True)
            text = raw.decode(header.get_content_charset("utf-8"))
        except (ValueError, LookupError):
            return note._replace(problem="the attachment is not base64 of text in its charset")
        date = (
            _string(resource, "date")
            or _string(content, "attachment", "creation")
            or _string(resource, "context", "period", "start")
        )
        return note._replace(note_date=date, text=text)
    return note._replace(problem="the DocumentReference has no inline text/plain attachment")


def _string(value: object, *path: str) -> str | None:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def _patient(reference: str | None) -> str | None:
    if reference is None:
        return None
    return reference.split("/_history/")[0].rpartition("Patient/")[2].removeprefix("urn:uuid:")
