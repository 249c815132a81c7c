"""An episode's final days: the rules' bounds, widened to hold the days that were chosen."""

import datetime
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.date_windows import END, LAST_DAY, START, Window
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
    draft = group[0]
    (began, ended), (first, last) = draft.episode.dates, draft.likely_days
    ruled = Settled(began, first, ended, last, draft.episode.ended)
    if not draft.is_studied or _is_a_lone_finding(group):
        return ruled
    offers = Offers(group, record)
    start = choose(offers)
    ruled = ruled._replace(likely_date=start.likely)
    if not began.holds(start.day):
        ruled = ruled._replace(began=began.spanning(start.window))
        _overrule((it for it in draft.episode.starts if it.is_stated), start.day, START)
    if draft.thing.nature in (Nature.ONCE, Nature.OPERATION):
        return _in_order(_as_an_operation(ruled, start, group))
    return _in_order(_with_an_end(ruled, start, offers))


def _as_an_operation(ruled: Settled, start: Offer, group: Sequence[Draft]) -> Settled:
    """It has one day, so its end moves with its start, and any other date is a rival."""
    _overrule((it for draft in group[1:] for it in draft.claims if it.is_stated), start.day, START)
    if start.likely == group[0].likely_days[0]:
        return ruled
    ended = ruled.ended if ruled.ended.holds(start.day) else ruled.ended.spanning(start.window)
    return ruled._replace(ended=ended, likely_end=start.likely)


def _with_an_end(ruled: Settled, start: Offer, offers: Offers) -> Settled:
    """Unless a note says that it has ended, it lasts as long as the longest of its drafts."""
    group = offers.group
    if not any(it.mention.ended for it in offers.claims):
        longest = max(group, key=lambda it: it.episode.dates.ended[::-1])
        return ruled._replace(
            ended=longest.episode.dates.ended, likely_end=longest.likely_days[END]
        )
    end = choose(offers, start)
    ended = _end_bounds(group, end)
    if not ruled.ended.holds(end.day):
        _overrule((it for it in group[0].episode.ends if it.is_stop), end.day, END)
    stopping = {it.mention.note_id for it in offers.claims if it.is_stop}
    for claim in (it for draft in group for it in draft.claims if it.is_current):
        is_stale = claim.dates.ended.first > ended.last and claim.mention.note_id not in stopping
        claim.disagrees |= is_stale
    is_said = any(it.episode.ended for it in group) or bool(end.claim and end.claim.mention.ended)
    is_over = is_said and ended.last != LAST_DAY
    return ruled._replace(ended=ended, likely_end=end.likely, is_over=is_over)


def _is_a_lone_finding(group: Sequence[Draft]) -> bool:
    """Most rows are, and a ranker seldom betters their note's own dates."""
    is_alone = len(group) == len(group[0].claims) == 1
    return is_alone and group[0].thing.event_type == "problem"


def _end_bounds(group: Sequence[Draft], end: Offer) -> Window:
    """They span the rules' own. An end that is not stated as one is sure only by its note."""
    ruled = group[0].episode.dates.ended
    if end.day == LAST_DAY:
        return Window(max(it.episode.dates.ended.first for it in group), LAST_DAY)
    if ruled.last != LAST_DAY:
        return ruled if ruled.holds(end.day) else ruled.spanning(end.window)
    is_stated = end.claim is None or end.window == end.claim.dates.ended
    by = end.claim.noted if end.claim and not is_stated else ruled.first
    return Window(min(ruled.first, end.day), max(end.window.last, ruled.first, by))


def _overrule(claims: Iterable[Claim], day: datetime.date, point: int) -> None:
    for claim in claims:
        claim.disagrees |= not claim.dates[point].holds(day)


def _in_order(days: Settled) -> Settled:
    """Nothing ends before it begins, and an open end has no day."""
    floor, last = days.likely_date or days.began.first, days.likely_end
    ended = Window(days.ended.first, max(days.ended.last, floor))
    last = ended.nearest(max(last, floor)) if last and ended.last != LAST_DAY else None
    began = Window(days.began.first, min(days.began.last, ended.last))
    return days._replace(began=began, ended=ended, likely_end=last)
