"""A corpus's scores from its documents' counts, with bootstrap intervals."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from tdg_spark.core import labels
from tdg_spark.core.calibration import calibration
from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.errors import TdgError
from tdg_spark.core.scores import Counts, add_up, correctness, score_document

_Statistic = Callable[[Sequence[Counts]], float]
_Measured = tuple[list[Counts], _Statistic]
_RESAMPLES, _SEED, _TAIL = 1000, 0, 25
_CONFIDENT = ("spans", "edges")
_FEWEST_TO_COMPARE = 5
"""With fewer, the interval of a bootstrap is too narrow to trust."""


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


def in_labels_of(known: Mapping[labels.Slot, frozenset[str]], graph: Graph) -> Graph:
    """A parser's edges and links, said in the labels that a corpus has."""
    edges = (replace(it, label=labels.coarsen(it.label, known[it.slot])) for it in graph.edges)
    links = (
        replace(it, label=labels.coarsen(str(it.label), known["timex"])) for it in graph.tlinks
    )
    return graph._replace(edges=tuple(edges), tlinks=tuple(links))


def evaluate(gold: Sequence[Document], predicted: Mapping[str, Document]) -> dict[str, Any]:
    """The scores of docs/training.md. A missing prediction counts as an empty one."""
    counted = _Counted(gold, predicted)
    totals, headline = add_up(counted.documents), counted.headline()

    def breakdown(by: str) -> dict[str, dict[str, float]]:
        prefix = f"{counted.convention} {by} "
        names = sorted(name for name in totals if name.startswith(prefix))
        return {name.removeprefix(prefix): _details(totals[name]) for name in names}

    details = ("event", "time", "typed", "doc_time_rel", "link", "thyme_closure", "i2b2_closure")
    return {
        "documents": len(gold),
        "documents_with_links": len(counted.column("link")),
        "missing_documents": sum(each.doc_id not in predicted for each in gold),
        "unknown_documents": len(predicted.keys() - {each.doc_id for each in gold}),
        "convention": counted.convention,
        **_values(headline),
        "intervals": {name: _interval(*measured) for name, measured in headline.items()},
        "conventions": {name: _values(counted.of_graph(name)) for name in ("news", "clinical")},
        "by_edge_type": breakdown("type"),
        "by_label": breakdown("label"),
        "details": {name: _details(totals[name]) for name in details if name in totals},
        "calibration": _calibration(gold, predicted),
    }


def _calibration(gold: Sequence[Document], predicted: Mapping[str, Document]) -> dict[str, Any]:
    scored = [
        correctness(each, predicted[each.doc_id]) for each in gold if each.doc_id in predicted
    ]
    pooled = {name: [it for each in scored for it in each.get(name, ())] for name in _CONFIDENT}
    return {name: calibration(items) for name, items in pooled.items() if items}


class Comparison(NamedTuple):
    """`p_value` is the share of resamples in which the challenger does not lead."""

    documents: int
    champion_score: float
    challenger_score: float
    lead: float
    interval: tuple[float, float]
    p_value: float
    wins: bool


def paired_bootstrap(
    gold: Sequence[Document],
    champion: Sequence[Document],
    challenger: Sequence[Document],
    metric: str,
) -> Comparison:
    """Score both on the same resampled documents, so that a hard document is hard for both."""
    (old, statistic), (new, _) = (
        _Counted(gold, {each.doc_id: each for each in side}).headline()[metric]
        for side in (champion, challenger)
    )
    if len(old) < _FEWEST_TO_COMPARE:
        raise TdgError(
            f"A comparison needs {_FEWEST_TO_COMPARE} documents that {metric} can score; "
            f"this split has {len(old)}."
        )
    resampled = zip(_resampled(old, statistic), _resampled(new, statistic), strict=True)
    leads = [second - first for first, second in resampled]
    interval, before, after = _middle(leads), statistic(old), statistic(new)
    p_value = (1 + sum(lead <= 0 for lead in leads)) / (1 + len(leads))
    return Comparison(len(old), before, after, after - before, interval, p_value, interval[0] > 0)


class _Counted:
    """Each document's counts, by the conventions of its corpus."""

    def __init__(self, gold: Sequence[Document], predicted: Mapping[str, Document]) -> None:
        source_format = gold[0].source_format if gold else None
        self.convention = "news" if source_format == "tdg" else "clinical"
        self._closure = "i2b2_closure" if source_format == "i2b2" else "thyme_closure"
        self.documents = [
            score_document(each, predicted.get(each.doc_id) or each.with_graph((), ()))
            for each in gold
        ]

    def column(self, measure: str) -> list[Counts]:
        return [counts[measure] for counts in self.documents if measure in counts]

    def of_graph(self, convention: str) -> dict[str, _Measured]:
        return {
            "macro_f1": (self.column(convention), _macro),
            "micro_f1": (self.column(convention), _micro),
            "unlabelled_macro_f1": (self.column(f"{convention}_unlabelled"), _macro),
            "unlabelled_micro_f1": (self.column(f"{convention}_unlabelled"), _micro),
        }

    def headline(self) -> dict[str, _Measured]:
        pooled = {
            "link": "link",
            "closure": self._closure,
            "event_span": "event",
            "time_span": "time",
            "typed": "typed",
        }
        return {
            **self.of_graph(self.convention),
            **{f"{name}_f1": (self.column(measure), _micro) for name, measure in pooled.items()},
            "span_f1": ([counts["event"] + counts["time"] for counts in self.documents], _micro),
        }


def _macro(counts: Sequence[Counts]) -> float:
    return fmean(each.f1 for each in counts)


def _micro(counts: Sequence[Counts]) -> float:
    return sum(counts, Counts()).f1


def _values(measured: Mapping[str, _Measured]) -> dict[str, float | None]:
    """A score over no documents is None."""
    return {name: statistic(rows) if rows else None for name, (rows, statistic) in measured.items()}


def _interval(counts: list[Counts], statistic: _Statistic) -> tuple[float, float] | None:
    """The middle 95% of the score over documents drawn with replacement."""
    return _middle(_resampled(counts, statistic)) if counts else None


def _resampled(counts: list[Counts], statistic: _Statistic) -> list[float]:
    """Any two lists of one length are resampled at the same positions."""
    draw = random.Random(_SEED)
    return [statistic(draw.choices(counts, k=len(counts))) for _ in range(_RESAMPLES)]


def _middle(scores: list[float]) -> tuple[float, float]:
    ordered = sorted(scores)
    return ordered[_TAIL], ordered[-_TAIL - 1]


def _details(counts: Counts) -> dict[str, float]:
    scores = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {"gold": counts.gold, "predicted": counts.predicted, **scores}
