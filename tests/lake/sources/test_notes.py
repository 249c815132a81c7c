import datetime
import gzip
import random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

from tdg_spark.core.errors import TdgError
from tdg_spark.core.ids import normalise_id
from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.lake.sources.notes import read_notes
from tdg_spark.lake.sources.validation import identifier

DAY = datetime.date(2024, 3, 4)
EXPECTED = [("1", "7", DAY, "a\r\nb 🙂", None), ("2", None, None, "", None)]
OMOP = pa.table(
    {
        "NOTE_ID": [1, 2],
        "person_id": [7.0, float("nan")],
        "note_date": [datetime.datetime(2024, 3, 4, 23, 59), None],
        "note_text": ["a\r\nb 🙂", ""],
    }
)
CSV = 'note_id,patient_id,note_date,text\n1,7.0,4 Mar 2024,"a\r\nb 🙂"\n 2 ,NULL,,\n'.encode()


@pytest.fixture
def read(spark):
    def run(source, source_format=None):
        frame = read_notes(spark, str(source), source_format, ReadOptions())
        return sorted((row[:5] for row in frame.collect()), key=str)

    return run


def test_delta(read, tmp_path):
    write_deltalake(tmp_path, OMOP)
    assert read(tmp_path) == EXPECTED


def test_parquet_in_a_folder_whose_name_looks_like_a_pattern(read, tmp_path):
    folder = tmp_path / "notes [2024]"
    folder.mkdir()
    pq.write_table(OMOP, folder / "a.parquet")
    (folder / "_SUCCESS").touch()
    assert read(folder) == read(folder / "a.parquet") == EXPECTED


def test_parquet_from_pandas_in_partitions(read, tmp_path):
    frame = pd.DataFrame({"note_id": ["a"], "text": "x", "note_date": pd.to_datetime("2024-03-04")})
    for name in ("2024/patient_id=007/_a.parquet", "patient_id=7/B.PARQUET"):
        (tmp_path / name).parent.mkdir(parents=True)
        frame.to_parquet(tmp_path / name)
    assert read(tmp_path) == [("a", "007", DAY, "x", None), ("a", "7", DAY, "x", None)]


def test_storage_that_spark_has_no_connector_for(read):
    with pytest.raises(TdgError, match="check that it has the connector"):
        read("nosuchfs:/notes")


def test_a_table_in_the_catalogue(read, spark):
    spark.createDataFrame(OMOP).createOrReplaceTempView("omop_note")
    assert read("omop_note") == EXPECTED


def test_csv_and_json_lines(read, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CSV))
    (tmp_path / "export").write_bytes(CSV)
    (tmp_path / "a.jsonl").write_text(
        '{"note_id": 1, "person_id": 7, "note_date": "2024-03-04T23:00-08:00", '
        '"text": "a\\r\\nb 🙂"}\n{"note_id": "2", "text": ""}'
    )
    assert read(tmp_path / "a.csv.gz") == read(tmp_path / "export", "csv") == EXPECTED
    assert read(tmp_path.as_uri(), "jsonl") == EXPECTED
    with pytest.raises(TdgError, match="csv and jsonl and text files: choose one"):
        read(tmp_path)


def test_a_folder_of_text_keeps_empty_and_underscored_files(read, tmp_path):
    (tmp_path / "ward").mkdir()
    files = {"_a.txt": b"x\r\n", "ward/b*": b"", ".DS_Store": b"\0", "c.txt": b"\xe9"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert [(row[0], row[3], bool(row[4])) for row in read(tmp_path)] == [
        ("_a", "x\r\n", False),
        ("c", None, True),
        ("ward/b*", "", False),
    ]


def test_wrong_columns_stop_the_run_in_the_first_file_and_reject_a_later_one(read, tmp_path):
    (tmp_path / "a.csv").write_bytes(CSV)
    (tmp_path / "b.csv").write_text("id,body\n1,x\n")
    assert "No column for note_id or text" in read(tmp_path)[-1][4]
    with pytest.raises(TdgError, match=r"b\.csv: No column for note_id or text"):
        read(tmp_path / "b.csv")


@pytest.mark.parametrize("source", ["notes.csv", "no/such/folder", "a.b.c"])
def test_a_missing_source(read, source):
    with pytest.raises(TdgError, match="is not a file, a folder or a table"):
        read(source)


def test_a_damaged_parquet_file(read, tmp_path):
    (tmp_path / "a.parquet").write_bytes(b"not parquet")
    with pytest.raises(TdgError, match="cannot be read as Parquet"):
        read(tmp_path)


def test_spark_spells_an_id_as_python_does(spark):
    parts = [
        "",
        " ",
        "\t\n",
        "\0",
        "\u00a0",
        "\ufeff",
        "\u2003",
        "\u2028",
        "\x1c",
        "7",
        "\u0667",
        ".0",
        "p",
    ]
    draw = random.Random(0)
    ids = sorted({"".join(draw.choices(parts, k=4)) for _ in range(5000)})
    frame = spark.createDataFrame(pa.table({"written": ids}))
    found = frame.select("written", identifier(frame.written)).collect()
    usable = {written: spelled for written, spelled in found if spelled is not None}
    assert len(usable) > len(ids) / 2 and any(it.endswith("7.0") for it in usable)
    assert usable == {written: normalise_id(written) for written in usable}
