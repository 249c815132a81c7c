"""A parser whose events also get their concepts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee

from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.vocabulary import Vocabulary
from tdg_spark.core.records import Note, Parse
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.parsers.interface import Parser
from tdg_spark.timeline.naming import name_concepts


class NamingParser(Parser):
    def __init__(self, parser: Parser, vocabulary: Vocabulary) -> None:
        self._parser, self._linker = parser, Linker(vocabulary)

    @with_redacted_errors
    def parse_many(
        self, notes: Iterable[Note], *, day_first: bool = False, token_budget: int | None = None
    ) -> Iterator[Parse]:
        notes, for_parser = tee(notes)
        parses = self._parser.parse_many(for_parser, day_first=day_first, token_budget=token_budget)
        for parse, note in zip(parses, notes, strict=True):
            yield self._named(note.text, parse)

    def _named(self, text: str, parse: Parse) -> Parse:
        phrases = [
            (it.phrase_start or 0, it.phrase_end or 0, it.event_type) for it in parse.timeline
        ]
        namings = zip(parse.timeline, name_concepts(text, phrases, self._linker), strict=True)
        events = (
            replace(event, **it._asdict()) if it.concept_id else event for event, it in namings
        )
        return replace(parse, timeline=tuple(events))


def naming_concepts(parser: Parser, vocabulary: Vocabulary | None) -> Parser:
    return NamingParser(parser, vocabulary) if vocabulary else parser
