"""A gold document as the rows of `corpus/specialist_features`."""

from collections.abc import Iterator
from typing import NamedTuple

from tdg_spark.core import labels
from tdg_spark.core.closure import Closure, as_i2b2
from tdg_spark.core.labels import INVERSE
from tdg_spark.parsers.specialists import sectime
from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent
from tdg_spark.parsers.specialists.causal import cued_pairs
from tdg_spark.parsers.specialists.features import Features
from tdg_spark.parsers.specialists.local import local_features, local_pairs
from tdg_spark.parsers.specialists.narrative import narrative_features, narrative_pairs
from tdg_spark.parsers.specialists.overlap import overlap_features, overlap_pairs
from tdg_spark.parsers.specialists.settings import NONE

DOCTIME_TASK = "doctime"
"""The sectime specialist's classifier for DocTimeRel."""

RIGHT, WRONG, OTHER = "RIGHT", "WRONG", "OTHER"


class Example(NamedTuple):
    """`label` reads source to target. `reversed` says that the gold is written the other way."""

    specialist: str
    source_id: str
    target_id: str | None
    label: str
    reversed: bool
    features: Features


def examples(analysed: AnalysedDocument) -> Iterator[Example]:
    """Every candidate of every specialist. Structural features use the gold's nearer links."""
    gold = _Gold(analysed)
    decided: dict[tuple[int, int], str] = {}
    for first, second in local_pairs(analysed):
        label, flipped = gold.between(first, second)
        features = local_features(analysed, first, second, decided)
        yield Example("local", *_ids(first, second), label, flipped, features)
        if label != NONE:
            decided[first.rank, second.rank] = label
    yield from _sectime(analysed, gold)
    for first, second in overlap_pairs(analysed):
        label, flipped = gold.between(first, second)
        label = label if label in (labels.OVERLAP, labels.SIMULTANEOUS) else OTHER
        features = overlap_features(analysed, first, second)
        yield Example("overlap", *_ids(first, second), label, flipped, features)
    for first, second in narrative_pairs(analysed):
        features = narrative_features(analysed, first, second)
        yield Example("narrative", *_ids(first, second), *gold.between(first, second), features)
    for first, second, label, cue in cued_pairs(analysed):
        source, target = _ids(first, second)
        verdict = RIGHT if gold.closure.entails((source, label, target)) else WRONG
        yield Example("causal", source, target, verdict, False, {"cues": [cue]})


class _Gold:
    def __init__(self, analysed: AnalysedDocument) -> None:
        self.links: dict[tuple[str, str], tuple[str, bool]] = {}
        for source, label, target, _ in analysed.document.relations():
            source, target = analysed.same[source], analysed.same[target]
            self.links.setdefault((source, target), (label, False))
            self.links.setdefault((target, source), (INVERSE[label], True))
        stated = ((one, label, two) for (one, two), (label, _) in self.links.items())
        is_i2b2 = analysed.document.source_format == "i2b2"
        self.closure = Closure(map(as_i2b2, stated) if is_i2b2 else stated)

    def between(self, first: Extent, second: Extent) -> tuple[str, bool]:
        return self.links.get(_ids(first, second), (NONE, False))


def _sectime(analysed: AnalysedDocument, gold: _Gold) -> Iterator[Example]:
    document = analysed.document
    dates = sectime.stay_dates(analysed, by_heading=document.source_format == "i2b2")
    assert document.doctime is not None
    doctime = document.doctime.span_id
    on_doctime = {edge.child_id: edge.label for edge in document.edges if edge.parent_id == doctime}
    for event in (extent for extent in analysed.extents if extent.is_event):
        event_id = event.span.span_id
        if dates:
            name, date_id = _stay_class(event_id, dates, gold)
            features = sectime.sectime_features(analysed, event)
            yield Example("sectime", event_id, date_id, name, False, features)
            continue
        relation = event.span.attributes.get("doc_time_rel") or INVERSE.get(
            on_doctime.get(event_id, "")
        )
        if relation in INVERSE:
            features = sectime.doctime_features(analysed, event)
            yield Example(DOCTIME_TASK, event_id, doctime, relation, False, features)


def _stay_class(event_id: str, dates: dict[str, list[str]], gold: _Gold) -> tuple[str, str | None]:
    for name, (label, date) in sectime.CLASSES.items():
        for date_id in dates.get(date, ()):
            found, _ = gold.links.get((event_id, date_id), (NONE, False))
            if labels.coarsen(found, labels.I2B2_LABELS) == label:
                return name, date_id
    return sectime.EMPTY, None


def _ids(first: Extent, second: Extent) -> tuple[str, str]:
    return first.span.span_id, second.span.span_id
