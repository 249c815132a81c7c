"""Selecting the notes that a run is to parse. Nothing here writes, so a dry run shares it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.core.row_status import RowStatus
from tdg_spark.lake.parse.change_detection import compare_with_lake, deduplicate
from tdg_spark.lake.parse.slices import PendingNotes
from tdg_spark.lake.sources.fhir_replacements import (
    apply_replacements,
    has_replacements,
    is_replaced,
)
from tdg_spark.lake.sources.notes import SourceBatch
from tdg_spark.lake.sources.validation import NO_ID, has_status
from tdg_spark.lake.spark.execution import persisted, without_lineage
from tdg_spark.lake.store.tables import Lake
from tdg_spark.lake.store.tombstones import mark_erased
from tdg_spark.parsers.loading import Model

_OPTIONAL = ("patient_id", "note_date")


class Selection:
    """A source's `rows`, each with its final status, and their counts.

    `skipped` FHIR resources and the notes of `erased` patients are not among those `read`.
    `empty_columns` are those that no pending note has a value in.
    """

    def __init__(self, lake: Lake, rows: DataFrame, is_whole: bool) -> None:
        self._lake, self.rows, self.is_whole = lake, rows, is_whole
        text = F.col("text")
        groups = (
            rows.groupBy("status", "problem")
            .agg(
                F.count("*").alias("notes"),
                F.sum(F.length(text)).alias("chars"),
                F.count("note_id").alias("with_id"),
                F.count_if("moved_to_erased").alias("moved_to_erased"),
                *(F.count(F.when(text != "", F.col(name))).alias(name) for name in _OPTIONAL),
            )
            .collect()
        )
        rejected = [group for group in groups if group.status == RowStatus.REJECTED]
        others = {group.status: group for group in groups if group not in rejected}
        counts = Counter({status: group.notes for status, group in others.items()})
        self.reasons = Counter({group.problem: group.notes for group in rejected})
        self.skipped, self.erased = counts[RowStatus.NOT_A_NOTE], counts[RowStatus.ERASED]
        self.unchanged = counts[RowStatus.UNCHANGED]
        self.read = counts[RowStatus.PENDING] + self.unchanged + self.reasons.total()
        self.moved_to_erased = sum(group.moved_to_erased for group in groups)
        self._unreadable = sum(it.notes - it.with_id for it in rejected if it.problem != NO_ID)
        pending = others.get(RowStatus.PENDING)
        notes, chars = (pending.notes, pending.chars) if pending else (0, 0)
        self.pending = PendingNotes(rows.where(has_status(RowStatus.PENDING)), notes, chars)
        self.empty_columns = [name for name in _OPTIONAL if pending and chars and not pending[name]]

    def rejects(self) -> DataFrame:
        return self.rows.where(has_status(RowStatus.REJECTED))

    def not_in_source(self, rows: DataFrame) -> DataFrame:
        """The keys of the rows with an id that the source does not have, even as a reject."""
        with_id = rows.where(F.col("note_id").isNotNull()).select("note_key")
        return with_id.join(self.rows, "note_key", how="left_anti")

    def to_retire(self, max_share: float) -> tuple[DataFrame, int]:
        """The keys of the notes to retire, and their number, if the source looks whole."""
        if self._unreadable:
            raise TdgError(
                f"{self._unreadable} files or rows could not be read, and may hold the missing "
                "notes. Run without --retire-missing, and see parsed/rejects."
            )
        notes = stored_notes(self._lake).where(~is_replaced())
        keys = self.not_in_source(notes)
        if (count := keys.count()) and count > max_share * (total := notes.count()):
            raise TdgError(
                f"The source lacks {count} of the lake's {total} notes, so nothing was done. "
                "If it is whole, raise --max-retire-share."
            )
        return keys, count


@contextmanager
def select_notes(lake: Lake, source: SourceBatch) -> Iterator[Selection]:
    """Read the source once. The selection stays as it is while the lake is written."""
    stored = stored_notes(lake)
    with ExitStack() as stack:

        def compared(rows: DataFrame) -> DataFrame:
            marked = mark_erased(lake, compare_with_lake(rows.drop("erased"), stored))
            cleared = marked.withColumn("text", F.when(~F.col("erased"), F.col("text")))
            return stack.enter_context(persisted(without_lineage(cleared)))

        rows = compared(deduplicate(source.notes))
        if has_replacements(rows, stored):
            rows = compared(apply_replacements(rows, stored))
        yield Selection(lake, _with_erased_status(rows), is_whole=source.part is None)


def stored_notes(lake: Lake) -> DataFrame:
    return lake.notes.no_rows() if lake.notes.is_blank() else lake.notes.read()


def outdated_notes(lake: Lake, model: Model) -> DataFrame:
    """The lake's notes that another model, version of the pipeline or set of rules parsed."""
    current = (F.col("model") == model.model_id) & F.col("pipeline").eqNullSafe(model.pipeline)
    return stored_notes(lake).where(~current)


def select_outdated(lake: Lake, model: Model) -> PendingNotes:
    notes = outdated_notes(lake, model).drop("model", "pipeline", "parse")
    count, chars = notes.agg(F.count("*"), F.sum(F.length("text"))).collect()[0]
    added = {"amended": F.lit(True), "moved": F.lit(False), "origin": F.lit("parsed/notes")}
    return PendingNotes(notes.withColumns(added), count, chars or 0)


def _with_erased_status(rows: DataFrame) -> DataFrame:
    """Make erased patients' rows ERASED. A stored note that has `moved_to_erased` must go."""
    erased, usable = F.col("erased"), has_status(RowStatus.PENDING, RowStatus.UNCHANGED)
    changes = {
        "moved_to_erased": erased & usable & F.col("amended"),
        "status": F.when(erased, RowStatus.ERASED).otherwise(F.col("status")),
        "problem": F.when(~erased, F.col("problem")),
    }
    return rows.withColumns(changes).drop("erased")
