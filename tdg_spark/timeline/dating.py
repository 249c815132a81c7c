"""Weighing a note's evidence about days, strongest first, into bounds and best guesses."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, pairwise

from tdg_spark.core import labels
from tdg_spark.core.bounds import DayNetwork, Gap, LikelyDays, to_date
from tdg_spark.core.records import DOCTIME_ID, Edge, Span
from tdg_spark.text.times.periods import Context, between
from tdg_spark.timeline import links, verbs
from tdg_spark.timeline.frame import Frame
from tdg_spark.timeline.graph import (
    NOW,
    PRESENTATION,
    Evidence,
    NoteGraph,
    Point,
    end,
    event_type,
    start,
    tense,
)
from tdg_spark.timeline.origins import Origins
from tdg_spark.timeline.rules import Rules
from tdg_spark.timeline.story import Story

_EPOCH: Point = "", "the day before the calendar's first"
_SLACK = 3, 1
"""The days by which a bound is widened, back and forward, where it rests on the steps alone."""

Bounds = tuple[datetime.date | None, datetime.date | None]


class Dating:
    """The days of one note. Evidence that cannot hold with stronger evidence is left out."""

    def __init__(self, graph: NoteGraph, contexts: Mapping[str, Context], rules: Rules) -> None:
        self._graph, self._network, self._likely = graph, DayNetwork(), LikelyDays()
        frame, story, uses = Frame(graph), Story(graph), rules.uses
        if uses("misplaced"):
            links.doubt_misplaced(graph)
        if uses("stay"):
            frame.doubt_fields()
        origins = self._origins = Origins(graph, frame if uses("landmark") else None, contexts)
        self.contradicted: set[Edge] = set()
        for span in graph.by_id.values():
            self._place(span)
        self._weigh(
            origins.elapsed() if uses("landmark") else (),
            links.from_ranges(graph) if uses("range") else (),
            links.from_times(graph, origins.floating, uses("verb")),
            [frame.presentation()],
            frame.landmarks() if uses("landmark") else (),
            origins.stated(),
            links.from_lengths(graph, origins.floating),
            links.from_tenses(graph),
            links.from_neighbours(graph, uses("verb")) if uses("beside") else (),
            frame.entries() if uses("entry") else (),
            origins.implied() if uses("story") else (),
            frame.stay() if uses("stay") else (),
            verbs.beginnings(graph) if uses("verb") else (),
            links.from_events(graph),
            story.within_sentences() if uses("story") else (),
            verbs.endings(graph) if uses("verb") else (),
        )
        points = (point(event) for event in graph.events for point in (start, end))
        self._sure = {point: self._network.bounds(point) for point in points}
        self._weigh(story.across_sentences() if uses("story") else (), origins.clocks())
        self._guess_the_rest(story)

    def bounds(self, point: Point) -> Bounds:
        """Of an event's start or end."""
        (first, last), (floor, ceiling) = self._network.bounds(point), self._sure[point]
        if first:
            first = to_date(max(first.toordinal() - _SLACK[0], floor.toordinal() if floor else 1))
        if last:
            limit = (ceiling or datetime.date.max).toordinal()
            last = to_date(min(last.toordinal() + _SLACK[1], limit))
        return first, last

    def likely_date(self, point: Point) -> datetime.date | None:
        first, last = self._network.bounds(point)
        if (day := self._likely.between(_EPOCH, point)) is None:
            return None
        day = max(day, first.toordinal()) if first else day
        return to_date(min(day, last.toordinal()) if last else day)

    def day(self, point: Point) -> int | None:
        """From the note's date, or in an undated note from the presentation."""
        date, zero = self.likely_date(point), self.likely_date(self._graph.day_zero)
        if date and zero:
            return (date - zero).days
        return self._likely.between(self._graph.day_zero, point)

    def dated(self, span: Span) -> Span:
        """A time that counts from something else, with the days that it was found to have."""
        first, last = self._network.bounds(start(span))
        floating = self._origins.floating.get(span.span_id)
        if not (floating and first and last) or (first, last) == (span.earliest, span.latest):
            return span
        if (last - first).days > floating.distance.most - floating.distance.least + 366:
            return span
        is_length = (span.value or "").startswith("P")
        _, mark, clock = (span.value or "").partition("T")
        value = span.value if is_length else f"{between(first, last).value}{mark}{clock}"
        moved = replace(span, value=value, earliest=first, latest=last)
        return moved.with_attribute("value_rule", floating.rule if span.earliest else None)

    def _place(self, span: Span) -> None:
        if span.earliest and span.latest and span.span_id not in self._origins.floating:
            self._network.fix(start(span), span.earliest)
            self._network.fix(end(span), span.latest)
            self._likely.guess(_EPOCH, start(span), span.earliest.toordinal())
            return
        lasts = tense(span) == labels.BEFORE_OVERLAP or span.attributes.keys() & labels.TIME_ROLES
        is_test = event_type(span) == "test" and not lasts
        one_day = is_test or span.span_id == DOCTIME_ID or span.span_id in self._origins.floating
        self._network.accept([Gap(start(span), end(span), 0, 0 if one_day else None)])

    def _weigh(self, *sources: Iterable[Evidence]) -> None:
        for gaps, edge in chain(*sources):
            if self._network.accept(gaps):
                for first, second, _, _, likely in gaps:
                    if likely is not None:
                        self._likely.guess(first, second, likely)
            elif edge:
                self.contradicted.add(edge)

    def _guess_the_rest(self, story: Story) -> None:
        """A step with no day of its own takes that of the one before it."""
        likely = self._likely
        if not self._graph.date:
            likely.guess(NOW, PRESENTATION, 0)
        for earlier, later in pairwise(story.moments):
            for event in later if self._is_guessed(start(earlier[-1])) else ():
                if not self._is_guessed(start(event)):
                    likely.guess(start(earlier[-1]), start(event), 0)
        for event in self._graph.events:
            first, last = self._network.bounds(start(event))
            if first and last:
                likely.guess(_EPOCH, start(event), (first.toordinal() + last.toordinal()) // 2)
        likely.guess(NOW, PRESENTATION, 0)

    def _is_guessed(self, point: Point) -> bool:
        return any(self._likely.between(it, point) is not None for it in (_EPOCH, PRESENTATION))
