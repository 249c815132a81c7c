"""Anafora XML of any schema: entities and relations with properties."""

import re
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.corpora.safe_xml import parse_xml, writable


class Annotation(NamedTuple):
    """An entity, or a relation, whose `pieces` are None. Unreadable offsets give no pieces."""

    annotation_id: str
    type: str
    pieces: list[tuple[int, int]] | None
    properties: dict[str, str]


class AnaforaFile(NamedTuple):
    """`unadjudicated` holds the annotators' own work in a file that also has an adjudication."""

    info: dict[str, str]
    annotations: list[Annotation]
    unadjudicated: list[Annotation]


def read_anafora(content: bytes) -> AnaforaFile:
    root = parse_xml(content)
    if root.tag != "data":
        raise TdgError("the XML is not Anafora's: its root is not <data>")
    info = _children(root.find("info"))
    annotations, adjudicated = (
        [_annotation(element) for element in root.iterfind(f"{part}/*")]
        for part in ("annotations", "adjudication")
    )
    if not adjudicated:
        return AnaforaFile(info, annotations, [])
    gold = [each for each in annotations if each.annotation_id.endswith("@gold")]
    others = [each for each in annotations if not each.annotation_id.endswith("@gold")]
    return AnaforaFile(info, [*gold, *adjudicated], others)


def _annotation(element: Element) -> Annotation:
    fields, pieces = _children(element), None
    if element.tag == "entity":
        written = "".join(fields.get("span", "").split())
        readable = re.fullmatch(r"\d{1,10},\d{1,10}(;\d{1,10},\d{1,10})*;?", written)
        pieces = [(int(a), int(b)) for a, b in re.findall(r"(\d+),(\d+)", written) if readable]
    properties = _children(element.find("properties"))
    return Annotation(fields.get("id", ""), fields.get("type", ""), pieces, properties)


def _children(parent: Element | None) -> dict[str, str]:
    children = () if parent is None else parent
    return {child.tag: value for child in children if (value := (child.text or "").strip())}


def write_anafora(info: dict[str, str], annotations: list[Annotation]) -> bytes:
    """Write annotations of THYME's schema."""
    root = Element("data")
    _add_children(SubElement(root, "info"), {"progress": "completed", **info})
    SubElement(root, "schema", path="./", protocol="file").text = "temporal-schema.xml"
    parent = SubElement(root, "annotations")
    for annotation_id, kind, pieces, properties in annotations:
        element = SubElement(parent, "relation" if pieces is None else "entity")
        span = {} if pieces is None else {"span": ";".join(f"{a},{b}" for a, b in pieces)}
        group = "TemporalRelations" if pieces is None else "TemporalEntities"
        _add_children(element, {"id": annotation_id, **span, "type": kind, "parentsType": group})
        _add_children(SubElement(element, "properties"), properties)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _add_children(parent: Element, values: dict[str, str]) -> None:
    for tag, value in values.items():
        SubElement(parent, tag).text = writable(value)
