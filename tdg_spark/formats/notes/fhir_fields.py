"""The elements of a DocumentReference that --keep-column names, as text."""

from collections.abc import Iterator, Sequence

from tdg_spark.core.errors import TdgError
from tdg_spark.formats.notes.fhir_json import Resource, items, referenced_id, string

_ELEMENTS = (
    "attester authenticator author basedOn bodySite category content context custodian date "
    "description docStatus encounter event extension facilityType id identifier language "
    "masterIdentifier meta modality period practiceSetting related relatesTo securityLabel "
    "sourcePatientInfo status subject type version"
)
"""Those of R4 and R5, and of R4's `context`, which R5 has moved to the top."""
_SPELLINGS = {name.lower(): name for name in _ELEMENTS.split()}
_DEEPEST = 20


def require_fields(names: Sequence[str]) -> None:
    if unknown := [name for name in names if _path(name)[0] not in _SPELLINGS.values()]:
        raise TdgError(
            f"A DocumentReference has no {unknown[0]} to keep: give --keep-column an element, "
            "such as encounter, type, category, author or type.coding.code."
        )


def kept_fields(resource: Resource, names: Sequence[str]) -> dict[str, str | None]:
    """The named elements, with `; ` between several values, and `docStatus` if it is given."""
    context = resource.get("context")
    moved = context if isinstance(context, dict) else {"encounter": context}
    kept: dict[str, str | None] = {}
    for name in names:
        values = dict.fromkeys(_values(moved | resource, _path(name), _DEEPEST))
        kept[name] = "; ".join(filter(None, values)) or None
    if status := string(resource, "docStatus"):
        kept["docStatus"] = status
    return kept


def _path(name: str) -> list[str]:
    first, *rest = name.split(".")
    return [_SPELLINGS.get(first.replace("_", "").lower(), first), *rest]


def _values(value: object, path: list[str], depth: int) -> Iterator[str | None]:
    if isinstance(value, list):
        for item in value if depth else ():
            yield from _values(item, path, depth - 1)
    elif isinstance(value, dict):
        yield from _values(value.get(path[0]), path[1:], depth) if path else [_summary(value)]
    elif value is not None and not path:
        yield str(value).lower() if isinstance(value, bool) else str(value)


def _summary(element: Resource) -> str | None:
    """A reference's id, an identifier's value, a concept's name or a period's start."""
    coding, reference = next(iter(items(element, "coding")), {}), string(element, "reference")
    choices = (
        referenced_id(reference or "", "[A-Z][A-Za-z]+"),
        string(element, "identifier", "value"),
        *(string(element, key) for key in ("value", "text", "display", "start")),
        *(string(coding, key) for key in ("display", "code")),
        reference,
    )
    return next(filter(None, choices), None)
