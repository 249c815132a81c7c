"""A document's id as the name of its files, and back."""

import hashlib
import re
from urllib.parse import quote, unquote

_LONGEST = 190
"""File systems allow 255 bytes, and Anafora adds a schema, an annotator and a status."""
_HASH_CHARS = 16


def file_name(doc_id: str) -> str:
    """One harmless file name. Anafora takes a dot for its end. A long id ends in its hash."""
    name = quote(doc_id, safe=" ").replace(".", "%2E")
    if len(name) <= _LONGEST:
        return name
    start = re.sub(r"%.?$", "", name[: _LONGEST - _HASH_CHARS - 1])
    return f"{start}~{hashlib.sha256(doc_id.encode()).hexdigest()[:_HASH_CHARS]}"


def exported_id(name: str, stated: str | None) -> str:
    """The id that an exported file states. A renamed copy is another document."""
    is_its_own = stated is not None and (stated == unquote(name) or file_name(stated) == name)
    return stated if stated is not None and is_its_own else name
