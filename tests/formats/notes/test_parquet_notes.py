import re
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tdg_spark.core.ids import ROUNDED
from tdg_spark.formats.notes.parquet_notes import read_parquet
from tdg_spark.formats.notes.raw_notes import ReadOptions


def read(**columns):
    file = pa.BufferOutputStream()
    pq.write_table(pa.table({"note_id": ["a", "b"], "text": ["x", "y"]} | columns), file)
    return list(read_parquet("a", pa.BufferReader(file.getvalue()), ReadOptions()))


@pytest.mark.parametrize(
    ("never", "kind"),
    [
        (253_402_300_799_000_000, pa.timestamp("us", "Europe/Berlin")),
        (-62_135_769_600_000_000, pa.timestamp("us", "UTC")),
        (2**31 - 1, pa.date32()),
    ],
)
def test_a_placeholder_beyond_the_calendar_is_no_date(never, kind):
    first, second = read(note_date=pa.array([never, 0], kind))
    assert (first.text, first.note_date, second.note_date[:10]) == ("x", None, "1970-01-01")


def test_a_wide_decimal_id_keeps_its_digits():
    ids = ["1" * 38, "7"]
    notes = read(note_id=pa.array(map(Decimal, ids), pa.decimal128(38, 0)))
    assert [note.note_id for note in notes] == ids


def test_an_id_that_a_short_float_has_rounded_shows_it():
    first, second = read(patient_id=pa.array([123_456_789.0, 7.0], pa.float32()))
    assert re.match(ROUNDED, first.patient_id) and second.patient_id == "7"
