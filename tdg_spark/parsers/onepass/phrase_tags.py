"""Clinical events' phrases and types as a tag on each word, and back.

The tags are outside, then begin and inside for each of CLINICAL_TYPES.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from tdg_spark.core.labels import CLINICAL_TYPES, EVENT, OTHER_TYPE
from tdg_spark.core.records import Span
from tdg_spark.parsers.onepass.stored import Floats
from tdg_spark.parsers.onepass.tags import KINDS, Mention, from_tags, words_at
from tdg_spark.parsers.onepass.windows import Ints, Words

PHRASE_TAGS = 1 + 2 * len(CLINICAL_TYPES)
_EVENT = KINDS.index(EVENT)
_JOINS = frozenset([*"/,+&(;:", "and", "or", "with", "plus"])
_NO_EDGE = frozenset(
    {*"/,&;:", "and", "or", "with", "then", "of", "in", "on", "to", "for", "the", "his", "her"}
)
"""Words with which no phrase starts or ends."""


def to_phrase_tags(spans: Sequence[Span], words: Words) -> Ints:
    tags = np.zeros(len(words.tokens), dtype=np.int64)
    for span in spans:
        if (name := span.attributes.get("event_type")) in CLINICAL_TYPES:
            first, last = words_at(words, *span.phrase_bounds)
            begin = 1 + 2 * CLINICAL_TYPES.index(str(name))
            tags[first : last + 1], tags[first] = begin + 1, begin
    return tags


def with_phrases(
    mentions: list[Mention],
    tags: Floats,
    phrase_tags: Floats,
    words: Words,
    offset: int = 0,
) -> list[Mention]:
    """Give each event in a phrase that phrase and its type. The other events are `other`.

    A phrase has one head, its likeliest. The tags start at the word `offset`.
    """
    sentence = words.sentence[offset : offset + len(tags)]
    begin, inside = phrase_tags[:, 1::2], phrase_tags[:, 2::2]
    untyped = np.stack([phrase_tags[:, 0], begin.sum(axis=1), inside.sum(axis=1)], axis=1)
    for time in (each for each in mentions if each.kind != _EVENT):
        untyped[time.first : time.last + 1] = 1, 0, 0
    by_type, as_head = begin + inside, tags[:, 1 + 2 * _EVENT] + tags[:, 2 + 2 * _EVENT]
    found = {each.first: each for each in mentions}
    firsts, lasts = [each.first for each in mentions], [each.last for each in mentions]
    for first, last, name in _phrases(from_tags(untyped, sentence), by_type, sentence, firsts):
        inner = mentions[bisect_left(lasts, first) : bisect_right(firsts, last)]
        heads = [found.pop(each.first, each) for each in inner]
        if not heads:
            word = first + int(as_head[first : last + 1].argmax())
            heads = [Mention(word, word, _EVENT, float(as_head[word]))]
        for start, end in _items(words, offset, heads, first, last):
            own = (each for each in heads if each.first <= end and start <= each.last)
            # Of heads that are about as sure, the last: the "DVT" of "LLE DVT".
            head = max(own, key=lambda it: (round(it.confidence, 1), it.first))
            found[head.first] = _typed(head, name, _trimmed(words, offset, head, start, end))
    kept = (found[first] for first in sorted(found))
    return [it if it.event_type or it.kind != _EVENT else _typed(it, OTHER_TYPE) for it in kept]


def _typed(mention: Mention, name: str, phrase: tuple[int, int] | None = None) -> Mention:
    first, last, kind, confidence, _, _, rule, timex_class = mention
    return Mention(first, last, kind, confidence, name, phrase, rule, timex_class)


def _trimmed(words: Words, offset: int, head: Mention, first: int, last: int) -> tuple[int, int]:
    """The phrase holds its head, and has no loose word at either end, as "radiation to" does."""
    while first < head.first and words.word(offset + first).lower() in _NO_EDGE:
        first += 1
    while last > head.last and words.word(offset + last).lower() in _NO_EDGE:
        last -= 1
    return min(first, head.first), max(last, head.last)


def _items(
    words: Words, offset: int, heads: list[Mention], first: int, last: int
) -> Iterator[tuple[int, int]]:
    """A phrase is cut where a word of listing stands between two heads, as in "5-FU/cisplatin"."""
    for head, following in pairwise(heads):
        for word in range(head.last + 1, following.first):
            if words.word(offset + word).lower() in _JOINS:
                yield first, word - 1
                first = word + 1
                break
    yield first, last


def _phrases(
    stretches: list[Mention], by_type: Floats, sentence: Ints, heads: list[int]
) -> list[tuple[int, int, str]]:
    """Each one's words and type. `heads` has the first word of each mention.

    Two that touch are one if they are procedures, as in "lap R colectomy", or if the first has no
    head, as in "stage III cancer".
    """
    phrases: list[tuple[int, int, str]] = []
    is_open = False
    bounds = np.array([(it.first, it.last + 1) for it in stretches], np.int64).ravel()
    # Every second sum is of a gap, or runs to the end.
    sums = np.add.reduceat(by_type, bounds[bounds < len(by_type)])[::2]
    for (first, last, *_), likeliest in zip(stretches, sums.argmax(axis=1).tolist(), strict=True):
        name = CLINICAL_TYPES[likeliest]
        touches = phrases and phrases[-1][1:] == (first - 1, name)
        if touches and is_open and sentence[first - 1] == sentence[first]:
            first = phrases.pop()[0]
        phrases.append((first, last, name))
        is_open = name == "procedure" or bisect_left(heads, first) == bisect_right(heads, last)
    return phrases
