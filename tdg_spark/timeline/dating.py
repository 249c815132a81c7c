"""Weighing a note's evidence about days, strongest first, into bounds and best guesses."""

import datetime
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, pairwise

from tdg_spark.core import labels
from tdg_spark.core.bounds import DayNetwork, Gap, LikelyDays, to_date
from tdg_spark.core.records import DOCTIME_ID, Span
from tdg_spark.text.times.periods import Context, between
from tdg_spark.timeline import links, verbs
from tdg_spark.timeline.elapsed import elapsed
from tdg_spark.timeline.frame import Frame
from tdg_spark.timeline.graph import (
    NOW,
    PRESENTATION,
    Evidence,
    NoteGraph,
    Point,
    can_last,
    end,
    event_type,
    is_said_to_last,
    start,
)
from tdg_spark.timeline.origins import Origins
from tdg_spark.timeline.rough_days import near_presentation, place_steps
from tdg_spark.timeline.rules import Rules
from tdg_spark.timeline.story import Story

_EPOCH: Point = "", "the day before the calendar's first"
_SLACK = 3
"""The days by which a bound is widened, where the evidence is not sure."""
_RECENT = 30
"""In days. Steps that put a present illness further back than this are more often wrong."""
_NEAR = 14
"""The days within which a rough day may say on what date the presentation was."""

Dates = tuple[datetime.date | None, datetime.date | None, datetime.date | None]
"""The first and last day that something can be, and the likely one."""


