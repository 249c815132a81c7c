"""`tdg parse`."""

from enum import StrEnum
from typing import Annotated

import typer

from tdg_spark.commands.flags import (
    DayFirstFlag,
    EncodingFlag,
    LakeFlag,
    ModelFlag,
    NotesFlag,
    RerankFlag,
    TaggerFlag,
)
from tdg_spark.commands.progress import show_progress
from tdg_spark.formats.raw_notes import COLUMNS, ReadOptions
from tdg_spark.tracking.models import choose_model


class SourceFormat(StrEnum):
    DELTA = "delta"
    TABLE = "table"
    PARQUET = "parquet"
    CSV = "csv"
    JSONL = "jsonl"
    FHIR = "fhir"
    TEXT = "text"


def parse(
    notes: NotesFlag,
    lake: LakeFlag,
    model: ModelFlag = None,
    tagger: TaggerFlag = None,
    rerank: RerankFlag = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="OURS=YOURS", help="Name a column, as in text=note. Repeatable."),
    ] = None,
    source_format: Annotated[
        SourceFormat | None,
        typer.Option("--format", help="The kind of source, where its name does not tell."),
    ] = None,
    encoding: EncodingFlag = "utf-8",
    day_first: DayFirstFlag = None,
    token_budget: Annotated[
        int | None,
        typer.Option(min=1, help="Tokens in a batch. [default: 2048 on a CPU, 32768 on a GPU]"),
    ] = None,
) -> None:
    """Parse new and changed notes into a lake."""
    options = ReadOptions(_columns(column or []), encoding, day_first)
    chosen = choose_model(model, tagger, rerank)

    from tdg_spark.lake.parsing import parse_into
    from tdg_spark.lake.session import start_spark
    from tdg_spark.lake.sources import read_notes
    from tdg_spark.lake.tables import Lake

    spark = start_spark()
    kind = SourceFormat.JSONL if source_format is SourceFormat.FHIR else source_format
    source = read_notes(spark, notes, kind and kind.value, options)
    target = Lake(spark, lake)
    run = parse_into(target, source, chosen, show_progress, warn, bool(day_first), token_budget)
    print(f"Run {run.run_id} with {chosen.model_id} into {target.root}")
    if run.skipped:
        print(f"Passed over {run.skipped} FHIR resources that are not DocumentReference")
    for reason, count in run.reasons.most_common():
        print(f"  {count} in parsed/rejects: {reason}")
    print(
        f"read {run.read} = parsed {run.parsed} + unchanged {run.unchanged} "
        f"+ rejected {run.rejected}"
    )


def warn(message: str) -> None:
    typer.echo(message, err=True)


def _columns(pairs: list[str]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        ours, _, yours = (part.strip() for part in pair.partition("="))
        if ours not in COLUMNS or not yours:
            advice = f"write OURS=YOURS, where OURS is one of {', '.join(COLUMNS)}."
            raise typer.BadParameter(advice, param_hint="--column")
        columns[ours] = yours
    return columns
