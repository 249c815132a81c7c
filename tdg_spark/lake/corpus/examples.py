"""Tables of training examples, made from a corpus's documents on the executors."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pyspark import RDD
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.lake.corpus.queries import corpus_rows
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.locks import Lock
from tdg_spark.lake.store.rows import corpus_document
from tdg_spark.lake.store.tables import Lake, Table, hashed_key, new_run_id

_DOCUMENTS_PER_TASK = 50


class AnnotatedCorpus:
    """The documents of a corpus that have text and links. `skipped` counts the others."""

    def __init__(self, lake: Lake, lock: Lock, name: str) -> None:
        self._lake, self._lock, self._name = lake, lock, name
        documents = corpus_rows(lake, name, None)
        usable = F.col("text").isNotNull() & F.col("links_annotated")
        firsts = (F.first(column) for column in ("source_format", "run_id"))
        summary = documents.agg(*firsts, F.count("*"), F.count_if(usable)).collect()[0]
        self.source_format, self._source_run_id, total, count = summary
        if not count:
            raise TdgError(
                f"No document of {name} has both text and links: convert a copy that has."
            )
        self.skipped = total - count
        cores = documents.sparkSession.sparkContext.defaultParallelism
        tasks = min(max(cores, count // _DOCUMENTS_PER_TASK), count)
        self._frame = documents.where(usable).repartition(tasks)

    def documents(self, split: str) -> "RDD[Document]":
        return self._frame.where(F.col("split") == split).rdd.map(_document)

    def rows(
        self, make: Callable[[Document], Iterable[dict[str, Any]]], schema: StructType
    ) -> DataFrame:
        """The rows that `make` gives for each document, under the document's ids."""

        @with_redacted_errors
        def with_ids(row: Row) -> Iterator[dict[str, Any]]:
            head = {name: row[name] for name in schemas.DOCUMENT_HEAD.names}
            return (head | each for each in make(_document(row)))

        whole = StructType([*schemas.DOCUMENT_HEAD, *schema])
        made = self._frame.rdd.flatMap(with_ids)
        return self._frame.sparkSession.createDataFrame(made, whole, verifySchema=False)

    def replace(self, table: Table, rows: DataFrame, settings: str) -> None:
        """Replace the corpus's rows, recording how and from which conversion they were made."""
        self._lake.create([table])
        origin = {
            "settings": settings,
            "source_run_id": self._source_run_id,
            "run_id": new_run_id(),
        }
        keys = {name: F.lit(value) for name, value in origin.items()}
        keys["patient_key"] = hashed_key(F.col("patient_id"))
        self._lock.check()
        table.replace_corpus(self._name, rows.withColumns(keys))


def _document(row: Row) -> Document:
    return corpus_document(row.asDict(recursive=True))
