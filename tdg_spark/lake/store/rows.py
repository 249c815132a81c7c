"""Records to rows and back. A row is a dict, as Spark, Arrow and JSON can all give one."""

import dataclasses
from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.records import Edge, Link, Sentence, Span

_LISTS = {"spans": Span, "edges": Edge, "tlinks": Link, "alinks": Link, "sentences": Sentence}
_Row = Mapping[str, Any]


def as_row(record: object) -> dict[str, Any]:
    """As `dataclasses.asdict`, without its deep copy of every value."""
    row = {name: getattr(record, name) for name in record.__slots__}  # type: ignore[attr-defined]
    for name, value in row.items():
        if isinstance(value, tuple) and value and dataclasses.is_dataclass(value[0]):
            row[name] = _as_rows(value)
    return row


def _as_rows(items: tuple[Any, ...]) -> list[dict[str, Any]]:
    """Of records of one kind, which hold no others."""
    names = items[0].__slots__
    return [dict(zip(names, values, strict=True)) for values in map(attrgetter(*names), items)]


def corpus_document(row: _Row) -> Document:
    """From a row of `corpus/documents`."""
    plain = ("patient_id", "split", "source_format", "links_annotated", "header")
    return Document(
        row["doc_id"],
        row["text"],
        row["note_date"],
        unannotated=_ranges(row["unannotated"]),
        **{name: row[name] for name in plain},
        **records(row["annotations"]),
    )


def parsed_document(row: _Row) -> Document:
    """From a row of `parsed/notes`. Its links are its parser's own, or else its graph's."""
    note = Document(row["note_id"], row["text"], row["note_date"], patient_id=row["patient_id"])
    parsed = dataclasses.replace(note, **records(row["parse"]))
    return parsed.with_links(parsed.spans, Graph(parsed.edges, parsed.tlinks))


def records(nested: _Row) -> dict[str, Any]:
    """The lists of a parse or of a document's annotations, by their names in a Document."""
    return {
        name: tuple(record(**_fields(item)) for item in nested[name])
        for name, record in _LISTS.items()
        if name in nested
    }


def _fields(item: _Row) -> _Row:
    return {**item, "fragments": _ranges(item["fragments"])} if "fragments" in item else item


def _ranges(items: list[_Row]) -> tuple[tuple[int, int], ...]:
    return tuple((item["start_char"], item["end_char"]) for item in items)
