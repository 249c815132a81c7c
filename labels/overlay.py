"""A case report's training labels: MACCROBAT's events, types and order, laid over ours.

MACCROBAT marks no verb, nothing inside a history, and no DocTimeRel. Ours fill those gaps.
"""

import re
from dataclasses import dataclass
from statistics import median, median_low

from labels.codes import TIME_CLASSES, TYPES, Record
from labels.maccrobat import Event, Offsets, Report, overlap
from tdg_spark.formats.corpora.markup import HEAD_WORD

_LINK = re.compile(r"(\w+:|@)(\d+)")


@dataclass
class _Mark:
    phrase: Offsets
    head: Offsets
    codes: list[str]
    number: int | None = None
    step: int | None = None
    gold: Event | None = None

    @property
    def is_event(self) -> bool:
        return self.codes[0] not in TIME_CLASSES


def overlay(record: Record, report: Report) -> Record:
    marks = [_read(number, *mark) for number, mark in enumerate(record["marks"])]
    for event in sorted(report.events):
        _place(event, marks, report.text)
    marks.sort(key=lambda mark: mark.phrase)
    for mark in filter(lambda it: it.is_event, marks):
        _retype(mark, report)
    days = _restep([mark for mark in marks if mark.is_event], record["days"], report)
    places = {str(mark.number): str(place) for place, mark in enumerate(marks)}
    rows = [
        [*it.phrase, *it.head, _LINK.sub(lambda to: to[1] + places[to[2]], " ".join(it.codes))]
        for it in marks
    ]
    return record | {"days": days, "marks": rows}


def _read(number: int, start: int, end: int, head: int, head_end: int, codes: str) -> _Mark:
    step = re.search(r" s(\d+)", codes)
    rest = re.sub(r" s\d+", "", codes).split()
    return _Mark((start, end), (head, head_end), rest, number, int(step[1]) if step else None)


def _place(event: Event, marks: list[_Mark], text: str) -> None:
    """Tie a gold event to the mark whose head it covers, or whose phrase; or else add a mark."""
    near = [mark for mark in marks if overlap(mark.phrase, event.offsets)]
    if free := [mark for mark in near if mark.is_event and not mark.gold]:
        own = max(free, key=lambda it: (overlap(it.head, event.offsets), _is_typed(it), it.head))
        own.gold = event
        if not _is_typed(own) and len(near) == 1 and _is_whole(text, event.offsets):
            own.phrase = min(own.head[0], event.offsets[0]), max(own.head[1], event.offsets[1])
    elif not near and _is_whole(text, event.offsets):
        start, end = event.offsets
        words = list(HEAD_WORD.finditer(text, start, start + len(text[start:end].split(" of ")[0])))
        marks.append(_Mark(event.offsets, words[-1].span(), ["B"], gold=event))


def _is_whole(text: str, offsets: Offsets) -> bool:
    """Whether a span can be written as a mark: whole words, on one line, with no bracket."""
    start, end = offsets
    glued = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
    return not glued and bool(re.fullmatch(r"\w(?:[^\[\]{}|^\n]*[^\s\[\]{}|^])?", text[start:end]))


def _is_typed(mark: _Mark) -> bool:
    return not set(mark.codes).isdisjoint(TYPES)


def _retype(mark: _Mark, report: Report) -> None:
    if mark.gold is None and any(overlap(mark.head, it) for it in report.unlabelled):
        return
    mark.codes = [code for code in mark.codes if code not in TYPES]
    if mark.gold is None:
        mark.phrase = mark.head
        return
    mark.codes.append(mark.gold.event_type)
    # MACCROBAT also negates what has resolved. Here that happened, and ended.
    if mark.gold.negated and not {"neg", "ended"} & set(mark.codes):
        mark.codes.append("neg")


def _restep(events: list[_Mark], our_days: list[int | None], report: Report) -> list[int | None]:
    """Give the gold's moments their steps, and each other event that of its nearest companion.

    An event keeps its own day, since the gold puts a month of pain in the visit that tells of it.
    """
    ordered = {each for first, rest in report.later.items() for each in (first, *rest) if rest}
    moments: dict[str, list[_Mark]] = {}
    for mark in events:
        if mark.gold and mark.gold.moment in ordered:
            moments.setdefault(mark.gold.moment, []).append(mark)
    order = _in_order(moments, report)
    placed = [(mark, step) for step, name in enumerate(order, 1) for mark in moments[name]]
    steps = {mark.head: step for mark, step in placed}
    for mark in events:
        companions = [
            (abs(it.head[0] - mark.head[0]), at) for it, at in placed if it.step == mark.step
        ]
        step = steps.get(mark.head, 0 if mark.step == 0 else min(companions, default=(0, None))[1])
        if step is not None:
            mark.codes.append(f"s{step}")
        if step and mark.step and our_days[mark.step - 1] is not None:
            mark.codes.append(f"d{our_days[mark.step - 1]}")
    days = ([our_days[it.step - 1] for it in moments[name] if it.step] for name in order)
    known = ([day for day in its_days if day is not None] for its_days in days)
    return [median_low(each) if each else None for each in known]


def _in_order(moments: dict[str, list[_Mark]], report: Report) -> list[str]:
    """As the gold orders them. Our steps settle what it leaves open."""
    ours = {name: median([it.step or 0 for it in marks]) for name, marks in moments.items()}
    waiting, order = list(moments), []
    while waiting:
        first = min(waiting, key=lambda it: (sum(it in report.later[w] for w in waiting), ours[it]))
        waiting.remove(first)
        order.append(first)
    return order
