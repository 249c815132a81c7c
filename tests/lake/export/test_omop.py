"""OMOP's NOTE in and NOTE_NLP out, and correcting a sample."""

import csv
import datetime
import hashlib
import sqlite3
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.lake.export import note_nlp
from tdg_spark.lake.sources.notes import read_notes

pytestmark = pytest.mark.usefixtures("spark")
CDM = {
    "note_nlp_id": pa.int64(),
    "note_id": pa.int64(),
    "section_concept_id": pa.int32(),
    "snippet": 250,
    "offset": 50,
    "lexical_variant": 250,
    "note_nlp_concept_id": pa.int32(),
    "note_nlp_source_concept_id": pa.int32(),
    "nlp_system": 250,
    "nlp_date": pa.date32(),
    "nlp_datetime": pa.timestamp("us"),
    "term_exists": 1,
    "term_temporal": 50,
    "term_modifiers": 2000,
}
"""Each column's type, or the length of its varchar."""
NOTES = {
    "9007199254740993": "She had a biopsy on 1/9/2020. Two days later she had a fever. No rash.",
    "7": '=1+1 and a "bad" cough,\r\nsince March 2019 \\ \0.',
    "007": f"He had {'très 🙂 ' * 60}severe pain and {'very ' * 70}bad nausea.",
    "a,b=c": "A stroke in 2011.",
    "8": "",
}


def hashed(text):
    return int(hashlib.sha256(text.encode()).hexdigest()[:16], 16) % 2**63


@pytest.fixture(scope="module")
def shared_lake(tmp_path_factory):
    return tmp_path_factory.mktemp("omop") / "lake"


@pytest.fixture
def lake(shared_lake, tdg):
    if not shared_lake.exists():
        source = shared_lake.with_name("NOTE.parquet")
        columns = {"NOTE_ID": list(NOTES), "PERSON_ID": [1, 1, 2, 3, 3]}
        columns["NOTE_DATETIME"] = [datetime.datetime(2020, 2, 1, 23, 30)] * len(NOTES)
        pq.write_table(pa.table(columns | {"NOTE_TEXT": list(NOTES.values())}), source)
        tdg("parse", "--notes", source, "--lake", shared_lake)
    return shared_lake


@pytest.fixture
def export(lake, tdg):
    return lambda kind, output, *flags, **options: tdg(
        "export", "--lake", lake, "--format", kind, "--output", output, *flags, **options
    )


def test_note_in_delta_with_only_a_datetime(spark, tmp_path):
    moment = datetime.datetime(2020, 2, 1, 23, 30)
    row = {"NOTE_ID": 2**53 + 1, "PERSON_ID": -1, "NOTE_DATETIME": moment, "NOTE_TEXT": "a"}
    write_deltalake(tmp_path, pa.Table.from_pylist([row]))
    (note,) = read_notes(spark, str(tmp_path), None, ReadOptions()).collect()
    assert note[:5] == ("9007199254740993", "-1", moment.date(), "a", None)


def test_note_nlp_in_parquet(export, lake, rows, tmp_path):
    assert "2 notes have an id that is not an integer" in export("omop", tmp_path / "my [out]")
    table = pq.read_table(tmp_path / "my [out]")
    assert [(field.name, field.type) for field in table.schema] == [
        (name, pa.string() if isinstance(kind, int) else kind) for name, kind in CDM.items()
    ]
    terms = {term["note_nlp_id"]: term for term in table.to_pylist()}
    events = rows(lake, "parsed/timeline")
    assert len(table) == len(events) > 5
    for event in events:
        source = event["note_id"]
        term = terms[hashed("{note_id}:{start_char}:{end_char}".format(**event))]
        modifiers = dict(pair.split("=") for pair in term["term_modifiers"].split(","))
        for name in ("event_type", "step", "likely_date"):
            assert modifiers.get(name, "None") == str(event[name])
        if source in ("007", "a,b=c"):
            assert term["note_id"] == hashed(source)
            assert unquote(modifiers["source_note_id"]) == source
        else:
            assert (term["note_id"], "source_note_id" in modifiers) == (int(source), False)
        assert NOTES[source][int(term["offset"]) :].startswith(term["lexical_variant"])
        assert term["lexical_variant"] in term["snippet"] in NOTES[source].replace("\0", " ")
        assert len(term["snippet"].encode()) <= CDM["snippet"]
        assert f"{term['nlp_datetime']:%Y%m%dT%H%M%SZ}" == event["run_id"][:16]
        assert term["nlp_date"] == term["nlp_datetime"].date()
        assert term["nlp_system"].startswith("tdg_spark starter@")
    named = {term["lexical_variant"]: term for term in terms.values()}
    assert (named["biopsy"]["term_exists"], named["biopsy"]["term_temporal"]) == ("Y", "past")
    assert ",earliest=2020-01-09,latest=2020-01-09," in named["biopsy"]["term_modifiers"]
    assert named["rash"]["term_exists"] == "N"


