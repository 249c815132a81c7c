"""Flags that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer
import webencodings

from tdg_spark.core.labels import CLINICAL_TYPES
from tdg_spark.parsers.devices import is_device


def not_blank(value: str | None) -> str | None:
    """An unset shell variable must not come to mean the current folder."""
    if value is not None and not value.strip():
        raise typer.BadParameter("it is empty.")
    return value


def plain_name(name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"[\w.-]+", name):
        raise typer.BadParameter("use only letters, digits, dots, hyphens and underscores.")
    return name


def known_type(name: str | None) -> str | None:
    if name is not None and name.lower() not in CLINICAL_TYPES:
        raise typer.BadParameter(f"write one of {', '.join(CLINICAL_TYPES)}.", param_hint="--type")
    return name and name.lower()


def _plain_alias(alias: str | None) -> str | None:
    if alias is not None and not re.fullmatch(r"(?!latest$|v\d+$)[\w-]+", alias, re.I | re.A):
        raise typer.BadParameter("use a word such as champion; MLflow keeps latest and v1, v2...")
    return alias


def known_device(device: str | None) -> str | None:
    if device is not None and not is_device(device):
        raise typer.BadParameter("write cpu, cuda or cuda:N.")
    return device


def _known_encoding(label: str) -> str:
    for spelling in (label, label.replace("-", ""), label.removesuffix("-sig")):
        if webencodings.lookup(spelling):
            return spelling
    raise typer.BadParameter("try utf-8, utf-16 or windows-1252.")


NotesFlag = Annotated[
    str | None,
    typer.Option(
        "--notes",
        help="A Delta table, a catalogue table, or a file or folder of Parquet, CSV, Excel, "
        "JSON Lines, FHIR NDJSON, C-CDA or text.",
        callback=not_blank,
    ),
]
LakeFlag = Annotated[
    str, typer.Option("--lake", help="The folder or URI of the lake.", callback=not_blank)
]
ModelFlag = Annotated[
    str | None,
    typer.Option(
        "--model",
        help="A model folder, or an MLflow URI such as models:/tdg@champion. "
        "[default: the bundled starter]",
        callback=not_blank,
    ),
]
TaggerFlag = Annotated[
    str | None,
    typer.Option(
        "--tagger",
        help="The one-pass model that finds spans for a model of another kind. "
        "[default: the bundled starter]",
        callback=not_blank,
    ),
]
RerankFlag = Annotated[
    int | None,
    typer.Option(
        "--rerank", min=1, help="Let an NLI model score only so many of the tagger's best parents."
    ),
]
RulesFlag = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="FILE",
        help="A YAML file that adds a site's cues, or turns rules off.",
        callback=not_blank,
    ),
]
EndToEndFlag = Annotated[
    bool, typer.Option("--end-to-end", help="Let the model find the spans too.")
]
DeviceFlag = Annotated[
    str | None,
    typer.Option(
        "--device",
        help="Run the model in this process, on cpu, cuda or cuda:N, not on Spark's executors.",
        callback=known_device,
    ),
]
AliasFlag = Annotated[
    str | None,
    typer.Option(
        "--alias", help="The registry alias to point at the model.", callback=_plain_alias
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")]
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
NoteArgument = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A note, as text.")]
DateFlag = Annotated[str | None, typer.Option("--date", help="The day the note was written.")]
AllFlag = Annotated[bool, typer.Option("--all", help="Also list the events that are not factual.")]
OtherFlag = Annotated[
    bool | None,
    typer.Option(
        "--other/--no-other",
        help="List verbs and other events of no clinical type. [default: only with --all]",
        show_default=False,
    ),
]
NameFlag = Annotated[
    str | None, typer.Option("--name", help="The corpus's name in the lake.", callback=plain_name)
]
SplitFlag = Annotated[
    str | None,
    typer.Option(
        "--split",
        help="train, dev or test.",
        callback=lambda name: not_blank(name) and name.lower(),
    ),
]
WAIT_MINUTES = 60
WaitFlag = Annotated[
    int,
    typer.Option(
        "--wait-minutes", min=0, help="How long to wait for another run that is writing the lake."
    ),
]
OverwriteFlag = Annotated[
    bool, typer.Option("--overwrite", help="Write over files that are there already.")
]
