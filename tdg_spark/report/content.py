"""Rows of the lake's tables to the data that a page carries, and that assets/model.js unpacks.

What a patient has tens of thousands of (spans, edges, mentions) is a list, not an object, and
refers to the others by position. Days count from 1970, and offsets count UTF-16 units.
A lake that has not been upgraded lacks the newer columns.
"""

import bisect
import dataclasses
import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import TIME_ROLES
from tdg_spark.core.records import Note, Parse
from tdg_spark.report.overruled import overruled
from tdg_spark.report.status import status

_Row = Mapping[str, Any]
_Places = Mapping[tuple[str, str, int, int], tuple[int, int, str | None, int]]
_BOUNDS = ("earliest", "latest", "end_earliest", "end_latest")
_EPOCH = datetime.date(1970, 1, 1)


def patient_content(patient: str, notes: Iterable[_Row], events: Iterable[_Row]) -> dict[str, Any]:
    """From a patient's rows of `parsed/notes` and of `parsed/patient_timeline`."""
    notes = sorted(notes, key=lambda row: (row["note_date"] or datetime.date.max, row["note_id"]))
    places, events = _places(notes), list(events)
    if places.keys() != {_address(it["note_id"], it) for row in events for it in row["mentions"]}:
        raise TdgError(
            "parsed/patient_timeline does not match parsed/notes: "
            "let `tdg parse` finish, or run it again."
        )
    return {
        "kind": "patient",
        "name": patient,
        "notes": [_note(note) for note in notes],
        "events": [_event(event, places) for event in events],
    }


def note_content(name: str, note: Note, parse: Parse) -> dict[str, Any]:
    """One note, in which each event is its own single mention."""
    nested = dataclasses.asdict(parse)
    row = {"note_id": name, "note_date": note.date, "text": note.text, "parse": nested}
    events = (
        {
            **event,
            "event": event["phrase"] or event["event"],
            "conflicting": False,
            "mentions": [{**event, "note_id": name, "copied": False}],
        }
        for event in nested["timeline"]
    )
    return patient_content(name, [row], events) | {"kind": "note"}


def utf16_offsets(text: str) -> Callable[[int | None], int | None]:
    """From an offset in code points to the same place in a JavaScript string."""
    wide = [offset for offset, char in enumerate(text) if char > "\uffff"]
    return lambda offset: None if offset is None else offset + bisect.bisect_left(wide, offset)


def _note(row: _Row) -> dict[str, Any]:
    spans, offset = row["parse"]["spans"], utf16_offsets(row["text"])
    positions = _positions(spans)
    return {
        "id": row["note_id"],
        "day": _day(row["note_date"]),
        "text": row["text"],
        "spans": [
            [span["kind"], offset(span["start_char"]), offset(span["end_char"]), span["value"]]
            for span in spans
        ],
        "overruled": [
            [position, str(it)] for position, span in enumerate(spans) for it in overruled(span)
        ],
        "times": [
            [position, role, positions[span["attributes"][role]]]
            for position, span in enumerate(spans)
            for role in TIME_ROLES
            if span["attributes"].get(role) in positions
        ],
        "edges": [_edge(edge, positions) for edge in row["parse"]["edges"]],
    }


def _edge(edge: _Row, positions: Mapping[str, int]) -> list[Any]:
    parent = None if edge["parent_id"] is None else positions[edge["parent_id"]]
    how_sure = _rounded(edge["confidence"]), int(bool(edge["contradicted"]))
    return [positions[edge["child_id"]], edge["slot"], parent, edge["label"], *how_sure]


def _places(notes: list[_Row]) -> _Places:
    """For each event of each note: the note's position, the span's, the section and the step."""
    places = {}
    for number, note in enumerate(notes):
        positions = _positions(note["parse"]["spans"])
        for event in note["parse"]["timeline"]:
            place = number, positions[event["span_id"]], event["section"], event.get("step") or 0
            places[_address(note["note_id"], event)] = place
    return places


def _event(row: _Row, places: _Places) -> dict[str, Any]:
    mentions = (_mention(mention, places) for mention in row["mentions"])
    *_, step = min(places[_address(it["note_id"], it)] for it in row["mentions"])
    return {
        "name": row["event"],
        "type": row.get("event_type"),
        "step": step,
        "likely": [_day(row.get("likely_date")), _day(row.get("likely_end"))],
        "dayOfStory": row.get("day"),
        "bounds": [_day(row[bound]) for bound in _BOUNDS],
        "status": status(row),
        "confidence": _rounded(row["confidence"]),
        "conflicting": bool(row["conflicting"]),
        "mentions": sorted(mentions, key=lambda mention: mention[:2]),
    }


def _mention(row: _Row, places: _Places) -> list[Any]:
    *place, _ = places[_address(row["note_id"], row)]
    return [*place, int(bool(row["copied"])), *(_day(row[bound]) for bound in _BOUNDS)]


def _address(note_id: str, mention: _Row) -> tuple[str, str, int, int]:
    return note_id, mention["span_id"], mention["start_char"], mention["end_char"]


def _positions(spans: Iterable[_Row]) -> dict[str, int]:
    return {span["span_id"]: position for position, span in enumerate(spans)}


def _day(date: datetime.date | None) -> int | None:
    return None if date is None else (date - _EPOCH).days


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)
