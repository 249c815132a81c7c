"""The rows below a CSV header, read by one strict rule: no boundary of a row may be in doubt."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import RECORD_CHARS
from tdg_spark.formats.notes.lines import Overlong

_BROKEN = "a quoted cell is not closed, or holds a quote that is not doubled"
_BACKSLASHED = "a quote has a backslash before it: pass --backslash-escapes"
_QUOTE_IT = "quote any text that holds the delimiter or line ends"
_PROSE = f"the row reads like more of a text that is not quoted: {_QUOTE_IT}"
_LONE_QUOTE = "a lone quote ends a cell, so an earlier one may hold a quote that is not doubled"
_NO_ROW = re.compile(
    r"[-+=\s,;|\0\x1a]*+|\s*+(?:\(\d+ row(?:s|\(s\))?(?: affected)?\)"
    r"|(?:[\d,]+|no) rows? selected\.?|Completion time: \S+)[\s,;|]*+"
)
"""Blank rows, and the rules and footers of SQL clients."""


class RowInDoubt(TdgError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"at line {line}, {cause}")


class Row(NamedTuple):
    """`written` is the row as in the file, and Overlong if it has no cells for that reason."""

    line: int
    cells: list[str]
    written: str


@dataclass(frozen=True)
class Dialect:
    """How a file's rows are written, and where their note's id and text stand in the `header`."""

    header: list[str]
    id_at: int
    text_at: int
    delimiter: str
    is_spaced: bool
    backslash_escapes: bool

    @property
    def width(self) -> int:
        return max(count for count, name in enumerate(self.header, 1) if name.strip())


def strict_rows(lines: Iterator[str], dialect: Dialect, number: int) -> Iterator[Row]:
    """The rows from line `number` on. Raises RowInDoubt, which casts doubt on earlier rows too."""
    width, first, any_quoted = dialect.width, None, False
    for row in _records(lines, dialect, number):
        if isinstance(row.written, Overlong):
            yield row
            continue
        if is_no_row(row.written) or not any(map(str.strip, row.cells)) or _is_header(row, dialect):
            continue
        if len(row.cells) < width or "".join(row.cells[width:]).strip():
            cells = f"the row has {len(row.cells)} cells and the header {width}"
            raise _doubt(row.line, row.written, f"{cells}: {_QUOTE_IT}", dialect)
        first = first or row.written
        if _has_quoted_cell(row.written, dialect):
            any_quoted = True
        elif _text_runs_over(row, dialect) or _is_prose(row.written, first, dialect):
            raise RowInDoubt(row.line, _PROSE)
        elif any_quoted and row.written.count('"') % 2 and any(it[-1:] == '"' for it in row.cells):
            raise RowInDoubt(row.line, _LONE_QUOTE)
        yield row


def row_starts(lines: Iterator[str], dialect: Dialect, number: int) -> Iterator[int]:
    """For counting a refused file's rows: the lines that look like one, whatever their quotes."""
    least, first = max(dialect.text_at, dialect.width - 1 - dialect.text_at), None
    for at, line in enumerate(lines, number):
        if isinstance(line, Overlong):
            yield at
        elif not is_no_row(line) and line.strip("\ufeff\r\n") != _written(dialect):
            has_cells = line.count(dialect.delimiter) >= least
            if first is None or (has_cells and not _is_prose(line, first, dialect)):
                first = first or line
                yield at


def is_no_row(written: str) -> bool:
    return _NO_ROW.fullmatch(written) is not None


def _records(lines: Iterator[str], dialect: Dialect, number: int) -> Iterator[Row]:
    held: list[str] = []
    size = 0

    def taken() -> Iterator[str]:
        nonlocal size
        for line in _with_doubled_quotes(lines) if dialect.backslash_escapes else lines:
            size += len(line)
            if size > RECORD_CHARS.most or (isinstance(line, Overlong) and (held or '"' in line)):
                raise RowInDoubt(number, f"{RECORD_CHARS.reason}, or a quote is not closed")
            held.append(line)
            yield line

    spaced = dialect.is_spaced
    reader = csv.reader(taken(), delimiter=dialect.delimiter, skipinitialspace=spaced, strict=True)
    try:
        for cells in reader:
            yield Row(number, cells, held[0] if len(held) == 1 else "".join(held))
            number, size = number + len(held), 0
            held.clear()
    except csv.Error:
        raise _doubt(number, "".join(held), _BROKEN, dialect) from None


def _with_doubled_quotes(lines: Iterator[str]) -> Iterator[str]:
    """Spark escapes only within quotes, whereas csv's `escapechar` would drop every backslash."""
    is_inside = False

    def doubled(found: re.Match[str]) -> str:
        nonlocal is_inside
        if not found[1]:
            is_inside = not is_inside
        return found[0] if not (found[1] and is_inside) else found[1].replace('"', '""')

    for line in lines:
        yield line if isinstance(line, Overlong) else re.sub(r'\\([\\"])|"', doubled, line)


def _doubt(line: int, written: str, cause: str, dialect: Dialect) -> RowInDoubt:
    is_backslashed = '\\"' in written and not dialect.backslash_escapes
    return RowInDoubt(line, _BACKSLASHED if is_backslashed else cause)


def _written(dialect: Dialect) -> str:
    return dialect.delimiter.join(dialect.header)


def _is_header(row: Row, dialect: Dialect) -> bool:
    """Exports that were put end to end repeat it."""
    cells = [cell.strip('\ufeff "') for cell in row.cells]
    names = [name.strip() for name in dialect.header]
    if names[dialect.id_at] not in cells or names[dialect.text_at] not in cells:
        return False
    if cells[: dialect.width] != names[: dialect.width]:
        raise RowInDoubt(row.line, "a second header has other columns: split the file there")
    return True


def _has_quoted_cell(written: str, dialect: Dialect) -> bool:
    opening = dialect.delimiter + " " * dialect.is_spaced + '"'
    return opening in written or written.startswith('"')


def _text_runs_over(row: Row, dialect: Dialect) -> bool:
    """Whether the cell after the text starts as a word after a comma does."""
    after = "".join(row.cells[dialect.text_at + 1 : dialect.text_at + 2])
    return after[:1] == " " and after[1:2].isalpha()


def _is_prose(line: str, first: str, dialect: Dialect) -> bool:
    """Whether a line is spaced as a sentence is, in a way that the file's first row is not."""
    delimiter = dialect.delimiter
    is_spaced = line.count(delimiter) == line.count(f"{delimiter} ")
    if is_spaced and not first.partition(delimiter)[2].startswith(" "):
        return True
    return _has_space_in_id(line, dialect) and not _has_space_in_id(first, dialect)


def _has_space_in_id(line: str, dialect: Dialect) -> bool:
    cells = line.split(dialect.delimiter, dialect.id_at + 1)[dialect.id_at :]
    return dialect.id_at < dialect.text_at and bool(cells) and " " in cells[0].strip()
