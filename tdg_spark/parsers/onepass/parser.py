"""Parsing with a one-pass model."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from tdg_spark.core import decoding
from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.labels import DEPEND_ON, DOCTIME, INVERSE, Slot
from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Parse, Span
from tdg_spark.parsers.loading import Parser, token_budget_for
from tdg_spark.parsers.onepass.candidates import DOCTIME_NODE, FIRST_MENTION, Slots, find_slots
from tdg_spark.parsers.onepass.network import Network
from tdg_spark.parsers.onepass.settings import Inventory, Shape
from tdg_spark.parsers.onepass.tags import KINDS, Mention, from_tags, given_mentions
from tdg_spark.parsers.onepass.windows import Reader, Words, cut_batches, cut_windows
from tdg_spark.text.people import about_the_patient
from tdg_spark.text.timeline import build_parse

_CHARS_PER_BUDGET_TOKEN = 64
"""Notes are gathered until they fill about 16 batches, so that windows of like size meet."""

_DIGITS = 4


class OnePassParser(Parser):
    """Finds the events, times and graph of raw notes."""

    def __init__(
        self, network: Network, reader: Reader, shape: Shape, inventory: Inventory
    ) -> None:
        self._network, self._reader = network, reader
        self._shape, self._inventory = shape, inventory
        self.device = network.heads.roots.device

    def parse_many(
        self, notes: Iterable[Note], *, day_first: bool = False, token_budget: int | None = None
    ) -> Iterator[Parse]:
        """Parse a stream of notes in order. A batch holds at most `token_budget` padded tokens."""
        budget = token_budget or token_budget_for(self.device.type)
        group: list[Note] = []
        chars = 0
        for note in notes:
            group.append(note)
            chars += len(note.text) + 1
            if chars >= budget * _CHARS_PER_BUDGET_TOKEN:
                yield from self._parse_group(group, day_first, budget)
                group, chars = [], 0
        yield from self._parse_group(group, day_first, budget)

    @torch.inference_mode()
    def link(self, document: Document, token_budget: int | None = None) -> Graph:
        """The graph over a document's own spans. Their attributes are not looked at."""
        assert document.doctime is not None
        words, given, mentions = given_mentions(document, self._reader)
        edges = []
        if mentions:
            nodes = self._given_nodes(words, mentions)
            attributes, certainty = self._attributes(nodes[FIRST_MENTION:], mentions)
            spans = [
                dataclasses.replace(span, attributes=predicted)
                for span, predicted in zip(given, attributes, strict=True)
            ]
            edges = self._graph(words, mentions, nodes, [document.doctime, *spans], certainty)
        linked = {edge.child_id for edge in edges}
        unplaced = (span.span_id for span in document.spans if span.span_id not in linked)
        return Graph((*edges, *(Edge(span_id, "timex", None, DEPEND_ON) for span_id in unplaced)))

    @torch.inference_mode()
    def shortlist(self, document: Document, size: int) -> dict[tuple[str, Slot], list[str | None]]:
        """The likeliest parents for each slot of a document's own spans. None is ROOT."""
        assert document.doctime is not None
        words, given, mentions = given_mentions(document, self._reader)
        if not mentions:
            return {}
        nodes, found = self._given_nodes(words, mentions), {}
        ids = [None, *(span.span_id for span in (document.doctime, *given))]
        for slots in find_slots(words, mentions, self._shape, self._inventory):
            scores = self._network.heads.link_scores(nodes, slots).logsumexp(dim=2).cpu().numpy()
            for child, parents, row in zip(slots.children, slots.parents, scores, strict=True):
                best = (at for at in np.argsort(-row)[:size] if np.isfinite(row[at]))
                found[ids[child], slots.slot] = [ids[parents[at]] for at in best]
        return found

    def _given_nodes(self, words: Words, mentions: list[Mention]) -> Tensor:
        windows = cut_windows(0, words, self._shape.window_tokens)
        batches = (self._reader.collate([words], [window]) for window in windows)
        vectors = torch.cat([self._network(batch.to(self.device)) for batch in batches])
        return self._network.heads.nodes(self._network.heads.mention_vectors(vectors, mentions))

    @torch.inference_mode()
    def _parse_group(self, notes: list[Note], day_first: bool, budget: int) -> list[Parse]:
        words = [self._reader.words(note.text) for note in notes]
        return [
            self._parse_note(note, note_words, found, day_first)
            for note, note_words, found in zip(notes, words, self._tag(words, budget), strict=True)
        ]

    def _tag(self, notes: list[Words], budget: int) -> list[list[tuple[Mention, Tensor]]]:
        """Each note's mentions with their vectors. Other words' vectors die with their batch."""
        heads, limit = self._network.heads, self._shape.window_tokens
        windows = [each for i, words in enumerate(notes) for each in cut_windows(i, words, limit)]
        found: list[list[tuple[Mention, Tensor]]] = [[] for _ in notes]
        for batch in cut_batches(windows, budget):
            vectors = self._network(self._reader.collate(notes, batch).to(self.device))
            tags = heads.tagger(vectors).softmax(dim=1).cpu().numpy()
            in_batch, in_note, offset = [], [], 0
            for note, first, stop, _ in batch:
                sentence = notes[note].sentence[first:stop]
                for mention in from_tags(tags[offset : offset + stop - first], sentence):
                    in_batch.append(_moved(mention, offset))
                    in_note.append((note, _moved(mention, first)))
                offset += stop - first
            rows = heads.mention_vectors(vectors, in_batch)
            for (note, mention), row in zip(in_note, rows, strict=True):
                found[note].append((mention, row))
        return [sorted(pairs, key=lambda pair: pair[0].first) for pairs in found]

    def _parse_note(
        self, note: Note, words: Words, found: list[tuple[Mention, Tensor]], day_first: bool
    ) -> Parse:
        if not found:
            return Parse(tuple(words.sentences), (), (), ())
        mentions = [mention for mention, _ in found]
        nodes = self._network.heads.nodes(torch.stack([vector for _, vector in found]))
        attributes, certainty = self._attributes(nodes[FIRST_MENTION:], mentions)
        own = about_the_patient(note.text, words.sentences)
        for mention, predicted in zip(mentions, attributes, strict=True):
            if "experiencer" in predicted and words.sentence[mention.first] in own:
                predicted["experiencer"] = "PATIENT"
        spans = [Span(DOCTIME_ID, DOCTIME), *_spans(note.text, words, mentions, attributes)]
        edges = self._graph(words, mentions, nodes, spans, certainty)
        return build_parse(note, words.sentences, spans, edges, day_first)

    def _graph(
        self,
        words: Words,
        mentions: list[Mention],
        nodes: Tensor,
        spans: list[Span],
        certainty: list[float],
    ) -> list[Edge]:
        """Every slot's edge. `spans` is DocTime, then one for each mention."""
        edges = [Edge(spans[0].span_id, "timex", None, DEPEND_ON, 1.0)]
        for slots in find_slots(words, mentions, self._shape, self._inventory):
            edges += self._edges(nodes, slots, [None, *spans], certainty)
        return edges

    def _attributes(
        self, nodes: Tensor, mentions: list[Mention]
    ) -> tuple[list[dict[str, str]], list[float]]:
        """Each mention's attributes, and the probability of its DocTimeRel."""
        attributes: list[dict[str, str]] = [{} for _ in mentions]
        certainty = [1.0] * len(mentions)
        for kind, inventory in self._inventory.attributes.items():
            rows = [row for row, mention in enumerate(mentions) if KINDS[mention.kind] == kind]
            for name, values in inventory.items():
                head = self._network.heads.attributes[f"{kind} {name}"]
                best, picks = head(nodes[rows]).softmax(dim=1).max(dim=1)
                for row, probability, pick in zip(rows, best.tolist(), picks.tolist(), strict=True):
                    attributes[row][name] = values[pick]
                    if name == "doc_time_rel":
                        certainty[row] = probability
        return attributes, certainty

    def _edges(
        self, nodes: Tensor, slots: Slots, by_node: Sequence[Span | None], certainty: list[float]
    ) -> Iterator[Edge]:
        """Choose the likeliest parents that form no cycle, then the likeliest label for each."""
        scores = self._network.heads.link_scores(nodes, slots)
        joint = scores.flatten(1).log_softmax(dim=1).view_as(scores)
        marginal = joint.logsumexp(dim=2).cpu().numpy()
        best, label_picks = (tensor.cpu().numpy() for tensor in joint.max(dim=2))
        for row, pick in enumerate(_choose_parents(slots, marginal)):
            node, parent_node = slots.children[row], slots.parents[row, pick]
            child, parent = by_node[node], by_node[parent_node]
            assert child is not None
            label, confidence = self._inventory.labels[label_picks[row, pick]], best[row, pick]
            confidence = np.exp(confidence)
            if parent_node == DOCTIME_NODE and (relation := child.attributes.get("doc_time_rel")):
                label = INVERSE[relation]
                confidence = np.exp(marginal[row, pick]) * certainty[node - FIRST_MENTION]
            parent_id = parent.span_id if parent else None
            yield Edge(
                child.span_id, slots.slot, parent_id, label, round(float(confidence), _DIGITS)
            )


