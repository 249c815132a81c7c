"""The specialists' proposals as one set of links that agree, and as a graph."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from tdg_spark.core.closure import as_i2b2
from tdg_spark.core.consistency import ConsistentLinks
from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.labels import INVERSE
from tdg_spark.core.records import Link
from tdg_spark.parsers.specialists.examples import DOCTIME_TASK
from tdg_spark.parsers.specialists.linear import FeatureContribution

_DIGITS = 4


class _Explainer(Protocol):
    def __call__(self, count: int) -> list[FeatureContribution]: ...


class Proposal(NamedTuple):
    """A link that a specialist would make, and a way to ask for the features behind it."""

    source: str
    label: str
    target: str
    confidence: float
    specialist: str
    reasons: _Explainer

    def reverse(self) -> "Proposal":
        return self._replace(source=self.target, label=INVERSE[self.label], target=self.source)


def merge(proposals: Iterable[Proposal], is_i2b2: bool) -> list[Proposal]:
    """Keep one link a pair, and none that contradicts the more confident ones.

    For i2b2, OVERLAP is an equivalence. DocTimeRel is an attribute, and no link, so it is passed
    through: the timeline weighs it against the links.
    """
    kept, accepted, linked = [], ConsistentLinks(), set()
    for each in sorted(proposals, key=lambda each: -each.confidence):
        pair = frozenset((each.source, each.target))
        if each.specialist == DOCTIME_TASK:
            kept.append(each)
        elif pair not in linked and accepted.accept(as_i2b2(each[:3]) if is_i2b2 else each[:3]):
            linked.add(pair)
            kept.append(each)
    return kept


def as_graph(document: Document, kept: list[Proposal]) -> Graph:
    """The links, and the graph that the conversion of gold links makes of them."""
    relations = tuple((it.source, it.label) for it in kept if it.specialist == DOCTIME_TASK)
    pairs = (each for each in kept if each.specialist != DOCTIME_TASK)
    links = tuple(
        Link(f"TL{number}", source, target, label, confidence=round(sure, _DIGITS), specialist=by)
        for number, (source, label, target, sure, by, _) in enumerate(pairs)
    )
    dated = document.with_links(document.spans, Graph((), links, relations))
    converted, _ = convert(dataclasses.replace(dated, links_annotated=True))
    confidence: dict[frozenset[str | None], float] = {
        frozenset((it.source, it.target)): round(it.confidence, _DIGITS) for it in kept
    }
    edges = tuple(
        dataclasses.replace(e, confidence=confidence.get(frozenset((e.parent_id, e.child_id))))
        for e in converted.edges
    )
    return Graph(edges, links, relations)
