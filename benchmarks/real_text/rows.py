"""Matching a timeline's rows to gold spans."""

from collections.abc import Sequence

from labels.maccrobat import Offsets, overlap
from tdg_spark import Parse, TimelineEvent


def clinical_rows(parse: Parse) -> list[TimelineEvent]:
    return [row for row in parse.timeline if row.event_type != "other"]


def head(row: TimelineEvent) -> Offsets:
    return row.start_char, row.end_char


def _phrase(row: TimelineEvent) -> Offsets:
    return row.phrase_start or 0, row.phrase_end or 0


def match(gold: Sequence[Offsets], rows: Sequence[TimelineEvent]) -> dict[int, TimelineEvent]:
    """A row for each gold span that has one, by its position. One to one, heads before phrases."""
    matched: dict[int, TimelineEvent] = {}
    free = list(rows)
    for part in (head, _phrase):
        for number, span in enumerate(gold):
            row = next((it for it in free if overlap(part(it), span)), None)
            if row and number not in matched:
                matched[number] = row
                free.remove(row)
    return matched
