"""A corpus's XML within its limit, and text that XML can hold."""

import re
from xml.etree.ElementTree import Element

from tdg_spark.core.limits import CORPUS_FILE_BYTES
from tdg_spark.formats.notes.xml_tree import read_tree

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_xml(content: bytes | str) -> Element:
    CORPUS_FILE_BYTES.check(len(content))
    return read_tree(content)


def writable(text: str) -> str:
    """The text with a space for each character that XML forbids, so that offsets hold."""
    return _NOT_IN_XML.sub(" ", text)
