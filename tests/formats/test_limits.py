"""Input past a limit is refused by name, and what lies beside it is kept."""

import itertools
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark import TdgError
from tdg_spark.core import limits
from tdg_spark.core.documents import Reject
from tdg_spark.formats.corpora.safe_xml import parse_xml
from tdg_spark.formats.notes.lines import split_lines
from tdg_spark.formats.notes.note_files import read_file
from tdg_spark.formats.notes.raw_notes import ReadOptions

MEGABYTE = b"fever " * 166_667
SHAPES = {
    "csv": (b'note_id,text\n1,Cough.\n2,"', b'"\n3,Rash.\n'),
    "jsonl": (
        b'{"note_id": 1, "text": "Cough."}\n{"note_id": 2, "text": "',
        b'"}\n{"note_id": 3, "text": "Rash."}\n',
    ),
}


@given(st.lists(st.text('a"\r\n\x0b\u2028', max_size=6)))
def test_lines_do_not_depend_on_where_the_stream_is_cut(pieces):
    expected = [line.decode() for line in "".join(pieces).encode().splitlines(keepends=True)]
    assert list(split_lines(pieces)) == expected


@pytest.mark.parametrize("kind", SHAPES)
@pytest.mark.parametrize(
    ("megabytes", "limit"), [(2, limits.NOTE_CHARS), (33, limits.RECORD_CHARS)]
)
def test_an_overlong_row_is_rejected_alone(kind, megabytes, limit):
    head, tail = SHAPES[kind]
    notes = read_file(f"notes.{kind}", kind, [head, *[MEGABYTE] * megabytes, tail], ReadOptions())
    found = [(note.text, note.problem) for note in notes]
    assert found == [("Cough.", None), (None, limit.reason), ("Rash.", None)]


def test_an_overlong_row_of_many_lines_may_be_many_rows():
    chunks = [b'note_id,text\n1,"Cough.\n', *[b"2," + MEGABYTE + b"\n"] * 33, b'3,Rash."\n']
    problems = [note.problem for note in read_file("notes.csv", "csv", chunks, ReadOptions())]
    assert len(problems) == 35 and all(limits.RECORD_CHARS.reason in it for it in problems)


def test_an_endless_text_file_is_not_read_to_its_end():
    (note,) = read_file("note.txt", "text", itertools.repeat(MEGABYTE), ReadOptions())
    assert (note.text, note.problem) == (None, limits.NOTE_CHARS.reason)


@pytest.mark.parametrize(("extra", "problem"), [(0, None), (1, limits.ID_CHARS.reason)])
def test_the_longest_id(extra, problem):
    line = json.dumps({"note_id": "n" * (limits.ID_CHARS.most + extra), "text": "Cough."})
    (note,) = read_file("notes.jsonl", "jsonl", [line.encode()], ReadOptions())
    assert note.problem == problem


def test_large_xml_is_refused_unparsed():
    with pytest.raises(TdgError, match="larger than the limit of 64,000,000 bytes"):
        parse_xml(b"<" * (limits.CORPUS_FILE_BYTES.most + 1))


def test_a_document_with_too_many_spans_is_rejected_alone(read_corpus, root, tmp_path):
    corpus = shutil.copytree(root / "examples/thyme", tmp_path / "thyme")
    entity = "<entity><id>{}@e@x@gold</id><span>0,2</span><type>EVENT</type></entity>"
    crowd = "".join(map(entity.format, range(limits.DOCUMENT_SPANS.most + 1)))
    (xml,) = corpus.glob("Dev/*/*.xml")
    xml.write_text(f"<data><annotations>{crowd}</annotations></data>")
    results = read_corpus(corpus, "thyme")
    assert len(results) == 3
    assert [it.reason for it in results if isinstance(it, Reject)] == [limits.DOCUMENT_SPANS.reason]


def test_the_parser_refuses_a_long_or_crowded_note(starter, monkeypatch):
    with pytest.raises(TdgError, match="limit of 1,000,000 characters"):
        starter.parse("fever " * 350_000)
    few = limits.NOTE_SPANS._replace(most=2)
    monkeypatch.setattr("tdg_spark.parsers.onepass.parser.NOTE_SPANS", few)
    with pytest.raises(TdgError, match="limit of 2 spans"):
        starter.parse("She has a fever, a cough, a rash and a headache.")
