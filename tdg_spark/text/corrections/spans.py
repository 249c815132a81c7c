"""Times that the model missed, cut short, ran together or saw in a mere figure."""

import bisect
import re
from itertools import groupby

from tdg_spark.core.labels import BEFORE, DEPEND_ON, DOCTIME, EVENT, TIMEX3
from tdg_spark.core.records import DOCTIME_ID, Edge, Span
from tdg_spark.text.corrections.cues import OPERATION, spaced, words
from tdg_spark.text.corrections.draft import Draft, Node
from tdg_spark.text.corrections.figures import is_announced, is_figure
from tdg_spark.text.people import SOMEONE_ELSE
from tdg_spark.text.sections import section_kind
from tdg_spark.text.times.amounts import COUNT, UNIT
from tdg_spark.text.times.calendar_dates import MONTH_NAME
from tdg_spark.text.times.normalisation import resolve_times

_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_DAYS = rf"{_DAY}(?:[-–]{_DAY})?"
_MONTH = rf"(?:{MONTH_NAME})"
_YEAR = r"(?:19|2[01])\d\d"
_SMALL = r"(?:[12]\d|3[01]|0?[1-9])"
_CALENDAR = (
    rf"{_YEAR}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?(?:T\d\d:\d\d(?::\d\d)?)?",
    rf"\d\d?(?P<again>[-/.])\d\d?(?P=again){_YEAR}",
    rf"{_SMALL}(?P<short>[-/.]){_SMALL}(?P=short)\d\d",
    rf"{_DAY}[-/]?{_MONTH}[-/]?(?:{_YEAR}|\d\d)",
    rf"{_DAYS} (?:of )?{_MONTH}\.?,? {_YEAR}",
    rf"{_MONTH}\.? (?:{_DAYS},? |of )?{_YEAR}",
    rf"(?-i:(?=[A-Z][a-z])){_MONTH}\.? {_DAYS}",
    rf"(?:0?[1-9]|1[0-2])/(?!2000){_YEAR}",
    rf"(?<=\[\*\*)(?:\d\d?-\d\d?|{_YEAR})(?=\*\*)",
    rf"(?<=[a-z]\s\(){_YEAR}(?=\))",
    rf"(?:(?<=\bin\s)|(?<=\bsince\s)){_YEAR}",
)
_RELATIVE = (
    r"yesterday|tomorrow|today|tmrw",
    r"(?:last|next) (?:mon|tues|wednes|thurs|fri|satur|sun)day",
    rf"{COUNT}[- ]?{UNIT} ago",
    r"(?:pod|(?-i:HD)|(?:post-?op(?:erative)?|hospital) day) ?#? ?\d\d?(?! ?(?:x|times|days|h))",
)
_TIME = re.compile(
    spaced(
        rf"(?<![\w/.+])(?:(?P<calendar>{'|'.join(_CALENDAR)})|{'|'.join(_RELATIVE)}"
        rf"|(?:[x\u00d7]|rtc|f/?u) ?(?P<length>\d\d? ?{UNIT})(?! ago))(?![\w/]|[.:]\d)"
    ),
    re.I,
)
_YEAR_LIST = re.compile(rf"{_YEAR}(?:(?:,|,? and|;) {_YEAR})+")
_DATED_PROCEDURE = re.compile(
    rf"\b({OPERATION}|\w+(?:scopy|graphy|[^r ]ogram|centesis)|biopsy|placed|inserted|removed"
    r"|(?-i:EGD|OGD|ERCP|MRI|CT|CXR|E[CK]G|EEG|TTE|TEE|PCI|PET|DEXA))"
    r"(?: (?:on|in|of))?[ :(\[*–-]+$",
    re.I,
)
_NOT_DONE = words(
    r"not (?:done|performed)|declin\w+|refus\w+|cancel\w+|defer\w+|postpon\w+|missed|pending"
    r"|(?:re)?scheduled|booked|planned"
)
_UNSURE = words(
    r"no|not|never|without|\w+n't|(?:over)?due|schedule|plans?|recommend\w*|consider\w*|offer\w*"
    r"|advis\w+|needs?|next|will|would|should|if|possible|await\w+|ordered"
)
_PLAIN_EVENT = {
    "doc_time_rel": BEFORE,
    "polarity": "POS",
    "modality": "ACTUAL",
    "experiencer": "PATIENT",
}


