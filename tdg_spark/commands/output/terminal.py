"""A timeline as a table in the terminal."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tdg_spark.core.labels import OTHER_TYPE
from tdg_spark.report.status import status

_Row = Mapping[str, Any]
"""Of either timeline table. A lake that has not been upgraded lacks the newer columns."""
_WIDTH_IN_A_PIPE = 140
_GUESS, _CONFLICT = "~", "!"


def print_timeline(events: Iterable[_Row], everything: bool, other: bool | None = None) -> None:
    """Print the factual events, or `everything` with its status, in order of time.

    Rows of the type `other` are printed if `other` is true. By default they go with `everything`.
    """
    events = list(events)
    shown, wanted = listed(events, everything, other), _of_wanted_types(events, everything, other)
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_PIPE
    are_episodes = any("mentions" in event for event in events)
    console.print(_episode_table(shown) if are_episodes else _table(shown, console.width))
    if any(_GUESS in _began(event) for event in shown):
        console.print(f"{_GUESS} marks a best guess.")
    if any(event.get("conflicting") for event in shown):
        console.print(f"{_CONFLICT} marks notes that disagree: see `tdg report`.")
    if hidden := len(wanted) - len(shown):
        console.print(f"{hidden} negated, uncertain, planned or other people's events: see --all.")
    if hidden := len(events) - len(wanted):
        console.print(f"{hidden} verbs and other events of no clinical type: see --other.")


def listed(events: Iterable[_Row], everything: bool, other: bool | None) -> list[_Row]:
    """The rows that `print_timeline` prints, in its order."""
    wanted = _of_wanted_types(events, everything, other)
    return _in_story_order([event for event in wanted if everything or event["factual"]])


def _of_wanted_types(events: Iterable[_Row], everything: bool, other: bool | None) -> list[_Row]:
    with_other = everything if other is None else other
    return [it for it in events if with_other or it.get("event_type") != OTHER_TYPE]


def _episode_table(episodes: list[_Row]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("Began", "Ended", "Event", "Type", "Concept", "Notes"):
        table.add_column(heading, no_wrap=heading not in ("Event", "Concept"))
    for it in episodes:
        notes = len({mention["note_id"] for mention in it["mentions"]})
        described = (Text(plain(it.get(name) or "")) for name in ("event_type", "concept_name"))
        count = f"{notes} {_CONFLICT}" if it["conflicting"] else str(notes)
        table.add_row(_began(it), _ended(it), _name(it), *described, count)
    return table


def _name(event: _Row) -> Text:
    name = Text(plain(event.get("phrase") or event["event"]), style="bold")
    if not event["factual"]:
        name.append(f" ({status(event)})", style="dim")
    return name


def _ended(episode: _Row) -> str:
    """Only an end that a note states, or else the last day on which it is known to have held."""
    first, last = episode["end_earliest"], episode["end_latest"]
    if episode.get("ended") and last:
        return str(last) if first == last else f"by {last}"
    return f"not before {first}" if episode["factual"] and first and not last else ""


def _table(events: list[_Row], width: int) -> Table:
    is_typed = any(event.get("event_type") for event in events)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Began", no_wrap=True)
    table.add_column("Event")
    if is_typed:
        table.add_column("Type", no_wrap=True)
    table.add_column("Sentence", no_wrap=True, max_width=max(width - (75 if is_typed else 62), 12))
    for event in events:
        kind = [Text(plain(event.get("event_type") or ""))] if is_typed else []
        table.add_row(_began(event), _name(event), *kind, Text(plain(event["sentence"])))
    return table


def _in_story_order(events: list[_Row]) -> list[_Row]:
    """Steps order one note, undated events too. Across notes, or with no types, dates lead."""
    if any("mentions" in event for event in events):
        return sorted(events, key=lambda it: (_date(it), *_in_its_note(it["mentions"][0])))
    notes = {event.get("note_id") for event in events}
    if len(notes) == 1 and all(event.get("event_type") for event in events):
        return sorted(events, key=_in_its_note)
    return sorted(events, key=lambda event: (_date(event), *_in_its_note(event)))


def _date(event: _Row) -> datetime.date:
    return event.get("likely_date") or event["earliest"] or event["latest"] or datetime.date.max


def _in_its_note(event: _Row) -> tuple[datetime.date, str, int, int]:
    note = event.get("note_date") or datetime.date.min, event.get("note_id", "")
    return *note, event.get("step") or 0, event["start_char"]


def _began(event: _Row) -> str:
    """The bounds. Where one is missing, a best guess follows if it says more."""
    earliest, latest, likely = event["earliest"], event["latest"], event.get("likely_date")
    if earliest and latest:
        return str(earliest) if earliest == latest else f"{earliest} to {latest}"
    bound = f"from {earliest}" if earliest else f"by {latest}" if latest else None
    if likely and likely not in (earliest, latest):
        return f"{bound}, {_GUESS}{likely}" if bound else f"{_GUESS}{likely}"
    day = event.get("day")
    return bound or ("undated" if day is None else f"{_GUESS}day {day}")


def plain(text: str) -> str:
    """On one line, and without control characters, which a terminal would obey."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())
