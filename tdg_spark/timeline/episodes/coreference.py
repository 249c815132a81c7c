"""Giving a vaguer mention, such as "the surgery", to the one more exact thing that it can mean."""

import bisect
import datetime

from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.date_windows import LAST_DAY, Window, days
from tdg_spark.timeline.episodes.mentions import names_nothing
from tdg_spark.timeline.episodes.natures import Nature, has
from tdg_spark.timeline.episodes.things import Thing
from tdg_spark.timeline.episodes.vaguer import Ancestors, is_dose, more_exact

_NEAR = days(120)
_NEIGHBOURS = 8


def resolve_vaguer(things: list[Thing], ancestors: Ancestors) -> list[Thing]:
    """The most exact go first, so that "cancer" follows "colon cancer" to "sigmoid cancer"."""
    told = ((it, it.claims[0].mention) for it in things if it.event_type != "encounter")
    named = [thing for thing, first in told if first.factual and not names_nothing(first)]
    exact = more_exact(named, ancestors)
    for thing in sorted(exact, key=lambda it: len(exact[it])):
        hosts, staying = [_Host(it, thing) for it in exact[thing] if it.claims], []
        moved: dict[Claim | None, Thing] = {}
        for claim in thing.claims:
            if host := moved.get(claim.original) or _only_host(claim, hosts):
                moved[claim] = host
                claim.borrowed |= host.key != thing.key
                host.claims.append(claim)
            else:
                staying.append(claim)
        thing.claims = staying
        for each in hosts:
            each.thing.claims.sort(key=lambda it: it.mention.place)
    return [thing for thing in things if thing.claims]


class _Host:
    """A more exact thing, indexed to tell how surely a vaguer one's claim means it."""

    def __init__(self, thing: Thing, vaguer: Thing) -> None:
        self.thing, self._is_dose = thing, is_dose(vaguer)
        self._lacks_only_a_place = vaguer.key == thing.key
        self._is_finding = thing.nature is Nature.CHRONIC and vaguer.nature is not Nature.CHRONIC
        self._notes = {claim.mention.note_id for claim in thing.claims}
        self._sentences = {(claim.mention.note_id, claim.sentence) for claim in thing.claims}
        self._noted = sorted({claim.mention.note_date or LAST_DAY for claim in thing.claims})
        self._starts = sorted({it.dates.began for it in thing.claims if it.mention.earliest})

    def doubt(self, claim: Claim) -> int | None:
        """The less, the surer. None if the claim cannot mean this thing."""
        it, nature = claim.mention, self.thing.nature
        if self._is_dose:
            beside = (it.note_id, claim.sentence) in self._sentences
            is_undated = not (it.ended or claim.is_stated)
            return 0 if beside else 1 if is_undated and it.note_id in self._notes else None
        if self._is_finding and claim.dates.began.first > self._noted[0]:
            return None  # A mass that is found after a cancer need not be that cancer.
        if claim.is_stated or (nature is Nature.OCCURRENCE and it.earliest):
            if self._began_in(claim.dates.began):
                return 0
            if not self._lacks_only_a_place and nature not in (Nature.CHRONIC, Nature.DRUG):
                return None
        if it.note_id in self._notes:
            return 1
        if self._is_noted_near(it.note_date or LAST_DAY):
            return 2
        is_recalled = (
            not (claim.is_first_hand and has("any cancer", claim.name)) or claim.is_current
        )
        if self._lacks_only_a_place:
            return 3
        lasts = nature in (Nature.CHRONIC, Nature.ONCE, Nature.OPERATION)
        return 3 if lasts and is_recalled and not (self._is_finding and claim.is_current) else None

    def _began_in(self, window: Window) -> bool:
        at = bisect.bisect(self._starts, window)
        return any(map(window.meets, self._starts[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]))

    def _is_noted_near(self, day: datetime.date) -> bool:
        at = bisect.bisect(self._noted, day)
        return any(abs(it - day) <= _NEAR for it in self._noted[max(at - 1, 0) : at + 1])


def _only_host(claim: Claim, hosts: list[_Host]) -> Thing | None:
    doubts = [(it, host.thing) for host in hosts if (it := host.doubt(claim)) is not None]
    least = min((doubt for doubt, _ in doubts), default=None)
    surest = [thing for doubt, thing in doubts if doubt == least]
    return surest[0] if len(surest) == 1 else None