class Dating:
    """The days of one note. Evidence that cannot hold with stronger evidence is left out.

    `contradicted` has the child and slot of such edges, and `begun` the starts that verbs date.
    """

    def __init__(self, graph: NoteGraph, contexts: Mapping[str, Context], rules: Rules) -> None:
        self._graph, self._network, self._likely = graph, DayNetwork(), LikelyDays()
        frame, story, uses = Frame(graph), Story(graph), rules.uses
        self.story = story
        if uses("misplaced"):
            links.doubt_misplaced(graph)
        if uses("verb"):
            verbs.give_starts(graph)
        if uses("stay"):
            frame.doubt_fields()
        origins = self._origins = Origins(graph, frame if uses("landmark") else None, contexts)
        if uses("landmark"):
            origins.doubt_objects()
        if uses("story"):
            origins.date_openings()
        beginnings = list(verbs.beginnings(graph))
        self.begun = {gap.second for evidence in beginnings for gap in evidence.gaps}
        self.contradicted: set[tuple[str, labels.Slot]] = set()
        for span in graph.by_id.values():
            self._place(span)
        sure: list[Evidence] = []
        doubtful: list[Evidence] = []
        for evidence in links.from_times(graph, origins.floating, uses("verb")):
            is_doubtful = links.is_doubtful(graph, evidence, origins.anchored)
            (doubtful if is_doubtful else sure).append(evidence)
        self._weigh(
            origins.restated() if uses("landmark") else (),
            elapsed(graph, contexts, origins.floating) if uses("landmark") else (),
            links.from_ranges(graph) if uses("range") else (),
            sure,
            verbs.last_days(graph) if uses("verb") else (),
            [frame.presentation()],
            frame.landmarks() if uses("landmark") else (),
            origins.stated(),
            links.from_lengths(graph, origins.floating),
            links.from_tenses(graph),
            links.from_neighbours(graph, uses("verb")) if uses("beside") else (),
            frame.entries() if uses("entry") else (),
            origins.implied() if uses("story") else (),
            frame.stay() if uses("stay") else (),
            beginnings if uses("verb") else (),
            links.from_events(graph),
            story.found_today() if uses("story") else (),
            verbs.endings(graph) if uses("verb") else (),
        )
        points = (point(event) for event in graph.events for point in (start, end))
        self._sure = {point: self._network.bounds(point) for point in points}
        guessed = story.moments if uses("rough-day") else []
        self._weigh(
            doubtful,
            story.steps() if uses("story") else (),
            origins.reached() if uses("story") else (),
            origins.clocks(),
            near_presentation(guessed),
        )
        self._place_steps(guessed)
        self._guess_the_rest(story)
        self._zero = self._likely_date(graph.day_zero, *self._network.bounds(graph.day_zero))

    def dates(self, point: Point) -> Dates:
        """Of an event's start or end."""
        (first, last), (floor, ceiling) = self._network.bounds(point), self._sure[point]
        likely = self._likely_date(point, first, last)
        if last and last != ceiling and self._is_placed_far_back(point, last):
            return floor, ceiling, likely
        if first and first != floor:
            first = to_date(max(first.toordinal() - _SLACK, floor.toordinal() if floor else 1))
        if last and last != ceiling:
            limit = (ceiling or datetime.date.max).toordinal()
            last = to_date(min(last.toordinal() + _SLACK, limit))
        return first, last, likely

    def day(self, point: Point, likely: datetime.date | None) -> int | None:
        """From the note's date, or in an undated note from the presentation."""
        if likely and self._zero:
            return (likely - self._zero).days
        return self._likely.between(self._graph.day_zero, point)

    def dated(self, span: Span) -> Span:
        """A time that counts from something else, with the days that it was found to have."""
        if not (floating := self._origins.floating.get(span.span_id)):
            return span
        first, last = self._network.bounds(start(span))
        if not (first and last) or (first, last) == (span.earliest, span.latest):
            return span
        if (last - first).days > floating.distance.most - floating.distance.least + 366:
            return span
        is_length = (span.value or "").startswith("P")
        _, mark, clock = (span.value or "").partition("T")
        value = span.value if is_length else f"{between(first, last).value}{mark}{clock}"
        moved = replace(span, value=value, earliest=first, latest=last)
        return moved.with_attribute("value_rule", floating.rule if span.earliest else None)

    def _is_placed_far_back(self, point: Point, last: datetime.date) -> bool:
        """Whether what goes on now, in a sentence with no time, would have begun long ago."""
        graph = self._graph
        event = graph.by_id[point] if isinstance(point, str) else None
        if not (event and graph.date and (graph.date - last).days > _RECENT):
            return False
        goes_on = can_last(event) and self._network.bounds(end(event))[1] is None
        return goes_on and not (graph.is_dated(event) or graph.times_in(graph.sentence(event)))

    def _likely_date(
        self, point: Point, first: datetime.date | None, last: datetime.date | None
    ) -> datetime.date | None:
        if (day := self._likely.between(_EPOCH, point)) is None:
            return None
        if last and day > last.toordinal():
            return last
        return first if first and day < first.toordinal() else to_date(day)

    def _place(self, span: Span) -> None:
        if span.earliest and span.latest and span.span_id not in self._origins.floating:
            self._network.fix(start(span), span.earliest)
            self._network.fix(end(span), span.latest)
            self._likely.guess(_EPOCH, start(span), span.earliest.toordinal())
            return
        is_test = event_type(span) == "test" and not is_said_to_last(span)
        one_day = is_test or span.span_id == DOCTIME_ID or span.span_id in self._origins.floating
        self._network.accept([Gap(start(span), end(span), 0, 0 if one_day else None)])

    def _weigh(self, *sources: Iterable[Evidence]) -> None:
        for gaps, edge in chain(*sources):
            if self._network.accept(gaps):
                for first, second, _, _, likely in gaps:
                    if likely is not None:
                        self._likely.guess(first, second, likely)
            elif edge:
                self.contradicted.add((edge.child_id, edge.slot))

    def _place_steps(self, moments: list[list[Span]]) -> None:
        if not self._graph.date:
            self._likely.guess(NOW, PRESENTATION, 0)
        elif not self._is_on_calendar(PRESENTATION):
            place_steps(moments, self._likely, _NEAR)
        if not self._graph.date or self._is_on_calendar(PRESENTATION):
            place_steps(moments, self._likely, math.inf)

    def _guess_the_rest(self, story: Story) -> None:
        """A step that still has no day takes that of the one before it."""
        likely = self._likely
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
        return self._is_on_calendar(point) or self._likely.between(PRESENTATION, point) is not None

    def _is_on_calendar(self, point: Point) -> bool:
        return self._likely.between(_EPOCH, point) is not None
