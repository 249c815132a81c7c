"""One document's scores, as counts that add up across documents."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass

from tdg_spark.core.calibration import ScoredItem
from tdg_spark.core.closure import Closure, Statement, as_i2b2, constraints
from tdg_spark.core.documents import Document
from tdg_spark.core.labels import CLINICAL_TYPES, DOCTIME, EVENT, OTHER_TYPE
from tdg_spark.core.records import Edge, Parse, Span

_Items = dict[str, set[Hashable]]
_USUAL = {
    "negated": ("polarity", "POS"),
    "not_actual": ("modality", "ACTUAL"),
    "not_patient": ("experiencer", "PATIENT"),
}


@dataclass(frozen=True)
class Counts:
    """Gold and predicted items, and how many of each are matched. Under closure the two differ."""

    gold: int = 0
    predicted: int = 0
    found: int = 0
    correct: int = 0

    @classmethod
    def of(cls, gold: Set[Hashable], predicted: Set[Hashable]) -> "Counts":
        shared = len(gold & predicted)
        return cls(len(gold), len(predicted), shared, shared)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.gold + other.gold,
            self.predicted + other.predicted,
            self.found + other.found,
            self.correct + other.correct,
        )

    @property
    def precision(self) -> float:
        """1 when nothing is predicted."""
        return self.correct / self.predicted if self.predicted else 1.0

    @property
    def recall(self) -> float:
        """1 when there is nothing to find."""
        return self.found / self.gold if self.gold else 1.0

    @property
    def f1(self) -> float:
        """1 when both sides are empty, and 0 when only one is."""
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def score_document(gold: Document, predicted: Document) -> dict[str, Counts]:
    """Counts by measure. Spans match by exact offsets, and edges and links by their spans.

    A document whose links were not annotated has the measures of spans alone. What is predicted in
    a stretch that annotators skipped does not count.
    """
    sides = [_Side(gold), _Side(predicted, gold)]
    expected, actual = (side.items(gold.links_annotated) for side in sides)
    counts = {name: Counts.of(expected[name], actual[name]) for name in {**expected, **actual}}
    if any("event_type" in span.attributes for span in gold.spans):
        counts["typed"] = _typed(gold, predicted)
    if gold.links_annotated:
        one, two = (side.statements() for side in sides)
        counts["thyme_closure"] = _with_closure(one, two)
        counts["i2b2_closure"] = _with_closure(map(as_i2b2, one), map(as_i2b2, two))
    return counts


def add_up(documents: Iterable[Mapping[str, Counts]]) -> dict[str, Counts]:
    totals: dict[str, Counts] = defaultdict(Counts)
    for counts in documents:
        for name, each in counts.items():
            totals[name] += each
    return dict(totals)


def score(documents: Iterable[Document], parses: Iterable[Parse]) -> dict[str, Counts]:
    """End-to-end counts of spans, attributes, and each slot's edges other than to ROOT."""
    totals = add_up(
        score_document(gold, gold.with_graph(parse.spans, parse.edges))
        for gold, parse in zip(documents, parses, strict=True)
    )
    names = ("event", "time", "doc_time_rel", *_USUAL, "timex_edge", "event_edge")
    typed = {"typed": totals["typed"]} if "typed" in totals else {}
    return {name: totals.get(name, Counts()) for name in names} | typed


def confusion(gold: Iterable[Document], predicted: Iterable[Document]) -> Counter[tuple[str, str]]:
    """Each gold edge's label against the label predicted for it, both on the same spans."""
    counts: Counter[tuple[str, str]] = Counter()
    for expected, actual in zip(gold, predicted, strict=True):
        found = {(edge.child_id, edge.slot, edge.parent_id): edge.label for edge in actual.edges}
        counts.update(
            (edge.label, found.get((edge.child_id, edge.slot, edge.parent_id), "other parent"))
            for edge in (expected.edges if expected.links_annotated else ())
        )
    return counts


def correctness(gold: Document, predicted: Document) -> dict[str, list[ScoredItem]]:
    """The predicted spans and edges that have a confidence, each with whether it is right."""
    expected, actual = _Side(gold).claims(), _Side(predicted, gold).claims()
    return {
        name: [(it, claim in expected[name]) for claim, it in claims.items() if it is not None]
        for name, claims in actual.items()
        if name == "spans" or gold.links_annotated
    }


