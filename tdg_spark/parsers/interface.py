"""What every parser offers. It depends on no kind of parser."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.labels import Slot
from tdg_spark.core.records import Note, Parse, as_day

Shortlister = Callable[[Document], Mapping[tuple[str, Slot], Sequence[str | None]]]
"""Names the parents worth scoring for each child and slot. None is ROOT."""


class Parser(Protocol):
    """Turns raw notes into spans, a graph and a timeline."""

    def parse(
        self, text: str, date: datetime.date | str | None = None, *, day_first: bool = False
    ) -> Parse:
        """Parse one note, written on `date`: a date, or a string that starts YYYY-MM-DD."""
        return next(self.parse_many([Note(text, as_day(date))], day_first=day_first))

    def parse_many(
        self, notes: Iterable[Note], *, day_first: bool = False, token_budget: int | None = None
    ) -> Iterator[Parse]:
        """Parse a stream of notes in order, in batches of at most `token_budget` tokens."""


class Linker(Protocol):
    """Builds the graph over spans that are given."""

    def link(self, document: Document, token_budget: int | None = None) -> Graph: ...
