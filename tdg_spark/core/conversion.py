"""Pairwise TLINKs to a temporal dependency graph (Yao et al. 2023, section 2 and appendix A.1).

docs/corpora.md gives the rules, and says which are the paper's and which are ours.
"""

import dataclasses
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tdg_spark.core import labels
from tdg_spark.core.closure import Closure
from tdg_spark.core.documents import Document, Relation
from tdg_spark.core.labels import CONTAINS, DEPEND_ON, DOCTIME, EVENT, INVERSE, Slot
from tdg_spark.core.records import Edge, Link, Span
from tdg_spark.core.sets import DisjointSets

KEPT, REVERSED = "kept", "reversed"
NO_TIME = "none"
"""The reviewer's choice that hangs an event on DocTime."""

_PRIORITY = (
    labels.CONTAINS_SUBEVENT,
    CONTAINS,
    labels.NOTED_ON,
    labels.SIMULTANEOUS,
    labels.BEGINS_ON,
    labels.ENDS_ON,
    labels.BEFORE,
)
"""The more a label says, the sooner it is kept. An inverse follows its label; OVERLAP is last."""


class Operator(NamedTuple):
    """A SCATE operator on a timex. Its anchor is DocTime, an event or a timex of the document."""

    timex_id: str
    label: str
    anchor_id: str


class Ambiguity(NamedTuple):
    """An event that the paper leaves to a person. `candidates` read timex to event, ours first."""

    event_id: str
    candidates: list[Relation]


def convert(
    document: Document, operators: Sequence[Operator] = (), choices: Mapping[str, str] | None = None
) -> tuple[Document, list[Ambiguity]]:
    """Build the graph of a document that has a DOCTIME, and give every TLINK its outcome.

    `choices` maps an ambiguous event to the timex that a person chose, or to NO_TIME.
    """
    graph = _Graph(document)
    by_kind: dict[int, list[Relation]] = defaultdict(list)
    for relation in graph.one_link_a_pair(document.relations()):
        by_kind[graph.is_event(relation.source) + graph.is_event(relation.target)].append(relation)
    ambiguities = graph.link_events_to_times(by_kind[1], choices or {})
    graph.keep_anchors(edge for edge in document.edges if edge.origin == "anchor")
    graph.link_times(by_kind[0], operators)
    graph.link_events(by_kind[2])
    edges = tuple(graph.edges(document.links_annotated))
    tlinks = _with_outcomes(document, graph.outcomes, edges)
    return dataclasses.replace(document, edges=edges, tlinks=tlinks), ambiguities


def has_cycle(edges: Iterable[Edge]) -> bool:
    """Whether parents lead round in a circle. Each child has at most one parent a slot."""
    trees = DisjointSets[tuple[str, str]]()
    return not all(
        trees.attach((edge.slot, edge.child_id), (edge.slot, edge.parent_id))
        for edge in edges
        if edge.parent_id is not None
    )


