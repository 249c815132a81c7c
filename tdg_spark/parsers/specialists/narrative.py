"""The narrative specialist's pairs and features: events of two sentences in a row. It is ours.

A case report chains its sentences with no cue word, and with any label, so that neither of the
paper's non-local specialists can make these links.
"""

from collections.abc import Iterator
from itertools import pairwise, product

from tdg_spark.parsers.specialists.features import Features, binned, named
from tdg_spark.parsers.specialists.reading import Extent, Reading
from tdg_spark.parsers.specialists.roles import paired, role

_FIRST, _LAST = 6, 2
"""Of a long sentence, only so many events at its start and at its end are candidates."""


def narrative_pairs(reading: Reading) -> Iterator[tuple[Extent, Extent]]:
    sentences = filter(None, (_events(reading, number) for number in reading.by_sentence))
    ends = (events[:_FIRST] + events[_FIRST:][-_LAST:] for events in sentences)
    for earlier, later in pairwise(ends):
        yield from product(earlier, later)


def narrative_features(reading: Reading, first: Extent, second: Extent) -> Features:
    one, two = role(reading, first), role(reading, second)
    found = [f"sentences apart={binned(second.sentence - first.sentence)}"]
    found.append(f"same stem={one['stem'] == two['stem']}")
    places = []
    for name, extent in (("E1", first), ("E2", second)):
        events = _events(reading, extent.sentence)
        places.append(binned(events.index(extent)))
        found.append(f"{name} is event {places[-1]}")
        found.append(f"{name} is event {places[-1]} of {binned(len(events))}")
        opening = reading.words[reading.sentence_starts[extent.sentence] : extent.stop]
        found += [f"{name}'s sentence opens={it}" for it in (opening[0].lower, opening[0].tag)]
        found += named(f"cue before {name}", (word.temporal for word in opening if word.temporal))
        for side, at in (("before", extent.first - 1), ("after", extent.stop)):
            beside = reading.words[at : at + 1]
            found += (f"{side} {name}={it}" for word in beside for it in (word.lower, word.tag))
    found.append(f"events {' and '.join(places)}")
    return {"roles": list(paired(one, two)), "discourse": found}


def _events(reading: Reading, sentence: int) -> list[Extent]:
    return [extent for extent in reading.by_sentence[sentence] if extent.is_event]
