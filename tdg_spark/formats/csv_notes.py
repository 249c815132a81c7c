"""Notes in CSV, as databases and spreadsheets save it."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice, pairwise
from typing import NamedTuple

from tdg_spark.formats.raw_notes import RawNote, find_columns, require_columns

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 20
_MAX_CELL_CHARS = 2**31 - 1
_RAGGED = "the row does not fit the header: quote any text that holds commas or line ends"
_LIKE_AN_ID = re.compile(r"(?=\S*\d)\S{1,64}")


class _Row(NamedTuple):
    """`cells` is None where the quotes are broken. `lines` are the row's own, as in the file."""

    line: int
    cells: list[str] | None
    lines: list[str]


def read_csv(lines: Iterator[str], mapped: Mapping[str, str]) -> Iterator[RawNote]:
    """Read lines that keep their ends. Title lines and blank rows are passed over."""
    top = list(islice(lines, _HEADER_WITHIN_LINES))
    if not any(line.strip() for line in top):
        return
    position, delimiter, header = find_header(top, lambda row: len(find_columns(row, mapped)))
    columns = {ours: header.index(name) for ours, name in require_columns(header, mapped).items()}
    width = max(index for index, name in enumerate(header, 1) if name.strip())
    rows = (
        row
        for row in _rows(chain(top[position + 1 :], lines), delimiter, position + 2)
        if row.cells is None
        or (
            "".join(row.cells).strip()
            and row.lines[0].strip("\ufeff\r\n") != top[position].strip("\r\n")
        )
    )
    for row, following in pairwise(chain(rows, [None])):
        assert row is not None
        yield _note(row, following, columns, width)._replace(line=row.line)


def find_header(lines: list[str], known: Callable[[list[str]], int]) -> tuple[int, str, list[str]]:
    """The line and delimiter that give the most known columns, or else the most cells."""
    csv.field_size_limit(_MAX_CELL_CHARS)
    readings = [
        (position, delimiter, next(csv.reader([line], delimiter=delimiter), []))
        for position, line in enumerate(lines[:_HEADER_WITHIN_LINES])
        for delimiter in _DELIMITERS
    ]
    best = max(readings, key=lambda reading: known(reading[2]))
    if known(best[2]):
        return best
    return max(readings[: len(_DELIMITERS)], key=lambda reading: len(reading[2]))


def _rows(lines: Iterator[str], delimiter: str, number: int) -> Iterator[_Row]:
    """A row with broken quotes runs until they pair up; if they never do, it is one line."""
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> str | None:
        line = returned.popleft() if returned else next(lines, None)
        taken.extend([] if line is None else [line])
        return line

    while True:
        try:
            cells: list[str] | None = next(
                csv.reader(iter(take, None), delimiter=delimiter, strict=True)
            )
        except StopIteration:
            return
        except csv.Error:
            cells, quotes = None, sum(line.count('"') for line in taken)
            while quotes % 2 and (line := take()) is not None:
                quotes += line.count('"')
            if quotes % 2:
                returned.extend(taken[1:])
                del taken[1:]
        yield _Row(number, cells, taken.copy())
        number += len(taken)
        taken.clear()


def _note(row: _Row, following: _Row | None, columns: dict[str, int], width: int) -> RawNote:
    if row.cells is None:
        lost = f" ({len(row.lines)} lines)" if len(row.lines) > 1 else ""
        return RawNote(problem=f"a quoted cell is not closed, or holds an undoubled quote{lost}")
    cells = {ours: row.cells[index] for ours, index in columns.items() if index < len(row.cells)}
    fits = len(row.cells) >= width and not "".join(row.cells[width:]).strip()
    if fits and not _runs_on(row, following, width):
        return RawNote.of(cells)
    # The cells may have slid, so keep only what looks like an id.
    ids = (cells.get(name, "") for name in ("note_id", "patient_id"))
    note_id, patient_id = (cell if _LIKE_AN_ID.fullmatch(cell) else None for cell in ids)
    return RawNote(note_id, patient_id, problem=_RAGGED)


def _runs_on(row: _Row, following: _Row | None, width: int) -> bool:
    """Whether an unquoted text goes on in the next line, so that this row has only its start."""
    if '"' in row.lines[-1] or following is None or not following.cells:
        return False
    return len(following.cells) < width and " " in following.cells[0].strip()
