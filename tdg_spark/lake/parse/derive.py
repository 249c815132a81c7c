"""Bringing the other parsed tables into sync with `parsed/notes`.

Delta has no transaction across tables, so `parsed/notes` is the record and the others follow it.
`add_to_derived` adds one slice's notes to tables that were in sync before it. `sync_derived`
assumes nothing and compares the tables, which repairs an interrupted run, and a table that was
deleted or restored.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as F

from tdg_spark.lake.parse.concept_table import stored_ancestors
from tdg_spark.lake.parse.patient_timeline import note_digest, notes_with_events, patient_rows
from tdg_spark.lake.parse.slices import Slice
from tdg_spark.lake.spark.execution import in_parallel, persisted, without_lineage
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.tables import Lake

_PATIENTS = "patient_timeline"


@dataclass(frozen=True)
class CommittedSlice:
    """The notes of a slice that a run committed, none of which moved to another patient.

    `filled` names the tables that they have rows for. The flags are true if they hold of any note.
    """

    run_id: str
    bounds: Slice
    filled: set[str]
    amended: bool
    with_patient: bool


def add_to_derived(lake: Lake, added: CommittedSlice) -> None:
    notes = added.bounds.around(lake.notes.read())
    ours = added.bounds.of(notes).where(F.col("run_id") == added.run_id)
    with persisted(ours.drop("text")) as fresh:
        steps: list[Callable[[], None]] = []
        if added.with_patient and (added.amended or "timeline" in added.filled):
            steps.append(partial(_extend_patients, lake, notes, fresh, added.run_id))
        for name, table in lake.derived.items():
            if added.amended and not table.is_blank():
                steps.append(partial(table.replace, fresh, derived_rows(fresh, name)))
            elif name in added.filled:
                steps.append(partial(table.append, derived_rows(fresh, name)))
        in_parallel(lake.spark, steps)


def _extend_patients(lake: Lake, notes: DataFrame, fresh: DataFrame, run_id: str) -> None:
    table = lake.patient_timeline
    patients = fresh.where(F.col("patient_key").isNotNull()).select("patient_key").distinct()
    # Rows can simply be added if none of these patients has an earlier event.
    if table.is_blank() or table.read().join(patients, "patient_key", how="left_semi").isEmpty():
        table.append(patient_rows(fresh, stored_ancestors(lake), run_id))
    else:
        _replace_patients(lake, notes, patients, run_id)


def sync_derived(lake: Lake, run_id: str) -> None:
    notes = lake.notes.read()
    with persisted(_differing(lake, notes)) as differing:
        run = F.when(F.col("table") != _PATIENTS, F.col("version")).alias("run_id")
        faults = defaultdict(list)
        for fault in differing.select("table", "held", run).distinct().collect():
            faults[fault.table].append(fault)
        if faults:
            repair = partial(_repair, lake, notes, without_lineage(differing), run_id)
            in_parallel(lake.spark, [partial(repair, *each) for each in faults.items()])


def _differing(lake: Lake, notes: DataFrame) -> DataFrame:
    """Each `table`, `key` and `version` that is `held` and not wanted, or wanted and not held."""

    def side(rows: DataFrame, table: Column, key: str, version: str, held: bool) -> DataFrame:
        columns = table, F.col(key), F.col(version).cast("string"), F.lit(held)
        return rows.select(*columns).toDF("table", "key", "version", "held")

    # Counting one field of a list spares reading the others.
    filled = (F.when(F.size(f"parse.{name}.confidence") > 0, name) for name in lake.derived)
    digest = F.bit_xor(note_digest()).alias("notes_digest")
    patients = notes_with_events(notes).groupBy("patient_key").agg(digest)
    by_note, by_patient = ("note_key", "run_id"), ("patient_key", "notes_digest")
    sides = [
        side(notes, F.explode(F.array_compact(F.array(*filled))), *by_note, held=False),
        side(patients, F.lit(_PATIENTS), *by_patient, held=False),
        side(lake.patient_timeline.read(), F.lit(_PATIENTS), *by_patient, held=True),
    ]
    for name, table in lake.derived.items():
        if not table.is_blank():
            sides.append(side(table.read(), F.lit(name), *by_note, held=True))
    versions = reduce(lambda left, right: left.union(right), sides).groupBy(
        "table", "key", "version"
    )
    found = versions.agg(F.bool_or("held").alias("held"), F.bool_and("held").alias("only"))
    return found.where(F.col("held") == F.col("only")).drop("only")


def _repair(
    lake: Lake, notes: DataFrame, differing: DataFrame, run_id: str, name: str, faults: list[Row]
) -> None:
    keys = differing.where(F.col("table") == name)
    if name == _PATIENTS:
        _replace_patients(lake, notes, keys.select(F.col("key").alias("patient_key")), run_id)
        return
    keys = keys.select(F.col("key").alias("note_key"))
    runs = notes.where(F.col("run_id").isin([it.run_id for it in faults if not it.held]))
    rows = derived_rows(runs.join(keys, "note_key", how="left_semi"), name)
    if any(fault.held for fault in faults):
        lake.derived[name].replace(keys, rows)
    else:
        lake.derived[name].append(rows)


def _replace_patients(lake: Lake, notes: DataFrame, patients: DataFrame, run_id: str) -> None:
    theirs = notes.join(patients, "patient_key", how="left_semi")
    rows = patient_rows(theirs, stored_ancestors(lake), run_id)
    lake.patient_timeline.replace(patients, rows, key="patient_key")


def derived_rows(notes: DataFrame, name: str) -> DataFrame:
    """The rows of a derived table, from rows of `parsed/notes`."""
    of_the_note = *schemas.NOTE_HEAD.names, *schemas.KEYS.names, "kept"
    return notes.select(*of_the_note, F.inline(f"parse.{name}"))
