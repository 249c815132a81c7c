"""Linking with the specialists: each proposes links, and the most confident that agree are kept."""

import dataclasses
from collections.abc import Iterator, Mapping
from functools import partial

from tdg_spark.core import labels
from tdg_spark.core.documents import Document, Graph
from tdg_spark.parsers.specialists import sectime
from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent
from tdg_spark.parsers.specialists.causal import cued_pairs
from tdg_spark.parsers.specialists.examples import DOCTIME_TASK, OTHER, RIGHT
from tdg_spark.parsers.specialists.features import Features
from tdg_spark.parsers.specialists.linear import FeatureContribution, Linear
from tdg_spark.parsers.specialists.local import local_features, local_pairs
from tdg_spark.parsers.specialists.merging import Proposal, as_graph, merge
from tdg_spark.parsers.specialists.narrative import narrative_features, narrative_pairs
from tdg_spark.parsers.specialists.overlap import overlap_features, overlap_pairs
from tdg_spark.parsers.specialists.settings import NONE, Recipe
from tdg_spark.parsers.specialists.syntax import Pipeline
from tdg_spark.parsers.specialists.terms import Terms


@dataclasses.dataclass(frozen=True)
class SpecialistParser:
    """`classifiers` has one for each specialist that found examples to learn from.

    `is_i2b2` says that the training corpus was, so that OVERLAP is an equivalence.
    """

    classifiers: Mapping[str, Linear]
    recipe: Recipe
    pipeline: Pipeline
    terms: Terms
    is_i2b2: bool

    def link(self, document: Document, token_budget: int | None = None) -> Graph:
        return as_graph(document, self.explain(document))

    def explain(self, document: Document) -> list[Proposal]:
        """The links that are kept, most confident first."""
        analysed = AnalysedDocument(document, self.pipeline, self.terms)
        specialists = self.local, self.sectime, self.overlap, self.causal, self.narrative
        proposals = (each for propose in specialists for each in propose(analysed))
        return merge(proposals, self.is_i2b2)

    def local(self, analysed: AnalysedDocument) -> Iterator[Proposal]:
        decided: dict[tuple[int, int], str] = {}
        for first, second in local_pairs(analysed) if "local" in self.classifiers else ():
            features = local_features(analysed, first, second, decided)
            if found := self._best("local", first, second, features):
                decided[first.rank, second.rank] = found.label
                yield self._as_written(found)

    def overlap(self, analysed: AnalysedDocument) -> Iterator[Proposal]:
        for first, second in overlap_pairs(analysed) if "overlap" in self.classifiers else ():
            features = overlap_features(analysed, first, second)
            if found := self._best("overlap", first, second, features):
                yield self._as_written(found)

    def narrative(self, analysed: AnalysedDocument) -> Iterator[Proposal]:
        for first, second in narrative_pairs(analysed) if "narrative" in self.classifiers else ():
            if found := self._best(
                "narrative", first, second, narrative_features(analysed, first, second)
            ):
                yield self._as_written(found)

    def sectime(self, analysed: AnalysedDocument) -> Iterator[Proposal]:
        dates = sectime.stay_dates(analysed, by_heading=True)
        for event in (extent for extent in analysed.extents if extent.is_event):
            if dates and "sectime" in self.classifiers:
                yield from self._against_stay(analysed, event, dates)
            elif DOCTIME_TASK in self.classifiers:
                yield from self._against_doctime(analysed, event)

    def causal(self, analysed: AnalysedDocument) -> Iterator[Proposal]:
        """The rules' confidence is the share of their links that held in training."""
        if "causal" not in self.classifiers:
            return
        confidence = self.classifiers["causal"].probabilities({"cues": []})[RIGHT]
        for first, second, label, cue in cued_pairs(analysed):
            if confidence >= self.recipe.causal_threshold:
                ends = first.span.span_id, label, second.span.span_id
                found = Proposal(*ends, confidence, "causal", partial(_cue_as_reason, cue))
                yield found.reverse() if labels.is_backwards(label) else found

    def _best(
        self, specialist: str, first: Extent, second: Extent, features: Features
    ) -> Proposal | None:
        classifier = self.classifiers[specialist]
        odds = classifier.probabilities(features)
        linking = ((p, label) for label, p in odds.items() if label not in (NONE, OTHER))
        confidence, label = max(linking, default=(-1.0, NONE))
        if confidence < getattr(self.recipe, f"{specialist}_threshold"):
            return None
        reasons = partial(classifier.reasons, features, label)
        ends = first.span.span_id, label, second.span.span_id
        return Proposal(*ends, confidence, specialist, reasons)

    def _as_written(self, found: Proposal) -> Proposal:
        flipped = found.label in self.classifiers[found.specialist].reversed
        return found.reverse() if flipped else found

    def _against_stay(
        self, analysed: AnalysedDocument, event: Extent, dates: Mapping[str, list[str]]
    ) -> Iterator[Proposal]:
        classifier, features = (
            self.classifiers["sectime"],
            sectime.sectime_features(analysed, event),
        )
        confidence, name = max((p, name) for name, p in classifier.probabilities(features).items())
        label, date = sectime.CLASSES.get(name, (NONE, sectime.EMPTY))
        if date in dates:
            reasons = partial(classifier.reasons, features, name)
            yield Proposal(
                event.span.span_id, label, dates[date][0], confidence, "sectime", reasons
            )

    def _against_doctime(self, analysed: AnalysedDocument, event: Extent) -> Iterator[Proposal]:
        assert analysed.document.doctime is not None
        classifier = self.classifiers[DOCTIME_TASK]
        features = sectime.doctime_features(analysed, event)
        confidence, label = max((p, name) for name, p in classifier.probabilities(features).items())
        ends = event.span.span_id, label, analysed.document.doctime.span_id
        yield Proposal(
            *ends, confidence, DOCTIME_TASK, partial(classifier.reasons, features, label)
        )


def _cue_as_reason(cue: str, count: int) -> list[FeatureContribution]:
    return [FeatureContribution("cues", cue, 1.0)][:count]
