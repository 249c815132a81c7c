"""Finding notes' mentions with a network."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tdg_spark.core.limits import NOTE_SPANS
from tdg_spark.parsers.batching import Batcher
from tdg_spark.parsers.onepass.phrase_tags import with_phrases
from tdg_spark.parsers.onepass.plain_times import with_plain_times
from tdg_spark.parsers.onepass.scoring import end_vectors
from tdg_spark.parsers.onepass.slot_scores import AnyHeads
from tdg_spark.parsers.onepass.stored import Floats
from tdg_spark.parsers.onepass.tags import Mention, from_tags
from tdg_spark.parsers.onepass.windows import (
    Array,
    Batch,
    NoteTokenizer,
    Window,
    Words,
    cut_windows,
)
from tdg_spark.timeline.rules import Rules


class AnyNetwork(Protocol):
    """An encoder under its heads, in torch or in 8 bits."""

    @property
    def heads(self) -> AnyHeads: ...

    @property
    def device(self) -> str: ...

    def read(self, batch: Batch) -> tuple[Array, list[Floats]]:
        """The words' vectors, which stay on the device, and each tagger's probabilities."""


class Tagged(NamedTuple):
    """The mentions of the note at position `note`, in order, with their rows of end vectors."""

    note: int
    mentions: list[Mention]
    rows: list[int]

    @property
    def size(self) -> int:
        return len(self.mentions)


class Tagger:
    def __init__(self, network: AnyNetwork, reader: NoteTokenizer, window_tokens: int) -> None:
        self._network, self._reader, self._limit = network, reader, window_tokens
        self._batcher = Batcher(network.heads.backend.out_of_memory)

    def tag(self, notes: Sequence[Words], budget: int, rules: Rules) -> tuple[list[Tagged], Array]:
        """Each note's mentions, and all their end vectors. Other vectors die with their batch."""
        found: list[list[tuple[Mention, int]]] = [[] for _ in notes]
        ends: list[Array] = []

        def read(every: list[Window]) -> None:
            # A note that is over the limit will be refused, so the rest of it is not read.
            if batch := [it for it in every if len(found[it.note]) <= NOTE_SPANS.most]:
                mentions, its_ends = self._read(notes, batch, rules)
                for row, (note, mention) in enumerate(mentions, sum(map(len, ends))):
                    found[note].append((mention, row))
                ends.append(its_ends)

        windows = [
            it for at, words in enumerate(notes) for it in cut_windows(at, words, self._limit)
        ]
        self._batcher.run(windows, budget, read)
        tagged = []
        for note, pairs in enumerate(found):
            pairs.sort(key=lambda pair: pair[0].first)
            tagged.append(Tagged(note, [it for it, _ in pairs], [row for _, row in pairs]))
        return tagged, self._network.heads.backend.join(ends) if ends else None

    def _read(
        self, notes: Sequence[Words], batch: list[Window], rules: Rules
    ) -> tuple[list[tuple[int, Mention]], Array]:
        vectors, tags = self._network.read(self._reader.collate(notes, batch))
        in_batch, in_note, offset = [], [], 0
        for note, first, stop, _ in batch:
            own = [each[offset : offset + stop - first] for each in tags]
            for mention in _mentions(notes[note], first, rules, *own):
                in_batch.append((mention.first + offset, mention.last + offset))
                in_note.append((note, mention.moved(first)))
            offset += stop - first
        return in_note, end_vectors(vectors, in_batch)


def _mentions(
    words: Words, first: int, rules: Rules, tags: Floats, phrases: Floats | None = None
) -> list[Mention]:
    """Those of the window that starts at word `first`, counted from there."""
    mentions = from_tags(tags, words.sentence[first : first + len(tags)])
    mentions = with_plain_times(mentions, words, first, first + len(tags), rules)
    return mentions if phrases is None else with_phrases(mentions, tags, phrases, words, first)
