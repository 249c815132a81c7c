import dataclasses
import json
import shutil
from collections import defaultdict

import pytest
from deltalake import DeltaTable

from tdg_spark.lake.parse import changes, commit
from tdg_spark.lake.parse.commit import SliceWriter
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.merging import merge_mentions
from tdg_spark.timeline.episodes.record import WrittenTime

pytestmark = pytest.mark.usefixtures("spark")
TABLE = "parsed/patient_timeline"
NOTES = {
    "a1": ("ann", "2024-03-20", "She underwent a sigmoid colectomy on March 11, 2024."),
    "a2": ("ann", "2024-06-01", "She received chemotherapy on April 22, 2024."),
    "b1": ("bob", "2024-03-20", "He underwent a sigmoid colectomy on January 5, 2024."),
    "b2": ("bob", "2024-08-01", "He received chemotherapy on July 9, 2024."),
    "c1": ("cy", "2024-03-02", "He had a seizure yesterday."),
    "c2": ("cy", "2024-03-05", "He had a seizure yesterday."),
    "nobody's": (None, "2024-03-05", "He had a stroke in 2011."),
}


@pytest.fixture
def parse(tdg, tmp_path):
    def run(lake, notes, fails=False):
        columns = "note_id", "patient_id", "note_date", "text"
        records = (dict(zip(columns, (key, *note), strict=True)) for key, note in notes.items())
        (tmp_path / "notes.jsonl").write_text("\n".join(map(json.dumps, records)))
        flags = "--notes", tmp_path / "notes.jsonl", "--lake", lake, "--max-blank-share", 1
        return tdg("parse", *flags, fails=fails).split()[1]

    return run


@pytest.fixture
def lake(first_lake, tmp_path, parse):
    if not first_lake.exists():
        parse(first_lake, NOTES)
    return shutil.copytree(first_lake, tmp_path / "lake")


@pytest.fixture
def checked(rows):
    """The run that wrote each patient, once the table is seen to equal a plain loop."""

    def check(lake):
        mentions, names = defaultdict(list), [field.name for field in dataclasses.fields(Mention)]
        for row in rows(lake, "parsed/timeline"):
            mentions[row["patient_id"]].append(Mention(*(row[name] for name in names)))
        times = defaultdict(list)
        for row in rows(lake, "parsed/spans"):
            if row["kind"] == "TIMEX3" and row["earliest"] and row["latest"]:
                times[row["note_id"]].append(WrittenTime(*map(row.get, WrittenTime._fields)))
        found = {row["event_id"]: row for row in rows(lake, TABLE)}
        assert len(found) == len(rows(lake, TABLE))
        for patient in filter(None, mentions):
            events = merge_mentions(patient, mentions[patient], times=times)
            for event in map(dataclasses.asdict, events):
                expected = event | {"patient_id": patient, "mentions": list(event["mentions"])}
                assert expected.items() <= found.pop(event["event_id"]).items()
        assert not found
        notes = rows(lake, "parsed/notes")
        assert len(notes) == len({it["note_id"] for it in notes})
        assert sum(len(it["parse"]["timeline"]) for it in notes) == sum(map(len, mentions.values()))
        return {row["patient_id"]: row["run_id"] for row in rows(lake, TABLE)}

    return check


def operations(lake):
    return {
        next(iter(DeltaTable(str(table)).history(1)))["operation"]
        for table in (lake / "parsed").iterdir()
        if table.name not in ("rejects", "tlinks")
    }


def test_only_patients_with_changed_notes_are_recomputed(lake, parse, checked, monkeypatch):
    for scan in ("sync_derived", "outdated_notes", "select_unlinked", "select_restated"):
        monkeypatch.delattr(f"tdg_spark.lake.parse.run.{scan}")
    before = checked(lake)
    assert set(before) == {"ann", "bob", "cy"}
    seizure = NOTES["c1"][1:]
    run = parse(lake, {"a3": ("ann", *seizure), "d1": ("di", *seizure)})
    before |= {"ann": run, "di": run}
    assert checked(lake) == before

    moved = {"b2": ("eve", *NOTES["b2"][1:]), "d1": (None, *seizure), "nobody's": ("eve", *seizure)}
    run = parse(lake, moved | {"new": ("flo", *seizure)})
    del before["di"]
    before |= {"bob": run, "eve": run, "flo": run}
    assert checked(lake) == before and operations(lake) == {"WRITE"}

    monkeypatch.setattr(changes, "_GATHERED_NOTES", 0)  # As if there were too many to name.
    monkeypatch.setattr(commit, "is_local", lambda _: False)
    run = parse(lake, {"new": ("ann", "2024-03-02", "She has gout."), "d1": ("di", *seizure)})
    del before["flo"]
    assert checked(lake) == before | {"ann": run, "di": run} and "MERGE" in operations(lake)


def test_the_next_run_mends_a_derivation_that_crashed(lake, parse, checked, rows, monkeypatch):
    def crash(*_, **__):
        raise ConnectionError

    before, emptied = checked(lake), dict.fromkeys(("c1", "c2"), ("cy", None, ""))
    with monkeypatch.context() as patch:
        patch.setattr(SliceWriter, "derive", crash)
        parse(lake, emptied, fails=True)
    assert {row["patient_id"]: row["run_id"] for row in rows(lake, TABLE)} == before
    parse(lake, emptied)
    del before["cy"]
    assert checked(lake) == before
