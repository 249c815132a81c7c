"""One incremental parse run."""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from tdg_spark.formats.raw_notes import NOT_A_NOTE
from tdg_spark.lake import schemas
from tdg_spark.lake.derive import Addition, derive, extend
from tdg_spark.lake.seal import Seal
from tdg_spark.lake.session import kept
from tdg_spark.lake.sources import PARTIAL, TABLE_ORIGIN
from tdg_spark.lake.tables import Lake, hashed_key, new_run_id
from tdg_spark.lake.triage import file_key, triage
from tdg_spark.lake.udf import with_parse
from tdg_spark.parsers.loading import Model

Progress = Callable[[int, Callable[[], int]], AbstractContextManager[None]]
"""Shows progress while it is open, given a total and a way to ask how many are done."""

_SMALL_TASK_CHARS, _LARGE_TASK_CHARS = 250_000, 16_000_000
_TASKS_PER_CORE = 20
_ROWS_PER_PARTITION = 1 << 33  # Of `monotonically_increasing_id`.
_OPTIONAL = ("patient_id", "note_date")


@dataclass(frozen=True)
class Summary:
    """What a run did. `skipped` counts FHIR resources that are not notes, and is not in `read`."""

    run_id: str
    read: int
    parsed: int
    unchanged: int
    reasons: Counter[str]
    skipped: int

    @property
    def rejected(self) -> int:
        return self.reasons.total()


def parse_into(
    lake: Lake,
    notes: DataFrame,
    model: Model,
    progress: Progress,
    warn: Callable[[str], None],
    day_first: bool = False,
    token_budget: int | None = None,
) -> Summary:
    """Parse the new and changed notes of `read_notes`, and bring every table up to date."""
    run_id, seal = new_run_id(), Seal(lake)
    in_line = seal.is_intact() or _prepare(lake)
    with ExitStack() as stack:
        stored = lake.notes.no_rows() if lake.notes.is_blank() else lake.notes.read()
        triaged = stack.enter_context(kept(_triage(notes, stored, run_id)))
        groups = _tally(triaged)
        reasons = Counter({group.problem: group.notes for group in groups if group.problem})
        skipped = reasons.pop(NOT_A_NOTE, 0)
        rejects, parsed = triaged.where(F.col("problem") != NOT_A_NOTE), None
        if pending := next((group for group in groups if group.pending), None):
            for name in (name for name in _OPTIONAL if pending.chars and not pending[name]):
                warn(f"No note to be parsed has a {name}: if a column holds it, use --column.")
            done = notes.sparkSession.sparkContext.accumulator(0)
            spread = _spread(triaged.where("pending"), pending.notes, pending.chars)
            results = with_parse(spread, model, day_first, token_budget, done)
            stack.enter_context(kept(results))
            with progress(pending.notes, lambda: done.value):
                outcomes = _outcomes(results)
            parsed = outcomes.pop(None, None)
            reasons.update({problem: group.notes for problem, group in outcomes.items()})
            failed = results.where(F.col("problem").isNotNull())
            rejects = rejects.unionByName(failed.select(*rejects.columns))
        _replace_rejects(lake, triaged, rejects, any_new=bool(reasons))
        # Last, because writing this table drops what Spark has kept of frames that read it.
        if parsed:
            write = lake.notes.upsert if parsed.amended else lake.notes.append
            write(results.where(F.col("problem").isNull()))
    if not in_line or (parsed and parsed.moved):
        derive(lake, run_id)
    elif parsed:
        filled = {name for name in schemas.DERIVED if parsed[name]}
        extend(lake, Addition(run_id, filled, parsed.amended, parsed.with_patient))
    seal.renew()
    read = sum(group.notes for group in groups) - skipped
    unchanged = sum(group.notes for group in groups if not (group.problem or group.pending))
    return Summary(run_id, read, parsed.notes if parsed else 0, unchanged, reasons, skipped)


