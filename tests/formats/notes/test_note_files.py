import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import KEPT_CHARS
from tdg_spark.formats.notes.note_dates import (
    AMBIGUOUS_DATE,
    BAD_DATE,
    SERIAL_DATE,
    YEAR_OR_DAY_FIRST,
    read_note_date,
)
from tdg_spark.formats.notes.note_files import format_of, read_file
from tdg_spark.formats.notes.raw_notes import UNDECODABLE, RawNote, ReadOptions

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


def test_a_line_number_and_kept_columns():
    options = ReadOptions({"line": "n"}, kept=("Visit ID",))
    content = f"note_id,n,text,visit_id\n1,2,x,v7\n1,3,y,{'v' * 1001}".encode()
    first, second = read_file("a", "csv", [content], options)
    assert (first.part, first.kept) == ("2", {"Visit ID": "v7"})
    assert (second.note_id, second.kept, second.problem) == ("1", None, KEPT_CHARS.reason)
    with pytest.raises(TdgError, match=r"No column ward to keep.* Its columns are note_id"):
        read(CLEAN, kept=("ward",))
    with pytest.raises(TdgError, match="a text file has no columns"):
        read("Gout.", "text", kept=("ward",))


def test_a_missing_column_is_named_with_its_flag():
    with pytest.raises(TdgError, match=r"--column text=NAME\. Its columns are note_id, body"):
        read("note_id,body\n1,x\n")
    assert read("note_id,body\n1,x\n", columns={"text": "BODY"}) == [("1", None, None, "x", None)]
    with pytest.raises(TdgError, match="No column for note_date"):
        read(CLEAN, columns={"note_date": "when"})


@pytest.mark.parametrize("row", ["a1,Fever\n", "a1,Fever,see text\n"])
def test_a_file_with_no_header_is_not_quoted(row):
    with pytest.raises(TdgError) as error:
        read(row)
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
    for page in ("{\\rtf1 BP < 120}", "<html><body><p>BP &lt; 120</p></body></html>"):
        assert read(page, "text") == [("a", None, None, "BP < 120", None)]
    for note in (
        "Note ID\tAuthor\n7\tJo\nShe has gout.",
        "By phone, sent text\nFine, thanks",
        "She has gout.\nSpecimen ID\tResult\n7\tUrate",
    ):
        assert read(note, "text")[0][3] == note


def test_a_clinical_document_has_its_patient_and_date():
    document = (
        '<?xml version="1.0"?><ClinicalDocument><effectiveTime value="202403041200"/>'
        '<recordTarget><patientRole><id extension="p"/></patientRole></recordTarget>'
        f"<!-- {'x' * 1_000_000} --><component><structuredBody><component><section>"
        "<text>Gout.</text></section></component></structuredBody></component></ClinicalDocument>"
    )
    (note,) = read_file("a.xml.zst", "text", [document.encode()], ReadOptions())
    assert note[:5] == ("a", "p", "2024-03-04", "Gout.", None)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.txt", "Notes\nnote_id\ttext\n1\tGout".encode("utf-16"), "pass --format csv"),
        ("a.txt", b'id\tbody\r\n1\t"Gout\r\nRash"\r\n', "pass --format csv"),
        ("a.txt", b"MRN\tDate (local)\tReport\r\n7\t2024\tGout\r\n", "pass --format csv"),
        ("a.txt", b"Export\n\nNoteID|Body\n1|Gout\n\n(1 row affected)\n", "pass --format csv"),
        ("a.txt", b'{"note_id": 1, "text": "Gout"}\n', "pass --format jsonl"),
        ("a.xml", b'<?xml version="1.0"?><notes><note/></notes>', "not a C-CDA"),
        ("a.csv.xz", b"\xfd7zXZ", "unpack it"),
        ("a.tar.gz", b"a.txt", "unpack it"),
        ("a.xls", b"\xd0\xcf", "save it as .xlsx"),
    ],
)
def test_a_file_of_many_notes_is_never_taken_for_one(name, content, advice):
    with pytest.raises(TdgError, match=advice):
        list(read_file(name, format_of(name), [content], ReadOptions()))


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
        ("25-02-18", None, YEAR_OR_DAY_FIRST),
        ("25/02/18 14:30", False, YEAR_OR_DAY_FIRST),
        ("25-02-18", True, "2018-02-25"),
        ("02-25-18", None, "2018-02-25"),
        ("03-04-24", False, "2024-03-04"),
        ("2150-06-01", None, "2150-06-01"),
        *(
            (placeholder, None, None)
            for placeholder in (
                *(" NULL ", "#N/A", "<NA>", "0000-00-00", "0001-01-01T00:00:00", "1753-01-01"),
                *("1899-12-30", "12/30/1899 14:30", "1900-01-01 00:00:00.000", "9999-12-31"),
            )
        ),
    ],
)
def test_note_dates(written, day_first, expected):
    day, problem = read_note_date(written, day_first)
    assert (str(day) if day else problem) == expected
