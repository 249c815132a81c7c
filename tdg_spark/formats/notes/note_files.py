"""A file's bytes to its notes."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

import webencodings

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import NOTE_CHARS
from tdg_spark.formats.notes.csv_notes import read_csv
from tdg_spark.formats.notes.json_notes import read_json_lines
from tdg_spark.formats.notes.lines import split_lines
from tdg_spark.formats.notes.raw_notes import NOT_PLAIN_TEXT, UNDECODABLE, RawNote, ReadOptions

_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".psv"), "csv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
}
_OTHER_FORMATS = ("%PDF-", "{\\rtf", "PK\x03\x04")
_STRAY_NULS = 3
"""More at the start of a file are UTF-16 with no byte-order mark, or are not text."""


def format_of(name: str) -> str:
    """csv, jsonl, parquet or text, by the extension before any `.gz`."""
    return _FORMATS.get(PurePosixPath(name.lower().removesuffix(".gz")).suffix, "text")


def read_file(
    name: str, file_format: str, chunks: Iterable[bytes], options: ReadOptions
) -> Iterator[RawNote]:
    """Stream a file's notes. A fault in one note rejects it; a fault in the file raises TdgError.

    A byte-order mark overrides `options.encoding`. Line ends are left as they are.
    """
    if webencodings.lookup(options.encoding) is None:
        raise TdgError(f"{options.encoding} is not a known encoding: try utf-8 or windows-1252.")
    try:
        pieces, _ = webencodings.iter_decode(chunks, options.encoding, errors="surrogateescape")
        if file_format == "text":
            yield _whole_note(name, _start_of(pieces)).checked()
        else:
            read = read_csv if file_format == "csv" else read_json_lines
            yield from read(split_lines(pieces), options.columns)
    except UnicodeDecodeError:
        raise TdgError(UNDECODABLE) from None


def _whole_note(name: str, text: str) -> RawNote:
    note_id = re.sub(r"(?i)(\.txt)?(\.gz)?$", "", name)
    if text.startswith(_OTHER_FORMATS) or text.count("\0", 0, 16) > _STRAY_NULS:
        return RawNote(note_id, problem=NOT_PLAIN_TEXT)
    return RawNote(note_id, text=text)


def _start_of(pieces: Iterable[str]) -> str:
    """The whole text, or enough of it to show that it is too long."""
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > NOTE_CHARS.most:
            break
    return text
