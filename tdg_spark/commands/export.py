"""`tdg export`."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from tdg_spark.commands.flags import ExportFormat, LakeFlag, NameFlag, OverwriteFlag, SplitFlag
from tdg_spark.core.documents import Document
from tdg_spark.formats.exports import check_output, write_documents
from tdg_spark.text.sentences import sentences_of


def export(
    lake: LakeFlag,
    export_format: Annotated[ExportFormat, typer.Option("--format", case_sensitive=False)],
    output: Annotated[Path, typer.Option(help="A folder; for TDG, or a file that ends in .txt.")],
    name: NameFlag = None,
    split: SplitFlag = None,
    overwrite: OverwriteFlag = False,
) -> None:
    """Write a corpus's gold to files, or without --name the parsed notes."""
    if split and not name:
        raise typer.BadParameter("it goes with --name.", param_hint="--split")
    check_output(output, overwrite)

    from tdg_spark.lake.queries import corpus_documents, parsed_documents
    from tdg_spark.lake.session import start_spark
    from tdg_spark.lake.tables import Lake

    source = Lake(start_spark(), lake)
    documents = corpus_documents(source, name, split) if name else parsed_documents(source)
    one_file = export_format is ExportFormat.TDG and output.suffix.lower() in (".txt", ".tdg")
    if export_format is ExportFormat.TDG and not (name or one_file):
        output = output / "notes.txt"
    annotator, by_split = "gold" if name else "system", bool(name) and not one_file
    count = write(documents, export_format, output, annotator, by_split)
    print(f"Wrote {count} documents to {output}")


def write(
    documents: Iterable[Document], to: ExportFormat, output: Path, annotator: str, by_split: bool
) -> int:
    """Write documents, with the sentences that the TDG format needs."""
    if to is ExportFormat.TDG:
        documents = (dataclasses.replace(d, sentences=tuple(sentences_of(d))) for d in documents)
    return write_documents(documents, to.value, output, annotator, by_split)
