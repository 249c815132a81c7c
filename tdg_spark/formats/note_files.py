"""A file's bytes to its notes."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

import webencodings

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.csv_notes import read_csv
from tdg_spark.formats.json_notes import read_json_lines
from tdg_spark.formats.raw_notes import UNDECODABLE, RawNote, ReadOptions

_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".psv"), "csv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
}
_NOT_PLAIN_TEXT = ("%PDF-", "{\\rtf", "PK\x03\x04")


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
            yield _whole_note(name, "".join(pieces)).checked()
        else:
            read = read_csv if file_format == "csv" else read_json_lines
            yield from (note.checked() for note in read(_lines(pieces), options.columns))
    except UnicodeDecodeError:
        raise TdgError(UNDECODABLE) from None


def _whole_note(name: str, text: str) -> RawNote:
    note_id = re.sub(r"(?i)(\.txt)?(\.gz)?$", "", name)
    if text.startswith(_NOT_PLAIN_TEXT) or "\0" in text[:16]:
        return RawNote(note_id, problem="the file is not plain text: save it as UTF-8 text")
    return RawNote(note_id, text=text)


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    """Lines with their ends. The last of each piece may go on in the next."""
    rest = ""
    for piece in pieces:
        *lines, rest = io.StringIO(rest + piece, newline="").readlines() or [""]
        yield from lines
    if rest:
        yield rest
