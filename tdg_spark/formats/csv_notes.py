"""Notes in CSV, as databases and spreadsheets save it."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice

from tdg_spark.formats.raw_notes import RawNote, find_columns, require_columns

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 20
_MAX_CELL_CHARS = 2**31 - 1


def read_csv(lines: Iterator[str], mapped: Mapping[str, str]) -> Iterator[RawNote]:
    """Read lines that keep their ends. Title lines and blank rows are passed over."""
    top = list(islice(lines, _HEADER_WITHIN_LINES))
    if not any(line.strip() for line in top):
        return
    position, delimiter, header = find_header(top, lambda row: len(find_columns(row, mapped)))
    columns = {ours: header.index(name) for ours, name in require_columns(header, mapped).items()}
    width = max(index for index, name in enumerate(header, 1) if name.strip())
    reader = csv.reader(chain(top[position + 1 :], lines), delimiter=delimiter, strict=True)
    while True:
        line = position + reader.line_num + 2
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error:
            problem = "a quoted cell is not closed, or holds a quote that is not doubled"
            yield RawNote(problem=problem, line=line)
            continue
        if any(cell.strip() for cell in row) and row != header:
            yield _note(row, columns, width)._replace(line=line)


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


def _note(row: list[str], columns: dict[str, int], width: int) -> RawNote:
    cells = {ours: row[index] for ours, index in columns.items() if index < len(row)}
    if len(row) >= width and not any(cell.strip() for cell in row[width:]):
        return RawNote.of(cells)
    # The cells may have slid, so keep only what looks like an id.
    ids = (cells.get(name, "") for name in ("note_id", "patient_id"))
    note_id, patient_id = (cell if re.fullmatch(r"\S{1,64}", cell) else None for cell in ids)
    problem = "the row has more or fewer cells than the header: quote text with commas or line ends"
    return RawNote(note_id, patient_id, problem=problem)
