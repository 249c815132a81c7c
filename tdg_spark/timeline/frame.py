"""The frame of a note: its landmarks, the stay between them, and its dated entries."""

import bisect
import datetime
import re
from collections import defaultdict
from collections.abc import Iterator

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap
from tdg_spark.core.records import Span
from tdg_spark.text.sections import section_kind
from tdg_spark.text.times.amounts import UNIT_DAYS
from tdg_spark.text.times.distances import BIRTH
from tdg_spark.timeline.graph import (
    NOW,
    PRESENTATION,
    Evidence,
    NoteGraph,
    Point,
    end,
    event_type,
    is_background,
    may_move,
    phase,
    same_day,
    start,
    step,
    tense,
    width,
)
from tdg_spark.timeline.verbs import has_untold_start

ADMISSION, DISCHARGE, OPERATION = "admission", "discharge", "operation"
BORN: Point = "", BIRTH
_NAMES = (
    r"(?P<admission>(?:re-?)?admi(?:t|tted|ssion)|hospitali[sz](?:ed|ation)|doa)"
    r"|(?P<discharge>discharged?)|(?P<birth>d\.?o\.?b\.?|birth)"
    r"|(?P<operation>(?P<any>surgery|operat(?:ion|ed)|procedure|dos)"
    r"|[\w-]+(?:ectomy|otomy|ostomy|plasty|pexy|rrhaphy)|repair(?:ed)?|resect(?:ion|ed)"
    r"|replacement|transplant\w*|bypass|fusion|fixation|amputation|whipple|c-section|ca?esarean"
    r"|debulking|cytoreduction|excision|cabg|t[kh][ar]|orif|turp|[am]vr|tavr|evar|chole|appy)"
)
_LANDMARK = re.compile(_NAMES, re.I)
_FIELD = re.compile(
    rf"\b(?:{_NAMES}|(?P<test>performed|collect(?:ed|ion)|exam|study))"
    r"(?: date(?:/time)?| on)?[\s:\[*]+$",
    re.I,
)
_SPOKEN_OF = {DISCHARGE: re.compile(r"(?i)discharg|home"), BIRTH: re.compile(r"(?i)born|deliver")}
_LABELLED = re.compile(r"(?i):|date|\bd\.?o")
_FORMER = re.compile(r"(?i)\b(?:last|prior|previous|planned|expected|next) $")
_OPERATION_FIELD = re.compile(
    r"(?i)\W*(?:procedures?|operations?|surgery|exam|study)(?: performed)?(?::|$)"
)
_OPERATION_HEADING = re.compile(r"(?i)(?:procedures?|operations?)(?: performed)?")
_AGE = re.compile(
    r"(?im)\b(?:(?=\d)(?<!\bh[ei][rs] )(?<!\bat )(?<!\bas a )(?<!when he was )(?<!when she was )"
    r"(\d\d?)(?:[- ]?(?:years?|yrs?)[- ]old| ?y\.?/?o\b|(?<=^\d\d) ?(?-i:[MF])\b)"
    r"|(?:age: ?|(?:s?he|patient) is (?:now )?(?=\d\d[.,]\s)"
    r"|(?:^an?|^this) (?:\w*man|lady) (?:aged |of (?=\d\d years)))(\d\d?)\b(?! ?(?:d|w|mo)))"
)
_INFANT_AGE = re.compile(
    r"(?i)\b(\d\d?)[- ](month|week|day)s?[- ]old (?:\w+ )?(?:boy|girl|infant|baby|neonate|\w*male)"
)
_ENTRY = re.compile(r"[*\]) ]*(?::| [-–—]\s|\t|(?<=\s)(?=[A-Z])|(?P<alone>(?=[\r\n])))")
_LINE_END, _PARAGRAPH_END = re.compile(r"[\r\n]|$"), re.compile(r"\n\s*\n|$")
_REACH = 40


