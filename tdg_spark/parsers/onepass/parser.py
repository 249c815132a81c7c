"""Parsing with a one-pass model."""

import dataclasses
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.labels import DEPEND_ON, DOCTIME, Slot
from tdg_spark.core.limits import NOTE_CHARS, NOTE_SPANS
from tdg_spark.core.records import DOCTIME_ID, Edge, Note, Parse, Span
from tdg_spark.core.redaction import with_redacted_errors
from tdg_spark.parsers.batching import Batcher
from tdg_spark.parsers.devices import token_budget_for
from tdg_spark.parsers.interface import Parser
from tdg_spark.parsers.onepass.candidates import find_candidates
from tdg_spark.parsers.onepass.linking import GraphDecoder
from tdg_spark.parsers.onepass.scoring import end_vectors
from tdg_spark.parsers.onepass.shape import Inventory, Shape
from tdg_spark.parsers.onepass.slot_scores import NoteScorer, SlotScores
from tdg_spark.parsers.onepass.spans import make_spans
from tdg_spark.parsers.onepass.tagging import AnyNetwork, Tagged, Tagger
from tdg_spark.parsers.onepass.tags import Mention, given_mentions
from tdg_spark.parsers.onepass.windows import Array, NoteTokenizer, Words, cut_windows
from tdg_spark.timeline.note import build_parse
from tdg_spark.timeline.rules import Rules

_CHARS_PER_BUDGET_TOKEN = 16
"""Notes are gathered until they fill about 4 batches, so that windows of like size meet."""

_DOCTIME = Span(DOCTIME_ID, DOCTIME)
_Group = list[tuple[Note, Words]]


class _Scored(NamedTuple):
    """A note with no mentions, or too many, has no scores."""

    note: Note
    words: Words
    mentions: int
    scores: SlotScores | None


