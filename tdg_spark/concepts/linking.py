"""Linking a phrase to a concept: by exact match of its key, or of a safely shortened wording."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from tdg_spark.concepts.abbreviations import defined_abbreviations
from tdg_spark.concepts.choosing import choose
from tdg_spark.concepts.modifiers import shorter_wordings
from tdg_spark.concepts.vocabulary import Concept, Name, Vocabulary
from tdg_spark.concepts.wording import name_key, plain_letters
from tdg_spark.core.labels import OTHER_TYPE

_CACHED = 20_000
_LONGEST_PHRASE = 200


class Linker:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._cached_link = lru_cache(_CACHED)(self._link)

    def link(self, phrase: str, event_type: str | None = None) -> Concept | None:
        """A concept of this type, or with no type of any. None when unsure."""
        if event_type == OTHER_TYPE or len(phrase) > _LONGEST_PHRASE:
            return None
        return self._cached_link(phrase, event_type)

    def link_note(
        self, text: str, phrases: Sequence[tuple[int, int, str | None]]
    ) -> list[Concept | None]:
        """A concept for each start, end and type, with the help of the note around them."""
        defined = defined_abbreviations(text)
        return [
            self.link(defined.get(text[start:end], text[start:end]), event_type)
            for start, end, event_type in phrases
        ]

    def _link(self, phrase: str, event_type: str | None) -> Concept | None:
        name = next(self._matches(" ".join(plain_letters(phrase).split()), event_type), None)
        return self.vocabulary.concept(name.concept_id) if name else None

    def _matches(self, phrase: str, event_type: str | None) -> Iterator[Name]:
        if name := choose(phrase, self.vocabulary.names(name_key(phrase)), event_type):
            yield name
        for text, types in shorter_wordings(phrase):
            names = [it for it in self.vocabulary.names(name_key(text)) if it.event_type in types]
            if name := choose(text, names, event_type):
                yield name
