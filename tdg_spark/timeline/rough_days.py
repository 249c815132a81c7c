"""What the model's own guesses at days add, where the text leaves a step undated."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median_low

from tdg_spark.core import labels
from tdg_spark.core.bounds import Gap, LikelyDays
from tdg_spark.core.records import Span
from tdg_spark.timeline.graph import PRESENTATION, Evidence, start, tense

_WIDEST = 14
"""In days. A wider guess says too little to be worth the risk of a wrong bound."""
_AHEAD = 20
"""The steps that are searched for a later day, so that the work grows with the note alone."""


def near_presentation(moments: Sequence[list[Span]]) -> Iterator[Evidence]:
    """What the model is sure of lies that near the presentation. The surest come first."""
    gaps = (
        Gap(PRESENTATION, start(event), *days)
        for events in moments
        for event in events
        if tense(event) != labels.AFTER and (days := _range(event))
    )
    return (Evidence([gap]) for gap in sorted(gaps, key=_width) if _width(gap) <= _WIDEST)


def place_steps(moments: Sequence[list[Span]], likely: LikelyDays, farthest: float) -> None:
    """Give each step that has no likely day its rough one, between those of its neighbours."""

    def placed(events: list[Span]) -> int | None:
        return _middle(likely.between(PRESENTATION, start(event)) for event in events)

    floor = None
    for at, events in enumerate(moments):
        day = _middle(map(_rough_day, events))
        if day is not None and abs(day) <= farthest and placed(events) is None:
            later = (placed(it) for it in moments[at + 1 : at + 1 + _AHEAD])
            ceiling = next((it for it in later if it is not None), day)
            day = min(day, ceiling) if floor is None or ceiling >= floor else day
            likely.guess(PRESENTATION, start(events[0]), day if floor is None else max(day, floor))
        floor = floor if (day := placed(events)) is None else day


def _middle(days: Iterable[int | None]) -> int | None:
    known = [day for day in days if day is not None]
    return median_low(known) if known else None


def _rough_day(event: Span) -> int | None:
    day = event.attributes.get(labels.ROUGH_DAY)
    return None if day is None else int(day)


def _range(event: Span) -> tuple[int, int] | None:
    first, last = (event.attributes.get(name) for name in labels.ROUGH_RANGE)
    return (int(first), int(last)) if first and last else None


def _width(gap: Gap) -> int:
    return (gap.most or 0) - (gap.least or 0)
