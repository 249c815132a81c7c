"""The rows of `parsed/patient_timeline`, made a patient at a time on the executors."""

import dataclasses
from collections.abc import Iterator
from functools import partial, reduce
from itertools import groupby, islice
from operator import itemgetter, xor
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema

from tdg_spark.lake import schemas
from tdg_spark.lake.rows import as_row
from tdg_spark.text.mentions import Mention
from tdg_spark.text.patients import merge_mentions

_ROWS_PER_BATCH = 2048
_OF_THE_NOTE = ("note_id", "note_date")
_OF_THE_EVENT = [it.name for it in dataclasses.fields(Mention) if it.name not in _OF_THE_NOTE]


def contributing(notes: DataFrame) -> DataFrame:
    """The rows of `parsed/notes` that have a patient and an event."""
    return notes.where(F.col("patient_key").isNotNull() & (F.size("parse.timeline.factual") > 0))


def note_digest() -> Column:
    """The exclusive or of this over a patient's contributing notes is their `notes_digest`."""
    return F.xxhash64("note_key", "run_id")


def patient_rows(notes: DataFrame, run_id: str) -> DataFrame:
    """From all the rows of `parsed/notes` of some patients."""
    needed = contributing(notes).select(
        "patient_id", "patient_key", *_OF_THE_NOTE, "parse.timeline", note_digest().alias("digest")
    )
    together = needed.repartition("patient_key").sortWithinPartitions("patient_key")
    return together.mapInArrow(partial(_batches, run_id), schemas.PATIENT_TIMELINE)


def _batches(run_id: str, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    schema = to_arrow_schema(schemas.PATIENT_TIMELINE)
    notes = (note for batch in batches for note in batch.to_pylist())
    patients = groupby(notes, itemgetter("patient_key"))
    rows = (row for _, theirs in patients for row in _rows(run_id, list(theirs)))
    while chunk := list(islice(rows, _ROWS_PER_BATCH)):
        yield pa.RecordBatch.from_pylist(chunk, schema)


def _rows(run_id: str, notes: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    shared = {name: notes[0][name] for name in ("patient_id", "patient_key")}
    shared |= {"run_id": run_id, "notes_digest": reduce(xor, (note["digest"] for note in notes))}
    mentions = (_mention(note, event) for note in notes for event in note["timeline"])
    return (as_row(event) | shared for event in merge_mentions(shared["patient_id"], mentions))


def _mention(note: dict[str, Any], event: dict[str, Any]) -> Mention:
    """An event of an earlier release has no phrase, and goes by its head word."""
    fields = {name: event[name] for name in _OF_THE_EVENT}
    fields["phrase"] = event["phrase"] or event["event"]
    return Mention(note["note_id"], note["note_date"], **fields)
