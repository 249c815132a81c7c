"""Notes in CSV, as databases and spreadsheets save it."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import RECORD_CHARS, OverLimit
from tdg_spark.formats.notes.lines import Overlong
from tdg_spark.formats.notes.raw_notes import NOT_PLAIN_TEXT, RawNote, find_columns, require_columns

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 20
_HEADER_CHARS = 100_000
_MAX_CELL_CHARS = 2**31 - 1
_BROKEN = "a quoted cell is not closed, or holds an undoubled quote"
_RAGGED = "the row does not fit the header: quote any text that holds commas or line ends"
_LIKE_AN_ID = re.compile(r"(?=\S*\d)\S{1,64}")

_Reader = Callable[[Iterator[str]], Iterator[list[str]]]


class _Row(NamedTuple):
    """`lines` are the row's own, as in the file. One with a `problem` has no cells."""

    line: int
    cells: list[str]
    lines: list[str]
    problem: str | None = None


class _RowLines:
    """The lines of one row. Once they pass the limit, they are only counted."""

    def __init__(self, source: Callable[[], str | None]) -> None:
        self._source = source
        self.lines: list[str] = []
        self.count = self.quotes = self._chars = 0
        self.is_overlong = False

    def take(self) -> str | None:
        if (line := self._source()) is None:
            return None
        self.count += 1
        self.quotes += line.count('"')
        self._chars += len(line)
        self.is_overlong |= self._chars > RECORD_CHARS.most or isinstance(line, Overlong)
        if not self.is_overlong:
            self.lines.append(line)
        return line

    def within_limit(self) -> Iterator[str]:
        while (line := self.take()) is not None:
            if self.is_overlong:
                raise csv.Error
            yield line


def read_csv(lines: Iterator[str], mapped: Mapping[str, str]) -> Iterator[RawNote]:
    """Read lines that keep their ends. Title lines and blank rows are passed over."""
    filled = (each for each in enumerate(lines) if each[1].strip() or isinstance(each[1], Overlong))
    blank, first = next(filled, (0, None))
    if first is None:
        return
    if isinstance(first, Overlong):
        raise OverLimit(RECORD_CHARS.reason)
    top = list(_top(chain([first], lines)))
    position, delimiter, header = find_header(top, lambda row: len(find_columns(row, mapped)))
    if "\0" in "".join(header).strip("\0"):
        raise TdgError(NOT_PLAIN_TEXT)
    is_spaced = top[position].count(delimiter) == top[position].count(f"{delimiter} ") > 0
    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    columns = {ours: header.index(name) for ours, name in require_columns(header, mapped).items()}
    width = max(index for index, name in enumerate(header, 1) if name.strip())
    rows = (
        row
        for row in _rows(chain(top[position + 1 :], lines), reader, blank + position + 2)
        if row.problem
        or (
            "".join(row.cells).strip()
            and row.lines[0].strip("\ufeff\r\n") != top[position].strip("\r\n")
        )
    )
    for row, next_row in pairwise(chain(rows, [None])):
        assert row is not None
        yield _note(row, next_row, columns, width)._replace(line=row.line).checked()


def _top(lines: Iterator[str]) -> Iterator[str]:
    """The lines that may be the header, up to any that is too long to be one."""
    for line in islice(lines, _HEADER_WITHIN_LINES):
        yield line
        if len(line) > _HEADER_CHARS or isinstance(line, Overlong):
            return


def find_header(lines: list[str], known: Callable[[list[str]], int]) -> tuple[int, str, list[str]]:
    """The line and delimiter that give the most known columns, or else the most cells."""
    csv.field_size_limit(_MAX_CELL_CHARS)
    candidates = [
        (position, delimiter, _cells(line[:_HEADER_CHARS], delimiter))
        for position, line in enumerate(lines[:_HEADER_WITHIN_LINES])
        for delimiter in _DELIMITERS
    ]
    best = max(candidates, key=lambda candidate: known(candidate[2]))
    if known(best[2]):
        return best
    return max(candidates[: len(_DELIMITERS)], key=lambda candidate: len(candidate[2]))


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _rows(lines: Iterator[str], reader: _Reader, number: int) -> Iterator[_Row]:
    """A row with broken quotes runs until they pair up; if they never do, it is one line."""
    returned: deque[str] = deque()
    while True:
        taken = _RowLines(lambda: returned.popleft() if returned else next(lines, None))
        cells, problem = [], None
        try:
            cells = next(reader(taken.within_limit()))
        except StopIteration:
            return
        except csv.Error:
            while taken.quotes % 2 and taken.take() is not None:
                pass
            if taken.quotes % 2 and not taken.is_overlong:
                returned.extend(taken.lines[1:])
                taken.count = 1
            problem = RECORD_CHARS.reason if taken.is_overlong else _BROKEN
            problem += f" ({taken.count} lines)" if taken.count > 1 else ""
        yield _Row(number, cells, taken.lines, problem)
        number += taken.count


def _note(row: _Row, next_row: _Row | None, columns: dict[str, int], width: int) -> RawNote:
    if row.problem:
        return RawNote(problem=row.problem)
    cells = {ours: row.cells[index] for ours, index in columns.items() if index < len(row.cells)}
    fits = len(row.cells) >= width and not "".join(row.cells[width:]).strip()
    if fits and not _runs_on(row, next_row, width):
        return RawNote.of_values(cells)
    # The cells may have slid, so keep only what looks like an id.
    ids = (cells.get(name, "") for name in ("note_id", "patient_id"))
    note_id, patient_id = (cell if _LIKE_AN_ID.fullmatch(cell) else None for cell in ids)
    return RawNote(note_id, patient_id, problem=_RAGGED)


def _runs_on(row: _Row, next_row: _Row | None, width: int) -> bool:
    """Whether an unquoted text goes on in the next line, so that this row has only its start."""
    if '"' in row.lines[-1] or next_row is None or not next_row.cells:
        return False
    return len(next_row.cells) < width and " " in next_row.cells[0].strip()
