"""`tdg parse`."""

import datetime
import shlex
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from tdg_spark.commands.flags import (
    WAIT_MINUTES,
    DayFirstFlag,
    EncodingFlag,
    LakeFlag,
    ModelFlag,
    NotesFlag,
    RerankFlag,
    RulesFlag,
    TaggerFlag,
    WaitFlag,
    not_blank,
)
from tdg_spark.commands.output.parse_summary import print_estimate, print_run
from tdg_spark.commands.output.progress import show_progress
from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.raw_notes import COLUMNS, ReadOptions
from tdg_spark.tracking.models import choose_model

if TYPE_CHECKING:
    from tdg_spark.lake.sources.notes import SourceBatch
    from tdg_spark.lake.store.tables import Lake


class SourceFormat(StrEnum):
    DELTA = "delta"
    TABLE = "table"
    PARQUET = "parquet"
    CSV = "csv"
    JSONL = "jsonl"
    FHIR = "fhir"
    TEXT = "text"


_LOOKBACK_HOURS = 24
_RETIRE_SHARE = 0.1
_Read = Callable[[], "SourceBatch"]
"""A source that has been checked. Its position is read once the lake is locked."""


def parse(
    lake: LakeFlag,
    notes: NotesFlag = None,
    model: ModelFlag = None,
    tagger: TaggerFlag = None,
    rerank: RerankFlag = None,
    rules: RulesFlag = None,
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
    reparse: Annotated[
        bool,
        typer.Option(
            "--reparse",
            help="Parse again the lake's notes that another model, release or set of rules parsed.",
        ),
    ] = False,
    retire_missing: Annotated[
        bool,
        typer.Option("--retire-missing", help="Remove the lake's notes that the source lacks."),
    ] = False,
    max_retire_share: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, help=f"Refuse to retire more of the lake. [default: {_RETIRE_SHARE}]"
        ),
    ] = None,
    max_reject_share: Annotated[
        float,
        typer.Option(min=0, max=1, help="Exit with 3 if more of the notes read are rejected."),
    ] = 1,
    slice_notes: Annotated[
        int | None,
        typer.Option(min=1, help="Commit after about so many notes. [default: 2000 a core]"),
    ] = None,
    wait_minutes: WaitFlag = WAIT_MINUTES,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what a run would do and cost. Write nothing.")
    ] = False,
) -> None:
    """Parse new and changed notes into a lake."""
    _check_incremental(change_feed, modified_column, lookback_hours, from_start)
    incremental = change_feed or modified_column is not None
    if notes is None and (incremental or retire_missing or not reparse):
        raise typer.BadParameter("only --reparse can do without it.", param_hint="--notes")
    retire_share = _retire_share(retire_missing, max_retire_share, incremental and not from_start)
    options = ReadOptions(_columns(column or []), encoding, day_first)
    chosen = choose_model(model, tagger, rerank, rules=rules)

    from tdg_spark.lake.parse.ambiguous_dates import holds_ambiguous_dates
    from tdg_spark.lake.parse.dry_run import estimate
    from tdg_spark.lake.parse.run import ParseRequest, parse_into
    from tdg_spark.lake.parse.selection import stored_notes
    from tdg_spark.lake.spark.session import start_spark
    from tdg_spark.lake.store.locks import locked
    from tdg_spark.lake.store.tables import Lake

    target = Lake(start_spark(), lake)
    kind = "jsonl" if source_format is SourceFormat.FHIR else source_format and source_format.value
    hours = _LOOKBACK_HOURS if lookback_hours is None else lookback_hours
    if notes is None:
        if not target.notes.exists():
            raise TdgError(f"{target.root} holds no parsed notes: check --lake.")
        read = None
    elif incremental:
        read = _incremental(target, notes, kind, options, modified_column, hours, from_start)
    else:
        read = _whole(target, notes, kind, options)
    if reparse and day_first is None and holds_ambiguous_dates(stored_notes(target)):
        raise TdgError(
            "The lake's notes hold dates such as 03/04/2024: give --reparse the order that they "
            "are in, with --day-first or --month-first."
        )
    request = ParseRequest(
        chosen, bool(day_first), token_budget, slice_notes, reparse, retire_share, max_reject_share
    )
    if dry_run:
        found = estimate(target, read() if read else None, request)
        print_estimate(found, target.spark.sparkContext.defaultParallelism)
        return
    with locked(target, "parsed", wait_minutes) as lock:
        run = parse_into(target, lock, read() if read else None, request, show_progress, warn)
    if run.guessed_dates and day_first is None:
        warn(
            f"{run.guessed_dates} notes hold a date such as 03/04/2024, which was read month "
            "first: confirm that with --month-first, or use --day-first on a new lake."
        )
    given = {"lake": lake, "model": model, "tagger": tagger, "rerank": rerank, "rules": rules}
    print_run(run, target.root, max_reject_share, _reparse_command(given, day_first))


def _reparse_command(given: Mapping[str, object], day_first: bool | None) -> str:
    flags = [it for name, value in given.items() if value for it in (f"--{name}", str(value))]
    order = [] if day_first is None else ["--day-first" if day_first else "--month-first"]
    return shlex.join(["tdg", "parse", *flags, *order, "--reparse"])


def _whole(lake: "Lake", notes: str, kind: str | None, options: ReadOptions) -> _Read:
    from tdg_spark.lake.sources.notes import SourceBatch, read_notes

    found = read_notes(lake.spark, notes, kind, options)
    return lambda: SourceBatch(found)


def _incremental(
    lake: "Lake",
    notes: str,
    kind: str | None,
    options: ReadOptions,
    column: str | None,
    hours: int,
    from_start: bool,
) -> _Read:
    from tdg_spark.lake.sources.change_feed import read_changes
    from tdg_spark.lake.sources.incremental import IncrementalReader
    from tdg_spark.lake.sources.modified_time import read_modified

    reader = IncrementalReader(lake, notes, kind, options, from_start)

    def read() -> "SourceBatch":
        lookback = datetime.timedelta(hours=hours)
        found = read_modified(reader, column, lookback) if column else read_changes(reader)
        print(f"Reading {found.part or 'the whole source'}")
        return found

    return read


def warn(message: str) -> None:
    typer.echo(message, err=True)


def _check_incremental(feed: bool, column: str | None, hours: int | None, from_start: bool) -> None:
    if feed and column:
        raise typer.BadParameter("give it or --modified-column.", param_hint="--change-feed")
    if hours is not None and not column:
        raise typer.BadParameter("it needs --modified-column.", param_hint="--lookback-hours")
    if from_start and not (feed or column):
        advice = "it needs --change-feed or --modified-column."
        raise typer.BadParameter(advice, param_hint="--from-start")


def _retire_share(asked: bool, share: float | None, partial: bool) -> float | None:
    if share is not None and not asked:
        raise typer.BadParameter("it needs --retire-missing.", param_hint="--max-retire-share")
    if asked and partial:
        advice = "it needs the whole source: add --from-start."
        raise typer.BadParameter(advice, param_hint="--retire-missing")
    return _RETIRE_SHARE if asked and share is None else share


def _columns(pairs: list[str]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        ours, _, yours = (part.strip() for part in pair.partition("="))
        if ours not in COLUMNS or not yours:
            advice = f"write OURS=YOURS, where OURS is one of {', '.join(COLUMNS)}."
            raise typer.BadParameter(advice, param_hint="--column")
        columns[ours] = yours
    return columns