def _typed(gold: Document, predicted: Document) -> Counts:
    """Clinical events match one to one where their phrases overlap, and heads that do go first."""
    expected, actual = (
        sorted(
            (it for it in side.spans if it.attributes.get("event_type") in CLINICAL_TYPES),
            key=lambda span: span.phrase_bounds,
        )
        for side in (gold, predicted)
    )
    starts = [span.phrase_bounds[0] for span in actual]
    longest = max((it.phrase_bounds[1] - it.phrase_bounds[0] for it in actual), default=0)
    pairs = []
    for one, span in enumerate(expected):
        start, end = span.phrase_bounds
        for two in range(bisect.bisect(starts, start - longest), bisect.bisect_left(starts, end)):
            if _overlap(span.phrase_bounds, actual[two].phrase_bounds):
                heads_meet = _overlap(span.bounds, actual[two].bounds)
                pairs.append((not heads_meet, span.bounds != actual[two].bounds, one, two))
    found, matched, right = set(), set(), 0
    for *_, one, two in sorted(pairs):
        if one not in found and two not in matched:
            found.add(one)
            matched.add(two)
            right += expected[one].attributes["event_type"] == actual[two].attributes["event_type"]
    counted = sum(
        at in matched or not any(_overlap(span.bounds, it) for it in gold.unannotated)
        for at, span in enumerate(actual)
    )
    return Counts(len(expected), counted, right, right)


def _overlap(one: tuple[int, int], two: tuple[int, int]) -> bool:
    return one[0] < two[1] and two[0] < one[1]


def _with_closure(gold: Iterable[Statement], predicted: Iterable[Statement]) -> Counts:
    expected, actual = (
        [statement for said, statement in {constraints(s): s for s in side}.items() if said]
        for side in (gold, predicted)
    )
    found = sum(map(Closure(actual).entails, expected))
    correct = sum(map(Closure(expected).entails, actual))
    return Counts(len(expected), len(actual), found, correct)


class _Side:
    """A document's annotations as sets of items that can be compared with another's."""

    def __init__(self, document: Document, gold: Document | None = None) -> None:
        """Whatever `gold` left unannotated is skipped."""
        self._document = document
        self._spans = {span.span_id: span for span in document.spans}
        self._skipped = {
            span.span_id
            for start, end in (gold.unannotated if gold else ())
            for span in document.spans
            if span.start_char is not None and start <= span.start_char < end
        }
        if gold and not gold.verbs_annotated:
            verbs = (it for it in document.spans if it.attributes.get("event_type") == OTHER_TYPE)
            self._skipped |= {span.span_id for span in verbs}
        self._relations = [
            each for each in document.relations() if not self._skipped & {each.source, each.target}
        ]

    def items(self, with_links: bool) -> _Items:
        items: _Items = defaultdict(set, event=set(), time=set())
        for span in self._document.spans:
            if span.span_id not in self._skipped and span.pieces and span.kind != DOCTIME:
                self._add_span(items, span)
        if with_links:
            self._add_edges(items)
            placed = (
                each._replace(source=self._place(each.source), target=self._place(each.target))
                for each in self._relations
            )
            items["link"] = {each.meaning() for each in placed}
        return items

    def claims(self) -> dict[str, dict[Hashable, float | None]]:
        """The confidence of each span and edge, but for DocTime, which is never in doubt."""
        scored = {
            key: span
            for key, span in self._spans.items()
            if key not in self._skipped and span.kind != DOCTIME
        }
        return {
            "spans": {self._place(key): span.confidence for key, span in scored.items()},
            "edges": {
                (self._ends(edge), edge.label): edge.confidence
                for edge in self._document.edges
                if edge.child_id in scored
            },
        }

    def statements(self) -> list[Statement]:
        """Links between stretches of text, as anaforatools sees them."""
        where = {key: span.pieces or key for key, span in self._spans.items()}
        return [(where[each.source], each.label, where[each.target]) for each in self._relations]

    def _add_span(self, items: _Items, span: Span) -> None:
        items["event" if span.kind == EVENT else "time"].add(span.pieces)
        if relation := span.attributes.get("doc_time_rel"):
            items["doc_time_rel"].add((span.pieces, relation))
        for name, (attribute, usual) in _USUAL.items():
            if span.attributes.get(attribute, usual) != usual:
                items[name].add(span.pieces)

    def _add_edges(self, items: _Items) -> None:
        for convention in ("news", "clinical"):
            items[convention], items[f"{convention}_unlabelled"] = set(), set()
        for edge in self._document.edges:
            if edge.child_id in self._skipped:
                continue
            pair = self._ends(edge)
            child = "event" if self._spans[edge.child_id].kind == EVENT else "timex"
            no_reference_event = child == "event" and edge.parent_id is None
            for convention in ("news",) if no_reference_event else ("news", "clinical"):
                items[convention].add((pair, edge.label))
                items[f"{convention}_unlabelled"].add(pair)
                items[f"{convention} type {child}-{edge.slot}"].add((pair, edge.label))
                items[f"{convention} label {edge.label}"].add(pair)
            if edge.parent_id is not None:
                items[f"{edge.slot}_edge"].add((pair, edge.label))

    def _ends(self, edge: Edge) -> tuple[str, str | None]:
        return self._place(edge.child_id), edge.parent_id and self._place(edge.parent_id)

    def _place(self, span_id: str) -> str:
        span = self._spans[span_id]
        if span is self._document.doctime:
            return DOCTIME
        return f"{span.kind == EVENT} {span.pieces or span_id}"
