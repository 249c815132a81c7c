"""Scoring a timeline against MACCROBAT's case reports (Caufield et al. 2019), in brat's format."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dateutil import parser as dates
from dateutil.relativedelta import relativedelta

from tdg_spark.core.sets import DisjointSets

from .facts import excludes, is_tight
from .rows import Offsets, Row, match, overlap

_PROBLEMS = ("Sign_symptom", "Disease_disorder")
_CLINICAL = (
    *_PROBLEMS,
    "Diagnostic_procedure",
    "Therapeutic_procedure",
    "Medication",
    "Clinical_event",
)
_NOT_LABELLED_INSIDE = ("History", "Family_history", "Coreference", "Outcome")
_CALENDAR = re.compile(
    r"(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z.]*,? (?:(\d\d?), )?)?(?:19|20)\d\d"
)
_MONTH = datetime.timedelta(days=31)

Period = tuple[datetime.date, datetime.date]


class Event(NamedTuple):
    """`period` is that of a calendar date in its moment. It may also be `after_a_date`."""

    offsets: Offsets
    is_problem: bool
    negated: bool
    period: Period | None
    after_a_date: bool


class Report(NamedTuple):
    text: str
    events: list[Event]
    unlabelled: list[Offsets]


def development_reports(folder: Path) -> list[Report]:
    """Every fifth, by name. Keep these out of training."""
    return [
        read_report(path.with_suffix(".txt").read_text("utf-8"), path.read_text("utf-8"))
        for path in sorted(folder.glob("*.ann"))[::5]
    ]


def read_report(text: str, annotations: str) -> Report:
    lines = [line.split("\t")[:2] for line in annotations.split("\n") if "\t" in line]
    spans: dict[str, tuple[str, Offsets]] = {}
    span_of = {key: re.split(r"[: ]", body)[1] for key, body in lines if key[0] == "E"}
    negated, moments, order = set(), DisjointSets[str](), []
    for key, body in lines:
        kind, *fields = body.split()
        ends = [span_of.get(it, it) for it in (field.rpartition(":")[2] for field in fields)]
        if key[0] == "T":
            spans[key] = kind, (int(fields[0]), int(fields[-1]))
        elif kind == "POLARITY" and fields[1] == "NEG":
            negated.add(ends[0])
        elif kind == "OVERLAP":
            for other in ends[1:]:
                moments.attach(ends[0], other)
        elif kind in ("BEFORE", "AFTER"):
            order.append(ends if kind == "BEFORE" else ends[::-1])
    periods = {
        moments.find(key): period
        for key, (kind, offsets) in spans.items()
        if kind == "Date" and (period := _period(text[slice(*offsets)]))
    }
    later = _after(set(periods), [(moments.find(a), moments.find(b)) for a, b in order])
    events = [
        Event(offsets, kind in _PROBLEMS, key in negated, periods.get(moment), moment in later)
        for key, (kind, offsets) in spans.items()
        if kind in _CLINICAL
        for moment in [moments.find(key)]
    ]
    return Report(text, events, [at for kind, at in spans.values() if kind in _NOT_LABELLED_INSIDE])


def _period(words: str) -> Period | None:
    """The year, month or day that the words name, if they name exactly one."""
    found = list(_CALENDAR.finditer(words))
    if len(found) != 1 or re.search(r"\b(?:since|between)\b", words):
        return None
    first = dates.parse(found[0][0], default=datetime.datetime(2000, 1, 1)).date()
    if found[0][1]:
        return first, first
    return first, first + relativedelta(months=12 if found[0][0].isdigit() else 1, days=-1)


def _after(moments: set[str], order: list[tuple[str, str]]) -> set[str]:
    successors = defaultdict(set)
    for earlier, later in order:
        successors[earlier].add(later)
    reached: set[str] = set()
    while moments := {later for each in moments for later in successors[each]} - reached:
        reached |= moments
    return reached


def count_report(report: Report, rows: Sequence[Row]) -> Counter[str]:
    """Dates and negation are counted over the events that were found."""
    matched = match([event.offsets for event in report.events], rows)
    extra = [row for row in rows if row not in matched.values()]
    unjudged = sum(any(overlap(row.head, it) for it in report.unlabelled) for row in extra)
    counts = Counter(gold=len(report.events), rows=len(rows) - unjudged, found=len(matched))
    for number, row in matched.items():
        event = report.events[number]
        if event.is_problem:
            both = event.negated and row.negated
            counts.update(gold_negated=event.negated, rows_negated=row.negated, found_negated=both)
        if event.period:
            first, last = event.period
            tight = is_tight(row, first, last, last - first + _MONTH)
            counts.update(dated=1, tight=tight, wrong=excludes(row, first, last))
        elif event.after_a_date:
            counts.update(later=1, bounded=row.earliest is not None)
    return counts
