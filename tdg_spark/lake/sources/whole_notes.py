"""Following a table in which a note has several rows."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake.sources.incremental import IncrementalReader
from tdg_spark.lake.sources.tables import table_note_id


class WholeNotesReader(IncrementalReader):
    """Reads every row of a note if any of them is new, which costs a scan of the table."""

    def notes(self, rows: DataFrame, problem: Column | None = None) -> DataFrame:
        """`problem` is of rows that share an id, which here are not rivals."""
        touched = rows.select(table_note_id(rows, self.options).alias("_tdg_touched"))
        table = self.table.read(self.spark.read)
        is_touched = table_note_id(table, self.options).eqNullSafe(F.col("_tdg_touched"))
        return super().notes(table.join(touched, is_touched, how="left_semi"))
