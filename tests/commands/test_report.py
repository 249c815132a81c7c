"""`tdg report` and `tdg timeline`, on a lake that Spark wrote."""

import json
import re

import pytest

PATIENT = "Zoë 😀 ' OR 1=1"
NOTES = [
    ("a", PATIENT, "2024-05-02", "🦴 She has had chest pain since 2021."),
    ("b", PATIENT, "2024-06-02", "She has had chest pain since 2021. No fever."),
    ("c", "other", "2024-06-02", "He had an appendectomy in 2001."),
]


@pytest.fixture(scope="module")
def lake(spark, tmp_path_factory):
    from tdg_spark.commands.app import app

    folder = tmp_path_factory.mktemp("report")
    columns = ("note_id", "patient_id", "note_date", "text")
    lines = (json.dumps(dict(zip(columns, note, strict=True))) for note in NOTES)
    (folder / "notes.jsonl").write_text("\n".join(lines))
    flags = ["--notes", str(folder / "notes.jsonl"), "--lake", str(folder / "lake")]
    app(["parse", *flags], standalone_mode=False)
    return folder / "lake"


def content(path):
    return json.loads(re.search(r'application/json">(.*?)</script>', path.read_text())[1])


def test_a_report_holds_one_patient_and_points_at_the_words(tdg, lake, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "only its owner" in tdg("report", "--lake", lake, "--patient", PATIENT)
    page = content(tmp_path / "report.html")
    assert [note["text"] for note in page["notes"]] == [note[3] for note in NOTES[:2]]
    (pain,) = (event for event in page["events"] if event["name"] == "chest pain")
    assert [mention[0] for mention in pain["mentions"]] == [0, 1]
    for number, position, *_ in pain["mentions"]:
        note = page["notes"][number]
        _, start, end, _ = note["spans"][position]
        assert note["text"].encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == "pain"


def test_a_uri_gives_the_same_page_as_its_folder(tdg, lake, tmp_path):
    for name, location in (("folder", lake), ("uri", lake.as_uri())):
        tdg("report", "--lake", location, "--patient", PATIENT, "--output", tmp_path / name)
    assert content(tmp_path / "uri") == content(tmp_path / "folder")


def test_the_terminal_shows_phrases(tdg, lake):
    lines = tdg("timeline", "--lake", lake, "--patient", PATIENT).splitlines()
    assert sum(bool(re.search(r"2021-12-31 +chest pain ", line)) for line in lines) == 2


def test_an_unknown_patient_or_lake_is_named_and_nothing_is_written(tdg, lake, tmp_path):
    flags = ("--patient", "nobody", "--output", tmp_path / "page.html")
    assert "no notes for that patient" in tdg("report", "--lake", lake, *flags, fails=True)
    for missing in (tmp_path / "none", tmp_path, (tmp_path / "none").as_uri()):
        assert "check --lake" in tdg("report", "--lake", missing, *flags, fails=True)
    assert list(tmp_path.iterdir()) == []
