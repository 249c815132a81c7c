import datetime
import io
import re

import openpyxl
import pytest

from tdg_spark.core.errors import TdgError
from tdg_spark.core.ids import ROUNDED
from tdg_spark.core.limits import WORKBOOK_BYTES
from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.formats.notes.xlsx_notes import read_xlsx

HEADER = ["Note ID", "patient_id", "note_date", "text", "Ward"]


def read(*sheets, formats=(), **options):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(file)
    return list(read_xlsx(file, ReadOptions(**options)))


def test_every_sheet_is_read_as_it_is_shown():
    first = [["Notes of March"], [], HEADER, [1, 42, datetime.date(2024, 3, 4), "a_x000D_\nb", 3]]
    second = [HEADER[::-1], [], [None, "Gout", None, "007", "n2"], HEADER[::-1]]
    notes = read(first, second, formats=[("B4", "000000")], kept=("ward",))
    assert [(*note[:6], note.kept) for note in notes] == [
        ("1", "000042", "2024-03-04 00:00:00", "a\r\nb", None, 4, {"ward": "3"}),
        ("n2", "007", None, "Gout", None, 3, {"ward": None}),
    ]


def test_what_excel_has_damaged_is_not_taken():
    rows = [HEADER, [1, 1, None, "x" * 32_767], [2, 1, None, "#NAME?"], [3, 10**15, None, "x"], [4]]
    cut, formula, rounded, short, other = read(rows, [["select * from notes"]])
    assert "Excel has cut it" in cut.problem and "formula" in formula.problem
    assert re.match(ROUNDED, rounded.patient_id)
    assert (cut.text, formula.text, short.text) == (None, None, None)
    assert "a sheet has no header" in other.problem


def test_a_workbook_that_cannot_be_read(monkeypatch):
    with pytest.raises(TdgError, match="No column for note_id or text"):
        read([["id", "body"], [1, "x"]])
    with pytest.raises(TdgError, match="a sheet lacks a column"):
        read([HEADER], [["note_id", "mrn", "note_date", "text"]])
    with pytest.raises(TdgError, match="cannot be read as a workbook"):
        list(read_xlsx(io.BytesIO(b"note_id,text"), ReadOptions()))
    small = WORKBOOK_BYTES._replace(most=1000)
    monkeypatch.setattr("tdg_spark.formats.notes.xlsx_notes.WORKBOOK_BYTES", small)
    with pytest.raises(TdgError, match="limit of 1,000 bytes"):
        read([HEADER])
