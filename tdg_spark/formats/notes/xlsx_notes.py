"""Notes in an Excel workbook. Every sheet is read."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import IO, Any

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import WORKBOOK_BYTES
from tdg_spark.formats.notes.csv_rows import is_no_row
from tdg_spark.formats.notes.header import HEADER_WITHIN_LINES, Header
from tdg_spark.formats.notes.raw_notes import REQUIRED, RawNote, ReadOptions, find_columns

_CELL_CHARS = 32_767
_DIGITS = 15
_CUT = f"text fills a cell's {_CELL_CHARS:,} characters, so Excel has cut it: export it as CSV"
_FORMULA = "text is a formula or its error, as when it starts with = or -: format it as text"
_UNREADABLE = "the file cannot be read as a workbook: save it as .xlsx with no password"

_Cells = Sequence[Any]
_Rows = Iterator[tuple[int, _Cells]]


def xlsx_header(file: IO[bytes], options: ReadOptions) -> Header | None:
    """Of the first sheet of notes. None for a workbook with nothing in it."""
    with _sheets(file, options) as sheets:
        return next((header for header, _ in sheets if header), None)


def read_xlsx(file: IO[bytes], options: ReadOptions) -> Iterator[RawNote]:
    """A sheet with none of a note's columns is one reject, since it may go on from another."""
    with _sheets(file, options) as sheets:
        for header, rows in sheets:
            if header is None:
                yield RawNote(problem="a sheet has no header with note_id or text: remove it")
                continue
            for number, cells in rows:
                if _names(cells[: len(header.names)]) != header.names:
                    yield _note(header, cells, number)


@contextmanager
def _sheets(file: IO[bytes], options: ReadOptions) -> Iterator[list[tuple[Header | None, _Rows]]]:
    import openpyxl  # It takes a fifth of a second, which other formats should not pay.

    try:
        WORKBOOK_BYTES.check(sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        with warnings.catch_warnings(action="ignore"):  # They quote cells.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            with closing(book):
                yield _with_headers([_rows(sheet) for sheet in book.worksheets], options)
    except TdgError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise TdgError(_UNREADABLE) from None


def _rows(sheet: Any) -> _Rows:  # noqa: ANN401
    sheet.reset_dimensions()  # Some writers state too few rows.
    rows = enumerate(sheet.iter_rows(), 1)
    return ((number, cells) for number, cells in rows if not is_no_row("".join(_names(cells))))


def _with_headers(sheets: list[_Rows], options: ReadOptions) -> list[tuple[Header | None, _Rows]]:
    found: list[tuple[list[str], _Rows]] = []
    for rows in sheets:
        if top := list(islice(rows, HEADER_WITHIN_LINES)):
            known = [len(find_columns(_names(cells), options.columns)) for _, cells in top]
            at = known.index(max(known))
            found.append((_names(top[at][1]), chain(top[at + 1 :], rows)))
    of_notes = [bool(find_columns(names, options.columns).keys() & REQUIRED) for names, _ in found]
    headers = [
        Header(names, options) if wanted or not any(of_notes) else None
        for (names, _), wanted in zip(found, of_notes, strict=True)
    ]
    if len({frozenset(header.places) for header in headers if header}) > 1:
        raise TdgError("a sheet lacks a column that another has: name their columns alike")
    return [(header, rows) for header, (_, rows) in zip(headers, found, strict=True)]


def _names(cells: _Cells) -> list[str]:
    return ["" if cell.value is None else str(cell.value) for cell in cells]


def _note(header: Header, cells: _Cells, number: int) -> RawNote:
    values = [*map(_value, cells), *[None] * len(header.names)]
    note, at = header.note(values, number), header.places["text"]
    if note.text is None:
        return note
    if cells[at].data_type == "e":
        return note._replace(text=None, problem=_FORMULA)
    is_cut = len(note.text.encode("utf-16-le")) == 2 * _CELL_CHARS
    return note._replace(text=None, problem=_CUT) if is_cut else note


def _value(cell: Any) -> object:  # noqa: ANN401
    """As the sheet shows it, where that differs from what is stored."""
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"_x(00[01][\dA-F])_", lambda code: chr(int(code[1], 16)), value)
    if cell.data_type == "n" and value is not None and value % 1 == 0:
        if abs(value) >= 10**_DIGITS:  # Excel has made zeros of its last digits.
            return f"{value:E}"
        if re.fullmatch("00+", cell.number_format):
            return str(int(value)).zfill(len(cell.number_format))
    return value
