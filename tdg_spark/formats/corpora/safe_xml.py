"""XML without entities, and text that XML can hold."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import CORPUS_FILE_BYTES

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_xml(content: bytes | str) -> Element:
    CORPUS_FILE_BYTES.check(len(content))
    try:
        return ElementTree.fromstring(content)
    except ParseError as error:
        raise TdgError(f"the XML is malformed at line {error.position[0]}") from None
    except DefusedXmlException:
        raise TdgError("the XML declares entities, which are never resolved") from None
    except (ValueError, LookupError):
        raise TdgError(
            "the XML declares an encoding that cannot be read: save it as UTF-8"
        ) from None


def writable(text: str) -> str:
    """The text with a space for each character that XML forbids, so that offsets hold."""
    return _NOT_IN_XML.sub(" ", text)
