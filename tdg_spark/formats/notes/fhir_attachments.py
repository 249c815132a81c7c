"""A DocumentReference's text, from the best of its attachments that can be read."""

from collections.abc import Mapping
from typing import NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import NOTE_CHARS
from tdg_spark.formats.notes.attachments import (
    MEDIA_TYPES,
    XML,
    attachment_text,
    from_base64,
    media_type,
)
from tdg_spark.formats.notes.ccda import is_ccda
from tdg_spark.formats.notes.fhir_export import Binary, Export, as_binary
from tdg_spark.formats.notes.fhir_json import Resource, items, referenced_id, string
from tdg_spark.formats.notes.rich_text import plain_text

_NO_ATTACHMENT = "the DocumentReference has no plain-text, HTML, RTF or C-CDA attachment"
_NOT_IN_EXPORT = "the attachment's url is no Binary or file in the export, and is never fetched"


class Content(NamedTuple):
    """`creation` is the attachment's."""

    text: str | None = None
    creation: str | None = None
    problem: str | None = None


class _Unsupported(Exception):
    """An attachment turns out to be of a type that is not read."""


def best_content(
    resource: Resource, bundled: Mapping[str, Resource], export: Export | None
) -> Content:
    """The attachments are forms of one text. `bundled` has the Bundle's Binary resources by URL."""
    contained = {f"#{string(it, 'id')}": it for it in items(resource, "contained")}
    ranked = [
        ((*MEDIA_TYPES, "").index(kind), attachment)
        for content in items(resource, "content")
        if isinstance(attachment := content.get("attachment"), dict)
        and (kind := media_type(string(attachment, "contentType"))) in (*MEDIA_TYPES, "")
    ]
    problem = blank = None
    for _, attachment in sorted(ranked, key=lambda each: each[0]):
        url = string(attachment, "url") or ""
        nearby = contained.get(url) or bundled.get(url) or bundled.get(_binary_id(url) or "")
        try:
            found = Content(_text(attachment, nearby, export), string(attachment, "creation"))
        except _Unsupported:
            continue
        except TdgError as error:
            problem = problem or str(error)
            continue
        if found.text and found.text.strip():
            return found
        blank = blank or found
    return blank if blank and not problem else Content(problem=problem or _NO_ATTACHMENT)


def _text(attachment: Resource, nearby: Resource | None, export: Export | None) -> str:
    content_type, raw = _content(attachment, nearby, export)
    kind = media_type(content_type)
    if kind not in MEDIA_TYPES:
        raise _Unsupported
    text = attachment_text(raw, content_type or "")
    if kind in XML and not is_ccda(text):
        raise _Unsupported
    text = plain_text(text)
    NOTE_CHARS.check(len(text))
    return text


def _content(
    attachment: Resource, nearby: Resource | None, export: Export | None
) -> tuple[str | None, bytes]:
    content_type, data, url = (string(attachment, key) for key in ("contentType", "data", "url"))
    if data or (data is not None and not url):
        return content_type, from_base64(data)
    if not url:
        raise _Unsupported
    binary = as_binary(nearby) if nearby else _exported(url, export)
    if binary is None:
        raw = export.file(url) if export else None
        if raw is None:
            raise TdgError(_NOT_IN_EXPORT)
        return content_type, raw
    if binary.data is None:
        raise _Unsupported
    # The Binary knows its own bytes, but the attachment may add their charset.
    is_same = media_type(binary.content_type) in ("", media_type(content_type))
    adds_charset = is_same and ";" not in (binary.content_type or "")
    return content_type if adds_charset else binary.content_type, from_base64(binary.data)


def _exported(url: str, export: Export | None) -> Binary | None:
    binary_id = _binary_id(url)
    return export.binary(binary_id) if export and binary_id else None


def _binary_id(url: str) -> str | None:
    return referenced_id(url, "Binary")
