"""What --notes names: a table, or files of one format."""

import dataclasses
import re
import sys

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, DataFrameReader, SparkSession

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.note_files import format_of
from tdg_spark.lake.store.listing import Listing, list_files
from tdg_spark.lake.store.storage import as_uri
from tdg_spark.lake.store.tables import absolute, is_delta

_TABLE_NAME = re.compile(r"(?:\w+|`[^`]+`)(?:\.(?:\w+|`[^`]+`)){0,2}")


@dataclasses.dataclass(frozen=True)
class SourceTable:
    """A Delta table by its path, or any table by its name in the catalogue."""

    name: str
    is_path: bool

    def read(self, reader: DataFrameReader) -> DataFrame:
        if self.is_path:
            return reader.format("delta").load(as_uri(self.name))
        return reader.table(self.name)


def find_source(
    spark: SparkSession, source: str, source_format: str | None
) -> SourceTable | Listing:
    if source_format in (None, "delta") and is_delta(spark, absolute(source)):
        return SourceTable(absolute(source), is_path=True)
    if source_format == "delta":
        raise TdgError(f"{source} is not a Delta table.")
    if source_format != "table" and (listing := list_files(source)) is not None:
        return listing
    if _TABLE_NAME.fullmatch(source) and _in_catalogue(spark, source):
        return SourceTable(source, is_path=False)
    raise TdgError(f"{source} is not a file, a folder or a table in Spark's catalogue.")


def _in_catalogue(spark: SparkSession, name: str) -> bool:
    try:
        return spark.catalog.tableExists(name)
    except AnalysisException:  # A missing file's name, which is not even a table's.
        return False


def choose_files(source: str, listing: Listing, wanted: str | None) -> tuple[str, list[str]]:
    """`wanted` picks its kind from a folder that has some, and otherwise names every file's.

    The other files of a FHIR export are its attachments.
    """
    if any("_delta_log/" in name for name in listing.names):
        raise TdgError(f"{source} holds a Delta table or a lake: give the notes' own folder.")
    found = listing.formats()
    if not found:
        raise TdgError(f"{source} holds no note files.")
    if wanted is None and len(found) > 1:
        kinds = " and ".join(sorted(found))
        raise TdgError(f"{source} holds {kinds} files: choose one kind with --format.")
    chosen = "jsonl" if wanted == "fhir" else wanted or found.pop()
    names = [name for name in listing.names if format_of(name) == chosen] or listing.names
    if (others := len(listing.names) - len(names)) and wanted != "fhir":
        print(f"Passing over {others} files that are not {chosen}", file=sys.stderr)
    return chosen, names