def test_note_nlp_in_csv_loads_into_a_database(export, lake, rows, tmp_path):
    output = tmp_path / "NOTE_NLP.csv"
    export("omop", output)
    assert list(tmp_path.iterdir()) == [output]
    header, *records = csv.reader(output.read_text().splitlines(), strict=True)
    assert header == list(CDM)
    columns = [
        f'"{name}" TEXT CHECK (length("{name}") <= {kind})'
        if isinstance(kind, int)
        else f"{name} {'INTEGER' if pa.types.is_integer(kind) else 'TEXT'} NOT NULL"
        for name, kind in CDM.items()
    ]
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t ({', '.join(columns)}, PRIMARY KEY (note_nlp_id)) STRICT")
    database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(CDM))})", records)
    dated = "SELECT count(*) FROM t WHERE datetime(nlp_datetime) = nlp_datetime AND date(nlp_date)"
    assert database.execute(dated).fetchone() == (len(rows(lake, "parsed/timeline")),)
    (snippet,) = database.execute(
        "SELECT snippet FROM t WHERE lexical_variant = 'cough'"
    ).fetchone()
    assert snippet.startswith('\'=1+1 and a "bad" cough,')


def test_only_an_earlier_export_is_written_over_and_only_when_asked(export, tmp_path):
    for name in ("mine.csv", "note_nlp-00007.parquet"):
        (tmp_path / name).write_text("x")
    assert "--overwrite" in export("omop", tmp_path, fails=True)
    assert "--overwrite" in export("omop", tmp_path / "mine.csv", fails=True)
    assert "--name" in export("omop", tmp_path / "new", "--name", "thyme", fails=True)
    assert "no notes for 1" in export("omop", tmp_path / "new", "--patient", "9", fails=True)
    export("omop", tmp_path, "--csv", "--overwrite", "--patient", "3")
    mine, *parts = sorted(tmp_path.iterdir())
    assert (mine.read_text(), {part.suffix for part in parts}) == ("x", {".csv"})
    terms = [row for part in parts for row in csv.DictReader(part.read_text().splitlines())]
    assert [term["lexical_variant"] for term in terms] == ["stroke"]


def test_episodes_need_a_lake_that_is_linked_to_omop(export, athena, tmp_path):
    told = export("omop-cdm", tmp_path / "out", "--vocabulary", athena, fails=True)
    assert "No episode of the lake has an OMOP concept" in told
    assert list(tmp_path.iterdir()) == []


def test_ids_that_clash_are_drawn_again(spark, monkeypatch):
    monkeypatch.setattr(note_nlp, "_ID_BITS", 11)
    events = spark.range(100).selectExpr("'n' AS note_id", "id AS start_char", "id AS end_char")
    first = [hashed(f"n:{n}:{n}") % 2**11 for n in range(100)]
    ids = [row.note_nlp_id for row in note_nlp._with_ids(events).sort("start_char").collect()]
    assert len(set(first)) < len(set(ids)) == 100
    assert all(a == b for a, b in zip(first, ids, strict=True) if first.count(a) == 1)


def test_a_limit_draws_by_hash(export, tmp_path):
    export("anafora", tmp_path, "--limit", "1")
    first = min(filter(NOTES.get, NOTES), key=lambda key: hashlib.sha256(key.encode()).digest())
    assert [unquote(folder.name) for folder in tmp_path.iterdir()] == [first]


def test_a_correction_to_a_sample_arrives_in_the_corpus(export, lake, tdg, rows, tmp_path):
    sample = tmp_path / "train"
    flags = ("--patient", "1", "--patient", "3", "--limit", "3")
    assert "Wrote 3 documents" in export("anafora", sample, *flags)
    (xml,) = sample.glob("a*/*.xml")
    xml.write_text(xml.read_text().replace("<Polarity>POS", "<Polarity>NEG"))
    report = tdg("convert", "--corpus", tmp_path, "--format", "thyme", "--lake", lake)
    assert "0 rejected documents\n0 rejected annotations" in report
    documents = rows(lake, "corpus/documents")
    assert {(d["doc_id"], d["patient_id"], d["text"], str(d["note_date"])) for d in documents} == {
        (key, patient, NOTES[key], "2020-02-01")
        for key, patient in [("9007199254740993", "1"), ("7", "1"), ("a,b=c", "3")]
    }

    def without_guesses(row):
        return {name: it for name, it in dict(row["attributes"]).items() if "rough" not in name}

    def spans(table, key):
        return {
            (row[key], row["kind"], row["start_char"], row["end_char"]): without_guesses(row)
            | ({"value": row["value"]} if row.get("value") and row["text"] else {})
            for row in rows(lake, table)
            if row[key] != "007"
        }

    expected = spans("parsed/spans", "note_id")
    expected["a,b=c", "EVENT", 2, 8]["polarity"] = "NEG"
    assert spans("corpus/spans", "doc_id") == expected
