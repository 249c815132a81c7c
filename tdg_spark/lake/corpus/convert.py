"""Converting an annotated corpus on the executors, and replacing it in the lake."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from tdg_spark.core.conversion import Operator, convert, has_cycle
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.formats.corpora.corpus_files import (
    GRAPH_FORMATS,
    CorpusOptions,
    FileGroup,
    find_file_groups,
    read_file_group,
)
from tdg_spark.formats.corpora.review import review_row
from tdg_spark.formats.corpora.scate import read_operators
from tdg_spark.formats.corpora.thyme import patient_named_by
from tdg_spark.formats.corpora.validation import LoadedDocument
from tdg_spark.lake.spark.execution import persisted
from tdg_spark.lake.store import schemas
from tdg_spark.lake.store.listing import Listing, list_files
from tdg_spark.lake.store.locks import Lock
from tdg_spark.lake.store.rows import as_row
from tdg_spark.lake.store.tables import Lake, hashed_key, new_run_id
from tdg_spark.lake.store.tombstones import mark_erased

_GROUPS_PER_TASK = 100


@dataclass(frozen=True)
class Corpus:
    """What to convert. `choices` holds a review's, by document and event."""

    location: str
    options: CorpusOptions
    scate: str | None = None
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Conversion:
    """What a run found. `counts` is keyed by a kind of thing, then by how it turned out."""

    counts: Counter[tuple[str, str]]
    documents: DataFrame

    def cases(self) -> Iterator[dict[str, str]]:
        """The rows for the review file, in order and a partition at a time."""
        cases = self.documents.select(F.explode("cases").alias("row"))
        return (each.row for each in cases.orderBy(F.col("row")["case"]).toLocalIterator())

    def of(self, kind: str) -> Counter[str]:
        return Counter({name: count for (key, name), count in self.counts.items() if key == kind})


@contextmanager
def converted(lake: Lake, lock: Lock, name: str, corpus: Corpus) -> Iterator[Conversion]:
    """Replace the corpus `name`. If no document can be read, only its rejects are replaced."""
    keys = {
        "corpus": F.lit(name),
        "run_id": F.lit(new_run_id()),
        "patient_key": hashed_key(F.col("patient_id")),
        "note_key": F.lit(None).cast("string"),
    }
    marked = mark_erased(lake, _converted(lake.spark, corpus).withColumns(keys))
    lake.create(lake.corpus_tables())
    with persisted(marked):
        results = marked.where(~F.col("erased"))
        counted = results.select(F.inline("counts")).groupBy("kind", "name").sum("count")
        counts = Counter({(kind, name): count for kind, name, count in counted.collect()})
        counts["other", "erased"] = marked.where("erased").count()
        found = Conversion(counts, results.where(F.col("annotations").isNotNull()))
        head = [*schemas.DOCUMENT_HEAD.names, *schemas.CORPUS_KEYS.names]
        lock.check()
        lake.corpus_rejects.replace_corpus(name, results.select(*head, "file", F.inline("rejects")))
        if found.of("documents"):
            for part, table in lake.annotations.items():
                rows = found.documents.select(*head, F.inline(f"annotations.{part}"))
                table.replace_corpus(name, rows)
            lock.check()
            # Last: this table is what `evaluate` and `export` read, whole or not at all.
            lake.documents.replace_corpus(name, found.documents)
        yield found