def correct_spans(draft: Draft, day_first: bool) -> None:
    for node in draft.nodes():
        if node.span.kind == TIMEX3 and _YEAR_LIST.fullmatch(node.words):
            _split(draft, node, list(re.compile(_YEAR).finditer(draft.text, node.start, node.end)))
    index = _Index(draft)
    matches = [
        match
        for sentence in draft.sentences
        for match in _TIME.finditer(draft.text, sentence.start_char, sentence.end_char)
        if not is_figure(draft.text, *match.span()) and not _is_doubtful(match, index)
    ]
    _split_runs(draft, [match for match in matches if match["calendar"]])
    _cover(draft, matches)
    for node in draft.nodes():
        if (
            node.span.kind == TIMEX3
            and node.is_date
            and is_figure(draft.text, node.start, node.end)
        ):
            draft.remove(node)
    _add_dated_procedures(draft, matches, day_first)


class _Index:
    """The spans of a draft by place."""

    def __init__(self, draft: Draft) -> None:
        self._nodes = draft.nodes()
        self._starts = [node.start for node in self._nodes]
        self._ends = [node.end for node in self._nodes]

    def overlapping(self, start: int, end: int) -> list[Node]:
        return self._nodes[bisect.bisect(self._ends, start) : bisect.bisect_left(self._starts, end)]


def _is_doubtful(match: re.Match[str], index: _Index) -> bool:
    """Whether "10-20-10" or "1.2.10" has only its shape to make it a date, and not doses."""
    if match["short"] not in ("-", ".") or is_announced(match.string, match.start()):
        return False
    return not any(node.span.kind == TIMEX3 for node in index.overlapping(*match.span()))


def _split_runs(draft: Draft, dates: list[re.Match[str]]) -> None:
    """One span over "Oct 12 2023 Apr 9 2024" becomes two."""
    index = _Index(draft)
    for nodes, group in groupby(dates, key=lambda match: index.overlapping(*match.span())):
        run = list(group)
        if len(run) > 1 and len(nodes) == 1 and nodes[0].span.kind == TIMEX3:
            _split(draft, nodes[0], run)


def _split(draft: Draft, node: Node, parts: list[re.Match[str]]) -> None:
    draft.resize(node, *parts[0].span())
    for part in parts[1:]:
        draft.add(TIMEX3, *part.span(), {"class": "DATE"})


def _cover(draft: Draft, matches: list[re.Match[str]]) -> None:
    """See that one time holds each match whole."""
    index = _Index(draft)
    seen: set[Node] = set()
    for match in matches:
        start, end = match.span("length" if match["length"] else 0)
        nodes = index.overlapping(start, end)
        if seen.intersection(nodes):
            continue
        seen.update(nodes)
        times = [node for node in nodes if node.span.kind == TIMEX3]
        for node in nodes:
            if node not in times[:1]:
                draft.remove(node)
        if not times:
            draft.add(TIMEX3, start, end, {"class": "DURATION" if match["length"] else "DATE"})
            continue
        draft.resize(times[0], min(start, times[0].start), max(end, times[-1].end))
        if match["calendar"] and not times[0].is_date:
            draft.mark(times[0], **{"class": "DATE"})
            draft.unlink(times[0], "timex")


def _add_dated_procedures(draft: Draft, matches: list[re.Match[str]], day_first: bool) -> None:
    """The name of a procedure just before a calendar date is an event: "EGD (6/3/2025)"."""
    index = _Index(draft)
    for match in (match for match in matches if match["calendar"]):
        date = match.start()
        reach = max(date - 40, 0)
        name = _DATED_PROCEDURE.search(draft.text, reach, date)
        if name is None or "\n" in name[0] or index.overlapping(name.start() - 8, date):
            continue
        if name[1].lower() in ("surgery", "operation"):  # often a service or a field
            continue
        if _is_plainly_done(draft, date) and not _is_to_come(draft, match, day_first):
            draft.add(EVENT, *name.span(1), dict(_PLAIN_EVENT))


def _is_plainly_done(draft: Draft, at: int) -> bool:
    """Whether nothing in a sentence hints at a plan, a refusal or another person."""
    sentence = draft.sentence_at(at)
    said = draft.text[sentence.start_char : sentence.end_char]
    if section_kind(sentence.section) in ("family", "plan"):
        return False
    return not (
        _NOT_DONE.search(said)
        or SOMEONE_ELSE.search(said)
        or _UNSURE.search(draft.text, sentence.start_char, at)
    )


def _is_to_come(draft: Draft, date: re.Match[str], day_first: bool) -> bool:
    spans = [Span(DOCTIME_ID, DOCTIME), Span("t", TIMEX3, *date.span(), date[0], {"class": "DATE"})]
    edges = [Edge(DOCTIME_ID, "timex", None, DEPEND_ON), Edge("t", "timex", DOCTIME_ID, DEPEND_ON)]
    first = resolve_times(draft.note, spans, edges, day_first)[1].earliest
    return bool(first and draft.note.date and first > draft.note.date)
