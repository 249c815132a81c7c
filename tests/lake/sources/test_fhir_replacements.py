"""Notes that replace others, over several runs."""

import base64
import json

import pyarrow as pa
import pytest

from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.lake.export.notes import chosen_notes
from tdg_spark.lake.parse import selection
from tdg_spark.lake.sources.notes import SourceBatch, read_notes
from tdg_spark.lake.store.patient_lookup import lookup_patient
from tdg_spark.lake.store.tables import Lake

pytestmark = pytest.mark.usefixtures("spark")


def resource(note_id, *replaces, code="replaces", kind="text/plain", **more):
    attachment = {"contentType": kind, "data": base64.b64encode(b"She had a stroke.").decode()}
    return {
        "resourceType": "DocumentReference",
        "id": note_id,
        "status": "superseded",
        "subject": {"reference": "Patient/p"},
        "date": "2020-01-01",
        "content": [{"attachment": attachment}],
        "relatesTo": [
            {"code": code, "target": {"reference": f"DocumentReference/{each}"}}
            for each in replaces
        ],
        **more,
    }


def write(path, *resources):
    path.write_text("\n".join(map(json.dumps, resources)))
    return path


@pytest.fixture
def run(spark, tmp_path, monkeypatch):
    """Select from some records. Gives the notes that a run would write, and whether each has text.

    They are kept in memory, since a parse and its commits for each run would take minutes.
    """
    stored, lake = {}, Lake(spark, str(tmp_path / "lake"))

    def stored_notes(_):
        names = ["note_key", "note_id", "patient_id", "patient_key", "content_hash"]
        columns = {name: pa.array([r[name] for r in stored.values()], "string") for name in names}
        return spark.createDataFrame(pa.table(columns)).selectExpr("*", "date(null) note_date")

    def select(*resources):
        source = write(tmp_path / "notes.ndjson", *resources)
        batch = SourceBatch(read_notes(spark, str(source), None, ReadOptions()))
        with selection.select_notes(lake, batch) as selected:
            found = selected.rows.collect()
        assert all((row.status == RowStatus.REJECTED) == bool(row.problem) for row in found)
        pending = {row.note_id: row for row in found if row.status == RowStatus.PENDING}
        assert len([row for row in found if row.note_id not in pending]) <= len(resources)
        stored.update(pending)
        return {note_id: bool(row.text) for note_id, row in pending.items()}

    monkeypatch.setattr(selection, "stored_notes", stored_notes)
    return select


def test_replacements_are_looked_into_only_where_there_are_some(run, monkeypatch):
    plain = {"note_id": "a1", "text": "Gout."}
    with monkeypatch.context() as patch:
        patch.delattr(selection, "apply_replacements")
        assert run(plain, resource("b1")) == {"a1": True, "b1": True}
    assert run(resource("a2", "a1")) == {"a1": False, "a2": True}
    assert run(plain) == {}


def test_a_withdrawal_with_no_usable_id_writes_no_note(run):
    assert run(*(resource(it, status="entered-in-error") for it in (None, "NULL"))) == {}


def test_replacements_over_several_runs(run):
    error = {"status": "entered-in-error"}
    first = [
        *(resource("a1"), resource("a2", "a1"), resource("a3", "a2")),
        *(resource("b1"), resource("b2", "b1", "unseen", **error), resource("b2", "b1")),
        *(resource("c1"), resource("c2", "c1", code="appends")),
        *(resource("d1"), resource("d2", "d1", kind="application/pdf")),
        *(resource("e1", "e2"), resource("e2", "e1")),
        resource("f2", "f1"),
    ]
    assert run(*first) == {
        **dict.fromkeys(["a3", "b1", "c1", "c2", "d1", "e1", "e2", "f2"], True),
        **dict.fromkeys(["a1", "a2", "b2", "f1"], False),
    }
    assert run(*first) == {}
    later = [resource("a1"), resource("f1"), resource("c3", "c1"), resource("a3", "a2", **error)]
    assert run(*later) == {"c3": True, "c1": False, "a3": False, "a2": False}
    assert run(*first[:2], *first[6:8], resource("f1"), resource("f2")) == {"a2": True, "f1": True}


def test_a_later_replacement_removes_the_rows_of_its_target(
    tdg, spark, rows, tmp_path, monkeypatch
):
    warnings = []
    monkeypatch.setattr("tdg_spark.commands.parse.warn", warnings.append)
    lake, folder = tmp_path / "lake", tmp_path / "notes"
    folder.mkdir()
    write(folder / "1.ndjson", resource("old"))
    tdg("parse", "--notes", folder, "--lake", lake)
    new = write(folder / "2.ndjson", resource("new", "old", kind="text/html"))
    output = tdg("parse", "--notes", new, "--lake", lake)
    assert "read 2 = parsed 2 + unchanged 0 + rejected 0" in output
    assert {row["note_id"] for row in rows(lake, "parsed/timeline")} == {"new"}
    texts = {row["note_id"]: row["text"] for row in rows(lake, "parsed/notes")}
    assert texts == {"old": "", "new": "She had a stroke."}
    exported = chosen_notes(Lake(spark, str(lake)), [], None).select("note_id").collect()
    reported = lookup_patient(str(lake), "notes", "p")
    assert [row["note_id"] for row in exported + reported] == ["new", "new"]
    gone = write(folder / "3.ndjson", resource("new", status="entered-in-error"))
    assert "unchanged 0 + rejected 0" in tdg("parse", "--notes", gone, "--lake", lake)
    assert (lookup_patient(str(lake), "notes", "p"), warnings) == ([], [])
