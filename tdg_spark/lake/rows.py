"""Records to Spark's rows and back."""

import dataclasses
from typing import Any

from pyspark.sql import Row

from tdg_spark.core.documents import Document, Link
from tdg_spark.core.records import Edge, Sentence, Span

_LISTS = {"spans": Span, "edges": Edge, "tlinks": Link, "alinks": Link, "sentences": Sentence}


def as_row(record: object) -> dict[str, Any]:
    """As `dataclasses.asdict`, without its deep copy of every value."""
    row = {name: getattr(record, name) for name in record.__slots__}  # type: ignore[attr-defined]
    for name, value in row.items():
        if isinstance(value, tuple) and value and dataclasses.is_dataclass(value[0]):
            row[name] = [as_row(item) for item in value]
    return row


def corpus_document(row: Row) -> Document:
    """From a row of `corpus/documents`."""
    plain = ("patient_id", "split", "source_format", "links_annotated", "header")
    return Document(
        row.doc_id,
        row.text,
        row.note_date,
        unannotated=tuple(map(tuple, row.unannotated)),
        **{name: row[name] for name in plain},
        **_lists(row.annotations),
    )


def parsed_document(row: Row) -> Document:
    """From a row of `parsed/notes`. Its links are those that its graph states."""
    note = Document(row.note_id, row.text, row.note_date, patient_id=row.patient_id)
    parsed = dataclasses.replace(note, **_lists(row.parse))
    return parsed.with_graph(parsed.spans, parsed.edges)


def _lists(nested: Row) -> dict[str, Any]:
    return {
        name: tuple(record(**_fields(item)) for item in nested[name])
        for name, record in _LISTS.items()
        if name in nested
    }


def _fields(item: Row) -> dict[str, Any]:
    fields = item.asDict()
    if "fragments" in fields:
        fields["fragments"] = tuple(map(tuple, fields["fragments"]))
    return fields
