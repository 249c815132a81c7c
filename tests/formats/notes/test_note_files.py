import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.note_files import read_file
from tdg_spark.formats.notes.raw_notes import (
    AMBIGUOUS_DATE,
    BAD_DATE,
    SERIAL_DATE,
    UNDECODABLE,
    RawNote,
    ReadOptions,
    read_note_date,
)

CLEAN = 'note_id,patient_id,note_date,text\n007,p,2024-01-31,"Fièvre, ""high""\r\nnow"\n'
NOTE = ("007", "p", "2024-01-31", 'Fièvre, "high"\r\nnow', None)


def read(content, file_format="csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return [note[:5] for note in read_file("a.txt", file_format, [data], ReadOptions(**options))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.rstrip("\n"),
        f"Export of notes\n\n{CLEAN}\n,,,\n",
        CLEAN.replace(
            "note_id,patient_id,note_date,text", " Note ID,PERSON_ID,NoteDate,note_text,"
        ),
        *(
            f'sep={d}\nnote_id{d}patient_id{d}note_date{d}text\r007{d}p{d}2024-01-31{d}"Fièvre, '
            '""high""\r\nnow"'
            for d in ";\t|"
        ),
    ],
)
def test_csv_as_people_save_it(content):
    assert read(content) == [NOTE]


@given(st.integers(1, 20), st.sampled_from(["utf-8", "utf-16"]))
def test_chunks_may_end_anywhere(size, encoding):
    data = CLEAN.replace("text\n", "text\r\n").encode(encoding)
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    assert list(read_file("a", "csv", chunks, ReadOptions())) == [RawNote(*NOTE, line=2)]


def test_another_encoding_is_never_guessed():
    data = f"{CLEAN}8,p,,plain\n".encode("cp1252")
    assert [(note[0], note[4]) for note in read(data)] == [("007", UNDECODABLE), ("8", None)]
    assert read(data, encoding="windows-1252")[0] == NOTE


def test_a_bad_row_is_rejected_and_the_rest_go_on():
    notes = read('note_id,text\n1,pain, fever\n2\n3,"a "b" c"\n4,ok\n5,"never closed\n6,x\n')
    assert [(note[0], bool(note[4])) for note in notes] == [
        ("1", True),
        ("2", True),
        (None, True),
        ("4", False),
        (None, True),
        ("6", False),
    ]


@pytest.mark.parametrize(
    ("rows", "accepted", "rejected"),
    [
        ('n1,"Fever\nn2,"Cough"\nn3,"Rash"', ["n2", "n3"], [None]),
        ('n1,"He said "no" today.\nGout, treated\nend"\nn2,Rash', ["n2"], [None]),
        ("n1,Fever\nand a cough\nn2,Rash", ["n2"], ["n1", None]),
        ("n1,Fever\n\ufeffnote_id,text\r\nn2,Rash", ["n1", "n2"], []),
    ],
)
def test_a_broken_row_neither_swallows_its_neighbours_nor_becomes_notes(rows, accepted, rejected):
    notes = read(f"note_id,text\n{rows}")
    assert [note[0] for note in notes if not note[4]] == accepted
    assert [note[0] for note in notes if note[4]] == rejected


def test_a_missing_column_is_named_with_its_flag():
    with pytest.raises(TdgError, match=r"--column text=NAME\. Its columns are note_id, body"):
        read("note_id,body\n1,x\n")
    assert read("note_id,body\n1,x\n", columns={"text": "BODY"}) == [("1", None, None, "x", None)]
    with pytest.raises(TdgError, match="No column for note_date"):
        read(CLEAN, columns={"note_date": "when"})


def test_a_file_with_no_header_is_not_quoted():
    with pytest.raises(TdgError) as error:
        read("a1,Fever\n")
    assert "Fever" not in str(error.value)


def test_json_lines():
    lines = ['{"note_id": 1.0, "text": "a\u2028b"}', "", "{oops", '{"note_id": 2, "text": [1]}']
    lines += ['{"NOTE_ID": "3", "text": "\\ud83d", "person_id": NaN}']
    notes = read("\r\n".join(lines), "jsonl")
    assert notes[0] == ("1", None, None, "a\u2028b", None)
    assert [note[4] for note in notes[1:]] == [
        "the line is not a JSON object",
        "text is not a string or a number",
        UNDECODABLE,
    ]
    with pytest.raises(TdgError, match="not JSON Lines"):
        read('[\n{"note_id": 1, "text": ""}\n]', "jsonl")


@pytest.mark.parametrize(
    ("dates", "cells"),
    [
        ("NOTE_DATE,NOTE_DATETIME", "2024-03-04,2024-03-05 01:00:00"),
        ("NOTE_DATE,NOTE_DATETIME", "04-MAR-24,"),
        ("NOTE_DATE,NOTE_DATETIME", "04MAR2024,NULL"),
        ("NOTE_DATETIME", "2024-03-04 23:10:00.0000000"),
        ("note_datetime", "2024-03-04 23:10:00 UTC"),
        ("NOTE_DATETIME", "04-MAR-24 11.10.00.000000000 PM"),
        ("NOTE_DATETIME", "04MAR2024:23:10:00"),
    ],
)
def test_the_omop_note_table_as_databases_export_it(dates, cells):
    header = f"NOTE_ID,PERSON_ID,{dates},NOTE_TYPE_CONCEPT_ID,NOTE_TITLE,NOTE_TEXT,PROVIDER_ID"
    (note,) = read(f'{header}\r\n9007199254740993,-7,{cells},32817,Visit,"a,\r\nb",\r\n')
    assert (note[:2], note[3:]) == (("9007199254740993", "-7"), ("a,\r\nb", None))
    assert str(read_note_date(note[2], None)[0]) == "2024-03-04"


def test_text_files():
    assert read(b"\xef\xbb\xbfa\r\nb", "text") == [("a", None, None, "a\r\nb", None)]
    assert read(b"", "text") == [("a", None, None, "", None)]
    assert "not plain text" in read(b"%PDF-1.4", "text")[0][4]


@pytest.mark.parametrize(
    ("written", "day_first", "expected"),
    [
        ("2024-03-04T23:59:00-08:00", True, "2024-03-04"),
        ("2024/3/4", None, "2024-03-04"),
        ("20240304", None, "2024-03-04"),
        ("4-Mar-24", None, "2024-03-04"),
        ("March 4, 2024", None, "2024-03-04"),
        ("13/03/2024 09:00", None, "2024-03-13"),
        ("3/3/2024", None, "2024-03-03"),
        ("04.03.2024", True, "2024-03-04"),
        ("3/4/24", False, "2024-03-04"),
        ("3/4/2024", None, AMBIGUOUS_DATE),
        ("14:30 03/04/2024", None, AMBIGUOUS_DATE),
        ("2024 03 04", True, "2024-03-04"),
        ("3/19/202", None, BAD_DATE),
        ("2024-13-04", None, BAD_DATE),
        ("2024-02-30", None, BAD_DATE),
        ("2024-03", None, BAD_DATE),
        ("March 4", None, BAD_DATE),
        ("45355", None, SERIAL_DATE),
        ("45355.25", None, SERIAL_DATE),
        (" NULL ", None, None),
    ],
)
def test_note_dates(written, day_first, expected):
    day, problem = read_note_date(written, day_first)
    assert (str(day) if day else problem) == expected
