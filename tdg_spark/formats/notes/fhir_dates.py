"""When a FHIR document was written, and when its record last changed."""

import re
from datetime import UTC, datetime, timedelta

from dateutil.parser import isoparse

from tdg_spark.formats.notes.fhir_json import Resource, string

_ONLY_YEAR_OR_MONTH = re.compile(r"\d{4}(?:-\d\d)?")


def note_date(resource: Resource, creation: str | None) -> str | None:
    """The clinical time, in its own zone. `date` says only when the document was indexed.

    A period of more than a day is a stay, and its start is not when the note was written.
    """
    start, end = (
        string(resource, "context", "period", edge) or string(resource, "period", edge)
        for edge in ("start", "end")
    )
    indexed = string(resource, "date")
    choices = [start, creation, end, indexed]
    first, last, filed = map(_moment, (start, end, indexed))
    if first and last and last - first >= timedelta(days=1):
        during = filed and first <= filed <= last and filed.astimezone(first.tzinfo).isoformat()
        choices = [creation, during or None, end, start]
    written = list(filter(None, choices))
    whole = (each for each in written if not _ONLY_YEAR_OR_MONTH.fullmatch(each))
    return next(whole, written[0] if written else None)


def last_updated(resource: Resource) -> str | None:
    return version(string(resource, "meta", "lastUpdated"))


def version(instant: str | None) -> str | None:
    """An instant in UTC and at one width, so that text order is time order."""
    moment = _moment(instant)
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ") if moment else None


def _moment(written: str | None) -> datetime | None:
    """One with no zone is taken as UTC. Placeholders for no date, such as year 1, are none."""
    try:
        moment = isoparse((written or "").strip().replace(":60", ":59"))
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1900 < moment.year < 9000 else None
