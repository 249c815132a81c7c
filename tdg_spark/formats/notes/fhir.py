"""Notes from FHIR R4 and R5 DocumentReference resources, and from Bundles of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tdg_spark.core.row_status import RowStatus
from tdg_spark.formats.notes.fhir_attachments import best_content
from tdg_spark.formats.notes.fhir_dates import last_updated, note_date, version
from tdg_spark.formats.notes.fhir_export import Export
from tdg_spark.formats.notes.fhir_fields import kept_fields
from tdg_spark.formats.notes.fhir_json import Resource, items, referenced_id, string
from tdg_spark.formats.notes.raw_notes import RawNote

_DOCUMENT = "DocumentReference"
_DELETION_BY_SEARCH = "a deletion names its DocumentReference by a search, and not by its id"


class _Entry(NamedTuple):
    """In a transaction, a resource may have only its URL for an id."""

    url: str | None
    id: str | None
    resource: Resource


def read_record(record: Resource, kept: Sequence[str], export: Export | None) -> Iterator[RawNote]:
    """The notes of a resource or a Bundle, each followed by a row for every note it replaces."""
    in_bundle = items(record, "entry") if record["resourceType"] == "Bundle" else []
    yield from (_deletion(entry, record) for entry in in_bundle if _is_deletion(entry))
    entries = (
        list(_entries(in_bundle)) if in_bundle else [_Entry(None, string(record, "id"), record)]
    )
    ids = {entry.url: entry.id for entry in entries if entry.url and entry.id}
    binaries = {
        name: entry.resource
        for entry in entries
        if entry.resource["resourceType"] == "Binary"
        for name in filter(None, (entry.id, entry.url))
    }
    for _, note_id, resource in entries:
        if resource["resourceType"] != _DOCUMENT:
            yield RawNote(kind=RowStatus.NOT_A_NOTE)
            continue
        note = _note(note_id, resource, binaries, export)._replace(kept=kept_fields(resource, kept))
        yield note
        targets = {ids.get(each) or referenced_id(each, _DOCUMENT) for each in _replaced(resource)}
        for target in (
            sorted(filter(None, targets - {note_id})) if (note.text or "").strip() else ()
        ):
            yield note._replace(
                note_date=None, text=None, kind=RowStatus.REPLACEMENT, replaces=target, kept={}
            )


def _entries(in_bundle: list[Resource]) -> Iterator[_Entry]:
    for entry in in_bundle:
        if string(entry, "resource", "resourceType") and not _is_deletion(entry):
            url = string(entry, "fullUrl")
            note_id = string(entry, "resource", "id") or referenced_id(url or "", _DOCUMENT)
            yield _Entry(url, note_id, entry["resource"])


def _is_deletion(entry: Resource) -> bool:
    return (string(entry, "request", "method") or "").upper() == "DELETE"


def _deletion(entry: Resource, bundle: Resource) -> RawNote:
    """An entry of a bulk export's `deleted` files, or of a history."""
    url = string(entry, "request", "url") or ""
    if url.partition("?")[0].rstrip("/").endswith(_DOCUMENT):
        return RawNote(problem=_DELETION_BY_SEARCH)
    if not (note_id := referenced_id(url, _DOCUMENT)):
        return RawNote(kind=RowStatus.NOT_A_NOTE)
    when = version(string(entry, "response", "lastModified")) or last_updated(bundle)
    return RawNote(note_id, kind=RowStatus.WITHDRAWN, kept={}, source_version=when)


def _note(
    note_id: str | None, resource: Resource, binaries: Mapping[str, Resource], export: Export | None
) -> RawNote:
    """`superseded` does not drop a note: bulk exports give it to notes that nothing replaces."""
    patient_id = _patient(string(resource, "subject", "reference"))
    note = RawNote(note_id, patient_id, source_version=last_updated(resource))
    if "entered-in-error" in (resource.get("status"), resource.get("docStatus")):
        return note._replace(kind=RowStatus.WITHDRAWN)
    text, creation, problem = best_content(resource, binaries, export)
    return note._replace(note_date=note_date(resource, creation), text=text, problem=problem)


def _replaced(resource: Resource) -> Iterator[str]:
    """The references to what a resource replaces. From R5 on, the code is a CodeableConcept."""
    for relation in items(resource, "relatesTo"):
        codes = [relation, *items(relation.get("code"), "coding")]
        reference = string(relation, "target", "reference")
        if reference and any(each.get("code") == "replaces" for each in codes):
            yield reference.strip()


def _patient(reference: str | None) -> str | None:
    """`#patient` is a name within one resource, and would join strangers."""
    if reference is None or reference.startswith("#"):
        return None
    return reference.split("/_history/")[0].rpartition("Patient/")[2].removeprefix("urn:uuid:")