def _prepare(lake: Lake) -> bool:
    """Check, make or upgrade the tables. Returns whether they are all blank, and so in line."""
    lake.create(lake.parsed_tables())
    return all(table.is_blank() for table in lake.parsed_tables())


def _triage(notes: DataFrame, stored: DataFrame, run_id: str) -> DataFrame:
    """Add whether a note is `amended`, being in the lake already, and `moved` from its patient."""
    before = stored.select("note_key", F.struct("patient_key").alias("before"))
    old_patient = F.col("before.patient_key")
    added = {
        "run_id": F.lit(run_id),
        "amended": F.col("before").isNotNull(),
        "moved": old_patient.isNotNull() & ~old_patient.eqNullSafe(F.col("patient_key")),
    }
    met = triage(notes, stored).join(before, "note_key", how="left")
    return met.withColumns(added).drop("before")


def _tally(triaged: DataFrame) -> list[Row]:
    """For the pending, the unchanged and each problem: notes, characters and filled columns."""
    filled = (F.count(F.when(F.col("text") != "", F.col(name))).alias(name) for name in _OPTIONAL)
    sizes = F.count("*").alias("notes"), F.sum(F.length("text")).alias("chars")
    return triaged.groupBy("problem", "pending").agg(*sizes, *filled).collect()


def _outcomes(results: DataFrame) -> dict[str | None, Row]:
    """Run the model. For the parsed and each problem: the notes, and what is true of any."""
    facts = {name: F.size(f"parse.{name}") > 0 for name in schemas.DERIVED}
    facts |= {name: F.col(name) for name in ("amended", "moved")}
    facts["with_patient"] = F.col("patient_key").isNotNull()
    of_any = (F.bool_or(fact).alias(name) for name, fact in facts.items())
    groups = results.groupBy("problem").agg(F.count("*").alias("notes"), *of_any).collect()
    return {group.problem: group for group in groups}


def _spread(pending: DataFrame, notes: int, chars: int) -> DataFrame:
    """Tasks small enough to show progress and to retry, in whole rounds of the cores."""
    cores = pending.sparkSession.sparkContext.defaultParallelism
    small = min(math.ceil(chars / _SMALL_TASK_CHARS), cores * _TASKS_PER_CORE)
    tasks = max(small, math.ceil(chars / _LARGE_TASK_CHARS), 1)
    # Dealt out by length, like cards, so that the tasks end together.
    ordered = pending.sortWithinPartitions(F.length("text"), "note_key")
    turn = F.monotonically_increasing_id() % _ROWS_PER_PARTITION + F.spark_partition_id()
    count = min(math.ceil(tasks / cores) * cores, notes)
    dealt = ordered.withColumn("task", (turn % count).cast("int"))
    return dealt.repartitionById(count, "task").drop("task")


def _replace_rejects(lake: Lake, read: DataFrame, rejects: DataFrame, any_new: bool) -> None:
    """A note or file that is read again loses its old rejects, so they do not pile up nightly."""
    rows = rejects.withColumnRenamed("problem", "reason")
    if not lake.rejects.is_blank():
        stored = lake.rejects.read()
        if PARTIAL in read.columns:  # Rejects with no id stay, so they are not added again.
            listed = stored.where(F.col("note_id").isNull()).select("origin")
            rows = rows.join(listed, "origin", how="left_anti")
        stale = stored.join(_keys_read(read).distinct(), "note_key", how="left_semi")
        if not stale.isEmpty():
            lake.rejects.replace(stale, rows)
            return
    if any_new:
        lake.rejects.append(rows)


def _keys_read(read: DataFrame) -> DataFrame:
    """The keys of the notes, and of the files and tables that were read whole."""
    if PARTIAL in read.columns:
        return read.where(F.col("note_id").isNotNull()).select("note_key")
    # An earlier release gave a table's rows no origin.
    unnamed = F.when(F.col("origin").startswith(TABLE_ORIGIN), hashed_key(F.lit("\n")))
    return read.select(F.explode(F.array("note_key", file_key(), unnamed)).alias("note_key"))
