"""Scores, as counts that add up across documents."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass

from tdg_spark.core.labels import EVENT, TIMEX3
from tdg_spark.core.records import Document, Edge, Parse, Span


@dataclass(frozen=True)
class Counts:
    """How many items are in the gold, in the prediction, and in both."""

    gold: int = 0
    predicted: int = 0
    correct: int = 0

    @classmethod
    def of(cls, gold: Set[Hashable], predicted: Set[Hashable]) -> "Counts":
        return cls(len(gold), len(predicted), len(gold & predicted))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.gold + other.gold, self.predicted + other.predicted, self.correct + other.correct
        )

    @property
    def precision(self) -> float:
        """1 when nothing is predicted."""
        return self.correct / self.predicted if self.predicted else 1.0

    @property
    def recall(self) -> float:
        """1 when there is nothing to find."""
        return self.correct / self.gold if self.gold else 1.0

    @property
    def f1(self) -> float:
        """1 when both sides are empty."""
        total = self.gold + self.predicted
        return 2 * self.correct / total if total else 1.0


def score(documents: Iterable[Document], parses: Iterable[Parse]) -> dict[str, Counts]:
    """End-to-end counts. An item is correct only if its spans have the gold's exact offsets."""
    totals: dict[str, Counts] = defaultdict(Counts)
    for document, parse in zip(documents, parses, strict=True):
        gold = _items(document.spans, document.edges)
        for name, predicted in _items(parse.spans, parse.edges).items():
            totals[name] += Counts.of(gold[name], predicted)
    return dict(totals)


def _items(spans: Sequence[Span], edges: Sequence[Edge]) -> dict[str, Set[Hashable]]:
    events = [span for span in spans if span.kind == EVENT]
    place = {span.span_id: (span.kind, span.start_char, span.end_char) for span in spans}

    def marked(attribute: str, value: str) -> Set[Hashable]:
        return {span.bounds for span in events if span.attributes.get(attribute, value) != value}

    return {
        "event": {span.bounds for span in events},
        "time": {span.bounds for span in spans if span.kind == TIMEX3},
        "doc_time_rel": {(span.bounds, span.attributes.get("doc_time_rel")) for span in events},
        "negated": marked("polarity", "POS"),
        "not_actual": marked("modality", "ACTUAL"),
        "not_patient": marked("experiencer", "PATIENT"),
        **{
            f"{slot}_edge": {
                (place[edge.child_id], place[edge.parent_id], edge.label)
                for edge in edges
                if edge.slot == slot and edge.parent_id is not None
            }
            for slot in ("timex", "event")
        },
    }
