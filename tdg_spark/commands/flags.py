"""Flags that several commands share."""

from typing import Annotated

import typer
import webencodings


def _not_blank(value: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    if not value.strip():
        raise typer.BadParameter("it is empty.")
    return value


def _known_encoding(label: str) -> str:
    for spelling in (label, label.replace("-", ""), label.removesuffix("-sig")):
        if webencodings.lookup(spelling):
            return spelling
    raise typer.BadParameter("try utf-8, utf-16 or windows-1252.")


NotesFlag = Annotated[
    str,
    typer.Option(
        "--notes",
        help="A Delta table, a catalogue table, or a file or folder of Parquet, CSV, JSON Lines, "
        "FHIR NDJSON or text.",
        callback=_not_blank,
    ),
]
LakeFlag = Annotated[
    str, typer.Option("--lake", help="The folder or URI of the lake.", callback=_not_blank)
]
ModelFlag = Annotated[
    str | None, typer.Option("--model", help="A model folder. [default: the bundled starter]")
]
EncodingFlag = Annotated[
    str,
    typer.Option(
        "--encoding",
        help="The encoding of files that have no byte-order mark.",
        callback=_known_encoding,
    ),
]
DayFirstFlag = Annotated[
    bool | None,
    typer.Option(
        "--day-first/--month-first",
        help="How to read 03/04/2024. With neither, it is refused as a note's date, "
        "and read month first in a note's text.",
        show_default=False,
    ),
]
AllFlag = Annotated[bool, typer.Option("--all", help="Also list the events that are not factual.")]
