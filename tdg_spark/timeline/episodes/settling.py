"""An episode's final days: the rules' bounds, widened to hold the days that were chosen."""

import datetime
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.date_windows import LAST_DAY, Window
from tdg_spark.timeline.episodes.day_choice import choose
from tdg_spark.timeline.episodes.drafts import Draft
from tdg_spark.timeline.episodes.natures import Nature
from tdg_spark.timeline.episodes.offers import Offer, Offers
from tdg_spark.timeline.episodes.record import Record


class Settled(NamedTuple):
    began: Window
    likely_date: datetime.date | None
    ended: Window
    likely_end: datetime.date | None
    is_over: bool


def settle(group: Sequence[Draft], record: Record) -> Settled:
    """From the drafts of one episode, the weightiest first. It marks the claims it overrules."""
    episode, (first, last) = group[0].episode, group[0].likely_days
    began, ended = episode.dates
    if not group[0].is_studied:
        return Settled(began, first, ended, last, episode.ended)
    offers = Offers(group, record)
    start = choose(offers)
    is_moved = not began.holds(start.day)
    began = began.spanning(start.window) if is_moved else began
    if group[0].thing.nature in (Nature.ONCE, Nature.OPERATION):
        rivals = group if is_moved else group[1:]
        _overrule((it for each in rivals for it in each.claims if it.is_stated), start.day, 0)
        ended = ended.spanning(start.window) if is_moved else ended
        return _in_order(began, start.likely, ended, last and start.likely, episode.ended)
    _overrule((it for it in episode.starts if is_moved and it.is_stated), start.day, 0)
    end = choose(offers, start)
    ended = _end_bounds(group, end)
    if not episode.dates.ended.holds(end.day):
        _overrule((it for it in episode.ends if it.is_stop), end.day, 1)
    is_said = any(it.episode.ended for it in group) or bool(end.claim and end.claim.mention.ended)
    return _in_order(began, start.likely, ended, end.likely, is_said and ended.last != LAST_DAY)


def _end_bounds(group: Sequence[Draft], end: Offer) -> Window:
    """An end that no note states as one is sure only by the day of the note that hints at it."""
    ruled = group[0].episode.dates.ended
    if end.day == LAST_DAY:
        return Window(max(it.episode.dates.ended.first for it in group), LAST_DAY)
    if ruled.last != LAST_DAY:
        return ruled if ruled.holds(end.day) else ruled.spanning(end.window)
    is_stated = end.claim is None or end.window == end.claim.dates.ended
    by = end.claim and end.claim.mention.note_date
    last = end.window.last if is_stated or not by else max(end.window.last, by)
    return Window(min(ruled.first, end.day), last)


def _overrule(claims: Iterable[Claim], day: datetime.date, side: int) -> None:
    for claim in claims:
        claim.disagrees |= not claim.dates[side].holds(day)


def _in_order(
    began: Window,
    first: datetime.date | None,
    ended: Window,
    last: datetime.date | None,
    is_over: bool,
) -> Settled:
    """Nothing ends before it begins, and an open end has no day."""
    floor = first or began.first
    ended = Window(ended.first, max(ended.last, floor))
    last = ended.nearest(max(last, floor)) if last and ended.last != LAST_DAY else None
    return Settled(began, first, ended, last, is_over)
