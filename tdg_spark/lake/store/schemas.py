"""The columns of a lake's tables. docs/tables.md says what they mean."""

from pyspark.sql.types import (
    ArrayType,
    BooleanType,
    DataType,
    DateType,
    DoubleType,
    IntegerType,
    LongType,
    MapType,
    StringType,
    StructField,
    StructType,
    TimestampType,
)

_STRING, _INT, _DATE = StringType(), IntegerType(), DateType()
_DOUBLE, _BOOLEAN = DoubleType(), BooleanType()
_KEPT = MapType(_STRING, _STRING)


def _struct(*parts: StructType, **fields: DataType) -> StructType:
    inherited = [field for part in parts for field in part]
    return StructType([*inherited, *(StructField(name, kind) for name, kind in fields.items())])


def paths(kind: DataType) -> set[tuple[str, ...]]:
    """The names that lead to each field, at any depth."""
    if isinstance(kind, ArrayType):
        return paths(kind.elementType)
    if isinstance(kind, StructType):
        return {(field.name, *rest) for field in kind for rest in paths(field.dataType)}
    return {()}


_OFFSETS = _struct(start_char=_INT, end_char=_INT)
_SENTENCE = _struct(_OFFSETS, section=_STRING)
_MENTION = _struct(
    _struct(span_id=_STRING, kind=_STRING),
    _OFFSETS,
    text=_STRING,
    attributes=MapType(_STRING, _STRING),
)
_SLOT = _struct(child_id=_STRING, slot=_STRING, parent_id=_STRING, label=_STRING)
_LINK = _struct(link_id=_STRING, source_id=_STRING, target_id=_STRING, label=_STRING)

_SPAN = _struct(_MENTION, confidence=_DOUBLE, value=_STRING, earliest=_DATE, latest=_DATE)
_EDGE = _struct(_SLOT, confidence=_DOUBLE, contradicted=_BOOLEAN)
_TLINK = _struct(_LINK, confidence=_DOUBLE, specialist=_STRING)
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
    phrase=_STRING,
    event_type=_STRING,
    phrase_start=_INT,
    phrase_end=_INT,
    step=_INT,
    day=_INT,
    likely_date=_DATE,
    likely_end=_DATE,
    concept_id=_STRING,
    concept_name=_STRING,
    start_stated=_BOOLEAN,
    ended=_BOOLEAN,
)
PARSE = _struct(
    sentences=ArrayType(_SENTENCE),
    spans=ArrayType(_SPAN),
    edges=ArrayType(_EDGE),
    timeline=ArrayType(_EVENT),
    tlinks=ArrayType(_TLINK),
)
RESULT = _struct(parse=PARSE, problem=_STRING)
"""What the UDF returns."""
_CONCEPT = _struct(concept_id=_STRING, concept_name=_STRING, event_type=_STRING)
NAMINGS = ArrayType(_CONCEPT)
"""What relinking returns."""
CONCEPTS = _struct(
    _CONCEPT, ancestor_id=_STRING, ancestor_name=_STRING, vocabulary=_STRING, run_id=_STRING
)

RAW_NOTE = _struct(
    note_id=_STRING,
    patient_id=_STRING,
    note_date=_STRING,
    text=_STRING,
    problem=_STRING,
    origin=_STRING,
    status=_STRING,
    replaces=_STRING,
    part=_STRING,
    kept=_KEPT,
    source_version=_STRING,
)
"""What every source gives. `status` is a RowStatus."""

KEYS = _struct(run_id=_STRING, note_key=_STRING, patient_key=_STRING)
CORPUS_KEYS = _struct(run_id=_STRING, patient_key=_STRING)
INDEXED = frozenset([*KEYS.names, "corpus"])
"""The only columns with statistics in Delta's log."""

_IDS = _struct(note_id=_STRING, patient_id=_STRING)
NOTE_HEAD = _struct(_IDS, note_date=_DATE)

NOTES = _struct(
    NOTE_HEAD,
    _struct(text=_STRING, content_hash=_STRING, model=_STRING, parse=PARSE),
    KEYS,
    pipeline=_STRING,
    kept=_KEPT,
    source_version=_STRING,
    vocabulary=_STRING,
)
REJECTS = _struct(_IDS, _struct(reason=_STRING, origin=_STRING), KEYS)
DERIVED = {
    "spans": _struct(NOTE_HEAD, _SPAN, KEYS),
    "edges": _struct(NOTE_HEAD, _EDGE, KEYS),
    "timeline": _struct(NOTE_HEAD, _EVENT, KEYS, kept=_KEPT),
    "tlinks": _struct(NOTE_HEAD, _TLINK, KEYS),
}
"""The tables that each hold one of the parse's lists, a row an item."""

