"""One incremental parse run. It may be killed between any two commits, and run again."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass

from pyspark import Accumulator
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from tdg_spark.concepts.vocabulary import Vocabulary
from tdg_spark.lake.inference.udf import with_parse
from tdg_spark.lake.parse.ambiguous_dates import guessed_order
from tdg_spark.lake.parse.concept_table import add_concepts, drop_unused_concepts, used_concepts
from tdg_spark.lake.parse.derive import CommittedSlice, add_to_derived, sync_derived
from tdg_spark.lake.parse.rejects import add_failures, replace_rejects
from tdg_spark.lake.parse.replacement_trial import trial_of
from tdg_spark.lake.parse.revisions import revise, select_restated, select_unlinked
from tdg_spark.lake.parse.run_log import SUCCEEDED, RunLog, RunRecord
from tdg_spark.lake.parse.selection import Selection, outdated_notes, select_notes, select_outdated
from tdg_spark.lake.parse.shortfall import Shortfall, share_shortfall, source_shortfall
from tdg_spark.lake.parse.slices import PendingNotes, Slice, into_slices
from tdg_spark.lake.parse.upgrade import prepare_parsed_tables
from tdg_spark.lake.sources.notes import SourceBatch
from tdg_spark.lake.spark.execution import persisted
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.locks import Lock
from tdg_spark.lake.store.sync_marker import SyncMarker
from tdg_spark.lake.store.tables import Lake
from tdg_spark.parsers.loading import Model

Progress = Callable[[int, Callable[[], int]], AbstractContextManager[None]]
"""Shows progress while it is open, given a total and a way to ask how many are done."""


@dataclass(frozen=True)
class ParseRequest:
    """The flags of `tdg parse`. With no `retire_share`, nothing is retired."""

    model: Model
    day_first: bool = False
    token_budget: int | None = None
    slice_notes: int | None = None
    reparse: bool = False
    retire_share: float | None = None
    reject_share: float = 1
    blank_share: float = 1
    allow_empty: bool = False
    vocabulary: Vocabulary | None = None


def parse_into(
    lake: Lake,
    lock: Lock,
    source: SourceBatch | None,
    request: ParseRequest,
    progress: Progress,
    warn: Callable[[str], None],
) -> RunRecord:
    """Parse a source's new and changed notes, and bring every table up to date."""
    record, marker = RunRecord(request.model.model_id, request.model.pipeline), SyncMarker(lake)
    with record.timing("write"):
        in_sync = marker.is_current() or _prepare(lake, lock, warn)
        had_notes = not lake.notes.is_blank()
    with RunLog(lake, lock, record) as run_log:
        run = _Run(lake, lock, request, record, run_log, progress, warn)
        if not in_sync:
            run.restore_concepts()
            run.repair()
        shortfall = run.ingest(source) if source else None
        if request.reparse:
            run.parse(select_outdated(lake, request.model), again=True)
        elif had_notes:
            with record.timing("read"):
                record.outdated = outdated_notes(lake, request.model).count()
        if had_notes and request.vocabulary:
            run.relink(request.vocabulary)
        lock.check()
        shortfall = shortfall or share_shortfall(record.reject_share, request.reject_share)
        if source and not shortfall:  # Otherwise a retry would pass over the rejects, and succeed.
            source.commit()
        record.status, record.shortfall = shortfall or (SUCCEEDED, None)
    marker.update()
    return record


def _prepare(lake: Lake, lock: Lock, warn: Callable[[str], None]) -> bool:
    """Check, make or upgrade the tables. Returns whether they are all blank, and so in sync."""
    prepare_parsed_tables(lake, lock, warn)
    return all(table.is_blank() for table in lake.parsed_tables())


