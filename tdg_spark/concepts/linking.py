"""Linking a phrase to a concept: by exact match of its key, or of a shorter or broader wording."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain

from tdg_spark.concepts.abbreviations import defined_abbreviations
from tdg_spark.concepts.broadening import (
    in_the_organ,
    without_adjectives,
    without_descriptions,
    without_sites,
)
from tdg_spark.concepts.choosing import choose
from tdg_spark.concepts.modifiers import Wording, shorter_wordings
from tdg_spark.concepts.rewording import rewordings
from tdg_spark.concepts.senses import in_the_sense_of
from tdg_spark.concepts.surroundings import follows_a_prefix, is_undone, longer_wordings
from tdg_spark.concepts.vocabulary import Concept, Name, Rank, Vocabulary
from tdg_spark.concepts.wording import name_key, plain_letters, sites, spelled_words
from tdg_spark.core.labels import CLINICAL_TYPES, OTHER_TYPE

_CACHED = 20_000
_LONGEST_PHRASE = 200
_ANY_TYPE = frozenset(CLINICAL_TYPES)
_SHORT_FORM = re.compile(r"(?<![\w(/-])([\w/-]+?)s?(?![\w/-])")
_SAME_WORD_LETTERS = 5


class Linker:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._cached_link = lru_cache(_CACHED)(self._link)
        self._names = lru_cache(_CACHED)(vocabulary.names)
        self._concept = lru_cache(_CACHED)(vocabulary.concept)

    def link(self, phrase: str, event_type: str | None = None) -> Concept | None:
        """A concept of this type, or with no type of any. None when unsure."""
        if event_type == OTHER_TYPE or len(phrase) > _LONGEST_PHRASE:
            return None
        return self._cached_link(phrase, event_type)

    def link_note(
        self, text: str, phrases: Sequence[tuple[int, int, str | None]]
    ) -> list[Concept | None]:
        """A concept for each start, end and type, with the help of the note around them."""
        defined, in_full = defined_abbreviations(text), cache(partial(in_the_sense_of, text))
        typed = [phrase for phrase in phrases if phrase[2] != OTHER_TYPE]
        starts = sorted([*(phrase[0] for phrase in typed), len(text)])
        ends = sorted([0, *(phrase[1] for phrase in typed)])

        def link(start: int, end: int, event_type: str | None) -> Concept | None:
            if event_type == OTHER_TYPE or not 0 < end - start <= _LONGEST_PHRASE:
                return None
            free = ends[bisect_right(ends, start) - 1], starts[bisect_left(starts, end)]
            concept = link_within(start, end, event_type, free)
            is_operation = concept and concept.event_type == "procedure"
            return None if is_operation and is_undone(text, start, end, *free) else concept

        def link_within(
            start: int, end: int, event_type: str | None, free: tuple[int, int]
        ) -> Concept | None:
            types = frozenset([event_type]) if event_type else _ANY_TYPE
            for longer in longer_wordings(text, start, end, *free):
                name = self._match(Wording(longer, types), event_type)
                if name and name.concept_id:
                    return self._link_as_defined(longer, event_type, defined)
            if follows_a_prefix(text, start):
                return None
            concept = self._link_as_defined(phrase := text[start:end], event_type, defined)
            if concept or event_type != "procedure" or not (full := in_full(phrase)):
                return concept
            return self.link(full, event_type)

        return [link(*phrase) for phrase in phrases]

    def _link_as_defined(
        self, phrase: str, event_type: str | None, defined: Mapping[str, str]
    ) -> Concept | None:
        """An unknown long form leaves the usual sense only if that has its last word."""
        if not defined:
            return self.link(phrase, event_type)
        expanded = _SHORT_FORM.sub(lambda short: defined.get(short[1], short[0]), phrase)
        if (concept := self.link(expanded, event_type)) or expanded == phrase:
            return concept
        if not (usual := self.link(phrase, event_type)):
            return None
        heads = (defined[short] for short in _SHORT_FORM.findall(phrase) if short in defined)
        name = "".join(spelled_words(usual.concept_name))
        agrees = all(spelled_words(long)[-1][:_SAME_WORD_LETTERS] in name for long in heads)
        return usual if agrees else None

    def _link(self, phrase: str, event_type: str | None) -> Concept | None:
        phrase = " ".join(plain_letters(phrase).split())
        wordings = chain([Wording(phrase, _ANY_TYPE)], shorter_wordings(phrase))
        name = (
            self._best(wordings, event_type)
            or self._first(without_descriptions(phrase), event_type)
            or self._first(in_the_organ(phrase), event_type)
            or self._first(without_adjectives(phrase), event_type)
        )
        if name:
            return self._concept(name.concept_id)
        name = self._first(without_sites(phrase), event_type)
        concept = self._concept(name.concept_id) if name else None
        # A name may imply a site: a "stone" is in the kidney, unless the phrase says otherwise.
        return None if concept and sites(concept.concept_name) - sites(phrase) else concept

    def _first(self, wordings: Iterable[Wording], event_type: str | None) -> Name | None:
        """The nearest broader thing, which is never a substance: "chest leads" are not lead."""
        reworded = chain.from_iterable(rewordings(it) for it in wordings if it.types)
        name = next(filter(None, (self._match(it, event_type) for it in reworded)), None)
        return name if name and name.event_type != "medication" else None

    def _best(self, wordings: Iterable[Wording], event_type: str | None) -> Name | None:
        """The first match, even if it is ambiguous. HPO and MONDO wait for all of MeSH's."""
        last_resort = None
        for wording in chain.from_iterable(map(rewordings, wordings)):
            if (name := self._match(wording, event_type)) and name.rank < Rank.LAST_RESORT:
                return name
            last_resort = last_resort or name
        return last_resort

    def _match(self, wording: Wording, event_type: str | None) -> Name | None:
        if not (names := self._names(name_key(wording.text))):
            return None
        # MeSH has no laboratory tests, so the substance that is measured stands for its test.
        is_assay = event_type == "test" and self.vocabulary.kind == "mesh"
        also = ["medication"] if is_assay and "test" in wording.types else []
        allowed = [name for name in names if name.event_type in (*wording.types, *also, "")]
        return choose(wording.text, allowed, event_type, also) if allowed else None
