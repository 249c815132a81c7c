"""NOTE_NLP and the episodes' tables, with ids that fit the published DDL of CDM 5.4."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.lake.export.clinical_tables import DOMAINS, clinical_table
from tdg_spark.lake.export.domains import read_domains
from tdg_spark.lake.export.episodes import records
from tdg_spark.lake.export.files import write_folders
from tdg_spark.lake.export.ids import numbered, omop_concept, own_id
from tdg_spark.lake.export.note_nlp import without_ids
from tdg_spark.lake.spark.execution import persisted
from tdg_spark.lake.store.tables import Lake

_EVERY_TABLE = ("note_nlp", *DOMAINS, "person_ids", "note_ids")


@dataclass(frozen=True)
class CdmOptions:
    """`concepts` is a CONCEPT.csv, which every table but NOTE_NLP needs."""

    tables: Sequence[str]
    concepts: Path | None
    first_id: int
    renumber: bool
    visit_column: str | None


@dataclass
class Account:
    """The rows of each table, the episodes left out by their reason, and other counts to tell."""

    written: dict[str, int] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)


def write_cdm(
    lake: Lake, notes: DataFrame, options: CdmOptions, output: str, file_format: str
) -> Account:
    """Write some of the lake's notes, and all the episodes of their patients."""
    with ExitStack() as stack:
        export = _Export(options, stack, notes)
        if options.concepts:
            export.add_episodes(lake, options.concepts)
        if "note_nlp" in options.tables:
            export.add_note_nlp()
        write_folders(export.tables, output, file_format, _EVERY_TABLE)
    return export.account


class _Export:
    """Every table is counted and numbered before any is written."""

    def __init__(self, options: CdmOptions, stack: ExitStack, notes: DataFrame) -> None:
        self.options, self.stack = options, stack
        self.tables: dict[str, DataFrame] = {}
        self.account = Account()
        events = F.size("parse.timeline.span_id").alias("events")
        self.heads = self._persist(notes.select("note_id", "patient_id", events))
        patients = self.heads.select("patient_id").dropna().distinct()
        if options.renumber:
            self.patients = self._number("person_ids", patients, "person_id", "patient_id")
            self.notes = notes.join(self._renumber_notes(), "note_id")
        else:
            self.patients = patients.withColumn("person_id", own_id(F.col("patient_id")))
            self.notes = notes.withColumn("note_number", own_id(F.col("note_id")))

    def add_note_nlp(self) -> None:
        terms = self._persist(without_ids(self.notes.dropna(subset="note_number")))
        order = F.col("offset").cast("int"), "term_modifiers"
        self.tables["note_nlp"] = self._number("note_nlp", terms, "note_nlp_id", "note_id", *order)
        if not self.options.renumber:
            notes, events = self._notes_where(own_id(F.col("note_id")).isNull())
            self.account.remarks[
                f"notes, with {events} events, are left out of NOTE_NLP, as their id is not a "
                "32-bit integer: see --renumber"
            ] = notes

    def add_episodes(self, lake: Lake, concepts: Path) -> None:
        timeline, visit_column = lake.patient_timeline.read(), self.options.visit_column
        domains = read_domains(concepts, _omop_concepts(timeline))
        if visit_column:
            _check_kept(lake, visit_column)
        episodes = timeline.join(self.patients, "patient_id")
        found = self._persist(records(episodes, domains, visit_column))
        for name, domain in DOMAINS.items():
            if name in self.options.tables:
                ours = found.where(F.col("left_out").isNull() & (F.col("domain") == domain))
                rows = self._number(name, ours, f"{name}_id", "person_id", "start", "event_id")
                self.tables[name] = clinical_table(name, rows)
        self._count_episodes(found)

    def _count_episodes(self, found: DataFrame) -> None:
        no_start = F.col("start_filled")
        no_end = F.col("end").isNull() & (F.col("domain") == "Drug")
        remarks = {
            "rows have no likely date, and start on the day by which they had begun": no_start,
            "drugs have no likely end, and end on the last day known": no_end,
            "rows have no visit, as its id is not a 32-bit integer": F.col("visit_unfit"),
        }
        counts = F.count("*"), *map(F.count_if, remarks.values())
        asked = [DOMAINS.get(name) for name in self.options.tables]
        groups = found.groupBy("left_out", "domain").agg(*counts).collect()
        for reason, domain, size, *sizes in groups:
            if reason or domain not in asked:
                self.account.left_out[reason or f"are of the {domain} domain"] += size
            else:
                self.account.remarks.update(dict(zip(remarks, sizes, strict=True)))
        unowned, _ = self._notes_where(F.col("patient_id").isNull())
        self.account.remarks["notes have no patient, and so no episodes"] = unowned
        self.account.remarks[
            "patients are left out, as their id is not a 32-bit integer: see --renumber"
        ] = self.patients.where(F.col("person_id").isNull()).count()

    def _renumber_notes(self) -> DataFrame:
        """Adds the two tables that say what each new id stands for."""
        owned = self.heads.join(self.patients, "patient_id", how="left")
        notes = self._number("note_ids", owned, "note_number", "note_id")
        source = F.col("patient_id").alias("person_source_value")
        self.tables["person_ids"] = self.patients.select("person_id", source)
        self.tables["note_ids"] = notes.select("note_number", "person_id", "note_id").toDF(
            "note_id", "person_id", "note_source_value"
        )
        return notes.select("note_id", "note_number")

    def _notes_where(self, condition: Column) -> tuple[int, int]:
        """How many notes with events there are, and how many events."""
        chosen = self.heads.where(condition & (F.col("events") > 0))
        notes, events = chosen.agg(F.count("*"), F.sum("events")).collect()[0]
        return notes, events or 0

    def _number(
        self, table: str, rows: DataFrame, name: str, group: str, *order: Column | str
    ) -> DataFrame:
        rows, self.account.written[table] = numbered(
            rows, name, self.options.first_id, group, *order
        )
        return rows

    def _persist(self, frame: DataFrame) -> DataFrame:
        return self.stack.enter_context(persisted(frame))


def _omop_concepts(timeline: DataFrame) -> list[int]:
    used = timeline.select(omop_concept(F.col("concept_id"))).dropna().distinct().collect()
    if not used:
        raise TdgError(
            "No episode of the lake has an OMOP concept: link it with `tdg parse --vocabulary "
            "ATHENA_FOLDER`, or give --table note_nlp."
        )
    return [row[0] for row in used]


def _check_kept(lake: Lake, column: str) -> None:
    names = lake.notes.read().select(F.explode(F.map_keys("kept"))).distinct().collect()
    if column not in (kept := sorted(row[0] for row in names)):
        raise TdgError(
            f"No note has kept the column {column}: give --visit-column one that `tdg parse "
            f"--keep-column` was given. The lake has {', '.join(kept) or 'none'}."
        )
