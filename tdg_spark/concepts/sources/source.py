"""What every reader gives to be compiled."""

from collections.abc import Iterable
from typing import NamedTuple

from tdg_spark.concepts.vocabulary import Rank


class Source(NamedTuple):
    """Streams of rows, each of which starts with a concept's id.

    A concept's first row gives its name, and its first type is its own. One with no type is of
    any, and one of type `other` is only an ancestor. `maps_to` hands names to another concept.
    """

    kind: str
    concepts: Iterable[tuple[str, str]]
    types: Iterable[tuple[str, str]]
    names: Iterable[tuple[str, str, Rank]]
    parents: Iterable[tuple[str, str]]
    maps_to: Iterable[tuple[str, str]] = ()
