"""Notes in JSON Lines: flat records, or FHIR resources as in a bulk export."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import RECORD_CHARS
from tdg_spark.formats.notes.fhir import read_record
from tdg_spark.formats.notes.lines import Overlong
from tdg_spark.formats.notes.raw_notes import RawNote, find_columns, require_columns

_SAMPLE = 100
"""The keys of so many records stand in for a header."""


class _Record(NamedTuple):
    """What is kept of a line. `opening` is its first character, unless it was too long to read."""

    opening: str
    keys: list[str]
    notes: list[RawNote]


def read_json_lines(lines: Iterator[str], mapped: Mapping[str, str]) -> Iterator[RawNote]:
    records = (
        _record(number, line, mapped)
        for number, line in enumerate(lines, 1)
        if isinstance(line, Overlong) or line.strip()
    )
    sample = list(islice(records, _SAMPLE))
    if readable := [record for record in sample if record.opening]:
        keys = {key.lower(): key for record in readable for key in record.keys}
        if not keys or readable[0].opening == "[":
            raise TdgError(
                "This is not JSON Lines: write each note as one JSON object on its own line."
            )
        if "resourcetype" not in keys:
            require_columns(list(keys.values()), mapped)
    for record in chain(sample, records):
        yield from record.notes


def _record(number: int, line: str, mapped: Mapping[str, str]) -> _Record:
    if isinstance(line, Overlong):
        return _Record("", [], [RawNote(problem=RECORD_CHARS.reason, line=number)])
    record = _load(line)
    notes = read_record(record) if record and "resourceType" in record else [_note(record, mapped)]
    numbered = [note._replace(line=number).checked() for note in notes]
    return _Record(line.lstrip()[0], list(record or ()), numbered)


def _load(line: str) -> dict[str, Any] | None:
    try:
        record = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _note(record: dict[str, Any] | None, mapped: Mapping[str, str]) -> RawNote:
    if record is None:
        return RawNote(problem="the line is not a JSON object")
    found = find_columns(record, mapped)
    return RawNote.of_values({ours: record[names[0]] for ours, names in found.items()})