class Frame:
    """Where a note names its admission, discharge, operation and birth: in fields, or as events."""

    def __init__(self, graph: NoteGraph) -> None:
        self._graph = graph
        self._fields: dict[str, Span] = {}
        self._events: dict[str, list[Span]] = defaultdict(list)
        for time in graph.times:
            reach = max(time.bounds[0] - _REACH, 0)
            may_be_field = time.earliest and _LABELLED.search(graph.text, reach, time.bounds[0])
            field = _FIELD.search(graph.text, reach, time.bounds[0]) if may_be_field else None
            is_field = field and _LABELLED.search(field[0])
            if field and is_field and not _FORMER.search(graph.text, reach, field.start()):
                self._fields.setdefault(OPERATION if field["test"] else str(field.lastgroup), time)
        for event in filter(_happened, graph.events):
            if name := self._landmark(event):
                self._events[name].append(event)

    def point(self, name: str, time: Span) -> Point | None:
        """The landmark that a time counts from: the latest with a day, else the last one named."""
        graph, events = self._graph, self._events[name]
        at = bisect.bisect(events, time.bounds[0], key=lambda it: it.bounds[0])
        told = events[max(at - _REACH, 0) : at]
        near = [it for it in events[at : at + 2] if graph.sentence(it) is graph.sentence(time)]
        days = {start(it): day for it in (*told, *near) if (day := self._day_of(it))}
        if (field := self._fields.get(name)) and field.earliest:
            days[start(field)] = field.earliest
        undated = (it for it in (*told[::-1], *events[at : at + 1]) if not self._is_vague(it))
        return max(days, key=days.__getitem__, default=next(map(start, undated), None))

    def point_of(self, event: Span, time: Span) -> Point | None:
        """The landmark that a bare word stands for, as in "a week after surgery"."""
        named = _LANDMARK.fullmatch(event.text or "")
        is_bare = named and (named.lastgroup != OPERATION or named["any"])
        if not (named and is_bare) or tense(event) == labels.AFTER:
            return None
        if self._day_of(event):
            return start(event)
        return BORN if named.lastgroup == BIRTH else self.point(str(named.lastgroup), time)

    def presentation(self) -> Evidence:
        """The header's admission, else the first encounter on the model's day 0, else the note."""
        past = (it for it in self._graph.events if tense(it) != labels.AFTER)
        index = [it for it in past if phase(it) == labels.INDEX]
        visits = [it for it in index if event_type(it) == "encounter"]
        first = self._fields.get(ADMISSION) or next(iter(visits or index), None)
        return same_day(PRESENTATION, start(first) if first else NOW)

    def landmarks(self) -> Iterator[Evidence]:
        """A field dates the events that name it, and an age dates the birth."""
        for name, time in self._fields.items():
            events = [it for it in self._events[name] if not self._graph.is_dated(it)]
            for event in events:
                if self._is_of_this_stay(event, name, events[0]):
                    yield same_day(start(time), start(event))
        if born := self._fields.get(BIRTH):
            yield same_day(start(born), BORN)
        elif age := _AGE.search(self._graph.text):
            yield _born(int(age[1] or age[2]), "year")
        elif age := _INFANT_AGE.search(self._graph.text):
            yield _born(int(age[1]), age[2].lower())

    def doubt_fields(self) -> None:
        """A header's date of discharge or of birth does not date all that follows it."""
        graph = self._graph
        for name, words in _SPOKEN_OF.items():
            field = self._fields.get(name)
            for event in (it for it in graph.events if field and graph.time_of(it) is field):
                sentence = graph.sentence(event)
                said = graph.text[sentence.start_char : sentence.end_char]
                if not words.search(said + (sentence.section or "")):
                    graph.doubt_time(event)

    def stay(self) -> Iterator[Evidence]:
        """A hospital course lies between the header's admission and its discharge."""
        admission, discharge = self._fields.get(ADMISSION), self._fields.get(DISCHARGE)
        visits = (it for it in self._graph.events if event_type(it) == "encounter")
        arrival = next(filter(None, map(step, visits)), 0)
        for event in filter(_happened, self._graph.events) if admission else ():
            if has_untold_start(self._graph, event):
                continue
            in_course = section_kind(self._graph.sentence(event).section) == "course"
            is_history = phase(event) == labels.EARLIER and step(event) < arrival
            if phase(event) in (labels.INDEX, labels.LATER) or (in_course and not is_history):
                yield Evidence([Gap(PRESENTATION, start(event))])
                if discharge:
                    yield Evidence([Gap(start(event), end(discharge))])

    def entries(self) -> Iterator[Evidence]:
        """A date that opens a line dates that line, or if it stands alone, the lines under it."""
        graph, text = self._graph, self._graph.text
        for time, following in zip(graph.times, [*graph.times[1:], None], strict=False):
            first, last = time.bounds
            opening = text[max(first - 8, 0) : first].rpartition("\n")[2]
            mark = _ENTRY.match(text, last)
            if not (time.earliest and mark and re.fullmatch(r"[\W\d]{0,6}", opening)):
                continue
            closing = _LINE_END if mark["alone"] is None else _PARAGRAPH_END
            stop = graph.sentence(following).start_char if following else len(text)
            found = closing.search(text, last, max(stop, graph.sentence(time).end_char))
            for event in graph.events_in(last, found.start() if found else last):
                lasts = tense(event) == labels.BEFORE_OVERLAP
                if _happened(event) and not (lasts or graph.is_dated(event)):
                    yield Evidence([Gap(start(time), start(event)), Gap(start(event), end(time))])

    def _day_of(self, event: Span) -> datetime.date | None:
        """Its stated day, unless that counts from a landmark itself."""
        time = self._graph.time_of(event)
        is_day = time and time.earliest == time.latest and not may_move(time)
        return time.earliest if time and is_day else None

    def _is_vague(self, event: Span) -> bool:
        """An operation "in 2010" is history, and no day counts from it."""
        time = self._graph.time_of(event)
        return time is not None and width(time) > 31

    def _landmark(self, event: Span) -> str | None:
        if self._in_operation_field(event):
            return OPERATION
        named = _LANDMARK.fullmatch(event.text or "")
        return named.lastgroup if named else None

    def _in_operation_field(self, event: Span) -> bool:
        sentence = self._graph.sentence(event)
        return event_type(event) in ("procedure", "test") and bool(
            _OPERATION_FIELD.match(self._graph.text, sentence.start_char, sentence.end_char)
            or _OPERATION_HEADING.fullmatch(sentence.section or "")
        )

    def _is_of_this_stay(self, event: Span, name: str, first: Span) -> bool:
        """Not an earlier stay's, and not a second operation, which has another name."""
        if self._in_operation_field(event):
            return True
        named = _LANDMARK.fullmatch(self._graph.text, *event.phrase_bounds)
        alike = (event.text or "").lower() == (first.text or "").lower()
        is_another = name == OPERATION and not (alike or (named and named["any"]))
        return not is_another and phase(event) != labels.EARLIER


def _born(age: int, unit: str) -> Evidence:
    days = (int((age + part) * UNIT_DAYS[unit]) for part in (0, 1, 0.5))
    return Evidence([Gap(BORN, PRESENTATION, *days)])


def _happened(event: Span) -> bool:
    denied = event.attributes.get("polarity") == "NEG"
    return not (denied or is_background(event) or tense(event) == labels.AFTER)
