"""Shorter wordings of a phrase, without the words that cannot change what it names."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from tdg_spark.concepts.lists import read_list
from tdg_spark.concepts.wording import keys_of_kind, name_key
from tdg_spark.core.labels import CLINICAL_TYPES

_MOST_TO_COMBINE = 5
_WORD = re.compile(r"[A-Za-z0-9]+")
_NUMBER = r"\d[\d.,]*(?:\s?(?:[-/x×]|to)\s?\d[\d.,]*)*"  # noqa: RUF001
_UNIT = r"(?:[munk]?g|mcg|gm|(?:milli|micro)?grams?|m?l|cc|m?eq|mmol|i?u|units?|%)"
_GENE = r"alk|braf|g?brca[12]?|egfr|flt3|her-?2|idh[12]?|[kn]ras|npm1|ros1|tp53"
_PART_OF_A_NAME = re.compile(
    r"(?:left|right|l|r) (?:ventric|atri)|(?<=non[- ])"
    r"|(?:small|large|giant)[- ](?:(?:[bt][- ])?cell|bowel|intestin|vessel|arter|fib)",
    re.IGNORECASE,
)
# Doses, schedules, stages, sizes and the like, each with the types that it leaves the same.
_PATTERNS = {
    rf"{_NUMBER}\s?-?{_UNIT}(?:\s?/\s?[\d.]*\s?[a-z]+2?)*": "medication procedure",
    r"q\.?\s?\d+(?:-\d+)?\s?(?:h|hrs?|hours|d|w|wks?|weeks|mo|months)?": "medication",
    r"every \w+ (?:hours|days|weeks)": "medication",
    r"(?:for )?\w+[- ](?:days?|weeks?|months?|years?)(?:'s?)?(?: of)?": "problem medication",
    r"(?:\w+ )?(?:cycles?|courses?|doses?|units?|sessions?) of|(?:cycle|day|dose) #?\d+": "",
    r"(?:stage|grade|gleason|(?:nyha )?class|nyha)[- ]?(?:\d|[iv]{1,3})[abc]?": "problem",
    r"(?-i:(?:I{1,3}|IV)[ABC][12]?|G[1-4])|gr\.? ?[1-4]|(?:dukes'?|hinchey) (?:[a-d]|[iv]+|\d)": (
        "problem"
    ),
    rf"(?:{_GENE})(?:\+(?= )|[- ](?:mutant|mutated|rearranged|amplified|positive))": "problem",
    r"auc(?:[ =]*\d(?:\.\d)?)?": "medication",
    rf"{_NUMBER} ?(?:c?gy|fractions?)": "procedure",
    r"(?-i:[CTL]\d\d?[-/][CTLS]?\d\d?)": "procedure",
    rf"{_NUMBER}[- ]?[cm]m|x\s?\d+|\d\+": "",
    r"(?<=\s)\d[\d./-]+": "medication",
    r"y?[pc]?t[0-4][a-d]?(?: ?p?n[0-3x][a-c]?)(?: ?m[01x][a-c]?)?": "problem",
    r"(?:[ep]r|hr|her-?2|node)(?:/(?:pr|her-?2))*(?:[+-](?= )|[- ](?:posi|nega)tive)": "problem",
    r"\w+-(?:induced|related)": "problem",
    r"(?<=\()[^()]+(?=\))": "",
    r"(?-i:^a)(?= )": "",
    r"[lr](?=\)|\.?\s+[a-z])": "problem test procedure",
}
# A cause, a look or a circumstance, without which a problem is a broader one.
_DESCRIBING_PATTERNS = _PATTERNS | {
    r"(?<!infection )(?<=\w )(?:with|without|due to|secondary to|after|following|during|upon"
    r"|when|while|radiating) .+": "problem",
    r"(?:on|to|at) (?:\w+ )?(?:palpation|percussion|touch|flexion|extension|movement|motion|rest"
    r"|exertion|night)": "problem",
    r"\w+-(?:associated|shaped|colou?red|sized?|based|appearing|producing|onset)": "problem",
    r"\d+ ?%|\d/6": "problem",
    r"(?<!and )(?<!or )joint(?! and| or)": "problem",
    r"(?:ultrasound|us|ct|image)[- ]guided": "test procedure",
}


class Wording(NamedTuple):
    """`types` are those that it may name: without "oral", a drug is the same and a cancer not."""

    text: str
    types: frozenset[str]


class _Modifier(NamedTuple):
    start: int
    end: int
    types: frozenset[str]


def shorter_wordings(phrase: str, *, is_loose: bool = False) -> Iterator[Wording]:
    """Those that drop least come first, and of those, the ones that drop from the front.

    Loosely, words that only describe the thing go as well, which may leave a broader one.
    """
    modifiers = _modifiers(phrase, is_loose)
    most = len(modifiers)
    sizes = range(1, most + 1) if most <= _MOST_TO_COMBINE else (1, most - 1, most)
    for dropped in (each for size in sizes for each in combinations(modifiers, size)):
        if types := frozenset.intersection(*(it.types for it in dropped)):
            edges = [0, *(edge for it in dropped for edge in it[:2]), len(phrase)]
            kept = (phrase[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
            if name_key(text := " ".join(kept).strip()) not in keys_of_kind("vague"):
                yield Wording(text, types)


@lru_cache(maxsize=1024)
def _modifiers(phrase: str, is_loose: bool) -> tuple[_Modifier, ...]:
    words = list(_WORD.finditer(phrase))
    lowered = [word[0].lower() for word in words]
    listed, modifiers, done = _listed(is_loose), [], 0
    for number, word in enumerate(words):
        if (start := word.start()) < done:
            continue
        found = []
        if match := _pattern(is_loose).match(phrase, start):
            labels = zip(_DESCRIBING_PATTERNS.values(), match.groups(), strict=False)
            types = (it for it, at in labels if at)
            found.append(_Modifier(start, match.end(), _types(next(types))))
        for last in range(number, min(number + 4, len(words))):
            if allowed := listed.get(" ".join(lowered[number : last + 1])):
                found.append(_Modifier(start, words[last].end(), allowed))
        if found and not _PART_OF_A_NAME.match(phrase, start):
            modifiers.append(longest := max(found, key=lambda it: it.end))
            done = longest.end
    return tuple(modifiers)


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split() or CLINICAL_TYPES)


@cache
def _pattern(is_loose: bool) -> re.Pattern[str]:
    patterns = _DESCRIBING_PATTERNS if is_loose else _PATTERNS
    return re.compile("(?:" + "|".join(f"({it})" for it in patterns) + r")(?!\w)", re.IGNORECASE)


@cache
def _listed(is_loose: bool) -> dict[str, frozenset[str]]:
    listed: dict[str, frozenset[str]] = {}
    descriptions = read_list("words/descriptions") if is_loose else ()
    for types, modifiers in (*read_list("words/modifiers"), *descriptions):
        for modifier in modifiers:
            listed[modifier] = listed.get(modifier, frozenset()) | _types(types)
    return listed