@dataclass(frozen=True)
class _Run:
    lake: Lake
    lock: Lock
    request: ParseRequest
    record: RunRecord
    run_log: RunLog
    progress: Progress
    warn: Callable[[str], None]

    def repair(self) -> None:
        with self.record.timing("write"):
            self.lock.check()
            sync_derived(self.lake, self.record.run_id)

    def restore_concepts(self) -> None:
        if (vocabulary := self.request.vocabulary) and not self.lake.notes.is_blank():
            with self.record.timing("write"):
                used = used_concepts(self.lake.notes.read())
                self.lock.check()
                add_concepts(self.lake, vocabulary, used, self.record.run_id)

    def relink(self, vocabulary: Vocabulary) -> None:
        with self.record.timing("read"):
            work = select_unlinked(self.lake, vocabulary)
        if work.notes:
            self.warn(f"Linking {work.notes} stored notes to {vocabulary.identity}")
            with self.record.timing("write"):
                revise(self.lake, self.lock, work, self.record.run_id, vocabulary)
                drop_unused_concepts(self.lake)
            self.record.relinked = work.notes

    def ingest(self, source: SourceBatch) -> Shortfall | None:
        record, request = self.record, self.request
        trial = trial_of(request.model, request.day_first, request.token_budget)
        with ExitStack() as stack:
            with record.timing("read"):
                selection = stack.enter_context(select_notes(self.lake, source, trial))
                selection.check_blanking(request.blank_share)
            record.read, record.unchanged = selection.read, selection.unchanged
            record.skipped, record.erased = selection.skipped, selection.erased
            record.reasons.update(selection.reasons)
            for warning in selection.warnings():
                self.warn(warning)
            with record.timing("write"):
                self.lock.check()
                self._retire(selection)
                replace_rejects(self.lake, selection, record.run_id)
            self.parse(selection.pending, again=False)
            if selection.unchanged:
                with record.timing("write"):
                    work = select_restated(self.lake, selection.rows)
                    revise(self.lake, self.lock, work, record.run_id)
                record.restated = work.notes
        return source_shortfall(selection, record.reasons, request.allow_empty)

    def parse(self, work: PendingNotes, again: bool) -> None:
        if not work.notes:
            return
        done = self.lake.spark.sparkContext.accumulator(0)
        slices = into_slices(work, self.request.slice_notes)
        with self.progress(work.notes, lambda: done.value), closing(slices):
            for bounds, part in slices:
                self._parse_slice(bounds, part, done, again)

    def _retire(self, selection: Selection) -> None:
        lake = self.lake
        gone, count = selection.to_retire(self.request.retire_share)
        if self.request.retire_share is not None and not lake.rejects.is_blank():
            lake.rejects.delete(selection.not_in_source(lake.rejects.read()))
        if count:
            lake.notes.delete(gone)
            self.record.retired = count
            sync_derived(lake, self.record.run_id)

    def _parse_slice(
        self, bounds: Slice, work: PendingNotes, done: Accumulator[int], again: bool
    ) -> None:
        lake, request, record = self.lake, self.request, self.record
        vocabulary = request.vocabulary
        made_by = {
            "run_id": F.lit(record.run_id),
            "pipeline": F.lit(record.pipeline),
            "vocabulary": F.lit(vocabulary and vocabulary.identity).cast("string"),
        }
        notes = work.as_tasks().withColumns(made_by)
        results = with_parse(
            notes,
            request.model,
            request.day_first,
            request.token_budget,
            done,
            vocabulary=vocabulary,
        )
        with persisted(results):
            with record.timing("parse"):
                outcomes = _outcomes(results)
            parsed = outcomes.pop(None, None)
            with record.timing("write"):
                self.lock.check()
                if outcomes:
                    add_failures(lake, results.where(F.col("problem").isNotNull()), record.run_id)
                if parsed and vocabulary:
                    add_concepts(lake, vocabulary, used_concepts(results), record.run_id)
                if parsed:
                    write = lake.notes.upsert if parsed.amended else lake.notes.append
                    write(results.where(F.col("problem").isNull()).coalesce(work.files))
        self._count(parsed, Counter({key: it.notes for key, it in outcomes.items() if key}), again)
        if parsed and parsed.moved:
            self.repair()
        elif parsed:
            filled = {name for name in schemas.DERIVED if parsed[name]}
            added = CommittedSlice(
                record.run_id, bounds, filled, parsed.amended, parsed.with_patient
            )
            with record.timing("write"):
                self.lock.check()
                add_to_derived(lake, added)

    def _count(self, parsed: Row | None, failed: Counter[str], again: bool) -> None:
        record = self.record
        (record.reparse_reasons if again else record.reasons).update(failed)
        if parsed:
            record.slices += 1
            record.reparsed += parsed.notes if again else 0
            record.parsed += 0 if again else parsed.notes
            record.characters += parsed.chars
            record.guessed_dates += parsed.guessed
        self.run_log.save()


def _outcomes(results: DataFrame) -> dict[str | None, Row]:
    """Run the model. For the parsed and each problem: their sizes, and what is true of any."""
    facts = {name: F.size(f"parse.{name}") > 0 for name in schemas.DERIVED}
    facts |= {name: F.col(name) for name in ("amended", "moved")}
    facts["with_patient"] = F.col("patient_key").isNotNull()
    groups = results.groupBy("problem").agg(
        F.count("*").alias("notes"),
        F.sum(F.length("text")).alias("chars"),
        F.count_if(guessed_order(F.col("parse.spans"))).alias("guessed"),
        *(F.bool_or(fact).alias(name) for name, fact in facts.items()),
    )
    return {group.problem: group for group in groups.collect()}
