"""A text that may be RTF, HTML or a C-CDA document, as plain text."""

from tdg_spark.formats.notes.ccda import CCDA_HINT, ccda_to_text, is_ccda
from tdg_spark.formats.notes.html_tags import (
    ENTITY_HINT,
    TAG_HINT,
    has_tags,
    is_page,
    without_entities,
)
from tdg_spark.formats.notes.html_text import html_to_text
from tdg_spark.formats.notes.rtf_text import RTF_HINT, has_rtf, rtf_to_text

MARKUP = "|".join((RTF_HINT, CCDA_HINT, TAG_HINT, ENTITY_HINT))
"""Found in every text that `plain_text` changes. Java and Python read it alike."""

_LAYERS = 4
"""Exports escape markup that is escaped already."""


def plain_text(text: str) -> str:
    """Plain text comes back as it is. Raises TdgError for markup that cannot be read."""
    for _ in range(_LAYERS):
        text, before = _without_a_layer(text), text
        if text == before:
            break
    return text


def _without_a_layer(text: str) -> str:
    if is_ccda(text):
        return ccda_to_text(text)
    if has_rtf(text):
        return rtf_to_text(text)
    if has_tags(text):
        return html_to_text(text, keep_lines=not is_page(text))
    return without_entities(text)
