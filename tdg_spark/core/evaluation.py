"""A corpus's scores from its documents' counts, with bootstrap intervals."""

import dataclasses
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from tdg_spark.core import labels
from tdg_spark.core.documents import Document
from tdg_spark.core.records import Edge
from tdg_spark.core.scores import Counts, add_up, score_document

_Statistic = Callable[[Sequence[Counts]], float]
_RESAMPLES, _SEED, _TAIL = 1000, 0, 25


def label_set(corpus: Sequence[Document]) -> dict[labels.Slot, frozenset[str]]:
    """The labels that a corpus can have in each slot."""
    source_format = corpus[0].source_format
    if source_format == "tdg":
        return {"timex": labels.NEWS_LABELS, "event": labels.I2B2_LABELS}
    used = {relation.label for document in corpus for relation in document.relations()}
    known = labels.THYME_LABELS if used <= labels.THYME_LABELS else labels.THYME_PLUS_LABELS
    return dict.fromkeys(
        ("timex", "event"), labels.I2B2_LABELS if source_format == "i2b2" else known
    )


def in_labels_of(known: Mapping[labels.Slot, frozenset[str]], edges: Iterable[Edge]) -> list[Edge]:
    """A parser's edges, said in the labels that a corpus has."""
    return [
        dataclasses.replace(edge, label=labels.coarsen(edge.label, known[edge.slot]))
        for edge in edges
    ]


def evaluate(gold: Sequence[Document], predicted: Mapping[str, Document]) -> dict[str, Any]:
    """The scores of docs/evaluation.md. A missing prediction counts as an empty one."""
    source_format = gold[0].source_format if gold else None
    convention = "news" if source_format == "tdg" else "clinical"
    closure = "i2b2_closure" if source_format == "i2b2" else "thyme_closure"
    counted = [
        score_document(each, predicted.get(each.doc_id) or each.with_graph((), ())) for each in gold
    ]
    totals = add_up(counted)

    def column(measure: str) -> list[Counts]:
        return [counts[measure] for counts in counted if measure in counts]

    def graph_scores(name: str) -> dict[str, tuple[list[Counts], _Statistic]]:
        return {
            "macro_f1": (column(name), _macro),
            "micro_f1": (column(name), _micro),
            "unlabelled_macro_f1": (column(f"{name}_unlabelled"), _macro),
            "unlabelled_micro_f1": (column(f"{name}_unlabelled"), _micro),
        }

    def breakdown(by: str) -> dict[str, dict[str, float]]:
        prefix = f"{convention} {by} "
        names = sorted(name for name in totals if name.startswith(prefix))
        return {name.removeprefix(prefix): _details(totals[name]) for name in names}

    measures = {"link": "link", "closure": closure, "event_span": "event", "time_span": "time"}
    headline = graph_scores(convention)
    headline |= {f"{name}_f1": (column(measure), _micro) for name, measure in measures.items()}
    headline["span_f1"] = ([counts["event"] + counts["time"] for counts in counted], _micro)
    details = ("event", "time", "doc_time_rel", "link", "thyme_closure", "i2b2_closure")
    return {
        "documents": len(gold),
        "documents_with_links": len(column("link")),
        "missing_documents": sum(each.doc_id not in predicted for each in gold),
        "unknown_documents": len(predicted.keys() - {each.doc_id for each in gold}),
        "convention": convention,
        **_values(headline),
        "intervals": {name: _interval(*measured) for name, measured in headline.items()},
        "conventions": {name: _values(graph_scores(name)) for name in ("news", "clinical")},
        "by_edge_type": breakdown("type"),
        "by_label": breakdown("label"),
        "details": {name: _details(totals[name]) for name in details if name in totals},
    }


def _macro(counts: Sequence[Counts]) -> float:
    return fmean(each.f1 for each in counts)


def _micro(counts: Sequence[Counts]) -> float:
    return sum(counts, Counts()).f1


def _values(measured: Mapping[str, tuple[list[Counts], _Statistic]]) -> dict[str, float | None]:
    """A score over no documents is None."""
    return {name: statistic(rows) if rows else None for name, (rows, statistic) in measured.items()}


def _interval(counts: list[Counts], statistic: _Statistic) -> tuple[float, float] | None:
    """The middle 95% of the score over documents drawn with replacement."""
    if not counts:
        return None
    draw = random.Random(_SEED)
    scores = sorted(statistic(draw.choices(counts, k=len(counts))) for _ in range(_RESAMPLES))
    return scores[_TAIL], scores[-_TAIL - 1]


def _details(counts: Counts) -> dict[str, float]:
    scores = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {"gold": counts.gold, "predicted": counts.predicted, **scores}
