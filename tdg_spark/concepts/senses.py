"""Operations whose short name leaves out the organ, which the rest of the note may give."""

import re
from functools import cache

from tdg_spark.concepts.lists import read_list


def in_the_sense_of(text: str, phrase: str) -> str | None:
    """Such as "lung lobectomy" for "lobectomy", if the note has cues of that sense and no other."""
    for short, senses in _senses().items():
        if found := short.search(phrase):
            cued = [full for full, cues in senses if cues.search(text)]
            if len(cued) == 1 and cued[0]:
                return phrase[: found.start()] + cued[0] + phrase[found.end() :]
    return None


@cache
def _senses() -> dict[re.Pattern[str], list[tuple[str, re.Pattern[str]]]]:
    """The file has "short=full", with nothing after the sign for senses that have no concept."""
    senses: dict[re.Pattern[str], list[tuple[str, re.Pattern[str]]]] = {}
    for sense, cues in read_list("words/senses"):
        short, _, full = sense.partition("=")
        senses.setdefault(_any_of([short]), []).append((full, _any_of(cues)))
    return senses


def _any_of(words: list[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, words))})\b", re.IGNORECASE)
