"""The files of predictions that `tdg evaluate` and `tdg compare` read and write."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

import typer

from tdg_spark.core.documents import MACCROBAT, Document
from tdg_spark.formats.corpora.exports import check_output
from tdg_spark.workflows.evaluation.system_files import read_predictions


class FilesFormat(StrEnum):
    ANAFORA = "anafora"
    TDG = "tdg"
    I2B2 = "i2b2"
    BRAT = "brat"
    MARKUP = "markup"


def usual_format(gold: Sequence[Document]) -> FilesFormat:
    if gold[0].source_format in ("brat", "markup", MACCROBAT):
        return FilesFormat.BRAT
    return FilesFormat.TDG if gold[0].source_format == "tdg" else FilesFormat.ANAFORA


def check_writable(output: Path, files_format: FilesFormat | None, overwrite: bool) -> None:
    if files_format is FilesFormat.MARKUP:
        raise typer.BadParameter("markup is read, but not written.", param_hint="--format")
    check_output(output, overwrite)


def read_system(
    gold: Sequence[Document], path: Path, files_format: FilesFormat
) -> tuple[str, list[Document]]:
    """A system's name and predictions. What cannot be scored is listed on stderr."""
    if files_format is FilesFormat.TDG and gold[0].source_format != "tdg":
        raise typer.BadParameter("TDG files lack this corpus's offsets.", param_hint="--format")
    reader = "thyme" if files_format is FilesFormat.ANAFORA else files_format.value
    predicted, rejects = read_predictions(gold, path, reader)
    for doc_id, reason, annotation_id in rejects:
        print(f"Not scored: {doc_id} {annotation_id or '(whole)'}: {reason}", file=sys.stderr)
    return str(path), predicted
