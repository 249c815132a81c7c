"""Terms with their semantic types: from UMLS, or from a table with the columns term and type."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import webencodings

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.csv_notes import find_header

_COLUMNS = ("term", "type")


def read_terms(path: Path, encoding: str = "utf-8") -> Iterator[tuple[str, str]]:
    """A folder, or an RRF file in one, is read as UMLS; any other file as a table."""
    if path.is_dir() or path.suffix.lower() == ".rrf":
        return _umls(path if path.is_dir() else path.parent)
    return _table(path, encoding)


def _umls(folder: Path) -> Iterator[tuple[str, str]]:
    """The English names that are not suppressed, each with its concept's types."""
    folder = folder / "META" if (folder / "META").is_dir() else folder
    types = defaultdict(list)
    for concept, _, _, name, *_ in _rrf(folder / "MRSTY.RRF", columns=6):
        types[concept].append(name)
    for row in _rrf(folder / "MRCONSO.RRF", columns=18):
        if row[1] == "ENG" and row[16] == "N":
            yield from ((row[14], name) for name in types.get(row[0], ()))


def _rrf(path: Path, columns: int) -> Iterator[list[str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                if len(row := line.rstrip("\n").split("|")) >= columns:
                    yield row
                elif line.strip():
                    raise TdgError(f"{path}, line {number}: it should have {columns} columns.")
    except (OSError, UnicodeDecodeError):
        raise TdgError(f"{path} is missing or not UTF-8: give UMLS's META folder.") from None


def _table(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    try:
        text, _ = webencodings.decode(path.read_bytes(), encoding, errors="strict")
    except UnicodeDecodeError:
        raise TdgError(
            f"{path} is not {encoding} text: save it as CSV UTF-8, or give --encoding."
        ) from None
    lines = io.StringIO(text, newline="").readlines() or [""]
    position, delimiter, header = find_header(lines, lambda row: len({*_names(row)} & {*_COLUMNS}))
    if not {*_names(header)} >= {*_COLUMNS}:
        raise TdgError(f"{path} needs a header row with the columns term and type.")
    columns = [_names(header).index(name) for name in _COLUMNS]
    if not "".join(rest := lines[position + 1 :]).replace(delimiter, "").strip():
        raise TdgError(f"{path} has a header row and no terms.")
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in (row for row in reader if "".join(row).strip() and row != header):
            term, kind = (" ".join("".join(row[at : at + 1]).split()) for at in columns)
            if not (term and kind) or "".join(row[len(header) :]).strip():
                raise TdgError(
                    f"{path}, line {position + 1 + reader.line_num}: give one term and one type, "
                    "in quotes if it holds the delimiter."
                )
            yield term, kind
    except csv.Error:
        raise TdgError(
            f"{path} has a broken quote by line {position + 1 + reader.line_num}."
        ) from None


def _names(row: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in row]
