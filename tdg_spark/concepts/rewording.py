"""Other words for the same thing, tried when a phrase's own match nothing."""

import re
from collections.abc import Iterator

from tdg_spark.concepts.modifiers import Wording

_PROBLEM, _ACT = frozenset({"problem"}), frozenset({"test", "procedure"})
_BESIDE_A_WORD = r"(?<=\w )(?:{0})\b|\b(?:{0})(?=,? [a-z])"
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement, types)
    for pattern, replacement, types in (
        (_BESIDE_A_WORD.format("ca"), "carcinoma", _PROBLEM),
        (_BESIDE_A_WORD.format("ca|carcinoma|adenocarcinoma|adenoca"), "cancer", _PROBLEM),
        (r"\bcancer\b", "carcinoma", _PROBLEM),
        (r"'s$", " disease", _PROBLEM),
        (r"'s$", " syndrome", _PROBLEM),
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
    for pattern, replacement, types in _REWORDINGS:
        if (allowed := types & wording.types) and pattern.search(wording.text):
            yield Wording(pattern.sub(replacement, wording.text), allowed)
