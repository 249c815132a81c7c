"""The narrative specialist's pairs and features: events of two sentences in a row. It is ours.

A case report chains its sentences with no cue word, and with any label, so that neither of the
paper's non-local specialists can make these links.
"""

from collections.abc import Iterator
from itertools import pairwise, product

from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent
from tdg_spark.parsers.specialists.features import Features, binned, named
from tdg_spark.parsers.specialists.roles import paired, role

_FIRST, _LAST = 6, 2
"""Of a long sentence, only so many events at its start and at its end are candidates."""


def narrative_pairs(analysed: AnalysedDocument) -> Iterator[tuple[Extent, Extent]]:
    sentences = analysed.events_by_sentence()
    ends = (events[:_FIRST] + events[_FIRST:][-_LAST:] for events in sentences)
    for earlier, later in pairwise(ends):
        yield from product(earlier, later)


def narrative_features(analysed: AnalysedDocument, first: Extent, second: Extent) -> Features:
    one, two = role(analysed, first), role(analysed, second)
    places = (binned(analysed.events_in(it.sentence).index(it)) for it in (first, second))
    between = analysed.document.note.text[first.span.bounds[1] : second.span.bounds[0]]
    found = [
        f"sentences apart={binned(second.sentence - first.sentence)}",
        f"extents apart={binned(second.rank - first.rank)}",
        f"same line={len(between.splitlines()) < 2}",
        f"same stem={one['stem'] == two['stem']}",
        f"events {' and '.join(places)}",
    ]
    for name, extent, its_role in (("E1", first, one), ("E2", second, two)):
        standing = [*_wording(analysed, extent), *_salience_features(analysed, extent, its_role)]
        found += (f"{name} {each}" for each in standing)
    return {"roles": list(paired(one, two)), "discourse": found}


def _wording(analysed: AnalysedDocument, event: Extent) -> Iterator[str]:
    """How the event's sentence opens, and the words on each side of the event."""
    opening = analysed.words[analysed.sentence_starts[event.sentence] : event.stop]
    yield from named("sentence opens", (opening[0].lower, opening[0].tag))
    yield from named("follows cue", (word.temporal for word in opening if word.temporal))
    for side, at in (("follows", event.first - 1), ("precedes", event.stop)):
        for word in analysed.words[at : at + 1]:
            yield from named(side, (word.lower, word.tag))


def _salience_features(
    analysed: AnalysedDocument, event: Extent, its_role: dict[str, str]
) -> Iterator[str]:
    """Signs that the event is the one which speaks for its sentence."""
    extents, events = analysed.by_sentence[event.sentence], analysed.events_in(event.sentence)
    path = analysed.ancestors(analysed.head(event))
    paths = [analysed.ancestors(analysed.head(each)) for each in events]
    number, at = binned(events.index(event)), extents.index(event)
    yield from (f"is event {number}", f"is event {number} of {binned(len(events))}")
    yield f"events under it={binned(sum(path[0] in each[1:] for each in paths))}"
    yield f"is under an event={any(each[0] in path[1:] for each in paths)}"
    yield f"depends on={analysed.words[path[:2][-1]].lower}"
    yield f"previous extent={' '.join(each.symbol for each in extents[:at][-1:])}"
    yield from (f"{name}={value}" for name, value in event.attributes.items())
    by_place = {
        "is nearest the root": len(path) == min(map(len, paths)),
        "next extent": " ".join(each.symbol for each in extents[at + 1 : at + 2]),
        "sentence has a time": len(extents) > len(events),
        "root": analysed.words[path[-1]].lower,
        **{
            name: its_role[name]
            for name in ("semantic type", "type", "tag", "relation of its list")
        },
    }
    yield from (f"{its_role['place']}, {name}={value}" for name, value in by_place.items())
