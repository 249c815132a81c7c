"""`tdg parse`."""

import datetime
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
    not_blank,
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


_LOOKBACK_HOURS = 24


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
    change_feed: Annotated[
        bool,
        typer.Option("--change-feed", help="Read only a Delta table's changes since the last run."),
    ] = False,
    modified_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Read only a table's rows that this time column shows to be recent.",
            callback=not_blank,
        ),
    ] = None,
    lookback_hours: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=1_000_000,
            help=f"How late a row may arrive after its modified time. [default: {_LOOKBACK_HOURS}]",
        ),
    ] = None,
    from_start: Annotated[
        bool,
        typer.Option("--from-start", help="Read a followed table whole, and follow it from there."),
    ] = False,
) -> None:
    """Parse new and changed notes into a lake."""
    _check_following(change_feed, modified_column, lookback_hours, from_start)
    options = ReadOptions(_columns(column or []), encoding, day_first)
    chosen = choose_model(model, tagger, rerank)

    from tdg_spark.lake.change_feed import read_changes
    from tdg_spark.lake.following import Follower
    from tdg_spark.lake.modified import read_modified
    from tdg_spark.lake.parsing import parse_into
    from tdg_spark.lake.session import start_spark
    from tdg_spark.lake.sources import read_notes
    from tdg_spark.lake.tables import Lake

    spark = start_spark()
    kind = SourceFormat.JSONL if source_format is SourceFormat.FHIR else source_format
    target, increment = Lake(spark, lake), None
    if change_feed or modified_column:
        follower = Follower(target, notes, kind and kind.value, options, from_start)
        hours = _LOOKBACK_HOURS if lookback_hours is None else lookback_hours
        increment = (
            read_modified(follower, modified_column, datetime.timedelta(hours=hours))
            if modified_column
            else read_changes(follower)
        )
        print(f"Reading {increment.extent}")
    source = (
        increment.notes if increment else read_notes(spark, notes, kind and kind.value, options)
    )
    run = parse_into(target, source, chosen, show_progress, warn, bool(day_first), token_budget)
    if increment:
        increment.advance()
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


def _check_following(feed: bool, column: str | None, hours: int | None, from_start: bool) -> None:
    if feed and column:
        raise typer.BadParameter("give it or --modified-column.", param_hint="--change-feed")
    if hours is not None and not column:
        raise typer.BadParameter("it needs --modified-column.", param_hint="--lookback-hours")
    if from_start and not (feed or column):
        advice = "it needs --change-feed or --modified-column."
        raise typer.BadParameter(advice, param_hint="--from-start")


def _columns(pairs: list[str]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        ours, _, yours = (part.strip() for part in pair.partition("="))
        if ours not in COLUMNS or not yours:
            advice = f"write OURS=YOURS, where OURS is one of {', '.join(COLUMNS)}."
            raise typer.BadParameter(advice, param_hint="--column")
        columns[ours] = yours
    return columns
