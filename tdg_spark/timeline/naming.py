"""Naming the concept of each event in a note."""

from collections.abc import Sequence
from typing import NamedTuple

from tdg_spark.concepts.linking import Linker

_MISTAKEN_FOR = {
    "procedure": ("problem", "medication"),
    "medication": ("problem", "procedure"),
    "problem": ("procedure",),
}
"""What a vocabulary may turn the model's type into. A drug is rightly a problem in an allergy, and
a test in a blood level."""


class Naming(NamedTuple):
    """The fields of an event that depend on the vocabulary."""

    concept_id: str | None
    concept_name: str | None
    event_type: str | None


def name_concepts(
    text: str, phrases: Sequence[tuple[int, int, str | None]], linker: Linker
) -> list[Naming]:
    """For each phrase's start, end and type as the model gave it.

    A phrase that names only a concept of another type, as "DVT" does when it is taken for a
    procedure, gets that concept and its type.
    """
    named = []
    for (start, end, kind), concept in zip(phrases, linker.link_note(text, phrases), strict=True):
        if not concept and kind in _MISTAKEN_FOR:
            other = linker.link(text[start:end])
            if other and other.event_type in _MISTAKEN_FOR[kind]:
                concept, kind = other, other.event_type
        concept_id, name, _ = concept or (None, None, None)
        named.append(Naming(concept_id, name, kind))
    return named
