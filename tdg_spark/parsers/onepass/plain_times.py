"""The grammar of times, laid over a tagger's mentions before they are linked."""

import bisect
import re
from collections.abc import Iterator

from tdg_spark.core.labels import TIMEX3
from tdg_spark.parsers.onepass.tags import KINDS, Mention, words_at
from tdg_spark.parsers.onepass.windows import Words
from tdg_spark.text.times.figures import is_figure
from tdg_spark.text.times.finding import plain_times
from tdg_spark.timeline.rules import Rules

RULE_CONFIDENCE = 0.8
"""Of a time that only the grammar found. It is a rank, and not a measured probability."""

_TIME = KINDS.index(TIMEX3)
_SCRAP = re.compile(r"(?i)\W*(?:the|an?|of|and|to)?\W*")


def with_plain_times(
    mentions: list[Mention], words: Words, first: int, stop: int, rules: Rules
) -> list[Mention]:
    """A window's mentions, counted from its `first` word, with each plain time whole in one."""
    kept = list(mentions)
    previous = -1
    for start, end, timex_class in _found(words, first, stop) if rules.uses("plain-time") else ():
        low = bisect.bisect_left(kept, start, key=lambda it: it.last)
        high = bisect.bisect(kept, end, key=lambda it: it.first)
        times = [it for it in kept[low:high] if it.kind == _TIME]
        if times and times[0].first <= previous:  # One mention ran over two times.
            kept[low] = times[0]._replace(last=previous, rule="plain-time")
            low, whole = low + 1, (start, max(end, times[-1].last))
        else:
            whole = (
                (min(start, times[0].first), max(end, times[-1].last)) if times else (start, end)
            )
        while whole[1] > end and words.word(first + whole[1]).lower() in (",", "and", "or", "to"):
            whole = whole[0], whole[1] - 1
        same = bool(times) and whole == times[0][:2]
        confidence = times[0].confidence if times else RULE_CONFIDENCE
        rule = None if same else "plain-time"
        kept[low:high] = [Mention(*whole, _TIME, confidence, rule=rule, timex_class=timex_class)]
        previous = end
    if rules.uses("not-a-time"):
        kept = [it for it in kept if it.kind != _TIME or not _is_no_time(words, it.moved(first))]
    return kept


def _found(words: Words, first: int, stop: int) -> Iterator[tuple[int, int, str]]:
    """The plain times of a window, by their words as counted from its first."""
    opens, closes = int(words.start[first]), int(words.end[stop - 1])
    for sentence in words.sentences[words.sentence[first] : words.sentence[stop - 1] + 1]:
        for start, end, timex_class in plain_times(
            words.text, sentence.start_char, sentence.end_char
        ):
            if opens <= start and end <= closes:
                low, high = words_at(words, start, end)
                yield low - first, high - first, timex_class


def _is_no_time(words: Words, time: Mention) -> bool:
    """Whether it is a score or a dose, or a scrap such as a lone hyphen."""
    start, end = int(words.start[time.first]), int(words.end[time.last])
    return bool(_SCRAP.fullmatch(words.text, start, end)) or is_figure(words.text, start, end)
