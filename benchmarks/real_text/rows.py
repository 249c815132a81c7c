"""Timeline rows as the measures see them, and matching them to gold spans."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from tdg_spark import Parse

Offsets = tuple[int, int]


class Row(NamedTuple):
    head: Offsets
    phrase: Offsets
    earliest: datetime.date | None = None
    latest: datetime.date | None = None
    factual: bool = True
    negated: bool = False


def rows_of(parse: Parse, text: str) -> list[Row]:
    rows = []
    for it in parse.timeline:
        words = it.phrase or it.event
        start = text.index(words, max(it.end_char - len(words), 0))
        head, phrase = (it.start_char, it.end_char), (start, start + len(words))
        rows.append(Row(head, phrase, it.earliest, it.latest, it.factual, it.polarity == "NEG"))
    return rows


def overlap(first: Offsets, second: Offsets) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def match(gold: Sequence[Offsets], rows: Sequence[Row]) -> dict[int, Row]:
    """A row for each gold span that has one, by its position. One to one, heads before phrases."""
    matched: dict[int, Row] = {}
    free = list(rows)
    for part in ("head", "phrase"):
        for number, span in enumerate(gold):
            row = next((it for it in free if overlap(getattr(it, part), span)), None)
            if row and number not in matched:
                matched[number] = row
                free.remove(row)
    return matched
