"""Parsed events as OMOP CDM 5.4's NOTE_NLP table. docs/omop.md explains each column."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.core import labels
from tdg_spark.lake.export.cells import cut, first_that_fits, widths
from tdg_spark.lake.export.ids import omop_concept, own_id

_ID_BITS = 63
_TERM_BYTES = 249
"""Some databases count a varchar(250) in bytes, and a CSV may add an apostrophe."""
_VALUE_BYTES = 400
"""Three free-text modifiers of this size leave the others room in a varchar(2000)."""
_TEMPORAL = {
    labels.BEFORE: "past",
    labels.OVERLAP: "present",
    labels.BEFORE_OVERLAP: "present",
    labels.AFTER: "future",
}
_PLAIN_MODIFIERS = (
    *("polarity", "modality", "experiencer", "doc_time_rel"),
    *("earliest", "latest", "end_earliest", "end_latest"),
    *("span_id", "end_char"),
    *("event_type", "phrase_start", "phrase_end", "step", "day", "likely_date", "likely_end"),
)


def with_hashed_ids(notes: DataFrame) -> DataFrame:
    """A row for each event of `parsed/notes`, with ids of 64 bits that never change."""
    number = F.coalesce(own_id(F.col("note_id"), "long"), _hashed(F.col("note_id")))
    events = _events(notes.withColumn("note_number", number))
    return _with_ids(events).select("note_nlp_id", *_columns(events.columns))


def without_ids(notes: DataFrame) -> DataFrame:
    """All but `note_nlp_id`, for notes whose `note_number` is to be their `note_id`."""
    events = _events(notes)
    return events.select(*_columns(events.columns))


def _events(notes: DataFrame) -> DataFrame:
    of_the_note = "note_id", "note_number", "text", "model", "run_id"
    return notes.select(*of_the_note, F.inline("parse.timeline"))


def _columns(present: list[str]) -> list[Column]:
    """The CDM's columns after the first, in its order. A lake may be older than a column."""
    concept = F.col("concept_id") if "concept_id" in present else F.lit("")
    parsed_at = F.to_timestamp_ntz(F.left("run_id", F.lit(16)), F.lit("yyyyMMdd'T'HHmmss'Z'"))
    temporal = F.create_map(*(F.lit(each) for pair in _TEMPORAL.items() for each in pair))
    columns = {
        "note_id": F.col("note_number"),
        "section_concept_id": F.lit(0),
        "snippet": _snippet(),
        "offset": F.col("start_char").cast("string"),
        "lexical_variant": cut(F.col("event"), _TERM_BYTES),
        "note_nlp_concept_id": F.coalesce(omop_concept(concept), F.lit(0)),
        "note_nlp_source_concept_id": F.lit(0),
        "nlp_system": cut(F.concat(F.lit("tdg_spark "), "model"), _TERM_BYTES),
        "nlp_date": parsed_at.cast("date"),
        "nlp_datetime": parsed_at,
        "term_exists": F.when(F.col("factual"), "Y").otherwise("N"),
        "term_temporal": F.try_element_at(temporal, "doc_time_rel"),
        "term_modifiers": _modifiers(present),
    }
    return [value.alias(name) for name, value in columns.items()]


def _with_ids(events: DataFrame) -> DataFrame:
    """Hash each event's place. Among billions two may clash, and both are then hashed again."""
    place = F.concat_ws(":", "note_id", "start_char", "end_char")
    hashed = events.withColumn("note_nlp_id", _hashed(place))
    clashes = hashed.groupBy("note_nlp_id").agg(F.count("*").alias("sharers")).where("sharers > 1")
    again = F.when(F.col("sharers").isNotNull(), _hashed(F.concat(place, F.lit(":again"))))
    marked = hashed.join(F.broadcast(clashes), "note_nlp_id", how="left")
    return marked.withColumn("note_nlp_id", F.coalesce(again, "note_nlp_id"))


def _hashed(text: Column) -> Column:
    """A positive integer from the last bits of the first eight bytes of the text's SHA-256."""
    signed = F.conv(F.left(F.sha2(text, 256), F.lit(16)), 16, -10).cast("long")
    return F.greatest(signed.bitwiseAND(2**_ID_BITS - 1), F.lit(1))


def _snippet() -> Column:
    """The event's sentence if it fits, or else a window of the note around the event."""
    middle = ((F.col("start_char") + F.col("end_char")) / 2).cast("int")
    windows = (
        F.substr("text", F.greatest(middle - chars // 2, F.lit(0)) + 1, F.lit(chars))
        for chars in widths(_TERM_BYTES)
    )
    return first_that_fits(_TERM_BYTES, F.col("sentence"), *windows)


def _modifiers(present: list[str]) -> Column:
    """`name=value` pairs, less those that are unknown."""
    values = {name: F.col(name).cast("string") for name in _PLAIN_MODIFIERS if name in present}
    values["confidence"] = F.col("confidence").cast("decimal(4,3)").cast("string")
    free = [(name, F.col(name)) for name in ("section", "phrase") if name in present]
    renumbered = F.when(F.col("note_number").cast("string") != F.col("note_id"), F.col("note_id"))
    for name, value in [*free, ("source_note_id", renumbered)]:
        for mark in "%,;=":
            value = F.replace(value, F.lit(mark), F.lit(f"%{ord(mark):02X}"))
        values[name] = cut(value, _VALUE_BYTES)
    return F.concat_ws(",", *(F.concat(F.lit(f"{name}="), value) for name, value in values.items()))
