"""The parser as an iterator pandas UDF."""

import atexit
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pandas as pd
from pyspark import Accumulator, SparkContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.core.records import Note
from tdg_spark.lake import schemas, worker
from tdg_spark.parsers.folder import ENCODER, ENCODER_FILES, MANIFEST, WEIGHTS, ModelFolder

_NOTES_PER_CHUNK = 512


def with_parse(
    notes: DataFrame,
    model: ModelFolder,
    day_first: bool,
    token_budget: int | None,
    done: Accumulator[int] | None = None,
) -> DataFrame:
    """Add `model`, `parse` and `problem`. `done` counts the notes of finished tasks."""
    types = dict(notes.dtypes)
    if types.get("text") != "string" or types.get("note_date", "date") not in ("date", "void"):
        raise TdgError("Give a string column `text`, and make `note_date`, if any, a date column.")
    context = notes.sparkSession.sparkContext
    archive = _ship(context, model.path, model.encoder(), model.model_id)

    def parse(batches: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.DataFrame]:
        for texts, dates in batches:
            parser = worker.task_parser(archive)
            rows = list(zip(texts.fillna(""), dates, strict=True))
            for start in range(0, len(rows), _NOTES_PER_CHUNK):
                chunk = rows[start : start + _NOTES_PER_CHUNK]
                records = [Note(text, None if pd.isna(date) else date) for text, date in chunk]
                results = worker.parse_chunk(parser, records, day_first, token_budget)
                if done is not None:
                    done.add(len(results))
                yield pd.DataFrame(results, columns=schemas.RESULT.names, dtype=object)

    # Being "nondeterministic" stops the optimiser from copying the call into a filter.
    udf = F.pandas_udf(parse, schemas.RESULT).asNondeterministic()  # type: ignore[call-overload]
    date = F.col("note_date") if "note_date" in types else F.lit(None)
    has_text, result = F.col("text").isNotNull(), F.col("_tdg_result")
    added = {
        "model": F.lit(model.model_id),
        "parse": F.when(has_text, result["parse"]),
        "problem": F.when(has_text, result["problem"]).otherwise("text is missing"),
    }
    parsed = notes.withColumn("_tdg_result", udf("text", date.cast("date")))
    return parsed.withColumns(added).drop("_tdg_result")


@cache
def _ship(context: SparkContext, model: Path, encoder: Path, model_id: str) -> str:
    """Send the model and its encoder to the executors, which then need neither hub nor our disk."""
    scratch = Path(tempfile.mkdtemp(prefix="tdg-model-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    archive = scratch / f"{scratch.name}.tar"
    with tarfile.open(archive, "w", dereference=True) as tar:
        for name in (MANIFEST, WEIGHTS):
            tar.add(model / name, name)
        for name in ENCODER_FILES:
            if (encoder / name).exists():
                tar.add(encoder / name, f"{ENCODER}/{name}")
    context.addArchive(str(archive))
    return archive.name
