"""Weighing a note's evidence about days, strongest first, into bounds and best guesses."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, pairwise

from tdg_spark.core import labels
from tdg_spark.core.bounds import DayNetwork, Gap, LikelyDays, to_date
from tdg_spark.core.records import DOCTIME_ID, Edge, Span
from tdg_spark.text.times.periods import Context, between
from tdg_spark.timeline import links, story
from tdg_spark.timeline.frame import Frame
from tdg_spark.timeline.graph import NOW, PRESENTATION, Evidence, NoteGraph, Point, end, start
from tdg_spark.timeline.origins import Origins
from tdg_spark.timeline.rules import Rules

_EPOCH: Point = "", "the day before the calendar's first"


class Dating:
    """The days of one note. Evidence that cannot hold with stronger evidence is left out."""

    def __init__(self, graph: NoteGraph, contexts: Mapping[str, Context], rules: Rules) -> None:
        self._graph, self._rules = graph, rules
        self._network, self._likely = DayNetwork(), LikelyDays()
        self._frame = Frame(graph)
        self._origins = Origins(graph, self._frame if rules.uses("landmark") else None, contexts)
        self._day_zero = NOW if graph.date else PRESENTATION
        self.contradicted: set[Edge] = set()
        for span in graph.by_id.values():
            self._place(span)
        for gaps, edge in self._evidence():
            if self._network.accept(gaps):
                for gap in (gap for gap in gaps if gap.likely is not None):
                    self._likely.guess(gap.first, gap.second, gap.likely or 0)
            elif edge:
                self.contradicted.add(edge)
        self._guess_the_rest()

    def bounds(self, point: Point) -> tuple[datetime.date | None, datetime.date | None]:
        return self._network.bounds(point)

    def likely_date(self, point: Point) -> datetime.date | None:
        first, last = self.bounds(point)
        if (day := self._likely.between(_EPOCH, point)) is None:
            return None
        day = max(day, first.toordinal()) if first else day
        return to_date(min(day, last.toordinal()) if last else day)

    def day(self, point: Point) -> int | None:
        """From the note's date, or in an undated note from the presentation."""
        date, zero = self.likely_date(point), self.likely_date(self._day_zero)
        return (date - zero).days if date and zero else self._likely.between(self._day_zero, point)

    def dated(self, span: Span) -> Span:
        """A time that counts from an event, with the days that it was found to have."""
        first, last = self.bounds(start(span))
        if span.span_id not in self._origins.floating or not (first and last):
            return span
        if (first, last) == (span.earliest, span.latest):
            return span
        distance = self._origins.floating[span.span_id][0]
        if (last - first).days > distance.most - distance.least + 366:
            return span
        moved = replace(span, value=between(first, last).value, earliest=first, latest=last)
        return moved.with_attribute("value_rule", "landmark" if span.earliest else None)

    def _place(self, span: Span) -> None:
        if span.earliest and span.latest and span.span_id not in self._origins.floating:
            self._network.fix(start(span), span.earliest)
            self._network.fix(end(span), span.latest)
            self._likely.guess(_EPOCH, start(span), span.earliest.toordinal())
        else:
            one_day = span.span_id == DOCTIME_ID or span.attributes.get("event_type") == "test"
            brief = one_day and not span.attributes.keys() & labels.TIME_ROLES
            self._network.accept([Gap(start(span), end(span), 0, 0 if brief else None)])

    def _evidence(self) -> Iterator[Evidence]:
        graph, frame, uses = self._graph, self._frame, self._rules.uses
        return chain(
            links.from_times(graph),
            [frame.presentation()],
            frame.landmarks() if uses("landmark") else (),
            self._origins.stated(),
            links.from_tenses(graph),
            links.from_lengths(graph),
            frame.entries() if uses("entry") else (),
            self._origins.implied() if uses("story") else (),
            frame.stay() if uses("stay") else (),
            links.from_events(graph),
            story.from_moments(graph) if uses("story") else (),
            story.from_order(graph) if uses("story") else (),
        )

    def _guess_the_rest(self) -> None:
        """A step with no day of its own is taken to follow at once on the one before."""
        moments, likely = story.moments(self._graph), self._likely
        for earlier, later in pairwise(moments):
            known = self.day(start(earlier[-1])) is not None or self.likely_date(start(earlier[-1]))
            for event in later if known else ():
                if self.day(start(event)) is None and not self.likely_date(start(event)):
                    likely.guess(start(earlier[-1]), start(event), 0)
        for event in self._graph.events:
            first, last = self.bounds(start(event))
            if first and last:
                likely.guess(_EPOCH, start(event), (first.toordinal() + last.toordinal()) // 2)
        likely.guess(NOW, PRESENTATION, 0)
