"""The words right around a phrase, which may belong to its name: "type 2" before "diabetes"."""

import re
from collections.abc import Iterator

_MOST_WORDS = 4
_REACH_CHARS = 60
_WORD = r"(?!(?-i:and|or|to|with|a|no|not)\b)[\w'’]+"
_BEFORE = re.compile(rf"(?<![\w'’]){_WORD}[ -]\Z", re.IGNORECASE)
_AFTER = re.compile(rf"(?:[ -]|, (?=type ))(?!back\b){_WORD}", re.IGNORECASE)
_FILLER_FIRST = re.compile(r"(?:of|the|in)\b", re.IGNORECASE)
_FILLER_LAST = re.compile(r"\b(?:of|the|in|type)$", re.IGNORECASE)
_CHANGING_PREFIX = re.compile(r"\b(?:non|anti|pseudo|hyper|hypo)-\Z", re.IGNORECASE)
# Numerals that are not a name's: "with his diabetes I would", "vitamin K 5 mg".
_WORD_AS_NUMERAL = re.compile(
    r"(?<!type)(?<!stage)(?<!grade)(?<!class)(?<!factor) (?:i|one)$|^(?:i|one) (?!vessel)", re.I
)
_NUMERAL_LAST = re.compile(r"(?<!type) (?:\d+|two|three|four)$", re.IGNORECASE)
_REST_OF_AN_AMOUNT = re.compile(
    r"[./]\d|[ -](?:[mu]?g|mcg|ml|units?|times|(?:hour|day|week|month|year|yr|wk)s?)\b", re.I
)
_UNDOING = r"(?:reversal|take[- ]?down|closure)"
_UNDOING_BEFORE = re.compile(
    rf"\b{_UNDOING} of (?:(?:an?|the|his|her|their|loop|end|diverting|defunctioning) )*\Z", re.I
)
_UNDOING_AFTER = re.compile(rf" {_UNDOING}\b", re.IGNORECASE)


def longer_wordings(text: str, start: int, end: int, first: int, last: int) -> Iterator[str]:
    """The phrase with more of its clause, within `first` and `last`. The longest come first."""
    starts, ends = [start], [end]
    while len(starts) <= _MOST_WORDS and (word := _word_before(text, first, starts[-1])):
        starts.append(word.start())
    while len(ends) <= _MOST_WORDS and (word := _AFTER.match(text, ends[-1])):
        if word.end() > last:
            break
        ends.append(word.end())
    for added in range(min(len(starts) + len(ends) - 2, _MOST_WORDS), 0, -1):
        for before in range(min(added, len(starts) - 1), max(added - len(ends), -1), -1):
            longer = text[starts[before] : ends[added - before]]
            if _FILLER_FIRST.match(longer) or _FILLER_LAST.search(longer, len(longer) - 5):
                continue
            is_amount = _REST_OF_AN_AMOUNT.match(text, ends[added - before])
            if not (
                _WORD_AS_NUMERAL.search(longer) or (is_amount and _NUMERAL_LAST.search(longer))
            ):
                yield longer


def is_undone(text: str, start: int, end: int, first: int, last: int) -> bool:
    """Whether the words within `first` and `last` make it the reversal of what it names."""
    reach = max(first, start - _REACH_CHARS)
    return bool(_UNDOING_BEFORE.search(text, reach, start) or _UNDOING_AFTER.match(text, end, last))


def follows_a_prefix(text: str, start: int) -> bool:
    """Whether the phrase is only the end of a name that means something else."""
    reach = max(start - _REACH_CHARS, 0)
    return text.endswith("-", 0, start) and bool(_CHANGING_PREFIX.search(text, reach, start))


def _word_before(text: str, first: int, stop: int) -> re.Match[str] | None:
    first = max(first, stop - _REACH_CHARS)
    return _BEFORE.search(text, max(first, text.rfind(" ", first, stop - 1)), stop)
