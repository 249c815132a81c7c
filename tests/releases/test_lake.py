"""A release's lake opens whole, takes a further parse, and can be erased from.

pin.py says what the lake holds.
"""

import datetime
import json
import re
import shutil

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from pyspark.sql import functions as F

from tdg_spark.lake.corpus.snapshots import Snapshot
from tdg_spark.lake.parse.upgrade import _with_steps
from tdg_spark.lake.store.tables import FORMAT_VERSION, Lake, Table

pytestmark = pytest.mark.usefixtures("spark")
NEWER = (
    r", '(?:(?:event_type|phrase_\w+|day|likely_\w+|pipeline|concept_\w+|start_stated|ended|kept"
    r"|source_version|vocabulary)': None|step': \d+)"
)
"""What an upgrade adds to a row."""


@pytest.fixture
def lake(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return release.unpack("lake", tmp_path)


def names_of_tables(lake):
    return {str(log.parent.relative_to(lake)) for log in lake.rglob("_delta_log")}


def test_every_table_opens_with_all_its_rows_and_columns(lake, spark, rows):
    opened = Lake(spark, str(lake))
    tables = {opened.name_of(table): table for table in opened.existing_tables()}
    assert tables.keys() == names_of_tables(lake) and len(tables) >= 18
    for name, table in tables.items():
        written = DeltaTable(lake / name).schema()
        assert {it.name for it in written.fields} <= set(table.schema.names), name
        # `to` refuses a column whose type has changed beyond reading.
        assert len(table.read().to(table.schema).collect()) == len(rows(lake, name)) > 0, name


def test_the_commands_read_it(lake, tdg, rows, tmp_path):
    assert "2016-03-01 to 2016-03-31   stroke" in tdg(
        "timeline", "--lake", lake, "--patient", "mrn-quokka"
    )
    for typed in ("42", " 42.0"):
        assert "cough" in tdg("timeline", "--lake", lake, "--patient", typed)
    tdg("report", "--lake", lake, "--patient", "42.0")
    assert "has had a cough" in (tmp_path / "report.html").read_text()
    told = tdg(
        "export", "--lake", lake, "--format", "anafora", "--output", "a", "--patient", "42.0"
    )
    assert "Wrote 1 documents" in told
    told = tdg("export", "--lake", lake, "--format", "omop", "--output", "nlp.csv")
    assert f"Wrote {len(rows(lake, 'parsed/timeline'))} rows" in told

    corpus = "--lake", lake, "--name", "thyme"
    tdg("export", *corpus, "--format", "anafora", "--output", "gold")
    scores = json.loads(tdg("evaluate", *corpus, "--system", "gold/dev", "--json"))
    assert (scores["documents"], scores["macro_f1"]) == (1, 1)
    snapshot = Snapshot(str(lake), "thyme", {})
    assert len(snapshot.documents("train")) == 2
    assert all(map(snapshot.settings, ["nli_pairs", "specialist_features", "specialist_terms"]))


def formats(lake):
    """Of the tables that the release had."""
    tables = (DeltaTable(it) for it in (lake / "parsed").iterdir() if it.name != "concepts")
    return {int(table.metadata().configuration["tdg.format.version"]) for table in tables}


def assert_has_steps(lake, rows):
    def steps(note_id, events):
        return {(note_id or it["note_id"], it["span_id"]): it["step"] for it in events}

    nested = {}
    for note in rows(lake, "parsed/notes"):
        nested |= (theirs := steps(note["note_id"], note["parse"]["timeline"]))
        assert set(theirs.values()) == set(range(len(set(theirs.values()))))
    assert steps(None, rows(lake, "parsed/timeline")) == nested
    told = (it for it in rows(lake, "parsed/timeline") if it["note_id"] == "note-dingo")
    assert {it["event"]: it["step"] for it in told if it["event"] != "Stroke"} == {
        "biopsy": 0,
        "fever": 0,
        "MRI": 1,
    }


def test_its_upgrade_is_killed_and_it_takes_a_further_parse(
    lake, tdg, rows, source, tmp_path, monkeypatch
):
    sources, before = tmp_path / "sources", rows(lake, "parsed/notes")
    (sources / "final.ndjson").unlink()  # The note that it replaced must stay empty without it.
    shutil.rmtree(sources / "ward")
    changed = {
        "note-wombat": ("mrn-wombat", "Mr. Wombat had a colonoscopy in 2021."),
        "note-new": ("mrn-quokka", "She had a stroke in March 2016, and a seizure in 2023."),
    }
    source(sources / "changed.jsonl", changed)
    parse = "parse", "--lake", lake, "--notes", sources, "--format", "jsonl"
    for commit in ("overwrite", "mark_format"):
        with monkeypatch.context() as patch:
            patch.setattr(Table, commit, lambda *_: 1 / 0)
            assert "ZeroDivisionError" in tdg(*parse, fails=True)
        assert formats(lake) == {1}
        assert "stroke" in tdg("timeline", "--lake", lake, "--patient", "mrn-quokka")
    told = tdg(*parse)
    assert formats(lake) == {FORMAT_VERSION}
    assert_has_steps(lake, rows)
    assert "Passed over 1 notes of erased patients" in told
    assert told.endswith("read 7 = parsed 2 + unchanged 3 + rejected 2\n")

    def untouched(notes):
        old = (note for note in notes if note["note_id"] not in changed)
        return {note["note_id"]: (note["model"], note["parse"]["spans"]) for note in old}

    assert untouched(rows(lake, "parsed/notes")) == untouched(before)
    assert f"{len(untouched(before))} stored notes are out of date" in told
    events = {(it["patient_id"], it["event"]): it for it in rows(lake, "parsed/patient_timeline")}
    assert events["mrn-numbat", "asthma"]["concept_name"] == "Asthma"
    assert {it["note_id"] for it in events["mrn-quokka", "stroke"]["mentions"]} == {
        "note-quokka-1",
        "note-new",
    }
    assert {("mrn-wombat", "colonoscopy"), ("mrn-numbat", "asthma")} <= events.keys()
    assert not {"appendectomy", "gout", "rash"} & {
        it["event"] for it in rows(lake, "parsed/timeline")
    }
    assert [run["status"] for run in rows(lake, "parsed/runs")].count("killed") == 1

    told = tdg("parse", "--lake", lake, "--reparse", "--month-first")
    assert f"Parsed {len(untouched(before))} out-of-date notes again" in told
    assert all(it["phrase_end"] for it in rows(lake, "parsed/timeline"))


def test_a_table_is_read_on_from_where_it_was(lake, tdg, spark, tmp_path, request):
    ward = tmp_path / "sources/ward"
    (row,) = pa.table(DeltaTable(ward).scan()).to_pylist()
    later = {"note_id": "later", "text": "", "modified": datetime.datetime(2020, 6, 1)}
    write_deltalake(ward, pa.Table.from_pylist([row | later]), mode="append")
    spark.sql(f"CREATE TABLE ward USING delta LOCATION '{ward}'")
    request.addfinalizer(lambda: spark.sql("DROP TABLE ward"))
    parse = "parse", "--lake", lake, "--notes", "ward", "--dry-run"
    told = tdg(*parse, "--change-feed")
    assert "Reading versions 1 to 1" in told and "read 1 = parsed 1 + unchanged 0" in told
    told = tdg(*parse, "--modified-column", "modified")
    assert "since 2020-04-30 12:00:00" in told and "read 2 = parsed 1 + unchanged 1" in told


def test_patients_are_erased_from_it(lake, tdg, tables, rows, holding):
    def as_released():
        """Episodes are merged anew, so they are compared by their mentions."""
        found = {name: it for name, it in tables(lake).items() if name != "parsed/concepts"}
        found["parsed/patient_timeline"] = sorted(
            repr({"patient_id": row["patient_id"], "mention": (it["note_id"], it["span_id"])})
            for row in rows(lake, "parsed/patient_timeline")
            for it in row["mentions"]
        )
        return {name: [re.sub(NEWER, "", it) for it in each] for name, each in found.items()}

    before, traces = as_released(), ("quokka", "ID001", "Zoë")
    assert all(holding(lake, word) for word in traces)
    patients = "--patient", "mrn-quokka", "--patient", "ID001", "--patient", "42.0"
    assert "in no table" not in tdg("erase", "--lake", lake, *patients, "--yes")
    assert holding(lake, *traces) == []
    theirs = [f"'patient_id': '{it}'" for it in ("mrn-quokka", "ID001", "42")]
    assert as_released() == {
        name: [row for row in rows if not any(it in row for it in theirs)]
        for name, rows in before.items()
    }


def test_old_events_get_steps_from_their_tense_and_dates(spark):
    events = [
        ("BEFORE", None),
        ("BEFORE", datetime.date(2020, 1, 1)),
        ("OVERLAP", datetime.date(2024, 1, 1)),
        (None, None),
        ("BEFORE/OVERLAP", datetime.date(1950, 1, 1)),
        ("AFTER", datetime.date(2025, 1, 1)),
        ("AFTER", None),
        ("OVERLAP", None),
    ]
    schema = "timeline array<struct<doc_time_rel: string, earliest: date, step: int>>"
    notes = spark.createDataFrame([([(*it, None) for it in events],), ([],)], schema)
    found = notes.select(_with_steps(F.col("timeline"))).collect()
    assert [[it.step for it in note[0]] for note in found] == [[0, 2, 3, 2, 1, 5, 4, 3], []]
