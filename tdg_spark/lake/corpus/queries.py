"""Reading from a lake."""

from collections.abc import Iterator
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.lake.inference.udf import with_parse
from tdg_spark.lake.store.rows import corpus_document
from tdg_spark.lake.store.tables import Lake
from tdg_spark.parsers.loading import Model


def corpus_documents(lake: Lake, name: str, split: str | None) -> Iterator[Document]:
    """A corpus or one of its splits, in the order of its files. It is never empty."""
    return map(corpus_document, _dicts(corpus_rows(lake, name, split).orderBy("file", "position")))


def corpus_parses(
    lake: Lake, name: str, split: str | None, model: Model, on_spans: bool
) -> Iterator[dict[str, Any]]:
    """`doc_id`, `parse` and `problem` for each document that has text, from the executors."""
    documents = corpus_rows(lake, name, split).where(F.col("text").isNotNull())
    spread = documents.repartition(documents.sparkSession.sparkContext.defaultParallelism)
    given = F.struct("annotations.spans", "annotations.sentences", "source_format", "header")
    parsed = with_parse(spread, model, given=given if on_spans else None)
    # toLocalIterator would run the tasks one at a time.
    rows = parsed.select("doc_id", "parse", "problem").collect()
    return (row.asDict(recursive=True) for row in rows)


def corpus_rows(lake: Lake, name: str, split: str | None) -> DataFrame:
    """The rows of `corpus/documents` for a corpus, or for one of its splits."""
    if not lake.documents.exists():
        raise TdgError(f"There is no table {lake.documents.path}: run `tdg convert` first.")
    documents = lake.documents.read()
    present = documents.select("corpus", "split").distinct().collect()
    splits = sorted(row.split for row in present if row.corpus == name)
    if not splits:
        names = ", ".join(sorted({row.corpus for row in present})) or "none"
        raise TdgError(f"{lake.root} has no corpus {name}. It has: {names}.")
    if split and split not in splits:
        raise TdgError(f"The corpus {name} has no split {split}. It has: {', '.join(splits)}.")
    wanted = (F.col("corpus") == name) & F.col("split").isin([split] if split else splits)
    return documents.where(wanted)


def _dicts(frame: DataFrame) -> Iterator[dict[str, Any]]:
    return (row.asDict(recursive=True) for row in frame.toLocalIterator())
