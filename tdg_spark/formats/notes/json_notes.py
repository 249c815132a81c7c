"""Notes in JSON Lines: flat records, or FHIR resources as in a bulk export."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from tdg_spark.core.errors import TdgError
from tdg_spark.core.limits import RECORD_CHARS
from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.fhir import read_record
from tdg_spark.formats.notes.fhir_export import Export
from tdg_spark.formats.notes.fhir_fields import require_fields
from tdg_spark.formats.notes.fhir_json import Resource, load_object
from tdg_spark.formats.notes.lines import Overlong
from tdg_spark.formats.notes.raw_notes import RawNote, ReadOptions, require_columns, require_kept

_SAMPLE = 100
"""The keys of so many records stand in for a header."""
_ABOUT_THE_EXPORT = ({"transactionTime", "output"}, {"exportId", "eventId"})
"""The keys of a bulk export's manifest, and of a line of its client's log."""
_MANIFEST_LINE = re.compile(r'\s*"(?:transactionTime|requiresAccessToken)"\s*:')


class _Record(NamedTuple):
    """What is kept of a line. `opening` is its start, unless it was too long to read."""

    opening: str
    keys: list[str]
    notes: list[RawNote]


def read_json_lines(
    lines: Iterator[str], options: ReadOptions, export: Export | None = None
) -> Iterator[RawNote]:
    """With no `export`, only the attachments within a line can be read."""
    records = (
        _record(number, line, options, export)
        for number, line in enumerate(lines, 1)
        if isinstance(line, Overlong) or line.strip()
    )
    sample = list(islice(records, _SAMPLE))
    if readable := [record for record in sample if record.opening]:
        if readable[0].opening == "{" and any(_MANIFEST_LINE.match(it.opening) for it in readable):
            yield RawNote(kind=RowStatus.NOT_A_NOTE)
            return
        _require_keys(readable, options)
    for record in chain(sample, records):
        yield from record.notes


def _require_keys(records: list[_Record], options: ReadOptions) -> None:
    keys = list({key.lower(): key for record in records for key in record.keys}.values())
    if not keys or records[0].opening.startswith("["):
        raise TdgError(
            "This is not JSON Lines: write each note as one JSON object on its own line."
        )
    if "resourceType" in keys:
        require_fields(options.kept)
    elif not _is_about_the_export(set(keys)):
        require_columns(keys, options.columns)
        require_kept(keys, options.kept)


def _is_about_the_export(keys: set[str]) -> bool:
    return any(marks <= keys for marks in _ABOUT_THE_EXPORT)


def _record(number: int, line: str, options: ReadOptions, export: Export | None) -> _Record:
    if isinstance(line, Overlong):
        return _Record("", [], [RawNote(problem=RECORD_CHARS.reason, line=number)])
    record = load_object(line)
    numbered = [note._replace(line=number).checked() for note in _notes(record, options, export)]
    return _Record(line.lstrip()[:40].rstrip(), list(record or ()), numbered)


def _notes(record: Resource | None, options: ReadOptions, export: Export | None) -> list[RawNote]:
    if record is None:
        return [RawNote(problem="the line is not a JSON object")]
    if "resourceType" in record:
        return list(read_record(record, options.kept, export))
    if _is_about_the_export(set(record)):
        return [RawNote(kind=RowStatus.NOT_A_NOTE)]
    return [RawNote.of_record(record, options)]
