"""A file's bytes to its notes."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath

import webencodings

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import NOTE_CHARS, RECORD_CHARS
from tdg_spark.formats.notes.ccda import is_ccda, read_ccda
from tdg_spark.formats.notes.csv_notes import csv_header, is_table, read_csv
from tdg_spark.formats.notes.fhir_export import Export
from tdg_spark.formats.notes.fhir_json import load_object
from tdg_spark.formats.notes.header import Header
from tdg_spark.formats.notes.json_notes import read_json_lines
from tdg_spark.formats.notes.lines import split_lines
from tdg_spark.formats.notes.raw_notes import (
    NOT_PLAIN_TEXT,
    REQUIRED,
    UNDECODABLE,
    RawNote,
    ReadOptions,
    find_columns,
)
from tdg_spark.formats.notes.rich_text import plain_text

CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".zstd": "zstd", ".lz4": "lz4"}
"""Arrow's name for each compression that is read."""

_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".psv", ".tab"), "csv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
}
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".tgz", ".xz", ".snappy", ".deflate")
_OTHER_TABLES = (".xls", ".xlsb", ".ods", ".avro", ".orc", ".sas7bdat")
_COMPRESSED = re.compile(rf"(?i)(?:{'|'.join(map(re.escape, CODECS))})$")
_OTHER_FORMATS = ("%PDF-", "PK\x03\x04")
_STRAY_NULS = 3
"""More at the start of a file are UTF-16 with no byte-order mark, or are not text."""
_XHTML = re.compile(r"(?is).{0,2000}?<html\b")
_RICH = re.compile(r"\s*(?:\{\\rtf|<)")


def format_of(name: str) -> str:
    """csv, jsonl, parquet, xlsx or text, by the extension before any of compression."""
    path = _unpacked(name)
    return _FORMATS.get((path.with_suffix("") if path.suffix in _ARCHIVES else path).suffix, "text")


def read_file(
    name: str,
    file_format: str,
    chunks: Iterable[bytes],
    options: ReadOptions,
    export: Export | None = None,
) -> Iterator[RawNote]:
    """Stream a file's notes. A fault in one note rejects it; a fault in the file raises TdgError.

    A byte-order mark overrides `options.encoding`. Line ends are left as they are. CSV is read
    twice, so it is held in memory if `chunks` can be taken only once.
    """
    if file_format == "text":
        yield _whole_note(name, _start_of(_decoded(name, chunks, options)), options).checked()
    elif file_format == "csv":
        again = list(chunks) if isinstance(chunks, Iterator) else chunks
        yield from read_csv(partial(_lines, name, again, options), options)
    else:
        yield from read_json_lines(_lines(name, chunks, options), options, export)


def read_header(name: str, chunks: Iterable[bytes], options: ReadOptions) -> Header | None:
    """Of a CSV file, unless it is empty."""
    return csv_header(_lines(name, chunks, options), options)


def _unpacked(name: str) -> PurePosixPath:
    return PurePosixPath(_COMPRESSED.sub("", name).lower())


def _lines(name: str, chunks: Iterable[bytes], options: ReadOptions) -> Iterator[str]:
    return split_lines(_decoded(name, chunks, options))


def _decoded(name: str, chunks: Iterable[bytes], options: ReadOptions) -> Iterator[str]:
    if (suffix := _unpacked(name).suffix) in _ARCHIVES:
        raise TdgError(f"{suffix} is not read: unpack it, or compress each file with gzip")
    if suffix in _OTHER_TABLES:
        raise TdgError(f"{suffix} is not read: save it as .xlsx, CSV or Parquet")
    if webencodings.lookup(options.encoding) is None:
        raise TdgError(f"{options.encoding} is not a known encoding: try utf-8 or windows-1252.")
    try:
        yield from webencodings.iter_decode(chunks, options.encoding, errors="surrogateescape")[0]
    except UnicodeDecodeError:
        raise TdgError(UNDECODABLE) from None


def _whole_note(name: str, text: str, options: ReadOptions) -> RawNote:
    name = _COMPRESSED.sub("", name)
    note = RawNote(re.sub(r"(?i)\.txt$", "", name), text=text)
    if text.startswith(_OTHER_FORMATS) or text.count("\0", 0, 16) > _STRAY_NULS:
        return note._replace(text=None, problem=NOT_PLAIN_TEXT)
    lines = io.StringIO(text[: NOTE_CHARS.most], newline="").readlines()
    if lines and is_table(lines, options.columns):
        raise TdgError("the file is a table, and not one note: pass --format csv")
    if lines and _is_json_note(lines[0], options):
        raise TdgError("the file is JSON Lines, and not one note: pass --format jsonl")
    if options.kept or options.in_parts:
        raise TdgError("a text file has no columns to keep or join: give the --format of a table")
    if len(text) > _most(text):
        return note._replace(text=None, problem=NOTE_CHARS.reason)
    if is_ccda(text):
        return read_ccda(name, text)
    if name.lower().endswith(".xml") and not _XHTML.match(text):
        raise TdgError("the file is XML, but not a C-CDA document: export its notes as a table")
    try:
        return note._replace(text=plain_text(text))
    except TdgError as error:
        return note._replace(text=None, problem=str(error))


def _is_json_note(line: str, options: ReadOptions) -> bool:
    record = load_object(line) or {}
    return "resourceType" in record or find_columns(record, options.columns).keys() >= {*REQUIRED}


def _most(text: str) -> int:
    """A document's markup and pictures may far outweigh its text."""
    return (RECORD_CHARS if _RICH.match(text) else NOTE_CHARS).most


def _start_of(pieces: Iterable[str]) -> str:
    """The whole text, or enough of it to show that it is too long."""
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > _most(text):
            break
    return text
