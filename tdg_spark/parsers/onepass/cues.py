"""What a reader sees at a glance and an encoder's window does not: where a span stands.

Each cue is a few small whole numbers about a mention, or about a child and a candidate parent.
Stored models rest on their order and meaning, so add new cues and leave these as they are.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from tdg_spark.parsers.onepass.shape import Cue
from tdg_spark.parsers.onepass.tags import Mention
from tdg_spark.parsers.onepass.windows import LINE_END, Ints, Words

_QUOTATION = re.compile(r"``[^`]{0,1000}?''|“[^“”]{0,1000}”|\"[^\"]{0,1000}\"")
_CONNECTIVES = (
    (",",),
    ("and", "but", "or"),
    ("to",),
    ("after", "since", "following"),
    ("before", "until"),
    ("when", "while", "as", "during"),
    ("that", "which", "who"),
)
_PUNCTUATION = ((";",), ("(", "["), (")", "]"))
_JOINERS = (*_CONNECTIVES, *_PUNCTUATION)
_JOINER_OF = {word: number for number, kind in enumerate(_JOINERS) for word in kind}
_STEM_CHARS, _MOST_BETWEEN, _NOWHERE = 5, 3, 10**6
COLUMNS: dict[Cue, tuple[int, int]] = {
    "position": (7, 0),
    "paragraphs": (2, 1),
    "quotations": (1, 1),
    "connectives": (0, 1 + len(_CONNECTIVES)),
    "punctuation": (1, 1 + len(_PUNCTUATION)),
    "repeats": (2, 2),
}
"""How many numbers each cue gives for a mention, and for a pair."""


class Cues:
    """The chosen cues of one note's mentions, of which there is at least one."""

    def __init__(self, words: Words, mentions: Sequence[Mention], chosen: Iterable[Cue]) -> None:
        self._words, self._chosen = words, tuple(chosen)
        self.first, self.kinds = np.array([(it.first, it.kind) for it in mentions], np.int64).T
        self.sentence = words.sentence[self.first]

    @property
    def stems(self) -> Ints:
        """A number for each mention, shared by those that start with the same letters."""
        return self._vocabulary[0]

    def of_mentions(self) -> list[Ints]:
        """Columns of [mentions]."""
        makers: dict[Cue, Callable[[], list[Ints]]] = {
            "position": self._position,
            "paragraphs": lambda: [
                self._words.opens_paragraph[self.sentence].astype(np.int64),
                self._around(self._paragraph, self.kinds == 0)[0],
            ],
            "quotations": lambda: [np.sign(self._quotation)],
            "punctuation": lambda: [self._around(self._line, self.kinds == 0)[0]],
            "repeats": lambda: [np.arange(len(it)) - it for it in self._repeats],
        }
        return [column for cue in self._chosen if cue in makers for column in makers[cue]()]

    def of_pairs(self, child: Ints, parents: Ints) -> list[Ints]:
        """Columns of [n, k], for mentions numbered [n, 1] and [n, k]."""
        makers: dict[Cue, Callable[[], list[Ints]]] = {
            "paragraphs": lambda: [self._paragraph[parents] - self._paragraph[child]],
            "quotations": lambda: [self._shared_quotation(child, parents)],
            "connectives": lambda: [
                (self.stems[parents] == self.stems[child]).astype(np.int64),
                *self._between(child, parents, slice(len(_CONNECTIVES))),
            ],
            "punctuation": lambda: [
                self._line[parents] - self._line[child],
                *self._between(child, parents, slice(len(_CONNECTIVES), None)),
            ],
            "repeats": lambda: [parents - it[child] for it in self._repeats],
        }
        return [column for cue in self._chosen if cue in makers for column in makers[cue]()]

    def _position(self) -> list[Ints]:
        is_event = self.kinds == 0
        return [
            *self._around(self.sentence, is_event),
            np.add(*self._around(self.sentence, ~is_event)),
            self.sentence,
            self.first - np.searchsorted(self._words.sentence, self.sentence),
            np.where(is_event, is_event.cumsum(), (~is_event).cumsum()) - 1,
            np.diff(self.sentence, prepend=self.sentence[0]),
        ]

    @staticmethod
    def _around(group: Ints, counted: np.ndarray) -> tuple[Ints, Ints]:
        """How many counted mentions precede and follow each one, within its group."""
        total = np.append(0, counted.cumsum())
        start, stop = np.searchsorted(group, group), np.searchsorted(group, group, side="right")
        return total[:-1] - total[start], total[stop] - total[1:]

    def _shared_quotation(self, child: Ints, parents: Ints) -> Ints:
        ours, theirs = self._quotation[child], self._quotation[parents]
        return np.sign(theirs) + 2 * np.sign(ours) + ((ours == theirs) & (ours > 0))

    def _between(self, child: Ints, parents: Ints, joiners: slice) -> Ints:
        """[joiners, n, k]: how many of each lie between two mentions that share a sentence."""
        seen = self._vocabulary[1][joiners]
        rows, columns = np.nonzero(self.sentence[parents] == self.sentence[child])
        counts = abs(seen[:, parents[rows, columns]] - seen[:, child[rows, 0]])
        between = np.full((len(seen), *parents.shape), -1)
        between[:, rows, columns] = np.minimum(counts, _MOST_BETWEEN)
        return between

    @cached_property
    def _repeats(self) -> tuple[Ints, Ints]:
        """Of the other mentions with each one's stem, the first, and the last one before it."""
        first, previous = np.full((2, len(self.stems)), -_NOWHERE)
        uses: dict[int, list[int]] = defaultdict(list)
        for at, stem in enumerate(self.stems.tolist()):
            uses[stem].append(at)
        for places in (it for it in uses.values() if len(it) > 1):
            first[places], first[places[0]] = places[0], places[1]
            previous[places[1:]] = places[:-1]
        return first, previous

    @cached_property
    def _line(self) -> Ints:
        ends = [it.start() for it in LINE_END.finditer(self._words.text)]
        return np.searchsorted(ends, self._words.start[self.first])

    @cached_property
    def _paragraph(self) -> Ints:
        return self._words.opens_paragraph.cumsum()[self.sentence]

    @cached_property
    def _quotation(self) -> Ints:
        """The number of the quotation that each mention lies in, or 0."""
        marks = [at for found in _QUOTATION.finditer(self._words.text) for at in found.span()]
        passed = np.searchsorted(marks, self._words.start[self.first], side="right")
        return passed * (passed % 2)

    @cached_property
    def _vocabulary(self) -> tuple[Ints, Ints]:
        """Each mention's first letters as a number, and [joiners, mentions] counts to it."""
        words = self._words
        bounds = zip(words.start.tolist(), words.end.tolist(), strict=True)
        spelt = [words.text[start:end].lower() for start, end in bounds]
        kinds = np.array([_JOINER_OF.get(word, -1) for word in spelt])
        found = kinds == np.arange(len(_JOINERS))[:, None]
        letters = [spelt[at][:_STEM_CHARS] for at in self.first.tolist()]
        numbers = {stem: number for number, stem in enumerate(letters)}
        stems = np.array([numbers[stem] for stem in letters])
        return stems, (found.cumsum(axis=1) - found)[:, self.first]
