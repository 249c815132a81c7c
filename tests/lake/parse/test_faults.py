"""A run may die at any point, or meet another, and the lake ends as after a clean run."""

import threading
from collections import Counter
from contextlib import suppress

import pytest

from tdg_spark.lake.parse import changes
from tdg_spark.lake.store.tables import Table
from tests.quick_spark.settings import QUICK, as_variable

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("spark")]
BEFORE = {
    "kept": ("p1", "She had a stroke in March 2016."),
    "amended": ("p1", "She has a cough."),
    "misfiled": ("p2", "A biopsy was done on 3 May 2021."),
    "deleted": ("p2", "He had a seizure yesterday."),
    "mended": ("p3", None),
}
AFTER = {
    "kept": BEFORE["kept"],
    "amended": ("p1", "She has a fever since Monday."),
    "misfiled": ("p3", BEFORE["misfiled"][1]),
    "mended": ("p3", "He has a rash."),
    "new": ("p4", "Surgery is planned for next week."),
    "broken": ("p4", None),
}


class Killed(BaseException):
    """Like a kill, it runs none of the code that handles a failure."""


def commits(lake):
    return {path.relative_to(lake) for path in lake.glob("parsed/*/_delta_log/*.json")}


@pytest.fixture
def killed_after_a_commit(tdg, monkeypatch):
    """Run a command until it has made one commit, and give that commit's table; None if it ended.

    It gets past the tables that are `spared`, as it must the rejects that every run writes again.
    """

    def run(lake, *command, spared=()):
        made, one_at_a_time = [], threading.Lock()

        def dying(write):
            def commit(table, *arguments, **named):
                with one_at_a_time:
                    if not made:
                        before = commits(lake)
                        write(table, *arguments, **named)
                        new = (path.parts[1] for path in commits(lake) - before)
                        made.extend(name for name in new if name not in spared)
                    if made:
                        raise Killed

            return commit

        with monkeypatch.context() as patch, suppress(Killed):
            for name in ("create", "append", "replace_where", "upsert", "replace", "delete"):
                patch.setattr(Table, name, dying(getattr(Table, name)))
            tdg(*command, "--lake", lake)
        return made[0] if made else None

    return run


def test_a_kill_after_every_commit(tdg, source, tables, rows, killed_after_a_commit, tmp_path):
    lake, clean, killed = tmp_path / "lake", tmp_path / "clean", []
    first = "parse", *source(tmp_path / "before.jsonl", BEFORE)
    assert killed_after_a_commit(lake, *first)  # While the tables are made.
    tdg(*first, "--lake", lake)
    run = "parse", *source(tmp_path / "after.jsonl", AFTER), "--retire-missing"
    run += "--max-retire-share", 1
    while "runs" not in killed:
        # Notes are retired and then parsed. One of the tables that are written alike is enough for
        # the second time.
        spared = {"rejects", "edges", "timeline"}.intersection(killed)
        killed.append(killed_after_a_commit(lake, *run, spared=spared))
        assert killed[-1] and len(killed) < 20
    once = dict.fromkeys(("rejects", "concepts", "edges", "timeline", "runs"), 1)
    assert Counter(killed) == once | {"notes": 2, "spans": 2, "patient_timeline": 2}

    tdg(*run, "--lake", lake)
    tdg(*run, "--lake", clean)
    assert len(tables(clean)["parsed/notes"]) == 5 and tables(lake) == tables(clean)
    statuses = Counter(row["status"] for row in rows(lake, "parsed/runs"))
    assert statuses == {"killed": len(killed) - 1, "succeeded": 3}


def test_a_kill_after_every_merge(
    tdg, source, tables, killed_after_a_commit, monkeypatch, tmp_path
):
    """Too many amended notes to name in a predicate are merged."""
    monkeypatch.setattr(changes, "FEW", 0)
    lake, clean, killed = tmp_path / "lake", tmp_path / "clean", []
    notes = {name: BEFORE[name] for name in ("kept", "amended", "misfiled")}
    tdg("parse", *source(tmp_path / "before.jsonl", notes), "--lake", lake)
    run = "parse", *source(tmp_path / "after.jsonl", {name: AFTER[name] for name in notes})
    while "patient_timeline" not in killed:
        killed.append(killed_after_a_commit(lake, *run, spared={"concepts", "edges", "timeline"}))
        assert killed[-1] and len(killed) < 6
    logs = lake.glob("parsed/notes/_delta_log/*.json")
    assert killed[0] == "notes" and any('"operation":"MERGE"' in it.read_text() for it in logs)

    tdg(*run, "--lake", lake)
    tdg(*run, "--lake", clean)
    assert tables(lake) == tables(clean)


def test_a_second_run_waits_and_takes_over_from_a_killed_backfill(
    tdg, source, tables, rows, background, until, tmp_path
):
    notes = {f"n{n}": (f"p{n % 5}", f"A biopsy was done in {2000 + n}.") for n in range(12)}
    run = "parse", *source(tmp_path / "notes.jsonl", notes), "--lake"
    lake, log = tmp_path / "lake", tmp_path / "log"
    second_slice = lake / f"parsed/notes/_delta_log/{2:020}.json"
    with background(log, "tdg", *run, lake, "--slice-notes", 3, **as_variable(QUICK)) as first:
        until(second_slice.exists, first, log)
        family = [first, *first.children(recursive=True)]
        for process in family:
            process.suspend()
        assert tdg(*run, lake, "--wait-minutes", 0, fails=True).startswith("4tdg: Another run")
        done = len(rows(lake, "parsed/notes"))
        threading.Timer(3, lambda: [process.kill() for process in family]).start()
        assert f"read 12 = parsed {12 - done} + unchanged {done} " in tdg(*run, lake)
    assert 6 <= done < 12
    assert sorted(row["status"] for row in rows(lake, "parsed/runs")) == ["killed", "succeeded"]
    tdg(*run, tmp_path / "clean")
    assert tables(lake) == tables(tmp_path / "clean")
