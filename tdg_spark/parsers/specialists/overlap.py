"""The non-local overlap specialist's pairs and features: events of two sentences (Table A2)."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypeVar

from rapidfuzz.distance import Levenshtein

from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent, Word
from tdg_spark.parsers.specialists.features import Features, binned, named, ngrams, word_shape

T = TypeVar("T")
_NEIGHBOURS, _NAMESAKES, _KEYS = 4, 3, 3
_READ_BETWEEN = 10
"""Of what lies between a far pair, so many words and extents are read at each end."""

_SIZES, _LONGEST_CROSSED = range(1, 6), 8


def overlap_pairs(analysed: AnalysedDocument) -> Iterator[tuple[Extent, Extent]]:
    """Blocking, so that an event has at most 13 candidates however long the note is.

    They are the last 4 events of earlier sentences, and for each of its last 3 content words, the
    last 3 earlier events that have a word with the same first six letters.
    """
    recent: deque[Extent] = deque(maxlen=_NEIGHBOURS)
    namesakes: dict[str, deque[Extent]] = defaultdict(lambda: deque(maxlen=_NAMESAKES))
    waiting: list[Extent] = []
    for event in (extent for extent in analysed.extents if extent.is_event):
        if waiting and waiting[0].sentence != event.sentence:
            for earlier in waiting:
                recent.append(earlier)
                for key in _keys(analysed, earlier):
                    namesakes[key].append(earlier)
            waiting = []
        waiting.append(event)
        found = {*recent, *(each for key in _keys(analysed, event) for each in namesakes[key])}
        yield from ((earlier, event) for earlier in sorted(found, key=lambda each: each.rank))


def overlap_features(analysed: AnalysedDocument, first: Extent, second: Extent) -> Features:
    one, two = analysed.string(first), analysed.string(second)
    base = list(_base(analysed, first, second))
    strings = list(
        _matching(analysed, first)
        if one == two
        else _differing(*map(analysed.words_of, (first, second)))
    )
    conditions = (
        f"sentences apart={binned(second.sentence - first.sentence)}",
        f"match={one == two}",
        f"types={first.symbol} {second.symbol}",
    )
    copies = [f"{name} & {condition}" for condition in conditions for name in base + strings]
    return {"base": base, "strings": strings, "copies": copies}


def _keys(analysed: AnalysedDocument, event: Extent) -> list[str]:
    words = analysed.words_of(event)
    content = [word for word in words[:-1] if word.tag.startswith(("NN", "VB", "JJ"))]
    return list(dict.fromkeys(word.lower[:6] for word in [*content, words[-1]][-_KEYS:]))


def _base(analysed: AnalysedDocument, first: Extent, second: Extent) -> Iterator[str]:
    yield "bias"
    for name, extent in (("E1", first), ("E2", second)):
        yield from named(name, _described(extent))
        yield f"{name} length={binned(extent.stop - extent.first)}"
        yield f"{name} section={analysed.location(extent)}"
        before = analysed.words[max(extent.first - 2, 0) : extent.first]
        yield from _both_ways(f"before {name}", before)
        yield from _both_ways(f"after {name}", analysed.words[extent.stop : extent.stop + 2])
    yield f"sections={analysed.location(first)} {analysed.location(second)}"
    yield f"extents between={binned(second.rank - first.rank - 1)}"
    extents = _ends(analysed.extents, first.rank + 1, second.rank)
    yield from named("between", dict.fromkeys(it for each in extents for it in _described(each)))
    yield from dict.fromkeys(_both_ways("between", _ends(analysed.words, first.stop, second.first)))


def _matching(analysed: AnalysedDocument, event: Extent) -> Iterator[str]:
    string, shapes = analysed.string(event), [word_shape(w.text) for w in analysed.words_of(event)]
    yield f"string={string}"
    yield f"capitals={' '.join(shapes)}"
    for size in _SIZES:
        yield from (f"prefix={string[:size]}", f"suffix={string[-size:]}")
    yield from named("ngram", ngrams(string.split(), _SIZES))
    yield from named("ngram shape", ngrams(shapes, _SIZES))


def _differing(*events: list[Word]) -> Iterator[str]:
    words = [[word.lower for word in event] for event in events]
    yield f"edit distance={binned(Levenshtein.distance(words[0], words[1]))}"
    shapes = [[word_shape(word.text) for word in event] for event in events]
    for name, sides in (("cross", words), ("cross shape", shapes)):
        for left, right in product(*(ngrams(side[-_LONGEST_CROSSED:], _SIZES) for side in sides)):
            yield f"{name}={left} | {right}"


def _described(extent: Extent) -> list[str]:
    return [extent.symbol, *(f"{name} {value}" for name, value in extent.attributes.items())]


def _both_ways(place: str, words: Sequence[Word]) -> Iterator[str]:
    for word in words:
        yield from (f"{place}={word.lower}", f"{place} shape={word_shape(word.text)}")


def _ends(items: list[T], first: int, stop: int) -> list[T]:
    middle = min(first + _READ_BETWEEN, stop)
    return items[first:middle] + items[max(stop - _READ_BETWEEN, middle) : stop]
