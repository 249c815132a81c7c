"""A delimited file, read a row at a time however large it is."""

import codecs
import csv
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.csv_notes import find_header

_HEADER_WITHIN_LINES = 20


def read_lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        with path.open(encoding="utf-16" if is_wide else "utf-8-sig", newline="") as lines:
            yield from lines
    except UnicodeError:
        raise TdgError(f"{path} is not UTF-8 text: unpack it, or save it as CSV UTF-8.") from None


def read_table(
    path: Path, columns: Sequence[Sequence[str]], needed: int, *, bare_tabs: bool = False
) -> Iterator[list[str]]:
    """The cells of some columns, each of which may go by several names.

    The first `needed` columns must be there. With `bare_tabs`, a tab-separated file has no quoting.
    """
    lines = read_lines(path)
    top = list(islice(lines, _HEADER_WITHIN_LINES)) or [""]
    position, delimiter, header = find_header(top, lambda row: len(_find(row, columns)))
    found = _find(header, columns)
    if missing := [names[0] for at, names in enumerate(columns[:needed]) if at not in found]:
        raise TdgError(f"{path} needs a header row with the column {missing[0]}.")
    is_bare = bare_tabs and delimiter == "\t" and '"' not in top[position]
    reader = csv.reader(
        chain(top[position + 1 :], lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    width = len(header)
    places = [found.get(at, width) for at in range(len(columns))]
    try:
        for row in reader:
            if len(row) > width and "".join(row[width:]).strip():
                raise TdgError(
                    f"{path}, line {position + 1 + reader.line_num}: it has more cells than the "
                    "header. Put quotes around a name that holds the delimiter."
                )
            row += [""] * (width + 1 - len(row))
            if any(cells := [row[place].strip() for place in places]) and row[:width] != header:
                yield cells
    except csv.Error:
        line = position + 1 + reader.line_num
        raise TdgError(f"{path} has a broken quote by line {line}.") from None


def files_in(folder: Path) -> Mapping[str, Path]:
    """By their names in capitals."""
    return {path.name.upper(): path for path in sorted(folder.iterdir()) if path.is_file()}


def _find(header: list[str], columns: Sequence[Sequence[str]]) -> dict[int, int]:
    cells = ["_".join(cell.lower().replace("-", " ").split()) for cell in header]
    return {
        at: cells.index(name)
        for at, names in enumerate(columns)
        for name in reversed(names)
        if name in cells
    }
