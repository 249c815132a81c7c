"""Episodes as the rules leave them, with their best guesses at a first and last day."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tdg_spark.timeline.episodes.claims import Claim, Episode
from tdg_spark.timeline.episodes.coreference import resolve_vaguer
from tdg_spark.timeline.episodes.courses import courses
from tdg_spark.timeline.episodes.date_windows import FIRST_DAY, LAST_DAY, Window, days
from tdg_spark.timeline.episodes.mentions import Mention
from tdg_spark.timeline.episodes.natures import Nature
from tdg_spark.timeline.episodes.occurrences import occurrences
from tdg_spark.timeline.episodes.things import Thing, gather
from tdg_spark.timeline.episodes.vaguer import Ancestors

_PLANNED = False, "POS", "ACTUAL", "PATIENT"
_PLAN_HOLDS = days(120)
_STUDIED = ("problem", "procedure", "medication")


@dataclass(eq=False)
class Draft:
    """An episode of a thing. `plans` are the mentions in which that thing is still to come."""

    thing: Thing
    episode: Episode
    plans: list[Claim]

    @property
    def claims(self) -> list[Claim]:
        return self.episode.claims

    @cached_property
    def has_happened(self) -> bool:
        """Whether it is factual, and all its notes have a date."""
        return all(it.mention.factual and it.mention.note_date for it in self.claims)

    @property
    def is_studied(self) -> bool:
        """Whether it is of the kind that the rankers learnt from."""
        return self.thing.event_type in _STUDIED and self.has_happened

    @property
    def day(self) -> datetime.date:
        """Its likely first day, or else the last on which it can have begun."""
        return self.likely_days[0] or self.episode.dates.began.last

    @cached_property
    def likely_days(self) -> tuple[datetime.date | None, datetime.date | None]:
        """The first and last day, inside the bounds and in order. An open end has no day."""
        episode, (began, ended) = self.episode, self.episode.dates
        can_end = began.first <= ended.last
        within = began.intersect(Window(FIRST_DAY, ended.last)) if can_end else began
        starts = [(it.mention.likely_date, it.mention.dates.began) for it in episode.starts]
        is_vague = not any(it.is_within_a_month for it in episode.starts)
        guessed = _best_guess(starts, within)
        planned = _as_planned([it.mention for it in self.plans], within)
        start = (planned or guessed) if is_vague else (guessed or planned)
        if ended.last == LAST_DAY or not can_end:
            return start, None
        ends = [(it.mention.likely_end, it.mention.dates.ended) for it in episode.ends]
        return start, _best_guess(ends, ended.intersect(Window(start or began.first, LAST_DAY)))


def draft_episodes(claims: list[Claim], ancestors: Ancestors) -> list[Draft]:
    """Every claim is in one. They, and their claims, are in the order of the record."""
    things = resolve_vaguer(gather(claims), ancestors)
    plans: defaultdict[str, list[Claim]] = defaultdict(list)
    for thing in things:
        if thing.claims[0].mention.assertion == _PLANNED:
            plans[thing.key] += thing.claims
    drafts = []
    for thing in things:
        lasts = thing.nature not in (Nature.ONCE, Nature.OPERATION, Nature.OCCURRENCE)
        ordered = plans[thing.key] if thing.nature is not Nature.OCCURRENCE else []
        for episode in (courses if lasts else occurrences)(thing.claims, thing.nature):
            episode.claims.sort(key=lambda it: it.mention.place)
            drafts.append(Draft(thing, episode, ordered))
    return sorted(drafts, key=lambda it: it.claims[0].mention.place)


def _best_guess(
    guesses: Sequence[tuple[datetime.date | None, Window]], within: Window
) -> datetime.date | None:
    """Of days, each with its mention's own bounds: one that fits, then the most exact."""

    def doubt(guess: tuple[datetime.date, Window]) -> tuple[bool, int, int]:
        day, own = guess
        unbounded = own.bounds.count(None)
        return (
            not within.holds(day),
            unbounded,
            0 if unbounded else (own.last - own.first).days,
        )

    best = min(((day, own) for day, own in guesses if day), key=doubt, default=None)
    return within.nearest(best[0]) if best else None


def _as_planned(plans: list[Mention], within: Window) -> datetime.date | None:
    """What was prescribed or booked, and is later told of with no date, likely began as planned."""
    planned = (day for it in plans if (day := it.likely_date or it.note_date))
    fitting = (day for day in planned if days(0) <= within.last - day <= _PLAN_HOLDS)
    return max((day for day in fitting if day >= within.first), default=None)
