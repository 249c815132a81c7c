"""The rows of `parsed/patient_timeline`, made a patient at a time on the executors."""

import dataclasses
import datetime
from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import groupby
from operator import and_, itemgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema

from tdg_spark.core.labels import TIMEX3
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.lake.spark.batching import Row, in_batches
from tdg_spark.lake.spark.versions import to_dicts
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.rows import as_row
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.merging import MERGE_VERSION, merge_mentions
from tdg_spark.timeline.episodes.record import WrittenTime
from tdg_spark.timeline.episodes.vaguer import Ancestors

_NOTES_AT_ONCE, _MENTIONS_PER_BATCH = 64, 16_384
_OF_THE_NOTE = ("note_id", "note_date", "kept")
_OF_THE_EVENT = [it.name for it in dataclasses.fields(Mention) if it.name not in _OF_THE_NOTE]
_fields_of = itemgetter(*_OF_THE_EVENT)
_SHARED = (str, datetime.date)


def notes_with_events(notes: DataFrame) -> DataFrame:
    """The rows of `parsed/notes` that have a patient and an event."""
    return notes.where(F.col("patient_key").isNotNull() & (F.size("parse.timeline.factual") > 0))


def note_digest() -> Column:
    """The exclusive or of this over a patient's notes with events is their `notes_digest`."""
    return F.xxhash64("note_key", "run_id", F.lit(MERGE_VERSION))


def patient_rows(notes: DataFrame, ancestors: Ancestors, run_id: str) -> DataFrame:
    """From all the rows of `parsed/notes` of some patients."""
    derived = note_digest().alias("digest"), _written_times().alias("times")
    needed = notes_with_events(notes).select(
        "patient_id", "patient_key", *_OF_THE_NOTE, "parse.timeline", *derived
    )
    together = needed.repartition("patient_key").sortWithinPartitions("patient_key")
    return together.mapInArrow(partial(_batches, ancestors, run_id), schemas.PATIENT_TIMELINE)


def _written_times() -> Column:
    def is_dated(span: Column) -> Column:
        known = (span[name].isNotNull() for name in WrittenTime._fields)
        return reduce(and_, known, span["kind"] == TIMEX3)

    dated = F.filter("parse.spans", is_dated)
    return F.transform(dated, lambda it: F.struct(*(it[n].alias(n) for n in WrittenTime._fields)))


@with_redacted_errors
def _batches(
    ancestors: Ancestors, run_id: str, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    notes = (
        note
        for batch in batches
        for start in range(0, len(batch), _NOTES_AT_ONCE)
        for note in to_dicts(batch.slice(start, _NOTES_AT_ONCE))
    )
    patients = groupby(notes, itemgetter("patient_key", "patient_id"))
    rows = (
        row | {"patient_id": id_, "patient_key": key, "run_id": run_id}
        for (key, id_), theirs in patients
        for row in _rows(id_, theirs, ancestors)
    )
    schema = to_arrow_schema(schemas.PATIENT_TIMELINE)
    return in_batches(rows, schema, lambda row: len(row["mentions"]), _MENTIONS_PER_BATCH)


def _rows(patient_id: str, notes: Iterable[Row], ancestors: Ancestors) -> Iterator[Row]:
    """Only the mentions and times are held, with one copy of each sentence, word and day."""
    mentions: list[Mention] = []
    values: dict[Any, Any] = {}
    times, digest = {}, 0
    for note in notes:
        digest ^= note["digest"]
        times[note["note_id"]] = [WrittenTime(**it) for it in note["times"]]
        mentions += (_mention(note, event, values) for event in note["timeline"])
    events = merge_mentions(patient_id, mentions, ancestors, times)
    return (as_row(event) | {"notes_digest": digest} for event in events)


def _mention(note: Row, event: Row, values: dict[Any, Any]) -> Mention:
    """An event of an earlier release has no phrase, and goes by its head word."""
    event["phrase"] = event["phrase"] or event["event"]
    fields = (
        values.setdefault(value, value) if isinstance(value, _SHARED) else value
        for value in (note["note_id"], note["note_date"], *_fields_of(event), note["kept"])
    )
    return Mention(*fields)
