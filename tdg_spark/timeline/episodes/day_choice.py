"""Choosing an episode's first or last day among those on offer, with a ranker."""

import datetime
import math
from collections import defaultdict
from collections.abc import Sequence

from tdg_spark.timeline.episodes import features
from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.date_windows import END, LAST_DAY, START, Window
from tdg_spark.timeline.episodes.features import between
from tdg_spark.timeline.episodes.landmarks import Landmarks
from tdg_spark.timeline.episodes.offers import Offer, Offers
from tdg_spark.timeline.episodes.ranker import Features, Option, days_apart, read_ranker

_MARGIN = 0.1
"""By this much another day must be likelier than the rules' own."""


def choose(offers: Offers, start: Offer | None = None) -> Offer:
    """The start, or given that, the end. The chances of one day's offers add up."""
    found = offers.of_end(start) if start else offers.of_start()
    if len({it.day for it in found}) == 1:
        return found[0]
    chances = read_ranker("end" if start else "start").chances(options(offers, found, start))
    by_day: defaultdict[datetime.date, float] = defaultdict(float, {found[0].day: _MARGIN})
    for offer, chance in zip(found, chances, strict=True):
        by_day[offer.day] += chance
    day = max(by_day, key=by_day.__getitem__)
    if day == found[0].day:
        return found[0]
    return max(zip(found, chances, strict=True), key=lambda it: (it[0].day == day, it[1]))[0]


def options(offers: Offers, found: Sequence[Offer], start: Offer | None) -> list[Option]:
    """Each offer's features, with how its day sits among all the claims."""
    claims, point = offers.claims, END if start else START
    shared = features.of_draft(offers.group[0]) | {"bias": 1, "joined": len(offers.group) > 1}
    firm = [it for it in claims if (it.is_stop if start else it.is_stated)]
    of_day = {
        day: _among_firm(day, firm, point)
        | _among_all(day, claims, found, point)
        | _among_landmarks(day, offers.landmarks)
        | days_apart("after the start", between(start.day if start else None, day))
        for day in {it.day for it in found}
    }
    return [
        (
            *filter(None, (shared, of_day[it.day], it.features, it.of_claim)),
            days_apart("before its note", between(it.day, it.claim.noted if it.claim else None)),
            days_apart("offer's width", between(*it.window)),
        )
        for it in found
    ]


def _among_firm(day: datetime.date, firm: Sequence[Claim], point: int) -> Features:
    """Those that state a start, or those that tell of a stop."""
    agreeing = [it for it in firm if it.dates[point].holds(day)]
    return {
        "firm claims agree": math.log1p(len(agreeing)),
        "a witness agrees": any(it.is_soon_after(Window(day, day)) for it in agreeing),
        "firm claims are earlier": math.log1p(sum(it.dates[point].last < day for it in firm)),
        "firm claims are later": math.log1p(sum(it.dates[point].first > day for it in firm)),
    }


def _among_landmarks(day: datetime.date, landmarks: Landmarks) -> Features:
    found: Features = {}
    for kind, nearest in landmarks.nearest(day):
        found |= days_apart(f"after {kind}", between(nearest, day))
    return found


def _among_all(
    day: datetime.date, claims: Sequence[Claim], found: Sequence[Offer], point: int
) -> Features:
    notes = {it.claim.mention.note_id for it in found if it.claim and it.day == day}
    current = [it.noted for it in claims if it.is_current]
    return {
        "no day": day == LAST_DAY,
        "share allow it": sum(it.dates[point].holds(day) for it in claims) / len(claims),
        "notes offer it": math.log1p(len(notes)),
        "current before": math.log1p(sum(it < day for it in current)),
        "current after": math.log1p(sum(it > day for it in current)),
        "stated after": any(it.is_stated and it.dates.began.first > day for it in claims),
        "in the rules' bounds": found[0].window.holds(day),
        **days_apart("after the rules' day", between(found[0].day, day)),
        **days_apart("after the first note", between(claims[0].noted, day)),
        **days_apart("after the last note", between(claims[-1].noted, day)),
    }
