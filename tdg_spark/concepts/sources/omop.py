"""OMOP's vocabulary tables, as Athena gives them. Only standard concepts are linked to."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tdg_spark.concepts.sources.source import Source
from tdg_spark.concepts.sources.tables import read_table
from tdg_spark.concepts.vocabulary import Rank
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import OTHER_TYPE

FILES = CONCEPT, _SYNONYM, _RELATIONSHIP, _ANCESTOR = tuple(
    f"CONCEPT{table}.CSV" for table in ("", "_SYNONYM", "_RELATIONSHIP", "_ANCESTOR")
)
DOMAINS = {
    "condition": "problem",
    "measurement": "test",
    "procedure": "procedure",
    "drug": "medication",
    "visit": "encounter",
}
# The Observation domain holds findings and acts too, which SNOMED's class tells apart.
_OBSERVATIONS = {
    "Clinical Finding": "problem",
    "Disorder": "problem",
    "Event": "problem",
    "Procedure": "procedure",
    "Regimen": "medication",
}
_SEMANTIC_TAG = re.compile(r" \((?:disorder|finding|procedure|substance|product|event)\)$")


def read_omop(files: Mapping[str, Path]) -> Source:
    def table(name: str, *columns: str) -> Iterator[list[str]]:
        if name in files:
            wanted = [[column] for column in columns]
            yield from read_table(files[name], wanted, len(wanted), bare_tabs=True)

    def concepts() -> Iterator[tuple[str, str, str, str]]:
        columns = "concept_id", "concept_name", "standard_concept", "domain_id", "concept_class_id"
        for code, name, standard, domain, its_class in table(CONCEPT, *columns):
            if not code.isdecimal():
                raise TdgError(f"{files[CONCEPT]} has a concept_id that is not a whole number.")
            by_class = _OBSERVATIONS.get(its_class) if domain in ("Observation", "Regimen") else ""
            event_type = DOMAINS.get(domain.lower()) or by_class or OTHER_TYPE
            yield f"OMOP:{code}", name, standard, event_type if standard == "S" else OTHER_TYPE

    def names() -> Iterator[tuple[str, str, Rank]]:
        yield from ((concept_id, name, Rank.HEADING) for concept_id, name, *_ in concepts())
        for code, name in table(_SYNONYM, "concept_id", "concept_synonym_name"):
            yield f"OMOP:{code}", _SEMANTIC_TAG.sub("", name), Rank.SYNONYM

    links = table(
        _RELATIONSHIP, "concept_id_1", "concept_id_2", "relationship_id", "invalid_reason"
    )
    lineage = table(_ANCESTOR, "descendant_concept_id", "ancestor_concept_id")
    return Source(
        "omop",
        concepts=((it, name) for it, name, standard, _ in concepts() if standard in ("S", "C")),
        types=((it, kind) for it, _, standard, kind in concepts() if standard in ("S", "C")),
        names=names(),
        parents=((f"OMOP:{below}", f"OMOP:{above}") for below, above in lineage if below != above),
        maps_to=(
            (f"OMOP:{source}", f"OMOP:{target}")
            for source, target, relationship, invalid in links
            if relationship == "Maps to" and source != target and invalid not in ("D", "U")
        ),
    )
