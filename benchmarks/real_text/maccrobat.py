"""Scoring a timeline against MACCROBAT's own annotations (Caufield et al. 2019)."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from dateutil import parser as dates
from dateutil.relativedelta import relativedelta

from labels.maccrobat import Event, Report, open_report, overlap
from labels.sources import CASE_REPORTS
from tdg_spark import TimelineEvent

from .facts import excludes, is_tight
from .rows import head, match

ORDERS = ("same", "earlier", "later")
_CALENDAR = re.compile(
    r"(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z.]*,? (?:(\d\d?), )?)?(?:19|20)\d\d"
)
_MONTH = datetime.timedelta(days=31)
_LINES_APART = 3

_Matches = list[tuple[Event, TimelineEvent]]


def development_reports(corpora: Path) -> list[Report]:
    """Every fifth, by name. They are kept out of training."""
    names = sorted(path.stem for path in (corpora / CASE_REPORTS).glob("*.ann"))
    return [open_report(corpora, name) for name in names[::5]]


def count_report(report: Report, rows: Sequence[TimelineEvent]) -> Counter[str]:
    """Order, dates and negation are counted over the events that were found."""
    matched = match([event.offsets for event in report.events], rows)
    matches = [(report.events[number], row) for number, row in matched.items()]
    extra = [row for row in rows if row not in matched.values()]
    unjudged = sum(any(overlap(head(row), it) for it in report.unlabelled) for row in extra)
    counts = Counter(gold=len(report.events), rows=len(rows) - unjudged, found=len(matched))
    for event, row in matches:
        counts.update(typed=event.event_type == row.event_type)
        if event.event_type == "problem":
            counts.update(count_label("negated", event.negated, row.polarity == "NEG"))
    counts.update(_count_order(report, matches))
    counts.update(_count_dates(report, matches))
    return counts


def count_label(name: str, in_gold: bool, in_row: bool) -> dict[str, int]:
    """What an F1 for one label is made of."""
    return {f"gold {name}": in_gold, f"rows {name}": in_row, f"found {name}": in_gold and in_row}


def _count_order(report: Report, matches: _Matches) -> Counter[str]:
    counts: Counter[str] = Counter()
    lines = {event: report.text.count("\n", 0, event.offsets[0]) for event, _ in matches}
    for (one, its_row), (two, row) in combinations(sorted(matches, key=lambda it: it[0]), 2):
        holds = (
            one.moment == two.moment,
            two.moment in report.later[one.moment],
            one.moment in report.later[two.moment],
        )
        if lines[two] - lines[one] <= _LINES_APART and any(holds):
            said = (its_row.step == row.step, its_row.step < row.step, its_row.step > row.step)
            for number, name in enumerate(ORDERS):
                counts.update(count_label(name, number == holds.index(True), said[number]))
    return counts


def _count_dates(report: Report, matches: _Matches) -> Counter[str]:
    counts: Counter[str] = Counter()
    read = ((moment, _period(report.text[slice(*offsets)])) for offsets, moment in report.dates)
    periods = {moment: period for moment, period in read if period}
    for event, row in matches:
        if event.moment in periods:
            first, last = periods[event.moment]
            tight = is_tight(row, first, last, last - first + _MONTH)
            counts.update(dated=1, tight=tight, wrong=excludes(row, first, last))
        elif any(event.moment in report.later[moment] for moment in periods):
            counts.update(after=1, bounded=row.earliest is not None)
    return counts


def _period(words: str) -> tuple[datetime.date, datetime.date] | None:
    """The year, month or day that the words name, if they name exactly one."""
    found = list(_CALENDAR.finditer(words))
    if len(found) != 1 or re.search(r"\b(?:since|between)\b", words):
        return None
    first = dates.parse(found[0][0], default=datetime.datetime(2000, 1, 1)).date()
    if found[0][1]:
        return first, first
    return first, first + relativedelta(months=12 if found[0][0].isdigit() else 1, days=-1)
