"""A graph that rules can edit without emptying a slot or closing a cycle."""

import bisect
import dataclasses
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise

from tdg_spark.core import labels
from tdg_spark.core.labels import DEPEND_ON, EVENT, INVERSE, Kind, Slot
from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Sentence, Span
from tdg_spark.text.sections import section_kind
from tdg_spark.text.times.calendar_dates import MONTH_NAME
from tdg_spark.text.times.periods import SEASONS

RULE_CONFIDENCE = 0.8
"""Of what a rule makes. It ranks evidence, and is not a measured probability."""

LINK_FLOOR = 0.35
"""The confidence under which an edge between two events carries no dates."""

_MAX_DEPTH = 100
_CLAUSE_BREAK = re.compile(r"[,;•]|\b(?:and|but|then|who|which|while)\b", re.I)
_PLACED = re.compile(
    rf"\d|day|night|morning|noon|evening|week|month|year|hour|minute|tomorrow|tmrw|yest"
    rf"|\b(?:{MONTH_NAME}|{'|'.join(SEASONS)}|[ap]m|mon|tue|wed|thu|fri|sat|sun)\b",
    re.I,
)
_ONE_DAY = re.compile(
    rf"(?<!\d)\d\d?[/.-]\d\d?(?!\d)|\b(?:{MONTH_NAME})\.?\s+\d\d?(?!\d)|day$|days ago"
    rf"|(?<!\d)\d\d?(?:st|nd|rd|th)?[\s-]*(?:of\s)?(?:{MONTH_NAME})",
    re.I,
)


def is_unlikely(edge: Edge) -> bool:
    """Whether an edge between events is too doubtful to carry dates. No confidence is sure."""
    return edge.slot == "event" and edge.confidence is not None and edge.confidence < LINK_FLOOR


@dataclass(eq=False, slots=True)
class Node:
    """An event or a time."""

    span: Span
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.span.text or ""

    @property
    def tense(self) -> str | None:
        """An event's DocTimeRel."""
        return self.span.attributes.get("doc_time_rel")

    @property
    def is_date(self) -> bool:
        """Whether a time names a place in the calendar, unlike "daily" or "recently"."""
        placed = self.span.attributes.get("class", "DATE") in ("DATE", "TIME")
        return placed and bool(_PLACED.search(self.words))

    @property
    def is_day(self) -> bool:
        """Whether a time names one day."""
        return bool(_ONE_DAY.search(self.words))


@dataclass(eq=False)
class Passage:
    """A sentence or a clause, with its spans in order."""

    text: str
    start: int
    end: int
    section: str | None
    events: list[Node] = field(default_factory=list)
    times: list[Node] = field(default_factory=list)

    @property
    def section_kind(self) -> str:
        return section_kind(self.section)

    @cached_property
    def dates(self) -> list[Node]:
        return [time for time in self.times if time.is_date]

    @cached_property
    def clauses(self) -> list["Passage"]:
        """The parts between commas and conjunctions."""
        breaks = (each.end() for each in _CLAUSE_BREAK.finditer(self.text, self.start, self.end))
        cuts = [at for at in breaks if not any(t.start < at < t.end for t in self.times)]
        return [self.part(start, end) for start, end in pairwise([self.start, *cuts, self.end])]

    def part(self, start: int, end: int) -> "Passage":
        events = [node for node in self.events if start <= node.start < end]
        times = [node for node in self.times if start <= node.start < end]
        return Passage(self.text, start, end, self.section, events, times)

    def holds(self, node: Node | None) -> bool:
        return node is not None and self.start <= node.start < self.end

    def find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self.text, self.start, self.end)


