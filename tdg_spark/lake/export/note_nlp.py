"""Parsed events as OMOP CDM 5.4's NOTE_NLP table. docs/omop-fhir.md explains each column."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.core import labels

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


def own_note_id() -> Column:
    """The lake's id as a 64-bit integer, if it is written as one. So 007 is not taken for 7."""
    number = F.col("note_id").try_cast("long")
    return F.when(number.cast("string") == F.col("note_id"), number)


def note_nlp(notes: DataFrame) -> DataFrame:
    """A row for each event of `parsed/notes`, with the CDM's columns in its order."""
    events = notes.select("note_id", "text", "model", "run_id", F.inline("parse.timeline"))
    parsed_at = F.to_timestamp_ntz(F.left("run_id", F.lit(16)), F.lit("yyyyMMdd'T'HHmmss'Z'"))
    temporal = F.create_map(*(F.lit(each) for pair in _TEMPORAL.items() for each in pair))
    columns = {
        "note_nlp_id": F.col("note_nlp_id"),
        "note_id": F.coalesce(own_note_id(), _hashed(F.col("note_id"))),
        "section_concept_id": F.lit(0),
        "snippet": _snippet(),
        "offset": F.col("start_char").cast("string"),
        "lexical_variant": _cut(F.col("event"), _TERM_BYTES),
        "note_nlp_concept_id": F.lit(0),
        "note_nlp_source_concept_id": F.lit(0),
        "nlp_system": _cut(F.concat(F.lit("tdg_spark "), "model"), _TERM_BYTES),
        "nlp_date": parsed_at.cast("date"),
        "nlp_datetime": parsed_at,
        "term_exists": F.when(F.col("factual"), "Y").otherwise("N"),
        "term_temporal": F.try_element_at(temporal, "doc_time_rel"),
        "term_modifiers": _modifiers(events.columns),
    }
    return _with_ids(events).select(*(value.alias(name) for name, value in columns.items()))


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
        for chars in _widths(_TERM_BYTES)
    )
    return _first_that_fits(_TERM_BYTES, F.col("sentence"), *windows)


def _modifiers(present: list[str]) -> Column:
    """`name=value` pairs, less those that are unknown. A lake may be older than a column."""
    values = {name: F.col(name).cast("string") for name in _PLAIN_MODIFIERS if name in present}
    values["confidence"] = F.col("confidence").cast("decimal(4,3)").cast("string")
    free = [(name, F.col(name)) for name in ("section", "phrase") if name in present]
    renumbered = F.when(own_note_id().isNull(), F.col("note_id"))
    for name, value in [*free, ("source_note_id", renumbered)]:
        for mark in "%,;=":
            value = F.replace(value, F.lit(mark), F.lit(f"%{ord(mark):02X}"))
        values[name] = _cut(value, _VALUE_BYTES)
    return F.concat_ws(",", *(F.concat(F.lit(f"{name}="), value) for name, value in values.items()))


def _cut(text: Column, size: int) -> Column:
    return _first_that_fits(size, *(F.left(text, F.lit(chars)) for chars in _widths(size)))


def _widths(size: int) -> tuple[int, ...]:
    """Numbers of characters to try. The last fits whatever they are: each has at most 4 bytes."""
    return size, size * 4 // 5, size // 4


def _first_that_fits(size: int, *texts: Column) -> Column:
    """With a space for NUL, which PostgreSQL refuses."""
    fitting = F.coalesce(*(F.when(F.octet_length(text) <= size, text) for text in texts))
    return F.translate(fitting, "\0", " ")
