"""Which time of its sentence an event belongs to."""

import re

from tdg_spark.core import labels
from tdg_spark.core.labels import INVERSE
from tdg_spark.text.corrections.cues import (
    HISTORY,
    ONSET,
    OPERATION,
    ORDER,
    PAST_TENSE,
    SHOWING,
    STATE,
    is_under_way,
    spaced,
    words,
)
from tdg_spark.text.corrections.draft import Draft, Node, Passage

_BEGINS, _ENDS = INVERSE[labels.BEGINS_ON], INVERSE[labels.ENDS_ON]
_PREPOSITION = re.compile(
    spaced(r"\b(since|from|until|till|through|to|by|before|after|between|for) (?:the )?[\[*]*$"),
    re.I,
)
_LABELS = {"since": _BEGINS, "until": _ENDS, "till": _ENDS, "": labels.CONTAINS}
_COMPARED = words(r"compar(?:ed|ison)|than|versus|(?-i:vs)")
_ARISING = words(rf"{ONSET.pattern}|diagnosed|dx|new(?:ly)?|initiated|prescribed")
_PROCEDURE = words(rf"{OPERATION}|\w+(?:scopy|centesis|desis)|biopsy")
_STOPPING = re.compile(
    r"(?i)\b(?:stop|until|till|thr(?:ough|u)|resol|end|finish|complet|discont|d/?c|off\b|out\b|held"
    r"|hold|quit|last dose|remov|wean|ceas|clear|settl|gave|subsid|disappear|gone|no )"
)
_COMPLAINT = words(r"(?:evaluation|follow-?up|f/u|management|complaints?|cc) of")
_HISTORIES = ("social", "past", "family")
_BESIDE = re.compile(r"\W+(?:[io]n\s+)?")
_HISTORY_OF = words(
    r"(?:history|hx|pmhx?)(?: is)?(?: \w+)? (?:of|for|includes)|(?:history|hx) of|h/o|pmhx?|known"
)
_NEW_CLAUSE = words(
    r"who|which|that|but|present\w+|was|were|is|has|had|underwent|admitted|comes?|came|seen|here"
    r"|now|returns?|referred"
)
_COURSE = words(r"\d+ ?(?:mg|g|ml|units)|continu\w+|take|course|complete|total|more|another")
_LASTING = re.compile(r"(?i)(?:\bfor|\bx|\u00d7)\s?$")
_HISTORY_AFTER = re.compile(r"(?i)(?:history|hx|h/o)\b")
_COUNTS_FROM_EVENT = words(r"before|after|prior to|post|into|from|(?<=\w\s)of")
_SAME_AS_BEFORE = words(r"that|the same")
_SCHEDULING = words(r"scheduled|booked|planned|expected|anticipated|advised|recommended|needed")
_TOLD_AS_PAST = words(rf"{PAST_TENSE.pattern}|\w+ed(?= (?:with )?an? )")
_MAX_GAP_WORDS = 8


def correct_dating(draft: Draft, passage: Passage) -> None:
    if not passage.events:
        return
    _doubt_links(draft, passage)
    _release_history(draft, passage)
    if passage.dates:
        for clause in passage.clauses:
            if len(clause.dates) == 1:
                _date_clause(draft, clause, clause.dates[0])
        _date_findings(draft, passage)
    for time in passage.times:
        if time.span.attributes.get("class") == "DURATION":
            _mark_ongoing(draft, passage, time)


def _release_history(draft: Draft, passage: Passage) -> None:
    """What follows "a history of" takes no date from outside its list, and no order within it."""
    cue = passage.find(_HISTORY_OF)
    if cue is None or any(0 <= cue.start() - time.end <= 1 for time in passage.times):
        return
    stop = _NEW_CLAUSE.search(draft.text, cue.end(), passage.end)
    history = passage.part(cue.start(), stop.start() if stop else passage.end)
    for event in history.events:
        time = draft.parent(event, "timex")
        if time and time.is_date and not history.holds(time) and not _is_diagnosed(passage, stop):
            draft.unlink(event, "timex")
        if draft.edge(event, "event").label == labels.BEFORE and not history.find(ORDER):
            draft.unlink(event, "event")


def _is_diagnosed(passage: Passage, stop: re.Match[str] | None) -> bool:
    """Whether a relative clause goes on about the history: "gout, which began in 2010"."""
    return stop is not None and stop[0].lower() in ("which", "that")


def _date_clause(draft: Draft, clause: Passage, date: Node) -> None:
    """The clause's only date takes the event beside it, and those tied to a date elsewhere."""
    preposition = _PREPOSITION.search(draft.text, max(clause.start, date.start - 20), date.start)
    label = _LABELS.get(preposition[1].lower() if preposition else "")
    if label is None or _COMPARED.search(draft.text, clause.start, date.start):
        return
    before = [event for event in clause.events if event.start < date.start]
    beside = before[-1:] or clause.events[:1]
    # In "two days before admission she fell", the first event after the time is not in it.
    counts = _COUNTS_FROM_EVENT.search(draft.text, date.start, date.end + 9)
    for event in before if counts else clause.events:
        gap = clause.part(min(event.end, date.end), max(event.start, date.start))
        time = draft.parent(event, "timex")
        if time is date or may_be_older(clause, event, label):
            continue
        near = event in beside or (time and time.is_date and len(clause.events) < 3)
        if near and _is_plain(gap, label, date, event) and _is_free(draft, clause, event, label):
            draft.link(event, date, label)


