"""Rows of the lake's tables to the data that a page carries, and that assets/model.js unpacks.

What a patient has tens of thousands of (spans, edges, mentions) is a list, not an object, and
refers to the others by position. Days count from 1970, and offsets count UTF-16 units.
A lake that has not been upgraded lacks the newer columns.
"""

import bisect
import dataclasses
import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import TIME_ROLES
from tdg_spark.core.records import Note, Parse
from tdg_spark.report.overruled import overruled
from tdg_spark.report.status import status

_Row = Mapping[str, Any]
_BOUNDS = ("earliest", "latest", "end_earliest", "end_latest")
_EPOCH = datetime.date(1970, 1, 1)


class _Place(NamedTuple):
    """A mention's note and span by position, its phrase's offsets, and its note's own row."""

    note: int
    span: int
    phrase: tuple[int | None, int | None]
    row: _Row


_Places = Mapping[tuple[str, str, int, int], _Place]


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
        "kept": [[name, it] for name, it in sorted((row.get("kept") or {}).items()) if it],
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
    places = {}
    for number, note in enumerate(notes):
        positions, offset = _positions(note["parse"]["spans"]), utf16_offsets(note["text"])
        for event in note["parse"]["timeline"]:
            phrase = offset(event.get("phrase_start")), offset(event.get("phrase_end"))
            place = _Place(number, positions[event["span_id"]], phrase, event)
            places[_address(note["note_id"], event)] = place
    return places


def _event(row: _Row, places: _Places) -> dict[str, Any]:
    mentions = [(places[_address(it["note_id"], it)], it) for it in row["mentions"]]
    mentions.sort(key=lambda pair: (pair[0].note, pair[0].span))
    return {
        "id": row.get("event_id"),
        "name": row["event"],
        "type": row.get("event_type"),
        "concept": [row.get("concept_id"), row.get("concept_name")],
        "side": row.get("side"),
        "step": mentions[0][0].row.get("step") or 0,
        "likely": [_day(row.get("likely_date")), _day(row.get("likely_end"))],
        "dayOfStory": row.get("day"),
        "bounds": [_day(row[bound]) for bound in _BOUNDS],
        "stopped": row.get("ended"),
        "status": status(row),
        "confidence": _rounded(row["confidence"]),
        "conflicting": bool(row["conflicting"]),
        "mentions": [_mention(*pair) for pair in mentions],
    }


def _mention(place: _Place, row: _Row) -> list[Any]:
    own = place.row
    flags = (int(bool(it)) for it in (row["copied"], row.get("disagrees"), own.get("ended")))
    bounds = (_day(row[bound]) for bound in _BOUNDS)
    return [place.note, place.span, *place.phrase, own["section"], status(own), *flags, *bounds]


def _address(note_id: str, mention: _Row) -> tuple[str, str, int, int]:
    return note_id, mention["span_id"], mention["start_char"], mention["end_char"]


def _positions(spans: Iterable[_Row]) -> dict[str, int]:
    return {span["span_id"]: position for position, span in enumerate(spans)}


def _day(date: datetime.date | None) -> int | None:
    return None if date is None else (date - _EPOCH).days


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)
