"""What a source holds for a lake. Nothing here writes, so a dry run shares it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.raw_notes import NOT_A_NOTE
from tdg_spark.lake.parse.change_detection import triage
from tdg_spark.lake.parse.slices import PendingNotes
from tdg_spark.lake.sources.fhir_replacements import is_replaced
from tdg_spark.lake.spark.execution import persisted, without_lineage
from tdg_spark.lake.store.tables import Lake
from tdg_spark.lake.store.tombstones import mark_erased

_ERASED = "the patient is erased"
_NO_ID = "note_id is missing"
_OPTIONAL = ("patient_id", "note_date")


class Selection:
    """The triaged `rows`, and their counts.

    `skipped` FHIR resources and the notes of `erased` patients are not among those `read`.
    """

    def __init__(self, lake: Lake, rows: DataFrame) -> None:
        self._lake, self.rows = lake, rows
        text = F.col("text")
        groups = (
            rows.groupBy("problem", "pending")
            .agg(
                F.count("*").alias("notes"),
                F.sum(F.length(text)).alias("chars"),
                F.count("note_id").alias("named"),
                F.count_if("disowned").alias("disowned"),
                *(F.count(F.when(text != "", F.col(name))).alias(name) for name in _OPTIONAL),
            )
            .collect()
        )
        self.reasons = Counter({group.problem: group.notes for group in groups if group.problem})
        self.skipped, self.erased = self.reasons.pop(NOT_A_NOTE, 0), self.reasons.pop(_ERASED, 0)
        self.read = sum(group.notes for group in groups) - self.skipped - self.erased
        self.unchanged = sum(it.notes for it in groups if not (it.problem or it.pending))
        self.disowned = sum(group.disowned for group in groups)
        faults = (it for it in groups if it.problem in self.reasons and it.problem != _NO_ID)
        self._unreadable = sum(group.notes - group.named for group in faults)
        pending = next((group for group in groups if group.pending), None)
        notes, chars = (pending.notes, pending.chars) if pending else (0, 0)
        self.pending = PendingNotes(rows.where("pending"), notes, chars)
        self.absent = [name for name in _OPTIONAL if pending and chars and not pending[name]]

    def rejects(self) -> DataFrame:
        return self.rows.where(~F.col("problem").isin(NOT_A_NOTE, _ERASED))

    def lacking(self, rows: DataFrame) -> DataFrame:
        """The keys of the rows with an id that the source does not have, even as a reject."""
        named = rows.where(F.col("note_id").isNotNull()).select("note_key")
        return named.join(self.rows, "note_key", how="left_anti")

    def missing(self, max_share: float) -> tuple[DataFrame, int]:
        """The keys of the notes to retire, and their number, if the source looks whole."""
        if self._unreadable:
            raise TdgError(
                f"{self._unreadable} files or rows could not be read, and may hold the missing "
                "notes. Run without --retire-missing, and see parsed/rejects."
            )
        notes = stored(self._lake).where(~is_replaced())
        keys = self.lacking(notes)
        if (count := keys.count()) and count > max_share * (total := notes.count()):
            raise TdgError(
                f"The source lacks {count} of the lake's {total} notes, so nothing was done. "
                "If it is whole, raise --max-retire-share."
            )
        return keys, count


@contextmanager
def select_notes(lake: Lake, notes: DataFrame) -> Iterator[Selection]:
    """Read the source once. The survey stays as it is while the lake is written."""
    with persisted(without_lineage(_triaged(lake, notes))) as rows:
        yield Selection(lake, rows)


def stored(lake: Lake) -> DataFrame:
    return lake.notes.no_rows() if lake.notes.is_blank() else lake.notes.read()


def outdated(lake: Lake, model_id: str) -> PendingNotes:
    """The lake's notes that another model parsed."""
    notes = stored(lake).where(F.col("model") != model_id).drop("model", "parse")
    count, chars = notes.agg(F.count("*"), F.sum(F.length("text"))).collect()[0]
    added = {"amended": F.lit(True), "moved": F.lit(False), "origin": F.lit("parsed/notes")}
    return PendingNotes(notes.withColumns(added), count, chars or 0)


def _triaged(lake: Lake, notes: DataFrame) -> DataFrame:
    """Add whether a note is `amended`, being in the lake already, and `moved` from its patient.

    One that has moved to an erased patient is `disowned`, and must go.
    """
    known = stored(lake)
    before = known.select("note_key", F.struct("patient_key").alias("before"))
    met = mark_erased(lake, triage(notes, known).join(before, "note_key", how="left"))
    amended, erased = F.col("before").isNotNull(), F.col("erased")
    old_patient = F.col("before.patient_key")
    added = {
        "amended": amended,
        "moved": old_patient.isNotNull() & ~old_patient.eqNullSafe(F.col("patient_key")),
        "disowned": erased & amended & F.col("problem").isNull(),
        "problem": F.when(erased, _ERASED).otherwise(F.col("problem")),
        "pending": F.col("pending") & ~erased,
        "text": F.when(~erased, F.col("text")),
    }
    return met.withColumns(added).drop("before", "erased")
