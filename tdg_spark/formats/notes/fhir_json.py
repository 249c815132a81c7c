"""FHIR's JSON, in which any element may be missing or of the wrong type."""

import json
import re
from typing import Any

Resource = dict[str, Any]


def load_object(line: str) -> Resource | None:
    try:
        record = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def items(value: object, key: str) -> list[Resource]:
    found = value.get(key) if isinstance(value, dict) else None
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def string(value: object, *path: str) -> str | None:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def referenced_id(reference: str, resource_type: str) -> str | None:
    """Of a relative, absolute, versioned or `urn:uuid` reference. The server is not compared."""
    pattern = rf"(?:[^?]*/)?{resource_type}/([^/?]+)(?:/_history/[^/?]+)?/?(?:\?.*)?|urn:uuid:(.+)"
    found = re.fullmatch(pattern, reference.strip())
    return (found[1] or found[2]) if found else None
