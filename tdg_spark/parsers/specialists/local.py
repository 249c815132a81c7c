"""The local specialist's pairs and features: two extents in one sentence (appendix, Table A1)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent, Item, Word
from tdg_spark.parsers.specialists.features import Features, binned, named, ngrams
from tdg_spark.parsers.specialists.roles import paired, role

Decided = Mapping[tuple[int, int], str]
"""The labels of the nearer pairs that have a link, by their extents' ranks."""

_FURTHEST = 12
"""A pair is at most so many extents apart."""

_WINDOW, _SHORT_SEQUENCE, _SHORT_PATH, _LOOK_AROUND = 4, 6, 5, 60
_CONJUNCTIONS = {",", "and", "or", "nor", "&", "/", "+", "and/or", "plus"}


class Context(NamedTuple):
    """The hybrid items around a pair, in the text's order, with coordinations skipped."""

    before_first: list[Item]
    after_first: list[Item]
    between: list[Item]
    before_second: list[Item]
    after_second: list[Item]


def local_pairs(analysed: AnalysedDocument) -> Iterator[tuple[Extent, Extent]]:
    """Each sentence's pairs in the text's order, nearest first."""
    for extents in analysed.by_sentence.values():
        for gap in range(1, min(len(extents), _FURTHEST + 1)):
            yield from zip(extents, extents[gap:], strict=False)


def local_features(
    analysed: AnalysedDocument, first: Extent, second: Extent, decided: Decided
) -> Features:
    around = context(analysed, first, second)
    literal = analysed.items[first.item + 1 : second.item]
    kinds, types = f"{first.ctype} {second.ctype}", f"{first.symbol} {second.symbol}"
    words = [[word.lower for word in analysed.words_of(each)] for each in (first, second)]
    tags = [[word.tag for word in analysed.words_of(each)] for each in (first, second)]
    joined = not _skip_coordinates([*literal, second])
    return {
        "ngrams": [*_hybrid(around, first, second, words, _word), *_attributes(first, second)],
        "sequences": _sequences([_word(item) for item in around.between], first, second),
        "counts": _counts(literal, kinds),
        "order": [f"first={first.ctype}", f"order={kinds}", f"order={types}"],
        "conjunctions": ["joined", f"joined {kinds}", f"joined {types}"] if joined else [],
        "pos": [
            *_hybrid(around, first, second, tags, _tag),
            *_sequences([_tag(item) for item in around.between], first, second),
        ],
        "dependency": _dependency(analysed, first, second, kinds),
        "lexicon": _lexicon(analysed, around, first, second, kinds),
        "semantic": _semantic(analysed, around, first, second),
        "structural": _structural(first.rank, second.rank, decided),
        "roles": _roles(analysed, first, second),
    }


def context(analysed: AnalysedDocument, first: Extent, second: Extent) -> Context:
    def beside(extent: Extent, step: int) -> list[Item]:
        at = extent.item
        near = analysed.items[max(at - _LOOK_AROUND, 0) : at][::-1]
        near = analysed.items[at + 1 : at + 1 + _LOOK_AROUND] if step > 0 else near
        own = list(takewhile(lambda item: item.sentence == extent.sentence, near))
        return _skip_coordinates(own)[:_WINDOW][::step]

    between = _skip_coordinates(analysed.items[first.item + 1 : second.item + 1])[:-1]
    between = _skip_coordinates(between[::-1])[::-1]
    return Context(
        beside(first, -1), beside(first, 1), between, beside(second, -1), beside(second, 1)
    )


def _skip_coordinates(items: list[Item]) -> list[Item]:
    """Drop the conjunctions and extents with which a run starts, up to the last such extent."""
    skipped, after_conjunction = 0, False
    for position, item in enumerate(items, 1):
        if isinstance(item, Word) and item.lower in _CONJUNCTIONS:
            after_conjunction = True
        elif isinstance(item, Extent) and after_conjunction:
            skipped, after_conjunction = position, False
        else:
            break
    return items[skipped:]


def _word(item: Item) -> str:
    return item.symbol if isinstance(item, Extent) else item.lower


def _tag(item: Item) -> str:
    return item.symbol if isinstance(item, Extent) else item.tag


def _hybrid(
    around: Context,
    first: Extent,
    second: Extent,
    within: list[list[str]],
    show: Callable[[Item], str],
) -> Iterator[str]:
    shown = [[show(item) for item in items] for items in around]
    yield from named("between", ngrams(shown[2], (1, 2)))
    sides = (
        ("E1", first, shown[0], shown[1], within[0]),
        ("E2", second, shown[3], shown[4], within[1]),
    )
    for name, extent, before, after, own in sides:
        yield from named(f"before {name}", before)
        yield from named(f"after {name}", after)
        yield from named(f"bigram before {name}", ngrams([*before, extent.symbol], (2,)))
        yield from named(f"bigram after {name}", ngrams([extent.symbol, *after], (2,)))
        yield from named(f"within {name}", ngrams(own, (1, 2)))
    yield f"heads={within[0][-1]} {within[1][-1]}"


def _attributes(first: Extent, second: Extent) -> Iterator[str]:
    one, two = first.attributes, second.attributes
    for name in sorted(one | two):
        yield f"{name}={one.get(name)} {two.get(name)}"