def _converted(spark: SparkSession, corpus: Corpus) -> DataFrame:
    listing, units = _find(corpus.location, corpus.options.corpus_format)
    scate, scate_units = _find(corpus.scate, "thyme") if corpus.scate else (None, [])
    operators = {unit.doc_id: unit.annotations[0] for unit in scate_units}
    work = [(unit, operators.get(unit.doc_id)) for unit in units]
    if corpus.scate and not any(scate_file for _, scate_file in work):
        raise TdgError(f"{corpus.scate} has no file for any document of {corpus.location}.")
    converter = _Converter(corpus, listing.without_names(), scate and scate.without_names())
    context = spark.sparkContext
    tasks = min(max(context.defaultParallelism, len(work) // _GROUPS_PER_TASK), len(work))
    rows = context.parallelize(work, tasks).flatMap(lambda task: converter.rows(*task))
    return _reject_repeats(spark.createDataFrame(rows, schemas.CONVERTED, verifySchema=False))


def _find(location: str, corpus_format: str) -> tuple[Listing, list[FileGroup]]:
    listing = list_files(location)
    if listing is None:
        raise TdgError(f"{location} is not a file or a folder.")
    if units := find_file_groups(listing.names, corpus_format):
        return listing, units
    raise TdgError(f"{location} holds no annotation files of the format {corpus_format}.")


def _reject_repeats(results: DataFrame) -> DataFrame:
    """Of the documents with one id, the first by file name is kept."""
    reason = F.lit("another document has the same id")
    copies = Window.partitionBy("doc_id").orderBy(F.col("annotations").isNull(), "file", "position")
    repeated = F.col("annotations").isNotNull() & (F.row_number().over(copies) > 1)
    rejected = {
        "annotations": F.lit(None),
        "cases": F.lit(None),
        "rejects": F.array(F.struct(F.lit(None).alias("annotation_id"), reason.alias("reason"))),
        "counts": F.array(
            F.struct(
                F.lit("rejected documents").alias("kind"),
                reason.alias("name"),
                F.lit(1).alias("count"),
            )
        ),
    }
    return results.withColumn("repeated", repeated).withColumns(
        {
            name: F.when(F.col("repeated"), new).otherwise(F.col(name))
            for name, new in rejected.items()
        }
    )


@dataclass(frozen=True)
class _Converter:
    corpus: Corpus
    files: Listing
    scate: Listing | None

    @with_redacted_errors
    def rows(self, unit: FileGroup, scate_file: str | None) -> Iterator[dict[str, Any]]:
        root = PurePosixPath(self.files.folder).name
        results = read_file_group(unit, self.files.read, self.corpus.options, root)
        for position, result in enumerate(results):
            if isinstance(result, LoadedDocument):
                row = self._row(result, scate_file)
            else:
                row = _rejected(result, self.corpus.options.corpus_format)
            yield row | {"file": unit.annotations[0], "position": position}

    def _row(self, loaded: LoadedDocument, scate_file: str | None) -> dict[str, Any]:
        document, rejects, cases = loaded.document, list(loaded.rejects), []
        if document.source_format not in GRAPH_FORMATS:
            choices = self.corpus.choices.get(document.doc_id, {})
            operators = self._operators(document, scate_file, rejects)
            document, ambiguities = convert(document, operators, choices)
            cases = [review_row(document, ambiguity) for ambiguity in ambiguities]
        row = as_row(document)
        return row | {
            "note_date": document.date,
            "has_cycle": has_cycle(document.edges),
            "annotations": row,
            "cases": cases,
            "rejects": [reject._asdict() for reject in rejects],
            "counts": _count_rows(_count(document, rejects, loaded.other_annotations, len(cases))),
        }

    def _operators(
        self, document: Document, file: str | None, rejects: list[Reject]
    ) -> list[Operator]:
        try:
            return read_operators(self.scate.read(file), document) if self.scate and file else []
        except TdgError as error:
            rejects.append(Reject(document.doc_id, f"SCATE file: {error}", file))
            return []


def _rejected(reject: Reject, corpus_format: str) -> dict[str, Any]:
    counts = _count_rows(Counter([("rejected documents", reject.reason)]))
    patient = patient_named_by(reject.doc_id) if corpus_format == "thyme" else reject.doc_id
    ids = {"doc_id": reject.doc_id, "patient_id": patient}
    return ids | {"rejects": [reject._asdict()], "counts": counts}


def _count(
    document: Document, rejects: list[Reject], others: int, cases: int
) -> Counter[tuple[str, str]]:
    counts = Counter([("documents", str(document.split))])
    counts["notes", "have no text"] = document.text is None
    counts["notes", "have no links annotated"] = not document.links_annotated
    counts["notes", "have a cycle in their gold graph, which is kept"] = has_cycle(document.edges)
    counts["other", "annotations"] = others
    counts["other", "cases"] = cases
    counts.update(("spans", span.kind) for span in document.spans if span.pieces)
    counts.update(("tlinks", str(link.outcome)) for link in document.tlinks)
    counts.update(("entailed", str(link.outcome)) for link in document.tlinks if link.entailed)
    counts.update(("alinks", str(link.label)) for link in document.alinks)
    counts.update(("origins", str(edge.origin)) for edge in document.edges)
    counts.update(("parents", edge.slot) for edge in document.edges if edge.parent_id)
    counts.update(("rejected annotations", reject.reason) for reject in rejects)
    return counts


def _count_rows(counts: Counter[tuple[str, str]]) -> list[tuple[str, str, int]]:
    return [(kind, name, int(count)) for (kind, name), count in counts.items() if count]
