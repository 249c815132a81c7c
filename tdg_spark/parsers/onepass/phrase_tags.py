"""Clinical events' phrases and types as a tag on each word, and back.

The tags are outside, then begin and inside for each of CLINICAL_TYPES.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tdg_spark.core.labels import CLINICAL_TYPES, EVENT, OTHER_TYPE
from tdg_spark.core.records import Span
from tdg_spark.parsers.onepass.tags import KINDS, Mention, from_tags, words_at
from tdg_spark.parsers.onepass.windows import Ints, Words

PHRASE_TAGS = 1 + 2 * len(CLINICAL_TYPES)
_EVENT = KINDS.index(EVENT)
Probabilities = NDArray[np.float32]


def to_phrase_tags(spans: Sequence[Span], words: Words) -> Ints:
    tags = np.zeros(len(words.tokens), dtype=np.int64)
    for span in spans:
        if (name := span.attributes.get("event_type")) in CLINICAL_TYPES:
            first, last = words_at(words, *span.phrase_bounds)
            begin = 1 + 2 * CLINICAL_TYPES.index(str(name))
            tags[first : last + 1], tags[first] = begin + 1, begin
    return tags


def with_phrases(
    mentions: list[Mention], tags: Probabilities, phrase_tags: Probabilities, sentence: Ints
) -> list[Mention]:
    """Give each event in a phrase that phrase and its type. The other events are `other`.

    A phrase with several heads is cut after each, and one with none gets its likeliest.
    """
    begin, inside = phrase_tags[:, 1::2], phrase_tags[:, 2::2]
    untyped = np.stack([phrase_tags[:, 0], begin.sum(axis=1), inside.sum(axis=1)], axis=1)
    for time in (each for each in mentions if each.kind != _EVENT):
        untyped[time.first : time.last + 1] = 1, 0, 0
    by_type, as_head = begin + inside, tags[:, 1 + 2 * _EVENT] + tags[:, 2 + 2 * _EVENT]
    found = {
        each.first: each._replace(event_type=OTHER_TYPE) if each.kind == _EVENT else each
        for each in mentions
    }
    for first, last, *_ in from_tags(untyped, sentence):
        heads = [each for each in mentions if each.first <= last and first <= each.last]
        if not heads:
            word = first + int(as_head[first : last + 1].argmax())
            heads = [Mention(word, word, _EVENT, float(as_head[word]))]
        for head, phrase in _shares(heads, first, last):
            name = CLINICAL_TYPES[by_type[phrase[0] : phrase[1] + 1].sum(axis=0).argmax()]
            found[head.first] = head._replace(event_type=name, phrase=phrase)
    return [found[first] for first in sorted(found)]


def _shares(
    heads: list[Mention], first: int, last: int
) -> Iterator[tuple[Mention, tuple[int, int]]]:
    for head in heads:
        yield (
            head,
            (min(first, head.first), max(last, head.last) if head is heads[-1] else head.last),
        )
        first = head.last + 1
