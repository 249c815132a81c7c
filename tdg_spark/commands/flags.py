"""Flags that several commands share."""

import re
from enum import StrEnum
from typing import Annotated

import typer
import webencodings


class ExportFormat(StrEnum):
    ANAFORA = "anafora"
    TDG = "tdg"
    I2B2 = "i2b2"


def not_blank(value: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    if not value.strip():
        raise typer.BadParameter("it is empty.")
    return value


def _plain_name(name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"[\w.-]+", name):
        raise typer.BadParameter("use only letters, digits, dots, hyphens and underscores.")
    return name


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
        callback=not_blank,
    ),
]
LakeFlag = Annotated[
    str, typer.Option("--lake", help="The folder or URI of the lake.", callback=not_blank)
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
NameFlag = Annotated[
    str | None, typer.Option("--name", help="The corpus's name in the lake.", callback=_plain_name)
]
SplitFlag = Annotated[
    str | None,
    typer.Option(
        "--split", help="train, dev or test.", callback=lambda name: name and name.lower()
    ),
]
OverwriteFlag = Annotated[
    bool, typer.Option("--overwrite", help="Write over files that are there already.")
]
