"""A run may die at any point, or meet another, and the lake ends as after a clean run."""

import shutil
import threading

import pytest

from tdg_spark.lake.tables import Table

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


@pytest.fixture
def copies_between_commits(monkeypatch, tmp_path):
    """Copy a lake after each commit of a run. A copy is what a kill would have left on the disk."""
    copies, one_at_a_time = [], threading.Lock()

    def copying(write, lake):
        def commit(*arguments, **named):
            with one_at_a_time:
                before = commits(lake)
                write(*arguments, **named)
                if commits(lake) > before:
                    copies.append(shutil.copytree(lake, tmp_path / f"killed-{len(copies)}"))

        return commit

    def watch(lake, run):
        with monkeypatch.context() as patch:
            for name in ("create", "append", "upsert", "replace", "delete"):
                patch.setattr(Table, name, copying(getattr(Table, name), lake))
            run()
        return copies

    return watch


def commits(lake):
    return len(list(lake.glob("parsed/*/_delta_log/*.json")))


def test_a_kill_between_any_two_commits(tdg, source, tables, copies_between_commits, tmp_path):
    lake, clean = tmp_path / "lake", tmp_path / "clean"
    tdg("parse", *source(tmp_path / "before.jsonl", BEFORE), "--lake", lake)
    run = "parse", *source(tmp_path / "after.jsonl", AFTER), "--retire-missing"
    run += "--max-retire-share", 1, "--lake"
    first = commits(lake)
    killed = copies_between_commits(lake, lambda: tdg(*run, lake))
    assert {commits(it) for it in killed} == set(range(first + 1, commits(lake) + 1))

    tdg(*run, clean)
    expected = tables(clean)
    assert len(expected["parsed/notes"]) == 5 and tables(lake) == expected
    for copy in killed:
        tdg(*run, copy)
        assert tables(copy) == expected, copy.name


def test_a_kill_while_the_tables_are_made(tdg, source, tables, copies_between_commits, tmp_path):
    run, lake = ("parse", *source(tmp_path / "notes.jsonl", AFTER), "--lake"), tmp_path / "lake"
    killed = copies_between_commits(lake, lambda: tdg(*run, lake))
    tdg(*run, killed[2])
    assert tables(killed[2]) == tables(lake)


def test_a_second_run_waits_and_takes_over_from_a_killed_backfill(
    tdg, source, tables, rows, background, until, tmp_path
):
    notes = {f"n{n}": (f"p{n % 5}", f"A biopsy was done in {2000 + n}.") for n in range(12)}
    run = "parse", *source(tmp_path / "notes.jsonl", notes), "--lake"
    lake, log = tmp_path / "lake", tmp_path / "log"
    second_slice = lake / f"parsed/notes/_delta_log/{2:020}.json"
    with background(log, "tdg", *run, lake, "--slice-notes", 3) as first:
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