def _sequences(between: list[str], first: Extent, second: Extent) -> list[str]:
    sequence = " ".join(between)
    if len(between) >= _SHORT_SEQUENCE:
        return [f"sequence={sequence}"]
    ends = (first.ctype, second.ctype), (first.symbol, second.symbol)
    return [f"sequence={sequence}", *(f"sequence={one} {sequence} {two}" for one, two in ends)]


def _counts(between: Sequence[Item], kinds: str) -> list[str]:
    words = [item for item in between if isinstance(item, Word)]
    extents = [item for item in between if isinstance(item, Extent)]
    marks = sum(not word.text[0].isalnum() for word in words)
    counts = {
        "words": len(words) - marks,
        "punctuation": marks,
        "extents": len(extents),
        "times": sum(not extent.is_event for extent in extents),
    }
    plain = [f"{name} between={binned(count)}" for name, count in counts.items()]
    return [*plain, *(f"{each} {kinds}" for each in plain)]


def _dependency(analysed: AnalysedDocument, first: Extent, second: Extent, kinds: str) -> list[str]:
    """The path between the two heads, through their lowest common ancestor."""
    rising, falling = (analysed.ancestors(analysed.head(extent)) for extent in (first, second))
    words = analysed.words
    found = [f"E1 is={words[rising[0]].relation}", f"E2 is={words[falling[0]].relation}"]
    for name, path in (("E1", rising), ("E2", falling)):
        found += named(f"{name} depends on", (words[at].lower for at in path[1:2]))
    if (top := next((at for at in rising if at in falling), None)) is None:
        return [*found, "no path"]
    rising, falling = rising[: rising.index(top)], falling[: falling.index(top)][::-1]
    steps = [f"{words[at].relation}↑" for at in rising] + [
        f"{words[at].relation}↓" for at in falling
    ]
    inner = [words[at] for at in [*rising, top, *falling][1:-1]]
    shape = f"path up {binned(len(rising))} down {binned(len(falling))}"
    found += [shape, f"{shape} {kinds}", f"path length={binned(len(steps))}"]
    found += [f"path top={words[top].lower}", f"path top={words[top].tag}"]
    found += named("path steps", ngrams(steps, (1, 2)))
    found += named("path words", (word.lower for word in inner))
    # A conjunct has the same place in the sentence as the first of its list.
    bare = " ".join(step for step in steps if not step.startswith(("conj", "appos")))
    found += [f"path less lists={bare}", f"path less lists={bare} {kinds}"]
    if len(steps) <= _SHORT_PATH:
        found.append(f"path={' '.join(steps)} {kinds}")
        found.append(f"path={' '.join(word.lower for word in inner)} {kinds}")
    return found


def _lexicon(
    analysed: AnalysedDocument, around: Context, first: Extent, second: Extent, kinds: str
) -> list[str]:
    """As the n-grams, with each word of the lexicon replaced by its class."""
    places = dict(zip(Context._fields, around, strict=True))
    places |= {"E1": [*analysed.words_of(first)], "E2": [*analysed.words_of(second)]}
    found = []
    for place, items in places.items():
        classes = [item.temporal for item in items if isinstance(item, Word) and item.temporal]
        found += named(place, classes) + named(f"{kinds} {place}", classes)
    if any(isinstance(item, Word) and item.temporal for item in around.between):
        classed = (getattr(item, "temporal", None) or _word(item) for item in around.between)
        found += _sequences([each for each, _ in groupby(classed)], first, second)
    return found


def _semantic(
    analysed: AnalysedDocument, around: Context, first: Extent, second: Extent
) -> list[str]:
    one, two = (
        sorted({kind for word in analysed.words_of(extent) for kind in word.types})
        for extent in (first, second)
    )
    between = (kind for item in around.between if isinstance(item, Word) for kind in item.types)
    found = named("E1", one) + named("E2", two) + named("between", between)
    if one or two:
        found += (f"pair={a} & {b}" for a in one or [first.ctype] for b in two or [second.ctype])
    return found


def _roles(analysed: AnalysedDocument, first: Extent, second: Extent) -> list[str]:
    one, two = role(analysed, first), role(analysed, second)
    found = list(paired(one, two))
    is_next = second.rank == first.rank + 1
    for name in ("place", "relation", "tag", "type"):
        found.append(f"{name}s={one[name]}, {two[name]}, neighbours {is_next}")
    for extent in analysed.extents[first.rank + 1 : second.rank]:
        found += named("between", (extent.symbol, analysed.words[analysed.head(extent)].relation))
    return found


def _structural(first: int, second: int, decided: Decided) -> list[str]:
    """The links already made within the pair: from its start, to its end, and through a third."""
    found = []
    for inner in range(first + 1, second):
        left, right = decided.get((first, inner)), decided.get((inner, second))
        found += [f"from E1={left}"] * bool(left) + [f"to E2={right}"] * bool(right)
        found += [f"through={left} {right}"] * bool(left and right)
        found += named(
            "nested", (decided[inner, at] for at in range(inner, second) if (inner, at) in decided)
        )
    if second - first > 1:
        found.append(f"E1 and the extent before E2={decided.get((first, second - 1))}")
        found.append(f"the extent after E1 and E2={decided.get((first + 1, second))}")
    return found
