"""A note as words, the words as windows that fit the encoder, and the windows as batches."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tdg_spark.core.records import Sentence
from tdg_spark.parsers.onepass.word_pieces import read_word_pieces
from tdg_spark.text.sections import SECTION_KINDS, section_kind
from tdg_spark.text.sentences import split_sentences
from tdg_spark.text.spacing import normalise_whitespace

Ints = NDArray[np.signedinteger[Any]]
Array: TypeAlias = Any
"""A numpy array or a torch tensor."""

_WORD = re.compile(r"[xX](?=\d)|(?:[^\W_]|[\u0300-\u036f]){1,32}|\S")
LINE_END = re.compile(r"\r\n?|\n")
_MAX_WORD_TOKENS = 24
"""A word of more pieces, which is never a real one, is read by its first and last."""

_SHAPES, _GAPS = 6, 4
_GLUED, _SPACED, _NEW_SENTENCE, _NEW_LINE = range(_GAPS)
LAYOUT_FEATURES = 1 + _SHAPES + _GAPS + len(SECTION_KINDS)
"""Case, what precedes the word and its section, all of which tokenising loses. 0 is for none."""


@dataclass(frozen=True)
class Words:
    """A note's words. `opens_paragraph` has a row a sentence, and the other arrays one a word."""

    text: str
    sentences: list[Sentence]
    opens_paragraph: NDArray[np.bool_]
    start: Ints
    end: Ints
    sentence: Ints
    layout: Ints
    tokens: list[tuple[int, ...]]

    def word(self, number: int) -> str:
        return self.text[self.start[number] : self.end[number]]


class Window(NamedTuple):
    """Words `first` up to `stop` of the note at position `note`. `size` counts its tokens."""

    note: int
    first: int
    stop: int
    size: int


class Batch(NamedTuple):
    """Padded windows. `first` and `last` index each word's end tokens in the flattened batch."""

    tokens: Array
    mask: Array
    layout: Array
    first: Array
    last: Array

    def to(self, device: object) -> "Batch":
        """As tensors on a torch device."""
        import torch

        return Batch(*(torch.as_tensor(array, device=str(device)) for array in self))

    def windows(self) -> Iterator["Batch"]:
        """Each window as a batch of its own, with no padding."""
        width = self.tokens.shape[1]
        for row, size in enumerate(self.mask.sum(1).tolist()):
            own, rows = self.first // width == row, (self.tokens, self.mask, self.layout)
            tokens, mask, layout = (array[row : row + 1, :size] for array in rows)
            yield Batch(tokens, mask, layout, self.first[own] % width, self.last[own] % width)


class NoteTokenizer:
    """Tokenises notes for one encoder."""

    def __init__(self, encoder: Path) -> None:
        self._backend, self._open, self._close, self.unknown = read_word_pieces(encoder)
        self._word = lru_cache(maxsize=200_000)(self._read_word)

    def words(self, text: str, sentences: list[Sentence] | None = None) -> Words:
        text = normalise_whitespace(text)
        sentences = sentences or split_sentences(text)
        found = [
            [it.span() for it in _WORD.finditer(text, s.start_char, s.end_char)] for s in sentences
        ]
        bounds = list(chain.from_iterable(found))
        start, end = np.fromiter(chain.from_iterable(bounds), np.int64).reshape(-1, 2).T.copy()
        sentence = np.repeat(np.arange(len(found)), np.fromiter(map(len, found), np.int64))
        gaps = _gaps(text, start, end, np.array([it.start_char for it in sentences])[sentence])
        read = list(map(self._word, [text[a:b] for a, b in bounds], (gaps != _GLUED).tolist()))
        tokens, shapes = [ids for ids, _ in read], np.array([it for _, it in read], np.int64)
        sections = np.array(
            [SECTION_KINDS.index(section_kind(it.section)) for it in sentences], np.int64
        )
        layout = 1 + np.stack(
            [shapes, _SHAPES + gaps, _SHAPES + _GAPS + sections[sentence]], axis=1
        )
        opens_paragraph = _after_blank_line(text, sentences)
        return Words(text, sentences, opens_paragraph, start, end, sentence, layout, tokens)

    def _read_word(self, word: str, spaced: bool) -> tuple[tuple[int, ...], int]:
        piece = " " * spaced + word.encode(errors="replace").decode()
        ids = self._backend.encode(piece, add_special_tokens=False).ids or [self.unknown]
        if len(ids) > _MAX_WORD_TOKENS:
            ids = [ids[0], ids[-1]]
        shapes = (word.islower(), word.istitle(), word.isupper(), word.isdigit(), word.isalnum())
        return tuple(ids), (*shapes, True).index(True)

    def collate(self, notes: Sequence[Words], windows: Sequence[Window]) -> Batch:
        width = max(window.size for window in windows)
        tokens = np.zeros((len(windows), width), dtype=np.int64)
        layout = np.zeros((len(windows), width, 3), dtype=np.int64)
        first, last = [], []
        for row, window in enumerate(windows):
            words = notes[window.note]
            pieces = words.tokens[window.first : window.stop]
            counts = np.array([len(ids) for ids in pieces])
            inner = (token for ids in pieces for token in ids)
            tokens[row, : window.size] = [self._open, *inner, self._close]
            features = words.layout[window.first : window.stop]
            layout[row, 1 : window.size - 1] = features.repeat(counts, axis=0)
            last.append(row * width + counts.cumsum())
            first.append(last[-1] - counts + 1)
        mask = np.arange(width) < np.array([[window.size] for window in windows])
        return Batch(tokens, mask, layout, np.concatenate(first), np.concatenate(last))


def _gaps(text: str, start: Ints, end: Ints, sentence_start: Ints) -> Ints:
    """What precedes each word."""
    previous = np.append(0, end)[:-1]
    gaps = np.where(start > previous, _SPACED, _GLUED)
    opening = start == sentence_start
    gaps[opening] = [
        _NEW_SENTENCE if low and not LINE_END.search(text, low, high) else _NEW_LINE
        for low, high in zip(previous[opening].tolist(), start[opening].tolist(), strict=True)
    ]
    return gaps


def _after_blank_line(text: str, sentences: Sequence[Sentence]) -> NDArray[np.bool_]:
    gaps = (LINE_END.findall(text, a.end_char, b.start_char) for a, b in pairwise(sentences))
    return np.array([True, *(len(ends) > 1 for ends in gaps)])[: len(sentences)]


def count_words(text: str, sentences: Sequence[Sentence]) -> int:
    return sum(len(_WORD.findall(text, each.start_char, each.end_char)) for each in sentences)


def cut_windows(note: int, words: Words, limit: int) -> Iterator[Window]:
    """Cover every word once, with as many whole sentences a window as fit in `limit` tokens."""
    before = [0, *accumulate(map(len, words.tokens))]
    gaps = (words.layout[:, 1] - 1 - _SHAPES).tolist()
    first, count = 0, len(gaps)
    while first < count:
        stop = max(bisect_right(before, before[first] + limit - 2) - 1, first + 1)
        if stop < count:
            cuts = range(stop, first, -1)
            stop = max(cuts, key=lambda word: min(gaps[word], _NEW_SENTENCE))
        yield Window(note, first, stop, before[stop] - before[first] + 2)
        first = stop
