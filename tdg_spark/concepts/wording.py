"""The key that all spellings of one name share, and the side and sites that a phrase names."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal

from tdg_spark.concepts.lists import read_list, words_of_kind

Side = Literal["left", "right", "bilateral"]

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa", "μ": "u"}  # noqa: RUF001
_PLAIN = str.maketrans(_GREEK | dict.fromkeys("‐‑‒–—−", "-") | {"’": "'", "®": "", "™": ""})  # noqa: RUF001
_PLURAL_OR_POSSESSIVE = re.compile(r"(?<=[A-Z]{2})s\b|'[sS]\b")
# A prefix stays with its word, so that sorting cannot move the "non" of "non-small cell".
_PREFIX = re.compile(
    r"\b(?:(non|anti|hyper|hypo|hemi|intra)[- ]|(pre|post|peri|sub|para|re|[a-z]+o)-)(?=[a-z]{2})"
)
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"(?<=...)ae$", "a"),
        (r"(?<=..)ies$", "y"),
        (r"(?<=...s)is$|(?<=..[^sui])s$", ""),
        (r"(?<=...)[ao]+e(?=.)|[ao]+e(?=...)", "e"),
        (r"(?<=..)our", "or"),
        (r"(?<=[iy])z(?=[aei])", "s"),
        (r"(?<=..)ph|ph(?=...)", "f"),
        (r"leuc(?=[oe])", "leuk"),
        (r"(?<=..[tb])re$", "er"),
        (r"(?<=...)gram$", "grafy"),
        (r"(?<=....)e$", ""),
    )
]
_LETTER_SIDE = r"(?:^|(?<=[\s(])){}\)?\.?(?=\s+[A-Za-z])|\({}\)"
_SIDES: dict[Side, re.Pattern[str]] = {
    "bilateral": re.compile(r"(?i:\b(?:bilat(?:eral(?:ly)?)?|b/l|both)\b)|\bB[LU]E\b"),
    "left": re.compile(rf"(?i:\b(?:left|lt)\b|{_LETTER_SIDE.format('l', 'l')})|\bL(?:[LU][EQL])\b"),
    "right": re.compile(
        rf"(?i:\b(?:right|rt(?=\.? \w))\b|{_LETTER_SIDE.format('r', 'r')})|\bR(?:[LU][EQL]|ML)\b"
    ),
}
_NOT_A_SIDE = re.compile(
    r"\d\s*L\b|\b(?:left|right)[- ]to[- ](?:left|right)\b|\bR[- ](?:CHOP|CVP|ICE|EPOCH|wave)"
    r"|\bRT[- ]PCR|\bL[- ](?:dopa|thyroxine|carnitine|asparaginase|spine)|\bleft shift",
    re.IGNORECASE,
)


def side(phrase: str) -> Side | None:
    phrase = _NOT_A_SIDE.sub(" ", phrase)
    named = [name for name, pattern in _SIDES.items() if pattern.search(phrase)]
    return "bilateral" if len(named) > 1 else next(iter(named), None)


def sites(phrase: str) -> frozenset[str]:
    """The parts of the body that a phrase names: the same for "renal" as for "of the kidneys"."""
    return _site_words().intersection(name_key(phrase).split())


def name_key(name: str) -> str:
    """A name's plain words in alphabetical order, and then its numbers in their own order."""
    words = [plain for word in spelled_words(name) for plain in _plain_words(word)]
    numbers = [word for word in words if word[0].isdigit()]
    return " ".join(sorted(word for word in words if not word[0].isdigit()) + numbers)


def spelled_words(name: str) -> list[str]:
    """The words as they are spelled, in lower case."""
    name = _PLURAL_OR_POSSESSIVE.sub("", plain_letters(name)).lower()
    return _WORD.findall(_PREFIX.sub(_without_gap, name))


def plain_letters(text: str) -> str:
    """With no accents, Greek letters or typographer's dashes."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_PLAIN)).translate(_PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_abbreviation(name: str) -> bool:
    """One short word that is mostly capitals."""
    return len(name) <= 6 and " " not in name and sum(map(str.isupper, name)) * 2 > len(name)


def _without_gap(prefix: re.Match[str]) -> str:
    return prefix[0][:-1]


@lru_cache(maxsize=50_000)
def _plain_words(word: str) -> tuple[str, ...]:
    stem = _stem(word)
    return _variants().get(stem, (stem,))


def _stem(word: str) -> str:
    """What is left of a word without its plural and its British or American spelling."""
    for pattern, plain in _SPELLINGS:
        word = pattern.sub(plain, word)
    return word


@cache
def _variants() -> dict[str, tuple[str, ...]]:
    return {
        _stem(variant): tuple(map(_stem, plain.split()))
        for plain, variants in read_list("words/variants")
        for variant in variants
    }


@cache
def _site_words() -> frozenset[str]:
    return frozenset(map(name_key, words_of_kind("site")))
