"""One incremental parse run."""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass

from pyspark import StorageLevel
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from tdg_spark.formats.raw_notes import NOT_A_NOTE
from tdg_spark.lake.derive import derive
from tdg_spark.lake.tables import Lake, new_run_id
from tdg_spark.lake.triage import file_key, triage
from tdg_spark.lake.udf import with_parse
from tdg_spark.parsers.loading import Model

Progress = Callable[[int, Callable[[], int]], AbstractContextManager[None]]
"""Shows progress while it is open, given a total and a way to ask how many are done."""

_SMALL_TASK_CHARS, _LARGE_TASK_CHARS = 250_000, 16_000_000
_TASKS_PER_CORE = 20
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
    run_id = new_run_id()
    lake.create(lake.parsed_tables())
    with ExitStack() as stack:
        triaged = _kept(stack, triage(notes, lake.notes.read()).withColumn("run_id", F.lit(run_id)))
        groups = _tally(triaged)
        reasons = Counter({group.problem: group.notes for group in groups if group.problem})
        skipped = reasons.pop(NOT_A_NOTE, 0)
        rejects, parsed = triaged.where(F.col("problem") != NOT_A_NOTE), 0
        if pending := next((group for group in groups if group.pending), None):
            for name in (name for name in _OPTIONAL if not pending[name]):
                warn(f"No note to be parsed has a {name}: if a column holds it, use --column.")
            done = notes.sparkSession.sparkContext.accumulator(0)
            spread = _spread(triaged.where("pending"), pending.notes, pending.chars)
            results = _kept(stack, with_parse(spread, model, day_first, token_budget, done))
            with progress(pending.notes, lambda: done.value):
                outcomes = dict(map(tuple, results.groupBy("problem").count().collect()))
            parsed = outcomes.pop(None, 0)
            reasons.update(outcomes)
            failed = results.where(F.col("problem").isNotNull())
            rejects = rejects.unionByName(failed.select(*rejects.columns))
        _replace_rejects(lake, triaged, rejects, any_new=bool(reasons))
        # Last, because writing this table drops what Spark has kept of frames that read it.
        if parsed:
            lake.notes.upsert(results.where(F.col("problem").isNull()))
    derive(lake)
    read = sum(group.notes for group in groups) - skipped
    unchanged = sum(group.notes for group in groups if not (group.problem or group.pending))
    return Summary(run_id, read, parsed, unchanged, reasons, skipped)


def _tally(triaged: DataFrame) -> list[Row]:
    """For the pending, the unchanged and each problem: notes, characters and filled columns."""
    filled = (F.count(name).alias(name) for name in _OPTIONAL)
    sizes = F.count("*").alias("notes"), F.sum(F.length("text")).alias("chars")
    return triaged.groupBy("problem", "pending").agg(*sizes, *filled).collect()


def _kept(stack: ExitStack, frame: DataFrame) -> DataFrame:
    """Keep a frame on disk for the run, so that the source is read and the model is run once."""
    stack.callback(frame.unpersist)
    return frame.persist(StorageLevel.DISK_ONLY)


def _spread(pending: DataFrame, notes: int, chars: int) -> DataFrame:
    """Tasks small enough to show progress and to retry, in whole rounds of the cores."""
    cores = pending.sparkSession.sparkContext.defaultParallelism
    small = min(math.ceil(chars / _SMALL_TASK_CHARS), cores * _TASKS_PER_CORE)
    tasks = max(small, math.ceil(chars / _LARGE_TASK_CHARS), 1)
    return pending.repartition(min(math.ceil(tasks / cores) * cores, notes))


def _replace_rejects(lake: Lake, read: DataFrame, rejects: DataFrame, any_new: bool) -> None:
    """A note or file that is read again loses its old rejects, so they do not pile up nightly."""
    keys = read.select("note_key").union(read.select(file_key()).distinct())
    stale = lake.rejects.read().join(keys, "note_key", how="left_semi")
    if any_new or not stale.isEmpty():
        lake.rejects.replace(stale, rejects.withColumnRenamed("problem", "reason"))
