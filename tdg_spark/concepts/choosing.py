"""Choosing among the names that share a phrase's key."""

from collections.abc import Collection, Sequence

from tdg_spark.concepts.lists import words_of_kind
from tdg_spark.concepts.vocabulary import Name, Rank
from tdg_spark.concepts.wording import is_abbreviation, spelled_words
from tdg_spark.core.labels import CLINICAL_TYPES

# A biopsy is tagged as a test or a procedure, and chemotherapy as a procedure or a medication.
_NEIGHBOURS = {
    "test": ("procedure",),
    "procedure": ("test", "medication"),
    "medication": ("procedure",),
    "encounter": ("procedure",),
}


def choose(
    phrase: str, names: Sequence[Name], event_type: str | None, also: Collection[str] = ()
) -> Name | None:
    """The best name of this type, or else of a neighbouring one. A tie has no `concept_id`."""
    own = (event_type, "") if event_type else (*CLINICAL_TYPES, "")
    near = (*_NEIGHBOURS.get(event_type or "", ()), *also)
    if event_type == "procedure" and phrase.strip().lower() in words_of_kind("also an operation"):
        near = ()
    places = {
        name: (name.rank > Rank.OVERRIDE, name.event_type not in own, name.rank)
        for name in names
        if name.event_type in (*own, *near) and _is_spelled_as(name.name, phrase)
    }
    if not places:
        return None
    best = min(places.values())
    names = [name for name, place in places.items() if place == best]
    if len({name.concept_id for name in names}) > 1:
        words = spelled_words(phrase)
        names = [name for name in names if spelled_words(name.name) == words] or names
        names = [name for name in names if name.name == phrase] or names
    is_tie = len({name.concept_id for name in names}) > 1
    return names[0]._replace(concept_id="") if is_tie else names[0]


def _is_spelled_as(name: str, phrase: str) -> bool:
    """ALL is not "all", and CRPS is not the plural of CRP."""
    if not (is_abbreviation(name) and name.isalpha()):
        return True
    letters = "".join(filter(str.isalnum, phrase))
    if name.lower() in words_of_kind("ordinary"):
        return letters.removesuffix("s") == name
    return letters.lower() == name.lower() or letters.removesuffix("s").lower() == name.lower()
