"""Shorter wordings of a phrase, without the words that cannot change what it names."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, combinations
from typing import NamedTuple

from tdg_spark.concepts.lists import read_list, words_of_kind
from tdg_spark.concepts.wording import name_key
from tdg_spark.core.labels import CLINICAL_TYPES

_MOST_TO_COMBINE = 5
_WORD = re.compile(r"[A-Za-z0-9]+")
_NUMBER = r"\d[\d.,]*(?:\s?(?:[-/x×]|to)\s?\d[\d.,]*)*"  # noqa: RUF001
_UNIT = r"(?:[munk]?g|mcg|gm|(?:milli|micro)?grams?|m?l|cc|m?eq|mmol|i?u|units?|%)"
_PART_OF_A_NAME = re.compile(
    r"(?:left|right|l|r) (?:ventric|atri)|(?<=non[- ])"
    r"|(?:small|large|giant)[- ](?:(?:[bt][- ])?cell|bowel|intestin|vessel|arter|fib)",
    re.IGNORECASE,
)
# Doses, schedules, stages, sizes and the like, each with the types that it leaves the same.
_PATTERNS = {
    rf"{_NUMBER}\s?-?{_UNIT}(?:\s?/\s?[\d.]*\s?[a-z]+2?)*": "medication procedure",
    r"q\.?\s?\d+(?:-\d+)?\s?(?:h|hrs?|hours|w|weeks)?|every \w+ (?:hours|days|weeks)": "medication",
    r"(?:for )?\w+[- ](?:days?|weeks?|months?|years?)(?:'s?)?(?: of)?": "problem medication",
    r"(?:\w+ )?(?:cycles?|courses?|doses?|units?|sessions?) of|(?:cycle|day|dose) #?\d+": "",
    r"(?:stage|grade|(?:nyha )?class|nyha)[- ]?(?:\d|[iv]{1,3})[abc]?": "problem",
    rf"{_NUMBER}[- ]?[cm]m|x\s?\d+|\d\+": "",
    r"(?<=\s)\d[\d./-]+": "medication",
    r"y?[pc]?t[0-4][a-d]?(?: ?p?n[0-3x][a-c]?)(?: ?m[01x][a-c]?)?": "problem",
    r"(?:[ep]r|hr|her-?2)(?:/(?:pr|her-?2))*(?:[+-](?= )|[- ](?:positive|negative))": "problem",
    r"\w+-(?:induced|related)": "problem",
    r"(?<=\()[^()]+(?=\))": "",
    r"(?-i:^a)(?= )": "",
    r"[lr](?=\)|\.?\s+[a-z])": "problem test procedure",
}


class Wording(NamedTuple):
    """`types` are those that it may name: without "oral", a drug is the same and a cancer not."""

    text: str
    types: frozenset[str]


class _Modifier(NamedTuple):
    start: int
    end: int
    types: frozenset[str]


def shorter_wordings(phrase: str) -> Iterator[Wording]:
    """Those that drop least come first, and of those, the ones that drop from the front."""
    modifiers = list(_modifiers(phrase))
    most = len(modifiers)
    sizes = range(1, most + 1) if most <= _MOST_TO_COMBINE else (1, most - 1, most)
    for dropped in (each for size in sizes for each in combinations(modifiers, size)):
        if types := frozenset.intersection(*(it.types for it in dropped)):
            edges = [0, *(edge for it in dropped for edge in it[:2]), len(phrase)]
            kept = (phrase[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
            if name_key(text := " ".join(kept).strip()) not in _keys("vague"):
                yield Wording(text, types)


def without_sites(phrase: str) -> Iterator[Wording]:
    """A test, or a problem that is the same anywhere in the body, without where it is."""
    if any(name_key(word) in _keys("site") for word in _WORD.findall(phrase)):
        places = _keys("site") | _keys("position")
        rest = _WORD.sub(lambda word: "" if name_key(word[0]) in places else word[0], phrase)
        for text, types in chain([Wording(rest.strip(), _types(""))], shorter_wordings(rest)):
            if (key := name_key(text)) not in _keys("vague"):
                allowed = {"test", "problem"} if key in _keys("anywhere") else {"test"}
                yield Wording(text, types & allowed)


def _modifiers(phrase: str) -> Iterator[_Modifier]:
    words = list(_WORD.finditer(phrase))
    listed, done = _listed(), 0
    for number, word in enumerate(words):
        start = word.start()
        if start < done or _PART_OF_A_NAME.match(phrase, start):
            continue
        found = []
        if match := _pattern().match(phrase, start):
            types = (it for it, at in zip(_PATTERNS.values(), match.groups(), strict=True) if at)
            found.append(_Modifier(start, match.end(), _types(next(types))))
        for last in range(number, min(number + 4, len(words))):
            if allowed := listed.get(" ".join(it[0].lower() for it in words[number : last + 1])):
                found.append(_Modifier(start, words[last].end(), allowed))
        if found:
            yield (longest := max(found, key=lambda it: it.end))
            done = longest.end


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split() or CLINICAL_TYPES)


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile("(?:" + "|".join(f"({it})" for it in _PATTERNS) + r")(?!\w)", re.IGNORECASE)


@cache
def _listed() -> dict[str, frozenset[str]]:
    listed: dict[str, frozenset[str]] = {}
    for types, modifiers in read_list("words/modifiers"):
        for modifier in modifiers:
            listed[modifier] = listed.get(modifier, frozenset()) | _types(types)
    return listed


@cache
def _keys(kind: str) -> frozenset[str]:
    return frozenset(map(name_key, words_of_kind(kind)))
