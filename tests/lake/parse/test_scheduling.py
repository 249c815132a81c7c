"""What a nightly run promises to a scheduler."""

import json
import shlex
import shutil

import pytest

from tdg_spark.lake.parse import slices
from tdg_spark.parsers.folder import STARTER

pytestmark = pytest.mark.usefixtures("spark")
NOTES = {f"n{n}": (f"p{n % 2}", f"A biopsy was done in {2010 + n}.") for n in range(4)}


@pytest.fixture
def lake(first_lake, tmp_path, tdg, source):
    if not first_lake.exists():
        tdg("parse", *source(tmp_path / "first.jsonl", NOTES), "--lake", first_lake)
    return shutil.copytree(first_lake, tmp_path / "lake")


def files(lake):
    return {path: path.stat().st_mtime_ns for path in lake.rglob("*")}


def runs(rows, lake):
    return sorted(rows(lake, "parsed/runs"), key=lambda run: run["started_at"])


def test_a_dry_run_then_too_many_rejects(lake, tdg, source, rows, tmp_path):
    notes = NOTES | {"new": ("p0", "She has a fever."), "bad": ("p0", None)}
    run = "parse", *source(tmp_path / "notes.jsonl", notes), "--lake", lake
    before, balance = files(lake), "read 6 = parsed 1 + unchanged 4 + rejected 1"
    told = tdg(*run, "--dry-run")
    assert balance in told and "16 characters in 1 slices: the model needs about" in told
    assert files(lake) == before

    message = tdg(*run, "--max-reject-share", 0.1, fails=True)
    assert message.startswith("3") and "16.67% of the notes were rejected" in message
    tdg(*run, "--max-reject-share", 0.2)
    first, refused, last = runs(rows, lake)
    columns = "status", "read", "parsed", "unchanged", "rejected", "characters"
    assert [refused[name] for name in columns] == ["too many rejects", 6, 1, 4, 1, 16]
    assert [last[name] for name in columns] == ["succeeded", 6, 0, 5, 1, 0]
    seconds = [first[f"{stage}_seconds"] for stage in ("read", "parse", "write")]
    assert min(seconds) > 0
    assert sum(seconds) <= (first["ended_at"] - first["started_at"]).total_seconds()
    assert {note["run_id"] for note in rows(lake, "parsed/notes")} == {
        run["run_id"] for run in (first, refused)
    }


def test_notes_are_retired_only_when_asked(lake, tdg, source, rows, tmp_path):
    run = "parse", *source(tmp_path / "part.jsonl", {"n0": NOTES["n0"]}), "--lake", lake
    assert "out of date" not in tdg(*run)
    assert "lacks 3 of the lake's 4 notes" in tdg(*run, "--retire-missing", fails=True)
    assert len(rows(lake, "parsed/notes")) == 4
    assert runs(rows, lake)[-1]["status"] == "failed"

    assert "Retired 3 notes" in tdg(*run, "--retire-missing", "--max-retire-share", 0.75)
    for table in ("notes", "spans", "edges", "timeline"):
        assert {row["note_id"] for row in rows(lake, f"parsed/{table}")} == {"n0"}
    (event,) = rows(lake, "parsed/patient_timeline")
    assert [mention["note_id"] for mention in event["mentions"]] == ["n0"]


def test_an_unreadable_row_stops_retiring(lake, tdg, source, tmp_path):
    flag, path = source(tmp_path / "cut.jsonl", NOTES)
    path.write_text(path.read_text()[:-9])
    retire = "--retire-missing", "--max-retire-share", 1
    assert "could not be read" in tdg("parse", flag, path, "--lake", lake, *retire, fails=True)


def test_a_new_model_parses_again_when_asked_and_resumes(
    lake, tdg, source, rows, tables, tmp_path, monkeypatch
):
    model = shutil.copytree(STARTER / "model", tmp_path / "model")
    manifest = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(manifest | {"name": "second"}))
    run, before = ("parse", "--lake", lake, "--model", model), tables(lake)
    told = tdg(*run, *source(tmp_path / "notes.jsonl", NOTES))
    assert "parsed 0 + unchanged 4" in told and "4 stored notes are out of date" in told
    assert shlex.split(told.splitlines()[-2]) == ["tdg", *map(str, run), "--reparse"]

    with monkeypatch.context() as patch:
        patch.setattr("tdg_spark.lake.parse.run.add_to_derived", lambda *_: 1 / 0)
        assert tdg(*run, "--reparse", "--slice-notes", 2, fails=True).startswith("5")
    assert "Parsed 2 out-of-date notes again" in tdg(*run, "--reparse")
    assert {note["model"].partition("@")[0] for note in rows(lake, "parsed/notes")} == {"second"}
    assert tables(lake) | {"parsed/notes": None} == before | {"parsed/notes": None}


