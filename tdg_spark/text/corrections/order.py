"""Events placed by a dated one: in "fever after the surgery of 3/2", the date is the surgery's."""

import re

from tdg_spark.core import labels
from tdg_spark.text.corrections.cues import HISTORY, words
from tdg_spark.text.corrections.draft import Draft, Node, Passage
from tdg_spark.text.times.amounts import UNIT

_CUE = words(r"(?P<after>after|(?<!the\s)following|followed(?! by| up| in))|before|prior to")
_NOUN_PHRASE = re.compile(
    r"\s+(?:(?!(?:s?he|they|we|which|that|this|and)\b)[^\s,;]+\s+){0,5}", re.I
)
_TO_ITS_DATE = re.compile(r"(?:\s+[\w-]+){0,3}?\s*(?:(?:on|of|in|dated)\s+(?:the\s+)?|\()?[\[*]*")
_UNIT = re.compile(rf"(?<![a-z])(?:{UNIT}|morning|evening)", re.I)
_LENGTH = re.compile(rf"{_UNIT.pattern}\s+$", re.I)


def correct_order(draft: Draft, passage: Passage) -> None:
    if not passage.dates or len(passage.events) < 2:
        return
    for clause in passage.clauses:
        cue = clause.find(_CUE)
        if cue and (dated := _dated_object(clause, cue)):
            _place_around(draft, passage, clause, cue, *dated)


def _dated_object(clause: Passage, cue: re.Match[str]) -> tuple[Node, Node] | None:
    """The event that the cue governs, with the date that stands in its phrase."""
    rest = clause.part(cue.end(), clause.end)
    if not rest.events or not rest.dates:
        return None
    date = rest.dates[0]
    earlier = [event for event in rest.events if event.start < date.start]
    event = earlier[-1] if earlier else rest.events[0]
    if not _NOUN_PHRASE.fullmatch(clause.text, cue.end(), event.start):
        return None
    if earlier:
        return (event, date) if _TO_ITS_DATE.fullmatch(clause.text, event.end, date.start) else None
    article = clause.text[cue.end() : date.start].strip().lower()
    return (event, date) if article in ("the", "a", "his", "her") else None


def _place_around(
    draft: Draft, passage: Passage, clause: Passage, cue: re.Match[str], pivot: Node, date: Node
) -> None:
    """Tie the clause's other events to the pivot, or to a time such as "two days before"."""
    touching = (time for time in clause.times if time.start < cue.start() <= time.end + 1)
    distance = next((time for time in touching if _UNIT.search(time.words)), None)
    if distance is None and (
        _LENGTH.search(draft.text, clause.start, cue.start()) or not date.is_day
    ):
        return  # "A splenectomy after a crash in 1978" was in 1978 too.
    opening = clause.part(clause.start, cue.start())
    if any(each is not distance for each in opening.dates):
        return
    draft.link(pivot, date, labels.CONTAINS)
    for event in opening.events or _main_clause(passage, clause, max(pivot.end, date.end)):
        time = draft.parent(event, "timex")
        if clause.holds(time) and time not in (date, distance):
            continue
        if distance:
            draft.link(event, distance, labels.CONTAINS)
            continue
        if draft.edge(event, "event").label == labels.INVERSE[labels.ENDS_ON]:
            continue
        if draft.parent(pivot, "event") in opening.events:
            draft.unlink(pivot, "event")
        draft.unlink(event, "timex")
        draft.link(event, pivot, labels.BEFORE if cue["after"] else labels.AFTER)
    if distance:
        draft.count_from(distance, date)


def _main_clause(passage: Passage, clause: Passage, start: int) -> list[Node]:
    """The events that follow an opening such as "After the biopsy of 3/2,"."""
    if clause.start != passage.start:
        return []
    parts = (each.part(max(start, each.start), each.end) for each in passage.clauses)
    main = next((part for part in parts if part.events), None)
    return [] if main is None or main.dates or main.find(HISTORY) else main.events