class OnePassParser(Parser):
    """Finds the events, times and graph of raw notes.

    The encoder and the heads run on the network's device, and decoding on the CPU: with `overlap`,
    while another thread feeds the device. With `joins_notes` the heads score many notes at once.
    On a CPU they do not, since a note's neighbours could change the last bit of a product.
    """

    def __init__(
        self, network: AnyNetwork, reader: NoteTokenizer, shape: Shape, inventory: Inventory
    ) -> None:
        self.network, self._reader, self.device = network, reader, network.device
        self.shape, self.inventory, self.rules = shape, inventory, Rules()
        self.overlap = self.joins_notes = self.device != "cpu"
        self._tagger = Tagger(network, reader, shape.window_tokens)
        self._backend = network.heads.backend
        self._batcher = Batcher(self._backend.out_of_memory)

    @with_redacted_errors
    def parse_many(
        self, notes: Iterable[Note], *, day_first: bool = False, token_budget: int | None = None
    ) -> Iterator[Parse]:
        """Parse a stream of notes in order. A batch holds at most `token_budget` padded tokens."""
        budget = token_budget or token_budget_for(self.device.partition(":")[0])
        groups = self._groups(notes, budget * _CHARS_PER_BUDGET_TOKEN)
        in_turn = (self._score_group(group, budget) for group in groups)
        for group in self._score_ahead(groups, budget) if self.overlap else in_turn:
            for scored in group:
                yield self._finish(scored, day_first)

    def link(self, document: Document, token_budget: int | None = None) -> Graph:
        """The graph over a document's own spans. Their attributes are not looked at."""
        return link_together([self], document)

    def shortlist(self, document: Document, size: int) -> dict[tuple[str, Slot], list[str | None]]:
        """The likeliest parents for each slot of a document's own spans. None is ROOT."""
        assert document.doctime is not None
        given, scores = self.score_given(document)
        ids, found = [None, *(span.span_id for span in (document.doctime, *given))], {}
        for slots, joint in GraphDecoder([scores], self.inventory).scores() if scores else ():
            rows = np.logaddexp.reduce(joint, axis=2)
            for child, parents, row in zip(slots.children, slots.parents, rows, strict=True):
                best = (at for at in np.argsort(-row)[:size] if np.isfinite(row[at]))
                found[ids[child], slots.slot] = [ids[parents[at]] for at in best]
        return found

    def score_given(self, document: Document) -> tuple[list[Span], SlotScores | None]:
        """A document's spans in the text, and if there are any, their scores."""
        words, given, mentions = given_mentions(document, self._reader)
        if not mentions:
            return given, None
        windows = cut_windows(0, words, self.shape.window_tokens)
        batches = (self._reader.collate([words], [window]) for window in windows)
        with self._backend.inference():
            vectors = self._backend.join([self.network.read(batch)[0] for batch in batches])
            return given, self._score([(words, mentions)], end_vectors(vectors, mentions))[0]

    def _score(self, notes: list[tuple[Words, list[Mention]]], ends: Array) -> list[SlotScores]:
        asked = [
            (it, find_candidates(words, it, self.shape, self.inventory)) for words, it in notes
        ]
        scorer = NoteScorer(self.network.heads, asked, ends)
        return scorer.scores(self.inventory, self.shape.temperature)

    def _groups(self, notes: Iterable[Note], size: int) -> Iterator[_Group]:
        """The notes, tokenised, in groups of about `size` characters."""
        group: _Group = []
        chars = 0
        for note in notes:
            NOTE_CHARS.check(len(note.text))
            group.append((note, self._reader.words(note.text)))
            chars += len(note.text) + 1
            if chars >= size:
                yield group
                group, chars = [], 0
        yield group

    def _score_ahead(self, groups: Iterator[_Group], budget: int) -> Iterator[list[_Scored]]:
        """Score each group while the caller finishes the one before and tokenises the next."""
        with ThreadPoolExecutor(1) as device:
            queued: deque[Future[list[_Scored]]] = deque()
            for group in groups:
                queued.append(device.submit(self._score_group, group, budget))
                if len(queued) > 1:
                    yield queued.popleft().result()
            yield from (each.result() for each in queued)

    def _score_group(self, group: _Group, budget: int) -> list[_Scored]:
        notes = [words for _, words in group]
        scores: dict[int, SlotScores] = {}

        def score(batch: list[Tagged]) -> None:
            its_ends = ends[np.concatenate([it.rows for it in batch])]
            found = self._score([(notes[it.note], it.mentions) for it in batch], its_ends)
            scores.update(zip((it.note for it in batch), found, strict=True))

        with self._backend.inference():
            tagged, ends = self._tagger.tag(notes, budget, self.rules)
            fit = [it for it in tagged if 0 < it.size <= NOTE_SPANS.most]
            self._batcher.run(fit, budget if self.joins_notes else 0, score)
        return [_Scored(*group[it.note], it.size, scores.get(it.note)) for it in tagged]

    def _finish(self, scored: _Scored, day_first: bool) -> Parse:
        note, words, mentions, scores = scored
        NOTE_SPANS.check(mentions)
        if not scores:
            return Parse(tuple(words.sentences), (), (), ())
        decoder = GraphDecoder([scores], self.inventory)
        spans = [_DOCTIME, *make_spans(words, scores, decoder.attributes)]
        edges = decoder.edges(spans)
        return build_parse(note, words.sentences, spans, edges, day_first, self.rules)


def link_together(parsers: Sequence[OnePassParser], document: Document) -> Graph:
    """The graph over a document's own spans, by the models' mean probabilities."""
    assert document.doctime is not None
    scored = [parser.score_given(document) for parser in parsers]
    edges = []
    if members := [scores for _, scores in scored if scores]:
        decoder = GraphDecoder(members, parsers[0].inventory)
        spans = (
            dataclasses.replace(span, attributes=predicted)
            for span, predicted in zip(scored[0][0], decoder.attributes, strict=True)
        )
        edges = decoder.edges([document.doctime, *spans])
    linked = {edge.child_id for edge in edges}
    unplaced = (span.span_id for span in document.spans if span.span_id not in linked)
    return Graph((*edges, *(Edge(span_id, "timex", None, DEPEND_ON) for span_id in unplaced)))
