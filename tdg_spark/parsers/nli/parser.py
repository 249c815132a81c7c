"""Parsing by entailment: every allowed parent and label is a hypothesis, and the likeliest wins."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, starmap
from typing import NamedTuple

import torch
from transformers import PreTrainedModel

from tdg_spark.core import decoding
from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.labels import DEPEND_ON, Slot
from tdg_spark.core.records import Edge
from tdg_spark.parsers.batching import Batcher
from tdg_spark.parsers.devices import avoid_cudnn_attention, token_budget_for
from tdg_spark.parsers.interface import Shortlister
from tdg_spark.parsers.nli.candidates import OpenSlot, open_slots
from tdg_spark.parsers.nli.encoding import Encoded, PairEncoder
from tdg_spark.parsers.nli.settings import PairScheme
from tdg_spark.parsers.nli.verbaliser import Premise, Verbaliser

_PAIRS_AT_ONCE = 4096
_DIGITS = 4


class _Choice(NamedTuple):
    """A parent with its best label. `score` is the log probability of entailment, if asked."""

    parent_id: str | None
    label: str
    score: float | None


class _Pair(NamedTuple):
    row: int
    encoded: Encoded

    @property
    def size(self) -> int:
        return len(self.encoded["input_ids"])


class NliParser:
    """Links given spans. With a `shortlister`, only the parents that it names are scored."""

    def __init__(
        self,
        model: PreTrainedModel,
        encoder: PairEncoder,
        scheme: PairScheme,
        entailment: int,
        shortlister: Shortlister | None = None,
        acyclic: bool = True,
    ) -> None:
        self._model, self._encoder, self._scheme = model, encoder, scheme
        self._entailment, self._shortlister, self._acyclic = entailment, shortlister, acyclic
        self._batcher = Batcher((torch.OutOfMemoryError,))

    def link(self, document: Document, token_budget: int | None = None) -> Graph:
        shortlist: Mapping[tuple[str, Slot], Sequence[str | None]] | None = None
        if self._shortlister:
            shortlist = self._shortlister(document)
        slots = list(open_slots(document, self._scheme, shortlist))
        scores = self.score(self.pairs(document, slots), token_budget)
        choices = [self._choices(slot, scores) for slot in slots]
        edges = [
            Edge(slot.child.span_id, slot.slot, pick.parent_id, pick.label, _confidence(pick))
            for slot, pick in zip(slots, self._decode(slots, choices), strict=True)
        ]
        linked = {edge.child_id for edge in edges}
        unplaced = (span.span_id for span in document.spans if span.span_id not in linked)
        return Graph((*(Edge(each, "timex", None, DEPEND_ON) for each in unplaced), *edges))

    def pairs(self, document: Document, slots: list[OpenSlot]) -> Iterator[tuple[Premise, str]]:
        """Every premise and hypothesis that these slots need."""
        settings = self._scheme.settings
        words = Verbaliser(document.note, settings.templates, settings.premises)
        for child, slot, candidates in filter(self._is_scored, slots):
            for parent, labels in candidates:
                premise = words.premise(child, parent, slot)
                yield from ((premise, words.hypothesis(child, parent, each)) for each in labels)

    def score(
        self, pairs: Iterator[tuple[Premise, str]], token_budget: int | None = None
    ) -> Iterator[float]:
        """Each pair's log probability of entailment, in order. Pairs of like size share a batch."""
        budget = token_budget or token_budget_for(self._model.device.type)
        while chunk := list(islice(pairs, _PAIRS_AT_ONCE)):
            encoded = self._encoder.encode([each[0] for each in chunk], [each[1] for each in chunk])
            scores: dict[int, float] = {}
            numbered = list(starmap(_Pair, enumerate(encoded)))
            self._batcher.run(numbered, budget, partial(self._score_into, scores))
            yield from (scores[row] for row in range(len(chunk)))

    @torch.inference_mode()
    def _score_into(self, scores: dict[int, float], batch: list[_Pair]) -> None:
        inputs = self._encoder.collate([pair.encoded for pair in batch])
        with avoid_cudnn_attention():
            logits = self._model(**{k: v.to(self._model.device) for k, v in inputs.items()}).logits
        found = logits.float().log_softmax(dim=1)[:, self._entailment].tolist()
        scores.update(zip((pair.row for pair in batch), found, strict=True))

    def _is_scored(self, slot: OpenSlot) -> bool:
        options = sum(len(candidate.labels) for candidate in slot.candidates)
        return options > 1 or self._scheme.settings.forced_slots

    def _choices(self, slot: OpenSlot, scores: Iterator[float]) -> list[_Choice]:
        if not self._is_scored(slot):
            return [_Choice(slot.candidates[0].parent_id, slot.candidates[0].labels[0], None)]
        choices = []
        for candidate in slot.candidates:
            score, label = max((next(scores), label) for label in candidate.labels)
            choices.append(_Choice(candidate.parent_id, label, score))
        return choices

    def _decode(self, slots: list[OpenSlot], choices: list[list[_Choice]]) -> list[_Choice]:
        if not self._acyclic:
            return [max(row, key=lambda choice: choice.score or 0) for row in choices]
        row_of: dict[tuple[str | None, Slot], int] = {
            (slot.child.span_id, slot.slot): row for row, slot in enumerate(slots)
        }
        options = [
            [
                decoding.Option(row_of.get((parent_id, slot.slot), decoding.ROOT), score or 0)
                for parent_id, _, score in row
            ]
            for slot, row in zip(slots, choices, strict=True)
        ]
        return [row[pick] for row, pick in zip(choices, decoding.decode(options), strict=True)]


def _confidence(choice: _Choice) -> float | None:
    return None if choice.score is None else round(math.exp(choice.score), _DIGITS)
