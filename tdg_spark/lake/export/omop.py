"""Writing OMOP's NOTE_NLP to files, from the executors."""

import re
from contextlib import suppress
from typing import NamedTuple

from pyarrow import fs
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.lake.export.note_nlp import note_nlp, own_note_id
from tdg_spark.lake.store.listing import open_filesystem
from tdg_spark.lake.store.tables import absolute, is_uri, new_run_id

_PART = re.compile(r"note_nlp-\d+\.(?:csv|parquet)")
_CSV_OPTIONS = {
    "header": "true",
    "escape": '"',
    "ignoreLeadingWhiteSpace": "false",
    "ignoreTrailingWhiteSpace": "false",
    "timestampNTZFormat": "yyyy-MM-dd HH:mm:ss",
}


class Written(NamedTuple):
    """`renumbered` counts the notes whose id is not an integer."""

    events: int
    renumbered: int


def check_place(output: str, one_file: bool, overwrite: bool) -> None:
    """Refuse a place of the wrong kind, or without `overwrite` one that is in use."""
    try:
        filesystem, path = open_filesystem(absolute(output))
        found = filesystem.get_file_info(path)
        is_folder = found.type == fs.FileType.Directory
        in_use = filesystem.get_file_info(fs.FileSelector(path)) if is_folder else found.size
    except (OSError, ValueError) as error:
        raise TdgError(f"Cannot write to {output}: {error}") from None
    if is_folder if one_file else found.is_file:
        raise TdgError(f"{output} is a {'folder' if one_file else 'file'}: choose another place.")
    if in_use and not overwrite:
        raise TdgError(f"{output} is not empty: choose another place, or pass --overwrite.")


def write_note_nlp(notes: DataFrame, output: str, file_format: str, one_file: bool) -> Written:
    """Write NOTE_NLP as `csv` or `parquet`, in place of any earlier export there.

    Spark writes to a folder of its own, since its overwrite would delete the user's other files.
    """
    location = absolute(output)
    filesystem, path = open_filesystem(location)
    suffix = f"{'.' if one_file else '/.'}{new_run_id()}.partial"
    try:
        filesystem.create_dir((path + suffix).rpartition("/")[0] or "/")
        filesystem.create_dir(path + suffix)
        staging = (location if is_uri(location) else f"file:{location}") + suffix
        _write(note_nlp(notes), staging, file_format, one_file)
        _move_parts(filesystem, path + suffix, path, file_format, one_file)
    except OSError as error:
        raise TdgError(f"Cannot write to {output}: {error}") from None
    finally:
        with suppress(OSError):
            filesystem.delete_dir(path + suffix)
    events = F.size("parse.timeline.span_id")
    counts = F.coalesce(F.sum(events), F.lit(0)), F.count_if(own_note_id().isNull() & (events > 0))
    return Written(*notes.agg(*counts).collect()[0])


def _write(table: DataFrame, folder: str, file_format: str, one_file: bool) -> None:
    if file_format == "csv":
        texts = (name for name, kind in table.dtypes if kind == "string")
        table = table.withColumns({name: _as_cell(F.col(name)) for name in texts})
    writer = (table.repartition(1) if one_file else table).write.mode("append")
    writer.options(**_CSV_OPTIONS if file_format == "csv" else {}).save(folder, file_format)


def _as_cell(text: Column) -> Column:
    """On one line, for bulk loaders, and never a formula, even where cells are split at ";"."""
    line = F.regexp_replace(text, r"[\p{Cntrl}\u0085\u2028\u2029]", " ")
    return F.regexp_replace(line, r"(?U)^(?=\s*[-=+@])|(?<=;)(?=[-=+@])", "'")


def _move_parts(
    filesystem: fs.FileSystem, staging: str, path: str, file_format: str, one_file: bool
) -> None:
    staged = filesystem.get_file_info(fs.FileSelector(staging))
    parts = sorted(file.path for file in staged if file.base_name.startswith("part-"))
    if not parts:
        raise TdgError(f"The executors' files did not reach {path}: choose shared storage.")
    if one_file:
        filesystem.move(parts[0], path)
        return
    for file in filesystem.get_file_info(fs.FileSelector(path)):
        if _PART.fullmatch(file.base_name):
            filesystem.delete_file(file.path)
    for number, part in enumerate(parts):
        filesystem.move(part, f"{path}/note_nlp-{number:05}.{file_format}")
