"""A lake's Delta tables, written so that a patient can be erased.

Delta's log outlives DELETE and VACUUM. So nothing is partitioned, statistics are kept for hashed
keys, run ids and corpus names alone, and no predicate of a write holds anything else.
"""

import datetime
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from delta.tables import DeltaTable
from py4j.protocol import Py4JJavaError
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from tdg_spark.core.errors import TdgError
from tdg_spark.lake import schemas

FORMAT_VERSION = 1
_VERSION_PROPERTY = "tdg.format.version"
_KEY_CHARS = 32
"""Delta cuts string statistics at this length."""


def hashed_key(identifier: Column) -> Column:
    return F.substring(F.sha2(identifier, 256), 1, _KEY_CHARS)


def new_run_id() -> str:
    return f"{datetime.datetime.now(datetime.UTC):%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:8]}"


def is_uri(location: str) -> bool:
    return re.match(r"[A-Za-z][\w+.-]+:/", location) is not None


def absolute(location: str) -> str:
    """A URI as given, or a path on this machine made absolute."""
    return location.rstrip("/") if is_uri(location) else str(Path(location).expanduser().absolute())


def is_delta(spark: SparkSession, location: str) -> bool:
    try:
        return DeltaTable.isDeltaTable(spark, location)
    except Py4JJavaError as error:
        raise TdgError(
            f"Spark cannot reach {location} ({error.java_exception.getClass().getSimpleName()}): "
            "check that it has the connector and the credentials for that storage."
        ) from None


def check_format(path: str, properties: Mapping[str, str]) -> None:
    """Refuse a table that this release did not or cannot write."""
    version = properties.get(_VERSION_PROPERTY)
    if version is None:
        raise TdgError(f"{path} was not written by tdg_spark: choose another --lake.")
    if int(version) > FORMAT_VERSION:
        raise TdgError(f"{path} has the newer format {version}: upgrade tdg_spark.")


@dataclass(frozen=True)
class Table:
    """One table of a lake."""

    spark: SparkSession
    path: str
    schema: StructType

    def read(self) -> DataFrame:
        return self.spark.read.format("delta").load(self.path)

    def exists(self) -> bool:
        """Whether the table is there, and in a format that we know."""
        if not is_delta(self.spark, self.path):
            return False
        check_format(self.path, self._delta().detail().collect()[0].properties)
        return True

    def create(self) -> None:
        indexed = [name for name in self.schema.names if name in schemas.INDEXED]
        (
            DeltaTable.createIfNotExists(self.spark)
            .location(self.path)
            .addColumns(self.schema)
            .property("delta.dataSkippingStatsColumns", ",".join(indexed))
            .property(_VERSION_PROPERTY, str(FORMAT_VERSION))
            .execute()
        )

    def upsert(self, rows: DataFrame) -> None:
        """In one commit, add or replace the single row of each note."""
        (
            self._delta()
            .merge(rows.select(*self.schema.names).alias("new"), "old.note_key = new.note_key")
            .whenMatchedUpdateAll()
            .whenNotMatchedInsertAll()
            .execute()
        )

    def replace(self, note_keys: DataFrame, rows: DataFrame) -> None:
        """In one commit, delete every row of some notes and add other rows, which may be none."""
        stale = note_keys.select(F.col("note_key").alias("stale_key")).distinct()
        changes = rows.select(*self.schema.names).unionByName(stale, allowMissingColumns=True)
        (
            self._delta()
            .merge(changes.alias("new"), "old.note_key = new.stale_key")
            .whenMatchedDelete()
            .whenNotMatchedInsert(
                "new.stale_key IS NULL", {name: f"new.{name}" for name in self.schema.names}
            )
            .execute()
        )

    def replace_corpus(self, name: str, rows: DataFrame) -> None:
        """In one commit, replace the rows of one corpus."""
        assert re.fullmatch(r"[\w.-]+", name)
        writer = rows.select(*self.schema.names).write.format("delta").mode("overwrite")
        writer.option("replaceWhere", f"corpus = '{name}'").save(self.path)

    def _delta(self) -> DeltaTable:
        return DeltaTable.forPath(self.spark, self.path).alias("old")


class Lake:
    """The tables under a folder or URI."""

    def __init__(self, spark: SparkSession, location: str) -> None:
        self.root = absolute(location)

        def table(name: str, schema: StructType) -> Table:
            return Table(spark, f"{self.root}/{name}", schema)

        self.notes = table("parsed/notes", schemas.NOTES)
        self.rejects = table("parsed/rejects", schemas.REJECTS)
        self.derived = {name: table(f"parsed/{name}", it) for name, it in schemas.DERIVED.items()}
        self.documents = table("corpus/documents", schemas.DOCUMENTS)
        self.corpus_rejects = table("corpus/rejects", schemas.CORPUS_REJECTS)
        self.nli_pairs = table("corpus/nli_pairs", schemas.NLI_PAIRS)
        self.features = table("corpus/specialist_features", schemas.FEATURES)
        self.terms = table("corpus/specialist_terms", schemas.TERMS)
        self.annotations = {
            name: table(f"corpus/{name}", schema) for name, schema in schemas.ANNOTATIONS.items()
        }

    def parsed_tables(self) -> list[Table]:
        return [self.notes, self.rejects, *self.derived.values()]

    def corpus_tables(self) -> list[Table]:
        return [self.documents, self.corpus_rejects, *self.annotations.values()]

    def create(self, tables: list[Table]) -> None:
        """Check the tables that are there, then add the others."""
        missing = [table for table in tables if not table.exists()]
        for table in missing:
            if not is_uri(self.root):
                try:
                    Path(table.path).mkdir(parents=True, exist_ok=True)
                except OSError as error:
                    raise TdgError(
                        f"Cannot make a lake in {self.root}: {error.strerror}."
                    ) from None
            table.create()
