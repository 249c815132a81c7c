"""Every parser as one iterator pandas UDF, on raw notes or on given spans."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import pandas as pd
from pyspark import Accumulator, SparkContext
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from tdg_spark.concepts.vocabulary import Vocabulary
from tdg_spark.core.errors import TdgError
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.lake.inference import worker
from tdg_spark.lake.inference.relinking import ship_vocabulary
from tdg_spark.lake.spark.shipping import ship
from tdg_spark.lake.store import schemas
from tdg_spark.parsers.folder import STARTER
from tdg_spark.parsers.loading import Model, load_linker, load_parser
from tdg_spark.timeline.rules import Rules

_NOTES_PER_CHUNK = 512
_POOL = "TDG_WORKER_POOL"
_WARM_UP = "She had a biopsy in 2019."


def with_parse(
    notes: DataFrame,
    model: Model,
    day_first: bool = False,
    token_budget: int | None = None,
    done: Accumulator[int] | None = None,
    given: Column | None = None,
    vocabulary: Vocabulary | None = None,
) -> DataFrame:
    """Add `model`, `parse` and `problem`. `done` counts the notes of finished tasks.

    `given` is a struct of a document's own spans, sentences, source format and header. With it,
    `parse` holds only the graph over those spans, any pairwise links, and any DocTimeRel.
    """
    types = dict(notes.dtypes)
    if types.get("text") != "string" or types.get("note_date", "date") not in ("date", "void"):
        raise TdgError("Give a string column `text`, and make `note_date`, if any, a date column.")
    on_spans = given is not None
    context = notes.sparkSession.sparkContext
    job = _job(context, model, on_spans, day_first, token_budget)
    if vocabulary:
        job = replace(job, vocabulary=ship_vocabulary(context, vocabulary.path))

    @with_redacted_errors
    def parse(batches: Iterator[tuple[pd.Series, pd.Series, pd.Series]]) -> Iterator[pd.DataFrame]:
        for texts, dates, spans in batches:
            run = job.start()
            days = (None if pd.isna(date) else date for date in dates)
            inputs = list(map(worker.Input, texts.fillna(""), days, spans))
            for start in range(0, len(inputs), _NOTES_PER_CHUNK):
                results = worker.parse_chunk(run, inputs[start : start + _NOTES_PER_CHUNK])
                if done is not None:
                    done.add(len(results))
                yield pd.DataFrame(results, columns=schemas.RESULT.names, dtype=object)

    # Being "nondeterministic" stops the optimiser from copying the call into a filter.
    udf = F.pandas_udf(parse, schemas.RESULT).asNondeterministic()  # type: ignore[call-overload]
    date = F.col("note_date") if "note_date" in types else F.lit(None)
    as_json = F.lit("") if given is None else F.to_json(given, {"ignoreNullFields": "false"})
    has_text, result = F.col("text").isNotNull(), F.col("_tdg_result")
    added = {
        "model": F.lit(model.model_id),
        "parse": F.when(has_text, result["parse"]),
        "problem": F.when(has_text, result["problem"]).otherwise("text is missing"),
    }
    with _own_workers(context):
        parsed = notes.withColumn("_tdg_result", udf("text", date.cast("date"), as_json))
    return parsed.withColumns(added).drop("_tdg_result")


def time_model(
    spark: SparkSession, model: Model, texts: list[str], token_budget: int | None
) -> float:
    """The seconds that one task takes over some notes, once its model is loaded and warm."""
    job = _job(spark.sparkContext, model, False, False, token_budget)

    def timed(inputs: list[worker.Input]) -> float:
        run = job.start()
        worker.parse_chunk(run, [worker.Input(_WARM_UP, None)])
        start = time.perf_counter()
        worker.parse_chunk(run, inputs)
        return time.perf_counter() - start

    inputs = [worker.Input(text, None) for text in texts]
    with _own_workers(spark.sparkContext):
        return spark.sparkContext.parallelize([inputs], 1).map(timed).collect()[0]


@contextmanager
def _own_workers(context: SparkContext) -> Iterator[None]:
    """Give the functions that are called in a block a pool of Python workers to themselves.

    Spark pools workers by their environment. Reading takes two a core, and in a shared pool each
    would in turn load the model.
    """
    context.environment[_POOL] = "model"
    try:
        yield
    finally:
        context.environment.pop(_POOL, None)


def _job(
    context: SparkContext, model: Model, on_spans: bool, day_first: bool, budget: int | None
) -> worker.Job:
    """The rules travel in the job, so other rules do not send the weights again."""
    archive = _ship(context, replace(model, rules=Rules()), on_spans)
    return worker.Job(archive, model.rerank, model.argmax, model.rules, on_spans, day_first, budget)


@cache
def _ship(context: SparkContext, model: Model, on_spans: bool) -> str:
    """Check a model and send it to the executors, once."""
    if model.folder.path != STARTER / "model" or os.environ.get("TDG_ENCODER"):
        # A damaged model or a wrong encoder gets its message here, not a stack trace on executors.
        (load_linker if on_spans else load_parser)(model, "cpu")
    parts = {worker.MODEL: model.folder, worker.TAGGER: model.tagger}
    files = {
        f"{part}/{name}": path
        for part, folder in parts.items()
        for name, path in (folder.files(whole=True).items() if folder else ())
    }
    return ship(context, files)