def test_other_rules_make_notes_out_of_date(lake, tdg, rows, tmp_path):
    (rules := tmp_path / "rules.yaml").write_text("cues: [{words: a, means: negated, scope: next}]")
    told = tdg("parse", "--lake", lake, "--rules", rules, "--reparse")
    assert "Parsed 4 out-of-date notes again" in told
    (pipeline,) = {note["pipeline"] for note in rows(lake, "parsed/notes")}
    first, last = (run["pipeline"] for run in runs(rows, lake))
    assert pipeline == last and pipeline.startswith(f"{first}+")
    biopsies = [it for it in rows(lake, "parsed/timeline") if it["event"] == "biopsy"]
    assert [it["polarity"] for it in biopsies] == ["NEG"] * 4


def test_parsing_again_never_guesses_the_order_of_a_date(lake, tdg, source, tmp_path):
    notes = source(tmp_path / "notes.jsonl", {"new": ("p0", "A biopsy was done on 03/04/2024.")})
    tdg("parse", *notes, "--lake", lake, "--day-first")
    assert "--day-first or --month-first" in tdg("parse", "--lake", lake, "--reparse", fails=True)


def test_many_slices_hold_each_note_once(spark, monkeypatch):
    monkeypatch.setattr(slices, "_SCANS", 2)
    keys = "md5(string(id)) AS note_key", "IF(id % 5 = 0, NULL, md5(string(id % 7))) AS patient_key"
    work = slices.PendingNotes(spark.range(50).selectExpr("id", *keys), notes=50, chars=0)
    parts = [[row.id for row in part.rows.collect()] for _, part in slices.into_slices(work, 10)]
    assert list(map(len, parts)) == [10] * 5
    assert sorted(note for part in parts for note in part) == list(range(50))


def test_a_table_of_the_catalogue_by_its_name(lake, tdg, spark, source, tmp_path, request):
    _, path = source(tmp_path / "notes.jsonl", NOTES | {"new": ("p0", "She has a fever.")})
    spark.sql(f"CREATE DATABASE clinical LOCATION '{tmp_path}/warehouse'")
    request.addfinalizer(lambda: spark.sql("DROP DATABASE clinical CASCADE"))
    spark.read.json(str(path)).write.saveAsTable("clinical.notes")
    told = tdg("parse", "--notes", "spark_catalog.clinical.notes", "--lake", lake)
    assert "read 5 = parsed 1 + unchanged 4" in told


def test_odd_notes_each_have_a_defined_result(lake, tdg, rows, tmp_path):
    records = [
        {"note_id": "long", "text": "fever " * 350_000},
        {"note_id": "nul", "text": "She has\0a fever.\0"},
        {"note_id": "nul\0id", "text": "Fever."},
        {"note_id": None, "text": "Fever."},
        {"note_id": "no text", "text": None},
        {"note_id": "no date", "text": "Fever yesterday.", "note_date": None},
    ]
    (tmp_path / "odd.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert "parsed 2 + " in tdg("parse", "--notes", tmp_path / "odd.jsonl", "--lake", lake)
    assert {row["reason"]: row["note_id"] for row in rows(lake, "parsed/rejects")} == {
        "text is longer than the limit of 1,000,000 characters": "long",
        "an id holds a NUL character": None,
        "note_id is missing": None,
        "text is missing": "no text",
    }
    events = {row["note_id"]: row for row in rows(lake, "parsed/timeline")}
    assert (events["nul"]["start_char"], events["nul"]["event"]) == (10, "fever")
    assert events["no date"]["earliest"] is None


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--notes", "x", "--max-retire-share", 1],
        ["--notes", "x", "--retire-missing", "--change-feed"],
        ["--notes", "x", "--max-reject-share", 5],
    ],
)
def test_wrong_flags_exit_with_2(tdg, tmp_path, flags):
    assert tdg("parse", "--lake", tmp_path, *flags, fails=True).startswith("2")
    assert not files(tmp_path)
