"""A patient's notes, as far as they show what is written near a claim."""

import bisect
import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.date_windows import Window
from tdg_spark.timeline.episodes.landmarks import Landmarks

_REACH_CHARS, _TIMES, _CLAIMS = 400, 3, 6
"""How far, and at how many times and claims, it looks each way."""


class WrittenTime(NamedTuple):
    """A time expression that has days."""

    start_char: int
    text: str
    earliest: datetime.date
    latest: datetime.date

    @property
    def window(self) -> Window:
        return Window(self.earliest, self.latest)


Times = Mapping[str, Sequence[WrittenTime]]
"""By the id of their note."""


class Record:
    """The claims are in the record's order."""

    def __init__(self, claims: Sequence[Claim], times: Times) -> None:
        self._times = {note: sorted(its) for note, its in times.items()}
        self._claims: defaultdict[str, list[Claim]] = defaultdict(list)
        self._sharing: dict[tuple[str, int], list[Claim]] = {}
        self.landmarks = Landmarks(claims)
        for claim in claims:
            self._claims[claim.mention.note_id].append(claim)

    def times_beside(self, claim: Claim, step: int) -> Iterator[WrittenTime]:
        """The nearest first, going one way in its note."""
        times, here = self._times.get(claim.mention.note_id, []), claim.mention.start_char
        at = bisect.bisect(times, here, key=lambda it: it.start_char)
        near = times[at : at + _TIMES] if step > 0 else times[max(at - _TIMES, 0) : at][::-1]
        return (it for it in near if abs(it.start_char - here) <= _REACH_CHARS)

    def claims_between(self, note_id: str, one: int, other: int) -> Sequence[Claim]:
        first, last = sorted((one, other))
        return self._claims[note_id][self._before(note_id, first + 1) : self._before(note_id, last)]

    def in_sentence_of(self, note_id: str, time: WrittenTime) -> Sequence[Claim]:
        """The nearest few claims that share its sentence."""
        if (key := (note_id, time.start_char)) not in self._sharing:
            at = self._before(*key)
            near = self._claims[note_id][max(at - _CLAIMS, 0) : at + _CLAIMS]
            self._sharing[key] = [it for it in near if place_in_sentence(time, it) is not None]
        return self._sharing[key]

    def _before(self, note_id: str, offset: int) -> int:
        return bisect.bisect_left(
            self._claims[note_id], offset, key=lambda it: it.mention.start_char
        )


def place_in_sentence(time: WrittenTime, claim: Claim) -> int | None:
    """Where the time starts in the claim's sentence, if it is there."""
    it = claim.mention
    first = it.sentence.find(it.phrase) + time.start_char - it.start_char
    stop = first + len(it.phrase) + len(time.text)
    at = it.sentence.find(time.text, max(first, 0), max(stop, 0))
    return at if at >= 0 else None
