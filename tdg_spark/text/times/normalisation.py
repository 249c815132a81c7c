"""TIMEX3 values and intervals, with each time read against its reference time in the graph."""

import dataclasses
import graphlib
import re
from collections import Counter
from collections.abc import Sequence

from tdg_spark.core import labels
from tdg_spark.core.records import Edge, Note, Span
from tdg_spark.text.times.amounts import (
    COUNT,
    UNIT,
    expand_shorthand,
    read_amount,
    read_frequency,
    spell_in_digits,
)
from tdg_spark.text.times.calendar_dates import calendar_date
from tdg_spark.text.times.clock import split_clock
from tdg_spark.text.times.periods import Context, Period
from tdg_spark.text.times.relative_dates import duration, offset, relative_date

_CONTEXT_CHARS = 40
_FOLLOW_UP = re.compile(
    r"\b(?:rtc|rto|f/?u|follow[- ]?up|return|re-?check|review|repeat)(?:[ :]+|\b[^.;]* in )$"
)
_TENSE = re.compile(
    r"\b(?:(?P<past>was|were|had|since|underwent)|will|due|scheduled|booked|planned|next)\b[^.;\n]*$"
)
_BARE_AMOUNT = re.compile(rf"(?:{COUNT}(?: ?- ?| to | or ))?{COUNT} ?(?:{UNIT}|/52)", re.I)
_COUNTED_FROM = re.compile(r"(.+?) (from|after|before|prior to|ago) (.+)")


def normalise(text: str, timex_class: str, context: Context) -> Period:
    """The value and interval of one expression. An impossible or unknown one has neither."""
    words = spell_in_digits(" ".join(text.lower().split()))
    if timex_class == "SET":
        return Period(read_frequency(words))
    if timex_class in ("QUANTIFIER", "PREPOSTEXP"):
        return Period()
    is_offset = _is_offset(words, context)
    if timex_class == "DURATION" or is_offset or words.endswith("/52"):
        words = expand_shorthand(words)
    try:
        if timex_class == "DURATION" and not is_offset:
            return duration(words, context) or _date(words, context) or Period()
        rest, clock = split_clock(words, timex_class == "TIME" or context.before.endswith(" at "))
        date = _date(rest, context)
        return _with_clock(date, clock, context) if clock else date or Period()
    except (ValueError, OverflowError):  # 31 June, or 9999 years ago
        return Period()


def _date(words: str, context: Context) -> Period | None:
    """Also "a week from Friday" and "two days before 3/4/2020", which name their own anchor."""
    parts = _COUNTED_FROM.fullmatch(words)
    if parts and (amount := read_amount(parts[1])):
        sign = 1 if parts[2] in ("from", "after") else -1
        named = context._replace(future=True) if parts[2] == "from" else context
        if anchor := calendar_date(parts[3], named) or relative_date(parts[3], named):
            return offset(anchor, amount, sign)
    return calendar_date(words, context) or relative_date(words, context)


def read_times(
    note: Note, spans: Sequence[Span], edges: Sequence[Edge], day_first: bool = False
) -> tuple[list[Span], dict[str, Context]]:
    """The spans, with values and intervals on the times, and what each was read against."""
    contexts = {}
    by_id = {span.span_id: span for span in spans}
    times = {span.span_id for span in spans if span.kind != labels.EVENT}
    parents = {edge.child_id: edge.parent_id for edge in edges if edge.child_id in times}
    future = _future_votes(by_id, edges)
    resolved: dict[str | None, Period] = {None: Period()}
    order = graphlib.TopologicalSorter({time: [parents.get(time)] for time in parents})
    for span_id in order.static_order():
        if span_id is None:
            continue
        span, parent_id = by_id[span_id], parents[span_id]
        if span.start_char is None:
            resolved[span_id] = Context(note.date).today
            continue
        start, end = span.bounds
        timex_class = span.attributes.get("class", "DATE")
        on_note = (
            by_id[parent_id].kind == labels.DOCTIME if parent_id else timex_class == "DURATION"
        )
        before = note.text[max(start - _CONTEXT_CHARS, 0) : start].lower()
        context = contexts[span_id] = Context(
            note_date=note.date,
            anchor=None if on_note else resolved[parent_id],
            future=_is_future(span, before, future[span_id]),
            day_first=day_first,
            before=before,
            after=note.text[end : end + _CONTEXT_CHARS].lower(),
        )
        resolved[span_id] = normalise(note.text[start:end], timex_class, context)
    return [
        _with_period(span, resolved[span.span_id]) if span.span_id in resolved else span
        for span in spans
    ], contexts


def _with_period(span: Span, period: Period) -> Span:
    return dataclasses.replace(span, value=period.value, earliest=period.first, latest=period.last)


def _future_votes(by_id: dict[str, Span], edges: Sequence[Edge]) -> Counter[str | None]:
    """For each time, its events that lie after the note less those that began before it."""
    vote = {labels.AFTER: 1, labels.BEFORE: -1, labels.BEFORE_OVERLAP: -1}
    votes: Counter[str | None] = Counter()
    for edge in edges:
        if edge.slot == "timex":
            votes[edge.parent_id] += vote.get(
                by_id[edge.child_id].attributes.get("doc_time_rel", ""), 0
            )
    return votes


def _is_future(time: Span, before: str, votes: int) -> bool | None:
    """The side of the note that a time lies on: from its events, or else the words before it."""
    tense = _TENSE.search(before)
    is_past = bool(tense and tense["past"])
    if _FOLLOW_UP.search(before) and not is_past and _BARE_AMOUNT.fullmatch(time.text or ""):
        return True
    if votes:
        return votes > 0
    return not is_past if tense else None


def _is_offset(words: str, context: Context) -> bool:
    """Whether an amount tagged as a duration is plainly a distance: "return in 2 weeks"."""
    ago = words.endswith(" ago") or context.after.startswith(" ago")
    ahead = re.search(r"\b(?:with)?in $", context.before) or _FOLLOW_UP.search(context.before)
    return ago or bool(context.future and ahead)


def _with_clock(date: Period | None, clock: str, context: Context) -> Period:
    """Add the time of day. A bare one falls on the day of its reference time."""
    date = date or context.anchor or context.today
    day = date.first.isoformat() if date.first and date.first == date.last else "XXXX-XX-XX"
    return date._replace(value=f"{day}T{clock}")
