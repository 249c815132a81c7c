"""Scoring a timeline against a chart abstractor's facts, as in labels/facts."""

import datetime
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from labels.maccrobat import Offsets
from tdg_spark import TimelineEvent

from .rows import match

_SLACK = datetime.timedelta(days=7)


class Fact(NamedTuple):
    offsets: Offsets
    event_type: str
    factual: bool
    earliest: datetime.date | None
    latest: datetime.date | None
    time_source: str


def read_facts(record: dict[str, Any]) -> list[Fact]:
    facts = []
    for start, end, _, _, codes in record["marks"]:
        event_type, factual, *bounds, source = codes.split()
        first, last = (None if it == "-" else datetime.date.fromisoformat(it) for it in bounds)
        facts.append(Fact((start, end), event_type, factual == "yes", first, last, source))
    return facts


def excludes(row: TimelineEvent, first: datetime.date | None, last: datetime.date | None) -> bool:
    """Whether the row's bounds rule out every day from `first` to `last`."""
    too_late = row.earliest and last and row.earliest > last
    return bool(too_late or (row.latest and first and row.latest < first))


def is_tight(
    row: TimelineEvent, first: datetime.date, last: datetime.date, most: datetime.timedelta
) -> bool:
    """Whether the row's bounds meet those days, and are no wider than `most`."""
    if row.earliest is None or row.latest is None or excludes(row, first, last):
        return False
    return row.latest - row.earliest <= most


def count_facts(facts: Sequence[Fact], rows: Sequence[TimelineEvent]) -> Counter[str]:
    """A fact that is not found is neither tight nor wrong."""
    counts: Counter[str] = Counter()
    matched = match([fact.offsets for fact in facts], rows)
    for number, (_, event_type, factual, first, last, source) in enumerate(facts):
        row = matched.get(number)
        wrong = row is not None and excludes(row, first, last)
        right = row is not None and row.factual == factual and not wrong
        if first and last:
            tight = row is not None and is_tight(row, first, last, 2 * (last - first) + _SLACK)
            counts.update(dated=1, tight=tight, wrong=wrong)
            counts.update({f"dated {source}": 1, f"tight {source}": tight})
            right &= tight
        typed = row is not None and row.event_type == event_type
        counts.update(facts=1, found=row is not None, right=right and typed)
        counts["right untyped"] += right
    return counts