class _Graph:
    """The slots filled so far, and the outcome of each link that has been considered."""

    def __init__(self, document: Document) -> None:
        assert document.doctime is not None
        self._doctime = document.doctime.span_id
        self._spans = {span.span_id: span for span in document.spans}
        self._filled: dict[tuple[str, Slot], Edge] = {}
        self._trees = DisjointSets[tuple[str, Slot]]()
        self.outcomes: dict[str, str] = {}

    def is_event(self, span_id: str) -> bool:
        return self._spans[span_id].kind == EVENT

    def one_link_a_pair(self, relations: list[Relation]) -> list[Relation]:
        first: dict[frozenset[str], Relation] = {}
        for relation in sorted(relations, key=self._rank):
            pair = frozenset((relation.source, relation.target))
            if len(pair) == 1:
                self.outcomes[relation.link.link_id] = "self-link"
            elif (held := first.setdefault(pair, relation)) is not relation:
                same = held.meaning() == relation.meaning()
                self.outcomes[relation.link.link_id] = "duplicate" if same else "other-label"
        return list(first.values())

    def link_events_to_times(
        self, relations: list[Relation], choices: Mapping[str, str]
    ) -> list[Ambiguity]:
        by_event = defaultdict(list)
        for relation in relations:
            downward = relation.reverse() if self.is_event(relation.source) else relation
            by_event[downward.target].append(downward)
        ambiguities = []
        for event_id in filter(by_event.__contains__, self._spans):
            candidates = sorted(by_event[event_id], key=self._rank)
            containers = [each for each in candidates if each.label == CONTAINS]
            if len(candidates) == 1:
                chosen, origin = candidates[0].source, "link"
            elif len(containers) == 1:
                chosen, origin = containers[0].source, "contains"
            else:
                ambiguities.append(Ambiguity(event_id, candidates))
                chosen, origin = candidates[0].source, "priority"
                if choices.get(event_id) in (NO_TIME, *(each.source for each in candidates)):
                    chosen, origin = choices[event_id], "review"
            if chosen == NO_TIME:
                self._filled[event_id, "timex"] = self._unlinked(self._spans[event_id], origin)
            for each in sorted(candidates, key=lambda each: each.source != chosen):
                self._offer(each, "timex", origin)
        return ambiguities

    def keep_anchors(self, anchors: Iterable[Edge]) -> None:
        """The edges that a file states for its times, less any that closes a cycle."""
        for edge in anchors:
            if edge.parent_id is None:
                self._filled[edge.child_id, edge.slot] = edge
            else:
                self._fill(edge)

    def link_times(self, relations: list[Relation], operators: Sequence[Operator]) -> None:
        for timex_id, label, anchor_id in operators:
            if self.is_event(anchor_id):
                container = self._filled.get((anchor_id, "timex"))
                if not (container and container.parent_id and container.label == CONTAINS):
                    continue
                anchor_id = container.parent_id
            if self._is_locatable(timex_id):
                self._fill(Edge(timex_id, "timex", anchor_id, label, origin="scate"))
        for relation in relations:
            self._offer(relation, "timex", "link")
        for relation in relations:
            if self.outcomes[relation.link.link_id] != KEPT and self._is_free(relation.source):
                self._offer(relation.reverse(), "timex", "link")

    def link_events(self, relations: list[Relation]) -> None:
        as_target = Counter(relation.target for relation in relations)
        links = as_target + Counter(relation.source for relation in relations)
        directed = [
            each.reverse() if as_target[each.target] > 1 and links[each.source] == 1 else each
            for each in relations
        ]
        for relation in sorted(directed, key=self._rank):
            self._offer(relation, "event", "link")

    def edges(self, links_annotated: bool) -> Iterable[Edge]:
        """Every slot. Where links were not annotated, "no reference event" is not known."""
        for span_id, span in self._spans.items():
            yield self._filled.get((span_id, "timex")) or self._unlinked(span)
            if span.kind == EVENT and links_annotated:
                root = Edge(span_id, "event", None, DEPEND_ON, origin="default")
                yield self._filled.get((span_id, "event"), root)

    def _offer(self, relation: Relation, slot: Slot, origin: str) -> None:
        parent, label, child, link = relation
        label = labels.OVERLAP if label == labels.SIMULTANEOUS else label
        if not self.is_event(child) and not self._is_locatable(child):
            outcome = "not-locatable"
        elif (child, slot) in self._filled:
            outcome = "other-parent"
        elif not self._fill(Edge(child, slot, parent, label, origin=origin)):
            outcome = "cycle"
        else:
            outcome = KEPT if parent == link.source_id else REVERSED
        self.outcomes[link.link_id] = outcome

    def _fill(self, edge: Edge) -> bool:
        assert edge.parent_id is not None
        key = (edge.child_id, edge.slot)
        if key in self._filled or not self._trees.attach(key, (edge.parent_id, edge.slot)):
            return False
        self._filled[key] = edge
        return True

    def _unlinked(self, span: Span, origin: str | None = None) -> Edge:
        if span.kind != EVENT:
            parent = self._doctime if self._is_locatable(span.span_id) else None
            return Edge(span.span_id, "timex", parent, DEPEND_ON, origin="default")
        label = INVERSE.get(span.attributes.get("doc_time_rel", ""))
        origin = origin or ("doc_time_rel" if label else "default")
        return Edge(span.span_id, "timex", self._doctime, label or DEPEND_ON, origin=origin)

    def _is_locatable(self, timex_id: str) -> bool:
        span = self._spans[timex_id]
        return span.kind != DOCTIME and span.attributes.get("class") not in labels.UNLOCATABLE

    def _is_free(self, timex_id: str) -> bool:
        return self._is_locatable(timex_id) and (timex_id, "timex") not in self._filled

    def _rank(self, relation: Relation) -> tuple[int, bool, float, str, str, str]:
        """Label priority, then distance; ids settle the rest, whatever the links' order."""
        source, label, target, link = relation
        plain = relation.forwards().label
        priority = _PRIORITY.index(plain) if plain in _PRIORITY else len(_PRIORITY)
        one, two = self._spans[source].start_char, self._spans[target].start_char
        distance = math.inf if one is None or two is None else abs(one - two)
        return priority, label.endswith("-INV"), distance, source, target, link.link_id


def _with_outcomes(
    document: Document, outcomes: Mapping[str, str], edges: Sequence[Edge]
) -> tuple[Link, ...]:
    relations = {each.link.link_id: each for each in document.relations()}
    held = {each.meaning() for key, each in relations.items() if outcomes[key] in (KEPT, REVERSED)}
    known = labels.THYME_LABELS - {labels.AFTER_OVERLAP}
    closure = Closure(
        (edge.parent_id, labels.coarsen(edge.label, known), edge.child_id) for edge in edges
    )
    tlinks = []
    for link in document.tlinks:
        relation, entailed = relations.get(link.link_id), None
        if relation is None:
            outcome = "dangling" if link.label in INVERSE else "unknown-label"
            entailed = False
        elif (outcome := outcomes[link.link_id]) not in (KEPT, REVERSED):
            follows = relation.meaning() in held or closure.entails(relation[:3])
            entailed = follows and outcome != "self-link"
        tlinks.append(dataclasses.replace(link, outcome=outcome, entailed=entailed))
    return tuple(tlinks)
