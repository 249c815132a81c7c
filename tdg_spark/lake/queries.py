"""Reading from a lake."""

from collections.abc import Iterator

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.lake.rows import corpus_document, parsed_document
from tdg_spark.lake.tables import Lake, Table, hashed_key


def patient_events(lake: Lake, patient_id: str) -> list[Row]:
    """A patient's rows of `parsed/timeline`, in the order of their notes."""
    timeline = _read(lake.derived["timeline"], made_by="parse")
    theirs = timeline.where(F.col("patient_key") == hashed_key(F.lit(patient_id)))
    if rows := theirs.orderBy("note_date", "note_id", "start_char").collect():
        return rows
    raise TdgError(f"{lake.root} holds no events for that patient.")


def parsed_documents(lake: Lake) -> Iterator[Document]:
    """Every parsed note, fetched a partition at a time."""
    notes = _read(lake.notes, made_by="parse").orderBy("note_id")
    return map(parsed_document, notes.toLocalIterator())


def corpus_documents(lake: Lake, name: str, split: str | None) -> Iterator[Document]:
    """A corpus or one of its splits, in the order of its files. It is never empty."""
    documents = _read(lake.documents, made_by="convert")
    present = documents.select("corpus", "split").distinct().collect()
    splits = sorted(row.split for row in present if row.corpus == name)
    if not splits:
        names = ", ".join(sorted({row.corpus for row in present})) or "none"
        raise TdgError(f"{lake.root} has no corpus {name}. It has: {names}.")
    if split and split not in splits:
        raise TdgError(f"The corpus {name} has no split {split}. It has: {', '.join(splits)}.")
    wanted = (F.col("corpus") == name) & F.col("split").isin([split] if split else splits)
    return map(
        corpus_document, documents.where(wanted).orderBy("file", "position").toLocalIterator()
    )


def _read(table: Table, made_by: str) -> DataFrame:
    if not table.exists():
        raise TdgError(f"There is no table {table.path}: run `tdg {made_by}` first.")
    return table.read()
