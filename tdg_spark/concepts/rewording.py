"""Other words for the same thing, tried when a phrase's own match nothing."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from tdg_spark.concepts.lists import read_list
from tdg_spark.concepts.modifiers import Wording

_PROBLEM, _ACT = frozenset({"problem"}), frozenset({"test", "procedure"})
_BESIDE_A_WORD = r"\b(?:(?<=\w )(?:{0})\b|(?:{0})(?=,? [a-z]))"
_WORD = re.compile(r"[A-Za-z]+")
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement, types)
    for pattern, replacement, types in (
        (_BESIDE_A_WORD.format("ca"), "carcinoma", _PROBLEM),
        (_BESIDE_A_WORD.format("ca|carcinoma|adenocarcinoma|adenoca"), "cancer", _PROBLEM),
        (r"\bcancer\b", "carcinoma", _PROBLEM),
        (r"^(?=.*\b(?:vein|venous|arter))(.*?)\b(?:blood )?clots?\b", r"\1thrombosis", _PROBLEM),
        (r"'s$", " disease", _PROBLEM),
        (r"'s$", " syndrome", _PROBLEM),
        (r"\b(?:impaired|decreased|reduced|poor) (.+) function$", r"\1 dysfunction", _PROBLEM),
        (r"^(\w{3,})ic$", r"\1ia", _PROBLEM),
        (r"^(\w{3,})ic$", r"\1y", _PROBLEM | _ACT),
        (r"^(\w{3,})eic$", r"\1ea", _PROBLEM),
        (r"^(\w{3,})otic$", r"\1osis", _PROBLEM),
        (r"^(\w+)plastic$", r"\1plasia", _PROBLEM),
        (r"^(\w{3,})sive$", r"\1sion", _PROBLEM),
        (r"^(\w{4,})ed$", r"\1", _PROBLEM),
        (r"^(\w{4,})ed$", r"\1ing", _PROBLEM),
        (r"^(\w{4,}[ts])ed$", r"\1ion", _PROBLEM | _ACT),
        (r"^(\w{4,})ed$", r"\1ation", _PROBLEM | _ACT),
        (r"(?<=\w{3})(scop|graph|log|metr)(?:e|ic|ical|ically)$", r"\1y", _ACT),
    )
]


def rewordings(wording: Wording) -> Iterator[Wording]:
    """The wording itself, and then such as "colon cancer" for "colon ca", "myopia" for "myopic"."""
    yield wording
    for text, types in _reworded(wording.text):
        if allowed := types & wording.types:
            yield Wording(text, allowed)


@lru_cache(maxsize=1024)
def _reworded(text: str) -> tuple[Wording, ...]:
    found = [
        Wording(pattern.sub(replacement, text), types)
        for pattern, replacement, types in _REWORDINGS
        if pattern.search(text)
    ]
    nouns = with_nouns(text)
    return tuple(found) if nouns == text else (*found, Wording(nouns, _PROBLEM))


@lru_cache(maxsize=1024)
def with_nouns(text: str) -> str:
    """Word order does not matter, so "atrophic kidney" need only become "atrophy kidney"."""
    return _WORD.sub(lambda word: _nouns().get(word[0].lower(), word[0]), text)


@cache
def _nouns() -> dict[str, str]:
    return {form: noun for noun, forms in read_list("words/nouns") for form in forms}