_COUNTS = ("read", "parsed", "unchanged", "rejected", "erased", "reparsed", "retired", "slices")
RUNS = _struct(
    _struct(run_id=_STRING, status=_STRING, model=_STRING),
    _struct(started_at=TimestampType(), ended_at=TimestampType()),
    _struct(**dict.fromkeys((*_COUNTS, "characters"), LongType())),
    _struct(read_seconds=_DOUBLE, parse_seconds=_DOUBLE, write_seconds=_DOUBLE),
    pipeline=_STRING,
)

_BOUNDS = _struct(earliest=_DATE, latest=_DATE, end_earliest=_DATE, end_latest=_DATE)
_EVIDENCE = _struct(
    _struct(note_id=_STRING, note_date=_DATE, span_id=_STRING),
    _OFFSETS,
    _BOUNDS,
    copied=_BOOLEAN,
    disagrees=_BOOLEAN,
    kept=_KEPT,
)
PATIENT_EVENT = _struct(
    _struct(event_id=_STRING, event=_STRING),
    _BOUNDS,
    factual=_BOOLEAN,
    polarity=_STRING,
    modality=_STRING,
    experiencer=_STRING,
    confidence=_DOUBLE,
    conflicting=_BOOLEAN,
    first_noted=_DATE,
    last_noted=_DATE,
    mentions=ArrayType(_EVIDENCE),
    event_type=_STRING,
    likely_date=_DATE,
    likely_end=_DATE,
    concept_id=_STRING,
    concept_name=_STRING,
    side=_STRING,
    ended=_BOOLEAN,
)
PATIENT_TIMELINE = _struct(
    _struct(patient_id=_STRING),
    PATIENT_EVENT,
    run_id=_STRING,
    patient_key=_STRING,
    notes_digest=LongType(),
)

_GOLD = {
    "spans": _struct(_MENTION, fragments=ArrayType(_OFFSETS)),
    "tlinks": _struct(_LINK, source_label=_STRING, outcome=_STRING, entailed=_BOOLEAN),
    "alinks": _LINK,
    "edges": _struct(_SLOT, origin=_STRING),
}
_REJECT = _struct(annotation_id=_STRING, reason=_STRING)
_DOCUMENT = _struct(
    note_date=_DATE,
    text=_STRING,
    links_annotated=_BOOLEAN,
    has_cycle=_BOOLEAN,
    unannotated=ArrayType(_OFFSETS),
    source_format=_STRING,
    file=_STRING,
    position=_INT,
    header=_STRING,
    annotations=_struct(
        **{name: ArrayType(item) for name, item in _GOLD.items()}, sentences=ArrayType(_SENTENCE)
    ),
)
_DOCUMENT_IDS = _struct(doc_id=_STRING, patient_id=_STRING, split=_STRING)
DOCUMENT_HEAD = _struct(_struct(corpus=_STRING), _DOCUMENT_IDS)

DOCUMENTS = _struct(DOCUMENT_HEAD, _DOCUMENT, CORPUS_KEYS)
CORPUS_REJECTS = _struct(DOCUMENT_HEAD, _REJECT, _struct(file=_STRING), CORPUS_KEYS)
ANNOTATIONS = {name: _struct(DOCUMENT_HEAD, item, CORPUS_KEYS) for name, item in _GOLD.items()}
"""The tables that each hold one of a document's lists, a row an item."""

_MADE = _struct(_struct(settings=_STRING, source_run_id=_STRING), CORPUS_KEYS)
_NLI_HEAD = _struct(child_id=_STRING, slot=_STRING, draw=_DOUBLE)
_NLI_PAIR = _struct(
    position=_INT,
    parent_id=_STRING,
    relation=_STRING,
    premise=_STRING,
    hypothesis=_STRING,
    label=_STRING,
    mentions=ArrayType(_OFFSETS),
    tail=_INT,
)
NLI_SLOT = _struct(_NLI_HEAD, reached=_BOOLEAN, pairs=ArrayType(_NLI_PAIR))
NLI_PAIRS = _struct(DOCUMENT_HEAD, _NLI_HEAD, _NLI_PAIR, _MADE)
EXAMPLE = _struct(
    position=_INT,
    specialist=_STRING,
    source_id=_STRING,
    target_id=_STRING,
    label=_STRING,
    reversed=_BOOLEAN,
    features=ArrayType(_INT),
)
FEATURES = _struct(DOCUMENT_HEAD, EXAMPLE, _MADE)
TERM_GROUP = _struct(type=_STRING, hashes=ArrayType(LongType()))
TERMS = _struct(DOCUMENT_HEAD, TERM_GROUP, _MADE)

CONVERTED = _struct(
    _DOCUMENT_IDS,
    _DOCUMENT,
    rejects=ArrayType(_REJECT),
    cases=ArrayType(MapType(_STRING, _STRING)),
    counts=ArrayType(_struct(kind=_STRING, name=_STRING, count=_INT)),
)
"""What the executors give for each document of a corpus, read or rejected."""
