"""Whether each real thing of a study came out as one row with the right dates."""

import csv
import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tdg_spark.timeline.episodes.date_windows import Window
from tdg_spark.timeline.episodes.merging import PatientEvent

RIGHT = "right"
_Day = datetime.date | None


class Truth(NamedTuple):
    """A row of truth.csv, which examples/study/README.md explains."""

    patient_id: str
    thing: str
    event_type: str
    pattern: str
    start: tuple[_Day, _Day]
    end: tuple[_Day, _Day]
    ongoing: bool


class Row(NamedTuple):
    """A factual episode, and the phrases of its mentions."""

    event: PatientEvent
    phrases: Sequence[str]


def read_rows(folder: Path, name: str) -> Iterator[dict[str, str]]:
    """Of the files with this name in a study's folder, and in those of its cohorts."""
    for path in sorted(folder.rglob(name)):
        with path.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)


def read_truth(folder: Path) -> list[Truth]:
    def bounds(row: Mapping[str, str], name: str) -> tuple[_Day, _Day]:
        first, last = (row[f"{name}_{side}"] for side in ("from", "to"))
        return _day(first), _day(last)

    return [
        Truth(
            **{name: row[name] for name in ("patient_id", "thing", "event_type", "pattern")},
            start=bounds(row, "start"),
            end=bounds(row, "end"),
            ongoing=row["ongoing"] == "true",
        )
        for row in read_rows(folder, "truth.csv")
    ]


def _day(text: str) -> _Day:
    return datetime.date.fromisoformat(text) if text else None


def judge(things: Sequence[Truth], rows: Sequence[Row]) -> Iterator[tuple[Truth, str, list[Row]]]:
    """Each of a patient's things, with its verdict and rows.

    A row is a thing's if any of its mentions matches the thing's pattern. Where two bouts share a
    pattern, it goes to the nearer.
    """
    found: dict[Truth, list[Row]] = {thing: [] for thing in things}
    for row in rows:
        for pattern in dict.fromkeys(thing.pattern for thing in things):
            bouts = [thing for thing in things if thing.pattern == pattern]
            if any(matches(bouts[0], phrase) for phrase in row.phrases):
                found[min(bouts, key=lambda it: _distance(it, row.event))].append(row)
    for thing, theirs in found.items():
        shared = any(it in others for it in theirs for key, others in found.items() if key != thing)
        yield thing, "merged with another" if shared else _verdict(thing, theirs), theirs


def _distance(thing: Truth, event: PatientEvent) -> datetime.timedelta:
    began = event.likely_date or event.latest or datetime.date.max
    return abs(began - (thing.start[1] or datetime.date.min))


def _verdict(thing: Truth, rows: list[Row]) -> str:
    if len(rows) != 1:
        return "several rows" if rows else "missed"
    it = rows[0].event
    if not is_right_start(thing, it.likely_date or it.latest):
        return "wrong start"
    return RIGHT if is_right_end(thing, it.likely_end or it.end_latest) else "wrong end"


def rules_out(thing: Truth, event: PatientEvent) -> bool:
    """Whether the row's bounds exclude every day on which the thing can have begun."""
    return not Window.of(*thing.start).meets(Window.of(event.earliest, event.latest))


def matches(thing: Truth, phrase: str) -> bool:
    return re.search(thing.pattern, phrase, re.I) is not None


def is_right_start(thing: Truth, day: _Day) -> bool:
    return _within(day, *thing.start)


def is_right_end(thing: Truth, day: _Day) -> bool:
    """What goes on must have no end. Any end will do if the notes give none."""
    return (not any(thing.end) or _within(day, *thing.end)) and not (thing.ongoing and day)


def _within(day: _Day, first: _Day, last: _Day) -> bool:
    return day is not None and (first or day) <= day <= (last or day)
