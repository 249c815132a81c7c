"""HPO and MONDO: more names for MeSH's problems, and the findings that MeSH lacks."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tdg_spark.concepts.wording import name_key

_ROOTS = {"HP:0000118", "MONDO:0000001"}
_MESH = ("MESH", "MSH")
# Notes on genes, and acronyms, which MONDO also writes in lower case.
_NOT_A_NAME = re.compile(r"susceptib|protection|resistance to|modifier|somatic|[()]|^\S{,6}$", re.I)
# MONDO gives "colon mass" as a name of a benign tumour.
_UNDIAGNOSED = re.compile(r"(?<!muscle )(?<!bone )\bmass(?:es)?\b|\blumps?\b", re.I)
# A note says "elevated ferritin" for "Increased circulating ferritin concentration".
_HIGH_OR_LOW = re.compile(r"(?:Elevated|Increased|High|Decreased|Reduced|Low) ")
_IN_BLOOD = re.compile(r" (?:circulating|serum|plasma(?! cell))\b| (?:concentration|levels?)$")


class Term(NamedTuple):
    """A term that is the same as an earlier concept has that one's `id`, and a false `is_own`."""

    id: str
    is_own: bool
    names: list[str]
    parents: list[str]


def read_ontology(
    entries: list[dict[str, Any]], prefix: str, problems: Mapping[str, str]
) -> Iterator[Term]:
    """`problems` has the concepts so far by their names' keys, so that none is split in two."""

    def full(code: str) -> str:
        return code if ":" in code else f"{prefix}:{code}"

    by_id = {full(entry["id"]): entry for entry in entries}
    parents = {
        term_id: [it for it in map(full, entry.get("relations", {}).get("is_a", ())) if it in by_id]
        for term_id, entry in by_id.items()
    }
    same = {term_id: _same_as(entry, problems) or term_id for term_id, entry in by_id.items()}
    for term_id in _below(_ROOTS, parents):
        entry = by_id[term_id]
        above = [same[it] for it in parents[term_id]]
        yield Term(same[term_id], same[term_id] == term_id, _names(entry), above)


def _names(entry: dict[str, Any]) -> list[str]:
    """HPO's "Abnormality of..." terms are headings, and their synonyms are loose."""
    synonyms = () if entry["name"].startswith("Abnormal") else entry.get("synonyms", ())
    if not _UNDIAGNOSED.search(entry["name"]):
        synonyms = [it for it in synonyms if not _UNDIAGNOSED.search(it)]
    names = [entry["name"], *(it for it in synonyms if not _NOT_A_NAME.search(it))]
    return names + [_IN_BLOOD.sub("", it) for it in names if _HIGH_OR_LOW.match(it)]


def _same_as(entry: dict[str, Any], problems: Mapping[str, str]) -> str | None:
    """A cross-reference is often to something broader, so it needs a shared name as well."""
    pointed = {f"MESH:{it['id']}" for it in entry.get("xrefs", ()) if it["namespace"] in _MESH}
    named = (problems.get(name_key(name)) for name in _names(entry)[1:] if pointed)
    return problems.get(name_key(entry["name"])) or next(
        (it for it in named if it in pointed), None
    )


def _below(roots: set[str], parents: Mapping[str, list[str]]) -> list[str]:
    """HPO also has modifiers and modes of inheritance, and MONDO genes, outside these roots."""
    found: set[str] = set()
    while more := {
        term_id
        for term_id, above in parents.items()
        if term_id not in found and any(it in found or it in roots for it in above)
    }:
        found |= more
    return sorted(found)
