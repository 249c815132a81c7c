"""TIMEX3 values and intervals, with each time read against its reference time in the graph."""

import dataclasses
import datetime
import graphlib
import html
import re
from collections import Counter
from collections.abc import Sequence

from tdg_spark.core import labels
from tdg_spark.core.records import Edge, Note, Span
from tdg_spark.text.times.amounts import Amount, expand_shorthand, read_frequency, spell_in_digits
from tdg_spark.text.times.clock import split_clock
from tdg_spark.text.times.compounds import read_date
from tdg_spark.text.times.filler import is_filler
from tdg_spark.text.times.numbers import CARDINAL
from tdg_spark.text.times.periods import Context, Period
from tdg_spark.text.times.relative_dates import duration, offset
from tdg_spark.text.times.vocabulary import AGO, PART_OF_DAY, UNIT

_LONGEST = 120
"""Characters. A longer span is no single time."""
_COUNT = rf"(?:\d{{1,3}}|an?|{CARDINAL})"
_CONTEXT_CHARS = 40
_DAWN = "05:00"
_SPACES = re.compile("  +")
_FOLLOW_UP = re.compile(
    r"\b(?:rtc|rto|f/?u|follow[- ]?up|return|re-?check|review|repeat)(?:[ :]+|\b[^.;]* in )$"
)
_TENSE = re.compile(
    r"\b(?:(?P<past>was|were|had|since|underwent)|will|due|scheduled|booked|planned"
    rf"|next(?! (?:day|{PART_OF_DAY})))\b[^.;\n]*$"
)
_BIRTH_FIELD = re.compile(r"\b(?:d\.?o\.?b|birth(?: ?date)?)(?: \([dmy/-]+\))?\W*$")
_AGO, _WITHIN = re.compile(f" {AGO}"), re.compile(r"\b(?:with)?in $")
_BARE_AMOUNT = re.compile(rf"(?:{_COUNT}(?: ?- ?| to | or ))?{_COUNT} ?(?:{UNIT}|/52)", re.I)


def normalise(text: str, timex_class: str, context: Context) -> Period:
    """The value and interval of one expression. An impossible or unknown one has neither."""
    words = " ".join(html.unescape(text[: 8 * _LONGEST]).lower().split())
    if len(words) > _LONGEST:
        return Period()
    words = spell_in_digits(words)
    if timex_class == "SET" and not _is_follow_up(words, context.before):
        return Period(read_frequency(words))
    if timex_class in ("QUANTIFIER", "PREPOSTEXP"):
        return Period()
    is_offset = _is_offset(words, context)
    if timex_class == "DURATION" or is_offset or words.endswith("/52"):
        words = expand_shorthand(words)
    try:
        if timex_class == "DURATION" and not is_offset:
            return duration(words, context) or read_date(words, context) or Period()
        rest, clock = split_clock(words, timex_class == "TIME" or context.before.endswith(" at "))
        date = read_date(rest, context)
        if clock and (date or is_filler(rest)):
            return _with_clock(_after_midnight(date, rest, clock), clock, context)
        return date or Period()
    except (ValueError, OverflowError):  # 31 June, or 9999 years ago
        return Period()


def read_times(
    note: Note, spans: Sequence[Span], edges: Sequence[Edge], day_first: bool = False
) -> tuple[list[Span], dict[str, Context]]:
    """The spans, with values and intervals on the times, and what each was read against."""
    contexts: dict[str, Context] = {}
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
        is_amount = timex_class in ("DURATION", "SET")
        on_note = by_id[parent_id].kind == labels.DOCTIME if parent_id else is_amount
        before = _plain(note.text[max(start - 2 * _CONTEXT_CHARS, 0) : start])[-_CONTEXT_CHARS:]
        on_birth = parent_id in contexts and _BIRTH_FIELD.search(contexts[parent_id].before)
        context = contexts[span_id] = Context(
            note_date=note.date,
            anchor=None if on_note else resolved[None if on_birth else parent_id],
            future=_is_future(span, before, future[span_id]),
            day_first=day_first,
            before=before,
            after=_plain(note.text[end : end + 2 * _CONTEXT_CHARS]),
        )
        resolved[span_id] = normalise(note.text[start:end], timex_class, context)
    return [
        _with_period(span, resolved[span.span_id]) if span.span_id in resolved else span
        for span in spans
    ], contexts


def _plain(text: str) -> str:
    return _SPACES.sub(" ", text.lower().replace("\t", " "))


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
    for span in by_id.values():  # What still goes on can only end after the note.
        if span.attributes.get("doc_time_rel") in (labels.OVERLAP, labels.BEFORE_OVERLAP):
            votes[span.attributes.get(labels.END_TIME)] += 1
    return votes


def _is_future(time: Span, before: str, votes: int) -> bool | None:
    """The side of the note that a time lies on: from its events, or else the words before it."""
    tense = _TENSE.search(before)
    is_past = bool(tense and tense["past"])
    if not is_past and _is_follow_up(time.text or "", before):
        return True
    if votes:
        return votes > 0
    return not is_past if tense else None


def _is_follow_up(text: str, before: str) -> bool:
    """Whether this is the bare amount of "RTC 2 wks", whatever class it was given."""
    return bool(_BARE_AMOUNT.fullmatch(text) and _FOLLOW_UP.search(before))


def _is_offset(words: str, context: Context) -> bool:
    """Whether an amount tagged as a duration is plainly a distance: "return in 2 weeks"."""
    if _AGO.search(words) or _AGO.match(context.after):
        return True
    before = context.before
    return bool(context.future and (_WITHIN.search(before) or _FOLLOW_UP.search(before)))


def _after_midnight(date: Period | None, words: str, clock: str) -> Period | None:
    """The small hours of a day's night, as in "last night at 2 am", are on the next day."""
    if date and date.first and "night" in words.split()[-1:] and clock < _DAWN:
        return offset(date, Amount(1, 1, "day"), 1)
    return date


def _with_clock(date: Period | None, clock: str, context: Context) -> Period:
    """Add the time of day. A bare one falls on the day of its reference time.

    If it is earlier on the clock, it may be on the next: "At 21:00 ... She woke at 00:30".
    """
    is_bare, date = not date, date or context.anchor or context.today
    day = date.first.isoformat() if date.first and date.first == date.last else "XXXX-XX-XX"
    is_earlier = is_bare and clock < (date.value or "").partition("T")[2]
    if is_earlier and date.last and date.last != context.note_date:
        date = date._replace(last=date.last + datetime.timedelta(days=1))
    return date._replace(value=f"{day}T{clock}")
