"""Writing OMOP's tables to files, from the executors."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from pyarrow import fs
from pyspark.sql import DataFrame

from tdg_spark.core.errors import TdgError
from tdg_spark.lake.export.cells import for_csv
from tdg_spark.lake.store.listing import open_filesystem
from tdg_spark.lake.store.tables import absolute, is_uri, new_run_id

_CSV_OPTIONS = {
    "header": "true",
    "escape": '"',
    "ignoreLeadingWhiteSpace": "false",
    "ignoreTrailingWhiteSpace": "false",
    "timestampNTZFormat": "yyyy-MM-dd HH:mm:ss",
}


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


def write_file(table: DataFrame, output: str, file_format: str) -> None:
    with _staging(output, ".") as staging:
        (part,) = staging.write("table", table.repartition(1), file_format)
        staging.filesystem.move(part, staging.output)


def write_parts(name: str, table: DataFrame, output: str, file_format: str) -> None:
    """In place of the table's earlier parts."""
    with _staging(output, "/.") as staging:
        parts = staging.write(name, table, file_format)
        _replace_parts(staging.filesystem, staging.output, name, parts, file_format)


def write_folders(
    tables: Mapping[str, DataFrame], output: str, file_format: str, replaced: Collection[str]
) -> None:
    """A folder of parts for each table. When all are written, those of `replaced` go."""
    with _staging(output, "/.") as staging:
        parts = {name: staging.write(name, table, file_format) for name, table in tables.items()}
        for name in tables:
            staging.filesystem.create_dir(f"{staging.output}/{name}")
        for name in {*tables, *replaced}:
            folder = f"{staging.output}/{name}"
            if staging.filesystem.get_file_info(folder).type == fs.FileType.Directory:
                _replace_parts(staging.filesystem, folder, name, parts.get(name, []), file_format)


class _Staging:
    """A folder of Spark's own, since its overwrite would delete the user's other files."""

    def __init__(self, output: str, separator: str) -> None:
        location, suffix = absolute(output), f"{separator}{new_run_id()}.partial"
        self.filesystem, self.output = open_filesystem(location)
        self.path = self.output + suffix
        self._uri = (location if is_uri(location) else f"file:{location}") + suffix

    def write(self, name: str, table: DataFrame, file_format: str) -> list[str]:
        """Returns the paths of the parts."""
        is_csv = file_format == "csv"
        writer = for_csv(table).write.options(**_CSV_OPTIONS) if is_csv else table.write
        writer.mode("append").save(f"{self._uri}/{name}", file_format)
        selector = fs.FileSelector(f"{self.path}/{name}", allow_not_found=True)
        staged = self.filesystem.get_file_info(selector)
        if parts := sorted(file.path for file in staged if file.base_name.startswith("part-")):
            return parts
        raise TdgError(f"The executors' files did not reach {self.output}: choose shared storage.")


@contextmanager
def _staging(output: str, separator: str) -> Iterator[_Staging]:
    staging = _Staging(output, separator)
    try:
        staging.filesystem.create_dir(staging.path.rpartition("/")[0] or "/")
        staging.filesystem.create_dir(staging.path)
        yield staging
    except OSError as error:
        raise TdgError(f"Cannot write to {output}: {error}") from None
    finally:
        with suppress(OSError):
            staging.filesystem.delete_dir(staging.path)


def _replace_parts(
    filesystem: fs.FileSystem, folder: str, name: str, parts: list[str], file_format: str
) -> None:
    for file in filesystem.get_file_info(fs.FileSelector(folder)):
        if re.fullmatch(rf"{name}-\d+\.(?:csv|parquet)", file.base_name):
            filesystem.delete_file(file.path)
    for number, part in enumerate(parts):
        filesystem.move(part, f"{folder}/{name}-{number:05}.{file_format}")