class Draft:
    """A note's graph, open to correction."""

    def __init__(
        self,
        note: Note,
        sentences: Sequence[Sentence],
        spans: Sequence[Span],
        edges: Sequence[Edge],
    ) -> None:
        self.note, self.text, self.sentences = note, note.text, sentences
        self._doctime = next(span for span in spans if span.span_id == DOCTIME_ID)
        self._nodes = {s.span_id: Node(s, *s.bounds) for s in spans if s is not self._doctime}
        self._edges = {(edge.child_id, edge.slot): edge for edge in edges}
        self._numbers = count(len(spans))
        self._taken = set(self._nodes)

    def nodes(self) -> list[Node]:
        return sorted(self._nodes.values(), key=lambda node: node.start)

    def passages(self) -> list[Passage]:
        """The sentences, with the spans that they now hold."""
        found = [Passage(self.text, s.start_char, s.end_char, s.section) for s in self.sentences]
        starts = [passage.start for passage in found]
        for node in self.nodes():
            passage = found[bisect.bisect(starts, node.start) - 1]
            (passage.events if node.span.kind == EVENT else passage.times).append(node)
        return found

    def sentence_at(self, offset: int) -> Sentence:
        at = bisect.bisect(self.sentences, offset, key=lambda sentence: sentence.start_char)
        return self.sentences[at - 1]

    def section_of(self, node: Node) -> str | None:
        return self.sentence_at(node.start).section

    def edge(self, child: Node, slot: Slot) -> Edge:
        return self._edges[child.span.span_id, slot]

    def parent(self, child: Node, slot: Slot) -> Node | None:
        """None is ROOT or DocTime."""
        edge = self._edges.get((child.span.span_id, slot))
        return self._nodes.get(edge.parent_id or "") if edge else None

    def likely_parent(self, event: Node) -> Node | None:
        """The event that this one takes dates from."""
        return None if is_unlikely(self.edge(event, "event")) else self.parent(event, "event")

    def link(self, child: Node, parent: Node, label: str) -> None:
        """Fill the slot that takes this kind of parent, unless that could close a cycle."""
        slot: Slot = "event" if parent.span.kind == EVENT else "timex"
        above: Node | None = parent
        for _ in range(_MAX_DEPTH):
            if above is None:
                self._fill(child, slot, parent.span.span_id, label)
            if above is None or above is child:
                return
            above = self.parent(above, slot)

    def count_from(self, time: Node, anchor: Node) -> None:
        """Give a time its anchor. A length that counts from something is a date."""
        if time.span.attributes.get("class") == "DURATION":
            self.mark(time, **{"class": "DATE"})
        self.link(time, anchor, DEPEND_ON)

    def unlink(self, child: Node, slot: Slot) -> None:
        """Hang a span on DocTime or ROOT, as if the text said no more."""
        if slot == "event" or child.span.attributes.get("class") in labels.UNLOCATABLE:
            self._fill(child, slot, None, DEPEND_ON)
        else:
            event_label = INVERSE[child.tense or labels.OVERLAP]
            label = event_label if child.span.kind == EVENT else DEPEND_ON
            self._fill(child, slot, DOCTIME_ID, label)

    def mark(self, node: Node, **attributes: str) -> None:
        """Set attributes. An edge from DocTime follows its event's DocTimeRel."""
        tense = node.tense
        merged = {**node.span.attributes, **attributes}
        node.span = dataclasses.replace(node.span, attributes=merged)
        if node.tense != tense and self.parent(node, "timex") is None:
            self.unlink(node, "timex")

    def add(self, kind: Kind, start: int, end: int, attributes: dict[str, str]) -> Node:
        names = (f"{kind[0].lower()}{number}" for number in self._numbers)
        name = next(name for name in names if name not in self._taken)
        span = Span(name, kind, start, end, self.text[start:end], attributes, RULE_CONFIDENCE)
        node = self._nodes[name] = Node(span, start, end)
        for slot in _slots(node):
            self.unlink(node, slot)
        return node

    def resize(self, node: Node, start: int, end: int) -> None:
        node.start, node.end = start, end
        words = self.text[start:end]
        node.span = dataclasses.replace(node.span, start_char=start, end_char=end, text=words)

    def remove(self, node: Node) -> None:
        """Its children count as unlinked from now on."""
        del self._nodes[node.span.span_id]
        for slot in _slots(node):
            self._edges.pop((node.span.span_id, slot), None)

    def finish(self) -> tuple[list[Span], list[Edge]]:
        for edge in list(self._edges.values()):
            if edge.parent_id in self._taken and edge.parent_id not in self._nodes:
                self.unlink(self._nodes[edge.child_id], edge.slot)
        return [self._doctime, *(node.span for node in self.nodes())], list(self._edges.values())

    def _fill(self, child: Node, slot: Slot, parent_id: str | None, label: str) -> None:
        key = child.span.span_id, slot
        old = self._edges.get(key)
        if old is None or (old.parent_id, old.label) != (parent_id, label) or is_unlikely(old):
            self._edges[key] = Edge(*key, parent_id, label, RULE_CONFIDENCE)


def _slots(node: Node) -> Iterator[Slot]:
    yield "timex"
    if node.span.kind == EVENT:
        yield "event"
