"""The columns of the `parsed/` tables. docs/tables.md says what they mean."""

from pyspark.sql.types import (
    ArrayType,
    BooleanType,
    DataType,
    DateType,
    DoubleType,
    IntegerType,
    MapType,
    StringType,
    StructField,
    StructType,
)

_STRING, _INT, _DATE = StringType(), IntegerType(), DateType()
_DOUBLE, _BOOLEAN = DoubleType(), BooleanType()


def _struct(*parts: StructType, **fields: DataType) -> StructType:
    inherited = [field for part in parts for field in part]
    return StructType([*inherited, *(StructField(name, kind) for name, kind in fields.items())])


_OFFSETS = _struct(start_char=_INT, end_char=_INT)
_SENTENCE = _struct(_OFFSETS, section=_STRING)
_SPAN = _struct(
    _struct(span_id=_STRING, kind=_STRING),
    _OFFSETS,
    text=_STRING,
    attributes=MapType(_STRING, _STRING),
    confidence=_DOUBLE,
    value=_STRING,
    earliest=_DATE,
    latest=_DATE,
)
_EDGE = _struct(
    child_id=_STRING,
    slot=_STRING,
    parent_id=_STRING,
    label=_STRING,
    confidence=_DOUBLE,
    contradicted=_BOOLEAN,
)
_EVENT = _struct(
    _struct(span_id=_STRING),
    _OFFSETS,
    event=_STRING,
    earliest=_DATE,
    latest=_DATE,
    end_earliest=_DATE,
    end_latest=_DATE,
    factual=_BOOLEAN,
    polarity=_STRING,
    modality=_STRING,
    experiencer=_STRING,
    doc_time_rel=_STRING,
    section=_STRING,
    sentence=_STRING,
    confidence=_DOUBLE,
)
PARSE = _struct(
    sentences=ArrayType(_SENTENCE),
    spans=ArrayType(_SPAN),
    edges=ArrayType(_EDGE),
    timeline=ArrayType(_EVENT),
)
RESULT = _struct(parse=PARSE, problem=_STRING)
"""What the UDF returns."""

RAW_NOTE = _struct(
    note_id=_STRING,
    patient_id=_STRING,
    note_date=_STRING,
    text=_STRING,
    problem=_STRING,
    origin=_STRING,
)
"""What every source gives."""

KEYS = _struct(run_id=_STRING, note_key=_STRING, patient_key=_STRING)
"""The only columns with statistics in Delta's log."""

_IDS = _struct(note_id=_STRING, patient_id=_STRING)
NOTE_HEAD = _struct(_IDS, note_date=_DATE)

NOTES = _struct(
    NOTE_HEAD, _struct(text=_STRING, content_hash=_STRING, model=_STRING, parse=PARSE), KEYS
)
REJECTS = _struct(_IDS, _struct(reason=_STRING, origin=_STRING), KEYS)
DERIVED = {
    "spans": _struct(NOTE_HEAD, _SPAN, KEYS),
    "edges": _struct(NOTE_HEAD, _EDGE, KEYS),
    "timeline": _struct(NOTE_HEAD, _EVENT, KEYS),
}
"""The tables that each hold one of the parse's lists, a row an item."""
