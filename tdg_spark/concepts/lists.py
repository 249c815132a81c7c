"""The project's own lists, which lie in `names/` and `words/`."""

import csv
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

_NAME_FILES = {
    "problems": "problem",
    "tests": "test",
    "procedures": "procedure",
    "medications": "medication",
    "encounters": "encounter",
    "broader_problems": "problem",
    "broader_procedures": "procedure",
}


class Synonyms(NamedTuple):
    """Names of one thing, the plain full name first. With no id, names that are ambiguous.

    With a `broader` name, they may be only kinds of that thing, and differ from each other.
    """

    event_type: str
    mesh_id: str | None
    names: list[str]
    broader: str | None = None


def read_list(name: str) -> Iterator[tuple[str, list[str]]]:
    """The rows of a list: a label, and its members, which the file parts with bars."""
    text = resources.files(__package__).joinpath(f"{name}.csv").read_text(encoding="utf-8")
    for label, members in list(filter(None, csv.reader(text.splitlines())))[1:]:
        yield label, members.split("|")


def listed_synonyms() -> Iterator[Synonyms]:
    for name, event_type in _NAME_FILES.items():
        for mesh_id, names in read_list(f"names/{name}"):
            broader = names.pop(0) if name.startswith("broader") else None
            yield Synonyms(event_type, _with_prefix(mesh_id), names, broader)


@cache
def words_of_kind(kind: str) -> frozenset[str]:
    rows = read_list("words/kinds")
    return frozenset(word for name, words in rows if name == kind for word in words)


def _with_prefix(code: str) -> str | None:
    """A finding that MeSH lacks has HPO's id, which comes with its prefix."""
    return f"MESH:{code}" if code and ":" not in code else code or None
