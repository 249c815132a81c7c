"""An attachment's bytes as text, by its content type."""

import base64
from email.message import Message

import webencodings

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.html_text import declared_charset, html_to_text
from tdg_spark.formats.notes.rtf_text import has_rtf, rtf_to_text

PLAIN = "text/plain"
_HTML = ("text/html", "application/xhtml+xml")
_RTF = ("text/rtf", "application/rtf", "application/x-rtf")
XML = ("application/xml", "text/xml", "application/hl7-v3+xml", "application/cda+xml")
MEDIA_TYPES = (PLAIN, *_HTML, *_RTF, *XML)
"""Those that can be read, the best first."""

_NOT_BASE64 = "the attachment is not base64"
_NOT_TEXT = "the attachment is not text in its charset"


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def from_base64(data: str) -> bytes:
    try:
        return base64.b64decode("".join(data.split()), validate=True)
    except ValueError:
        raise TdgError(_NOT_BASE64) from None


def attachment_text(raw: bytes, content_type: str) -> str:
    """HTML and RTF become plain text. XML is only decoded."""
    header = Message()
    header["content-type"] = " ".join(content_type.split())
    kind, charset = media_type(content_type), header.get_content_charset()
    if kind in _RTF:  # Its bytes are ASCII but for pictures, whose lengths count bytes.
        charset = charset or (None if _is_utf8(raw) else "windows-1252")
    elif kind != PLAIN:
        charset = charset or declared_charset(raw)
    text = _decode(raw, charset)
    if has_rtf(text) and kind not in XML:
        return rtf_to_text(text)
    return html_to_text(text) if kind in _HTML else text


def _is_utf8(raw: bytes) -> bool:
    return raw.decode(errors="ignore").encode() == raw


def _decode(raw: bytes, charset: str | None) -> str:
    """As a browser does, which lets a byte-order mark win; but strictly, and ASCII as UTF-8."""
    label = "utf-8" if charset in (None, "", "ascii", "us-ascii") else str(charset)
    try:
        if webencodings.lookup(label) is None:
            return raw.decode(label)
        return webencodings.decode(raw, label, errors="strict")[0]
    except (ValueError, LookupError):
        raise TdgError(_NOT_TEXT) from None
