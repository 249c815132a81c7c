"""A site's own table of terms. Rows that share an id are one concept, named by the first."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tdg_spark.concepts.sources.omop import DOMAINS
from tdg_spark.concepts.sources.source import Source
from tdg_spark.concepts.sources.tables import read_table
from tdg_spark.concepts.sources.umls import SEMANTIC_TYPES
from tdg_spark.concepts.vocabulary import Rank
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import CLINICAL_TYPES, OTHER_TYPE

_COLUMNS = (
    ("concept_id", "id", "code"),
    ("concept_name", "name", "term"),
    ("synonyms", "synonym", "names", "term", "phrase"),
    ("event_type", "type"),
    ("parents", "parent", "parent_id"),
)
_TYPES = DOMAINS | SEMANTIC_TYPES | {name: name for name in (*CLINICAL_TYPES, OTHER_TYPE)}


class _Row(NamedTuple):
    id: str
    names: list[str]
    event_type: str | None
    parents: list[str]


def read_site(path: Path) -> Source:
    return Source(
        "site",
        concepts=((row.id, row.names[0]) for row in _rows(path)),
        types=((row.id, row.event_type) for row in _rows(path) if row.event_type),
        names=((row.id, name, Rank.OVERRIDE) for row in _rows(path) for name in row.names),
        parents=((row.id, parent) for row in _rows(path) for parent in row.parents),
    )


def _rows(path: Path) -> Iterator[_Row]:
    rows = read_table(path, _COLUMNS, needed=2)
    for number, (concept_id, name, synonyms, event_type, parents) in enumerate(rows, 1):
        names = _members(f"{name}|{synonyms}")
        if not (concept_id and names):
            raise TdgError(f"{path}, term {number}: give it a concept_id and a concept_name.")
        if event_type and event_type.lower() not in _TYPES:
            choices = ", ".join(CLINICAL_TYPES)
            raise TdgError(f"{path}, term {number}: its type should be empty or one of {choices}.")
        yield _Row(concept_id, names, _TYPES.get(event_type.lower()), _members(parents))


def _members(cell: str) -> list[str]:
    return [
        " ".join(member.split()) for member in cell.replace("\0", "").split("|") if member.strip()
    ]