def _choose_parents(slots: Slots, scores: np.ndarray) -> list[int]:
    """A candidate's column for each slot. A parent that is no child here cannot close a cycle."""
    row_of = {node: row for row, node in enumerate(slots.children.tolist())}
    floor = scores[:, :FIRST_MENTION].max(axis=1, keepdims=True)
    columns = [np.flatnonzero(row).tolist() for row in scores >= floor]
    options = [
        [decoding.Option(row_of.get(parents[at], decoding.ROOT), row[at]) for at in kept]
        for kept, parents, row in zip(columns, slots.parents.tolist(), scores.tolist(), strict=True)
    ]
    return [kept[pick] for kept, pick in zip(columns, decoding.decode(options), strict=True)]


def _spans(
    text: str, words: Words, mentions: list[Mention], attributes: list[dict[str, str]]
) -> Iterator[Span]:
    counts = [0] * len(KINDS)
    for mention, its_attributes in zip(mentions, attributes, strict=True):
        counts[mention.kind] += 1
        kind = KINDS[mention.kind]
        start, end = int(words.start[mention.first]), int(words.end[mention.last])
        span_id = f"{kind[0].lower()}{counts[mention.kind]}"
        confidence = round(mention.confidence, _DIGITS)
        yield Span(span_id, kind, start, end, text[start:end], its_attributes, confidence)


def _moved(mention: Mention, by: int) -> Mention:
    return mention._replace(first=mention.first + by, last=mention.last + by)
