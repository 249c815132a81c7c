"""Splitting the claims about a test, a visit or an operation into the times that it happened."""

import bisect
import datetime
from dataclasses import dataclass

from tdg_spark.timeline.episodes.claims import Claim, Episode
from tdg_spark.timeline.episodes.date_windows import LAST_DAY, Dates, days, reconcile
from tdg_spark.timeline.episodes.natures import Nature

_NEIGHBOURS = 16
"""A claim is tried against so many on either side of it, which keeps the work linear."""
MISDATED_BY = days(92)
"""Two dates for one operation that are nearer than this are two accounts of it."""


@dataclass(slots=True)
class _Cluster:
    """Claims that agree. It is matched on `assumed`, and reported as `stated`."""

    stated: Dates
    assumed: Dates
    claims: list[Claim]
    dating: list[Claim]

    @property
    def day(self) -> datetime.date:
        first, last = self.assumed.began.bounds
        return last or first or LAST_DAY


def occurrences(claims: list[Claim], nature: Nature) -> list[Episode]:
    ours = set(claims)
    originals = [it for it in claims if it.original not in ours]
    if nature is Nature.OCCURRENCE:
        episodes = [_episode([it]) for it in _agreeing(originals)]
    else:
        episodes = _operations(originals, nature)
    home = {claim: it.claims for it in episodes for claim in it.claims}
    for claim in claims:
        if claim.original in ours:
            home[claim.original].append(claim)
    return episodes


def _agreeing(claims: list[Claim]) -> list[_Cluster]:
    """The most exact go first, so a vague one joins an event and never bridges two."""
    found: list[datetime.date] = []
    joined: list[_Cluster] = []
    for claim in sorted(claims, key=_vagueness):
        new = _Cluster(claim.mention.dates, claim.dates, [claim], [claim])
        at = bisect.bisect(found, new.day)
        near = range(max(at - _NEIGHBOURS, 0), min(at + _NEIGHBOURS, len(found)))
        fitting = [index for index in near if joined[index].assumed.agrees_with(claim.dates)]
        if not fitting:
            found.insert(at, new.day)
            joined.insert(at, new)
            continue
        host = joined[min(fitting, key=lambda index: abs(found[index] - new.day))]
        host.claims.append(claim)
        if len(fitting) == 1:
            host.dating.append(claim)
            host.stated = host.stated.intersect(new.stated)
            host.assumed = host.assumed.intersect(new.assumed)
    return joined


def _vagueness(claim: Claim) -> tuple[int, datetime.timedelta]:
    began = claim.dates.began
    return began.bounds.count(None), began.last - began.first


def _operations(claims: list[Claim], nature: Nature) -> list[Episode]:
    """A date that is only inferred counts in the first note to tell of the operation.

    In later notes, "since her colectomy" is too often dated by the story around it.
    """
    first = [it for it in claims if it.mention.note_id == claims[0].mention.note_id]
    stated = [it for it in claims if it.is_stated]
    witnessed = [it for it in first if it.is_first_hand and not it.is_current]
    inferred = [] if any(it.is_stated for it in first) else witnessed if stated else first
    firm = stated + inferred
    events: list[list[_Cluster]] = []
    for cluster in _agreeing(firm):
        if events and (nature is Nature.ONCE or _is_retold(events[-1][-1], cluster)):
            events[-1].append(cluster)
        else:
            events.append([cluster])
    episodes, dated = [_episode(rivals) for rivals in events], set(firm)
    starts = [rivals[0].assumed.began.first for rivals in events]
    for claim in (it for it in claims if it not in dated):
        latest = bisect.bisect(starts, claim.dates.began.last)
        episodes[max(latest - 1, 0)].claims.append(claim)
    return episodes


def _is_retold(one: _Cluster, later: _Cluster) -> bool:
    """Not if one note gives both dates, or each has a note written before the other happened."""
    notes = [{it.mention.note_id for it in each.claims if it.is_stated} for each in (one, later)]
    began = later.assumed.began.first
    told = min(it.noted for it in one.claims)
    both_seen = told < began and any(it.is_stated and it.is_first_hand for it in later.claims)
    is_near = began - one.assumed.began.last <= MISDATED_BY
    both_seen &= began - one.assumed.began.last > days(2)
    return not notes[1] or (is_near and not both_seen and notes[0].isdisjoint(notes[1]))


def _episode(rivals: list[_Cluster]) -> Episode:
    """The first first-hand account wins. With none, the bounds span the accounts."""
    claims = [claim for rival in rivals for claim in rival.claims]
    if len(rivals) == 1:
        dating = rivals[0].dating
        return Episode(claims, rivals[0].stated, dating, dating)
    first_hand = (it for it in claims if it.is_first_hand)
    witness = min(first_hand, key=lambda it: it.mention.place, default=None)
    trusted = [it for it in rivals if witness in it.claims] or rivals
    began, _ = reconcile([it.stated.began for it in trusted])
    ended, _ = reconcile([it.stated.ended for it in trusted])
    dating = [claim for it in trusted for claim in it.dating]
    for rival in rivals:
        for claim in rival.claims if trusted != [rival] else ():
            claim.disagrees = claim.is_stated
    return Episode(claims, Dates(began, ended), dating, dating)
