"""Giving a vaguer mention, such as "the surgery", to the one more exact thing that it can mean."""

import bisect
import datetime
import re
from collections import defaultdict

from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.date_windows import LAST_DAY, Window, days
from tdg_spark.timeline.episodes.mentions import names_nothing
from tdg_spark.timeline.episodes.natures import Nature, has
from tdg_spark.timeline.episodes.things import Thing
from tdg_spark.timeline.episodes.vaguer import Ancestors, is_dose, more_exact

_MONTH, _NEAR, _YEAR = days(31), days(120), days(366)
_NEIGHBOURS = 8
_ANOTHER = re.compile(r"\b(?:second|third|another|further|repeat|again|return\w*)\b")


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
    _resolve_retold([it for it in named if it.claims and it.event_type == "procedure"])
    return [thing for thing in things if thing.claims]


def _resolve_retold(procedures: list[Thing]) -> None:
    """An unknown operation on the day of a known one is that, if no note names them both."""
    by_day: defaultdict[Window, dict[Thing, None]] = defaultdict(dict)
    for thing in (it for it in procedures if it.nature in (Nature.ONCE, Nature.OPERATION)):
        for claim in (it for it in thing.claims if it.is_stated and thing.concept_name):
            by_day[claim.dates.began][thing] = None
    for thing in (it for it in procedures if not it.concept_name):
        starts = {it.dates.began for it in thing.claims if it.is_stated}
        if len(starts) != 1:
            continue
        hosts = [it for it in by_day[starts.pop()] if thing.side in (None, it.side)]
        apart = [it for it in hosts if _notes(it).isdisjoint(_notes(thing))]
        if host := max(apart, key=lambda it: len(_notes(it)), default=None):
            for claim in thing.claims:
                claim.borrowed = True
            host.claims = sorted([*host.claims, *thing.claims], key=lambda it: it.mention.place)
            thing.claims = []


def _may_be_misdated(claim: Claim) -> bool:
    """Whether a later summary dates it, and does not call it another."""
    is_recalled = claim.is_stated and claim.mention.note_date and not claim.is_first_hand
    return bool(is_recalled) and not _ANOTHER.search(claim.sentence)


def _notes(thing: Thing) -> set[str]:
    return {claim.mention.note_id for claim in thing.claims}


class _Host:
    """A more exact thing, indexed to tell how surely a vaguer one's claim means it."""

    def __init__(self, thing: Thing, vaguer: Thing) -> None:
        self.thing, self._is_dose = thing, is_dose(vaguer)
        self._lacks_only_a_place = vaguer.key == thing.key
        self._is_finding = thing.nature is Nature.CHRONIC and vaguer.nature is not Nature.CHRONIC
        self._notes = _notes(thing)
        self.is_passing = has("growth", vaguer.names[0]) and len(self._notes) == 1
        """Whether it is a cancer that one note names, and so yields to one that several do."""
        self._sentences = {(claim.mention.note_id, claim.sentence) for claim in thing.claims}
        self._noted = sorted({claim.noted for claim in thing.claims})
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
            if _may_be_misdated(claim) and self._began_in(claim.dates.began.widened(_MONTH)):
                return 1
            if not self._lacks_only_a_place and not self._may_have_another_date(claim):
                return None
        if claim.is_within_a_month and self._began_in(claim.dates.began):
            return 1
        if it.note_id in self._notes:
            return 1
        if self._is_noted_near(it.note_date or LAST_DAY):
            return 2
        return 3 if self._is_meant_from_afar(claim) else None

    def _may_have_another_date(self, claim: Claim) -> bool:
        """A cycle or a flare has its own date. A cancer that began years apart is another."""
        if self.thing.nature is Nature.CHRONIC and has("growth", claim.name):
            began = claim.dates.began
            is_before = bool(self._starts) and self._starts[0].first - began.last > _YEAR
            return not is_before and began.first - self._noted[0] <= _YEAR
        return self.thing.nature in (Nature.CHRONIC, Nature.DRUG)

    def _is_meant_from_afar(self, claim: Claim) -> bool:
        """Whether a note that is far from any that names this thing can still mean it."""
        is_operation = self.thing.nature in (Nature.ONCE, Nature.OPERATION)
        since = min([self._noted[0], *(it.first for it in self._starts[:1])])
        is_too_early = since - claim.noted > _NEAR
        if is_too_early and (is_operation or self._is_finding):
            return False
        if self._lacks_only_a_place:
            return True
        if claim.is_current and self._is_finding:
            return False
        is_new = claim.is_first_hand and not claim.is_current and has("any cancer", claim.name)
        day = claim.noted
        if is_new:
            return days(0) < self._noted[0] - day <= _YEAR
        if is_operation or self.thing.nature is Nature.CHRONIC:
            return True
        is_recalled = not (claim.is_current or claim.is_first_hand) and self._noted[0] < day
        is_meanwhile = self.thing.nature is Nature.DRUG and self._noted[0] < day < self._noted[-1]
        return is_recalled or is_meanwhile

    def _began_in(self, window: Window) -> bool:
        at = bisect.bisect(self._starts, window)
        return any(map(window.meets, self._starts[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]))

    def _is_noted_near(self, day: datetime.date) -> bool:
        at = bisect.bisect(self._noted, day)
        return any(abs(it - day) <= _NEAR for it in self._noted[max(at - 1, 0) : at + 1])


def _only_host(claim: Claim, hosts: list[_Host]) -> Thing | None:
    found = ((host.doubt(claim), host) for host in hosts)
    doubts = [((it, host.is_passing), host.thing) for it, host in found if it is not None]
    least = min((doubt for doubt, _ in doubts), default=None)
    surest = [thing for doubt, thing in doubts if doubt == least]
    return surest[0] if len(surest) == 1 else None
