"""XML as a tree. Entities are never resolved, and no error quotes the text."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from tdg_spark.core.errors import TdgError


def read_tree(content: bytes | str) -> Element:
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
