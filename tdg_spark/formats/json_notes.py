"""Notes in JSON Lines: flat records, or FHIR resources as in a bulk export."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.fhir import read_record
from tdg_spark.formats.raw_notes import RawNote, find_columns, require_columns

_SAMPLE = 100
"""The keys of so many records stand in for a header."""


def read_json_lines(lines: Iterator[str], mapped: Mapping[str, str]) -> Iterator[RawNote]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    top = list(islice(filled, 1))
    records = ((number, _load(line)) for number, line in chain(top, filled))
    sample = list(islice(records, _SAMPLE))
    keys = {key.lower(): key for _, record in sample for key in record or ()}
    if top and (not keys or top[0][1].lstrip().startswith("[")):
        raise TdgError(
            "This is not JSON Lines: write each note as one JSON object on its own line."
        )
    if sample and "resourcetype" not in keys:
        require_columns(list(keys.values()), mapped)
    for number, record in chain(sample, records):
        if record and "resourceType" in record:
            yield from (note._replace(line=number) for note in read_record(record))
        else:
            yield _note(record, mapped)._replace(line=number)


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