def may_be_older(passage: Passage, event: Node, label: str) -> bool:
    """Whether a date may only say when a lasting event was seen: "hypertension stable today"."""
    clause = next((each for each in passage.clauses if each.holds(event)), passage)
    if label == _ENDS or clause.find(_ARISING):
        return False
    if is_under_way(clause.text, clause.start, event.start):
        return True
    if label == _BEGINS:
        return bool(clause.find(STATE))
    if _PROCEDURE.search(event.words):
        return False
    is_state = event.tense == labels.OVERLAP and clause.find(STATE)
    return event.tense == labels.BEFORE_OVERLAP or bool(is_state)


def _is_free(draft: Draft, clause: Passage, event: Node, label: str) -> bool:
    """Whether the model's own link says less than this one would. A beginning says more."""
    time, old = draft.parent(event, "timex"), draft.edge(event, "timex").label
    if _SAME_AS_BEFORE.match(clause.dates[0].words) and time:
        return False
    if time is None:
        return not _SCHEDULING.fullmatch(event.words)
    return not clause.holds(time) and (old == labels.CONTAINS or label != labels.CONTAINS)


def _is_plain(gap: Passage, label: str, date: Node, event: Node) -> bool:
    """Whether nothing between an event and a date puts one before the other."""
    order = ORDER.findall(gap.text, gap.start, gap.end)
    expected = 1 if label != labels.CONTAINS and event.start < date.start else 0
    near = len(gap.text[gap.start : gap.end].split()) <= _MAX_GAP_WORDS
    return near and len(order) <= expected and not (gap.find(HISTORY) or gap.find(_COMPLAINT))


def _doubt_links(draft: Draft, passage: Passage) -> None:
    """Undo links to a time that the words do not bear out."""
    for event in passage.events:
        time, label = draft.parent(event, "timex"), draft.edge(event, "timex").label
        if time is None:
            continue
        if not passage.holds(time):
            if passage.section_kind in _HISTORIES and draft.section_of(time) != passage.section:
                draft.unlink(event, "timex")
        elif label == _ENDS and not passage.find(_STOPPING) and len(passage.dates) == 1:
            if passage.find(ONSET):
                draft.link(event, time, _BEGINS)
            elif len(passage.events) == 1 and _BESIDE.fullmatch(draft.text, event.end, time.start):
                draft.link(event, time, labels.CONTAINS)
        elif label == labels.CONTAINS and _is_complaint(draft.text, time, event):
            draft.unlink(event, "timex")


def _is_complaint(text: str, time: Node, event: Node) -> bool:
    """What someone is "here today for evaluation of" did not begin today."""
    return time.words.lower() == "today" and bool(_COMPLAINT.search(text, time.end, event.start))


def _date_findings(draft: Draft, passage: Passage) -> None:
    """What a dated test showed was noted on that test."""
    verb = passage.find(SHOWING)
    if verb is None or len(passage.dates) > 1 or passage.dates[0].start > verb.start():
        return
    subject = passage.part(passage.start, verb.start()).events
    tests = [event for event in subject[-1:] if draft.parent(event, "timex") is passage.dates[0]]
    stops = (
        each.search(draft.text, verb.end(), passage.end) for each in (HISTORY, ORDER, _NEW_CLAUSE)
    )
    end = min((stop.start() for stop in stops if stop), default=passage.end)
    findings = passage.part(verb.end(), end).events if tests else []
    for event in findings:
        linked = draft.parent(event, "timex") or draft.likely_parent(event) in subject + findings
        if not linked and event.tense != labels.AFTER:
            draft.link(event, tests[0], INVERSE[labels.NOTED_ON])


def _mark_ongoing(draft: Draft, passage: Passage, length: Node) -> None:
    """A complaint "x3d", or with "a 4-day history", began that long before the note."""
    if passage.find(_TOLD_AS_PAST) or passage.section_kind in ("plan", "medications"):
        return
    if _HISTORY_AFTER.search(draft.text, length.start, length.end + 9):
        stop = _NEW_CLAUSE.search(draft.text, length.end, passage.end)
        events = passage.part(length.end, stop.start() if stop else passage.end).events
        events = [event for event in events if draft.parent(event, "timex") is length]
    elif _LASTING.search(draft.text, max(length.start - 5, 0), length.start):
        events = [] if passage.find(_COURSE) else passage.part(passage.start, length.start).events
        if events and length.start - events[-1].end <= 5 and not draft.parent(events[-1], "timex"):
            draft.link(events[-1], length, labels.CONTAINS)
        events = [e for e in events if e.tense == labels.OVERLAP and not e.words.endswith("ed")]
        events = [event for event in events if draft.parent(event, "timex") is length]
    else:
        return
    for event in events:
        if event.tense != labels.AFTER:
            draft.mark(event, doc_time_rel=labels.BEFORE_OVERLAP)
