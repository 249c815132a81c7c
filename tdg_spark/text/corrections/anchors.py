"""What a time counts from: "POD 3" from the operation, "the next day" from the date before it."""

import bisect
import re
from collections import defaultdict

from tdg_spark.core.labels import CONTAINS, DEPEND_ON
from tdg_spark.text.corrections.cues import OPERATION, spaced, words
from tdg_spark.text.corrections.draft import Draft, Node, Passage

_LANDMARKS = {
    "admission": words(r"(?:re-?)?admi(?:t|tted|ssion)|hospitali[sz](?:ed|ation)|doa"),
    "operation": words(rf"{OPERATION}|dos"),
    "discharge": words(r"discharged?"),
    "presentation": words(r"present(?:ed|ation)|arriv(?:ed|al)|admi(?:t|tted|ssion)"),
}
_NUMBERED = re.compile(
    r"(?i)(?P<operation>\bpod(?![a-z])|post-?\s?op\w*\s+d)"
    r"|(?P<admission>\bhd(?![a-z])|hospital\s+day|\bpta\b)"
)
_NAMED = re.compile(
    spaced(
        r"\b(?:before|prior to|after|following|(?:day|morning|night) of) (?:the |his |her )?(\w+)"
    ),
    re.I,
)
_COUNTS = re.compile(r"(?i)(?:hour|day|night|week|month|year|morning|\dd|wk|hr)s?\b")
_EARLIER = words(r"history|hx|h/o|p[ms]hx?|remote|previous(?:ly)?|prior(?! to)|old|former|past")
_SINCE_THEN = words(r"s/p|status post|underwent|now|then|who|was|is|admitted|present\w+")
_SEQUEL = words(r"later(?! t)|the (?:next|following|same) (?:day|morning|evening|night|week)")


def correct_anchors(draft: Draft, passages: list[Passage]) -> None:
    wanted = {
        time: name
        for passage in passages
        for time in passage.times
        if (name := _landmark_named(passage, time))
    }
    landmarks = _landmarks(draft, passages, wanted) if wanted else {}
    latest: tuple[int, Node] | None = None
    for number, passage in enumerate(passages):
        for time in passage.times:
            if dates := landmarks.get(wanted.get(time, "")):
                _count_from(draft, passage, time, dates)
            elif latest and number - latest[0] <= 1 and _SEQUEL.search(time.words):
                anchor = draft.parent(time, "timex")
                if anchor is None or anchor.start > time.start:
                    draft.link(time, latest[1], DEPEND_ON)
            if time.is_date:
                latest = number, time


def _landmark_named(passage: Passage, time: Node) -> str | None:
    text = passage.text
    if numbered := _NUMBERED.search(time.words + " pta" * text.startswith(" PTA", time.end)):
        return numbered.lastgroup
    named = _NAMED.search(text, time.start, min(time.end + 40, passage.end))
    if named and named.start() <= time.end + 1 and _COUNTS.search(time.words):
        return next((name for name, word in _LANDMARKS.items() if word.fullmatch(named[1])), None)
    return None


def _landmarks(
    draft: Draft, passages: list[Passage], dependent: dict[Node, str]
) -> dict[str, list[Node]]:
    """The days, in the order written, that the note gives for each landmark."""
    found = defaultdict(list)
    names = set(dependent.values())
    for passage in passages:
        if not passage.dates or passage.section_kind in ("past", "family"):
            continue
        for name in names:
            for word in _LANDMARKS[name].finditer(draft.text, passage.start, passage.end):
                date = _date_of(draft, passage, word)
                if date and date not in dependent and date.is_day and not _is_old(passage, word):
                    found[name].append(date)
    return {name: sorted(dates, key=lambda date: date.start) for name, dates in found.items()}


def _is_old(passage: Passage, word: re.Match[str]) -> bool:
    """Whether a landmark is told as history, as in "prior appendectomy"."""
    cues = list(_EARLIER.finditer(passage.text, passage.start, word.start()))
    return bool(cues) and not _SINCE_THEN.search(passage.text, cues[-1].end(), word.end())


def _date_of(draft: Draft, passage: Passage, word: re.Match[str]) -> Node | None:
    """The date of a field such as "Admission date:", or else of the event at this word."""
    after = next((date for date in passage.dates if date.start >= word.end()), None)
    if after and re.fullmatch(r"(?i)(?: date| on)?[\s:\[*]+", draft.text[word.end() : after.start]):
        return after
    event = next((each for each in passage.events if word.start() < each.end <= word.end()), None)
    date = draft.parent(event, "timex") if event else None
    contained = event and draft.edge(event, "timex").label == CONTAINS
    return date if contained and passage.holds(date) else None


def _count_from(draft: Draft, passage: Passage, time: Node, dates: list[Node]) -> None:
    """From the landmark that its own sentence dates, or the model chose, or the last before it."""
    at = bisect.bisect(dates, time.start, key=lambda date: date.start)
    near = dates[max(at - 1, 0) : at + 1]
    own = [date for date in near if passage.holds(date)]
    anchor = draft.parent(time, "timex")
    if anchor and anchor in (own or _starting_with(anchor, dates)):
        draft.count_from(time, anchor)
    elif own or at or anchor is None:
        draft.count_from(time, (own or near)[0])


def _starting_with(time: Node, dates: list[Node]) -> list[Node]:
    first = bisect.bisect_left(dates, time.start, key=lambda date: date.start)
    return dates[first : bisect.bisect(dates, time.start, key=lambda date: date.start)]
