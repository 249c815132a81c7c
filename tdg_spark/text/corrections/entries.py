"""Dated entries and headings, which date what stands under them."""

import re
from collections.abc import Iterator

from tdg_spark.core import labels
from tdg_spark.text.corrections.cues import HISTORY
from tdg_spark.text.corrections.dating import may_be_older
from tdg_spark.text.corrections.draft import Draft, Node, Passage

_BEFORE_DATE = re.compile(r"[\W\d]{0,6}")
_AFTER_DATE = re.compile(r"[*\]) ]*(?::|\s[-–—]\s|\t|(?<=\s)(?=[A-Z][a-z])|(?P<alone>$))")
_PART_OF = (labels.CONTAINS, labels.CONTAINS_SUBEVENT, labels.INVERSE[labels.NOTED_ON])
_CALENDAR = re.compile(r"\d[/.-]\d|\d{4}|[A-Za-z]{3}\.? \d|\d [A-Z][a-z]{2}")


def correct_entries(draft: Draft, passages: list[Passage]) -> None:
    """An event takes its entry's date, unless the entry dates it otherwise or calls it history."""
    for date, passage in _entries(passages):
        history = passage.find(HISTORY)
        for event in passage.events:
            if event.tense == labels.AFTER or (history and history.start() <= event.start):
                continue
            if may_be_older(passage, event, labels.CONTAINS):
                continue
            if _lacks_a_date(draft, passage, event, date):
                draft.link(event, date, labels.CONTAINS)


def _lacks_a_date(draft: Draft, passage: Passage, event: Node, date: Node) -> bool:
    if any(each is not date for each in passage.dates):
        return False
    if time := draft.parent(event, "timex"):
        return not date.start <= time.start < passage.end
    whole = draft.likely_parent(event)
    is_part = whole and date.start < whole.start < event.start
    return not (is_part and draft.edge(event, "event").label in _PART_OF)


def _entries(passages: list[Passage]) -> Iterator[tuple[Node, Passage]]:
    """An entry runs to the end of its line, and a heading's to the end of its paragraph."""
    date, section, line_ends, previous = None, None, 0, 0
    for passage in passages:
        gap = passage.text.count("\n", previous, passage.start)
        if gap > line_ends or passage.section != section:
            date = None
        if (gap or not previous) and (mark := _opening(passage)):
            date, section, line_ends = passage.dates[0], passage.section, 0
            if mark["alone"] is not None or mark.end() == passage.end:
                # A date on the first line heads the whole note, with all its history.
                date, line_ends = date if previous or _has_list(passage) else None, 1
        previous = passage.end
        if date:
            yield date, passage


def _opening(passage: Passage) -> re.Match[str] | None:
    """What sets off a calendar date that starts the sentence."""
    if not passage.dates or not _CALENDAR.search((date := passage.dates[0]).words):
        return None
    if not _BEFORE_DATE.fullmatch(passage.text, passage.start, date.start):
        return None
    return _AFTER_DATE.match(passage.text, date.end, passage.end)


def _has_list(heading: Passage) -> bool:
    return heading.text[heading.end : heading.end + 8].lstrip()[:1] in tuple("-*•")
