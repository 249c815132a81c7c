"""The days of a patient's admissions, discharges and operations, from which notes often count."""

import bisect
import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tdg_spark.timeline.episodes.claims import Claim
from tdg_spark.timeline.episodes.natures import has

_NAMES = re.compile(
    r"(?i)\b(?:(?P<admission>(?:re)?admi(?:t|ss)\w*|arrival|presented|hospitali[sz]\w*)"
    r"|(?P<discharge>discharg\w*)|(?P<operation>surgery|operation|procedure|\w+ectomy|post-?op\w*))"
)


class Landmarks:
    """Those that a note of the time dates to the day."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        found: defaultdict[str, set[datetime.date]] = defaultdict(set)
        for claim in claims:
            first, last = claim.dates.began
            is_sure = claim.mention.factual and first == last and claim.is_first_hand
            if is_sure and (kind := _kind(claim)):
                found[kind].add(first)
        self._days = {kind: sorted(found[kind]) for kind in sorted(found)}

    def named_in(self, text: str, by: datetime.date) -> Iterator[tuple[str, int, datetime.date]]:
        """Each one's kind, its place in the text, and its latest day up to a given one."""
        for word in _NAMES.finditer(text):
            days = self._days.get(kind := str(word.lastgroup), [])
            if at := bisect.bisect(days, by):
                yield kind, word.start(), days[at - 1]

    def nearest(self, day: datetime.date) -> Iterator[tuple[str, datetime.date]]:
        """One of each kind."""
        for kind, days in self._days.items():
            at = bisect.bisect(days, day)
            yield kind, min(days[max(at - 1, 0) : at + 1], key=lambda it: abs(it - day))


def _kind(claim: Claim) -> str | None:
    it = claim.mention
    if it.event_type == "procedure":
        names = f"{claim.name} {(it.concept_name or '').lower()}"
        return "operation" if has("operation", names) else None
    word = _NAMES.fullmatch(claim.name.rpartition(" ")[2]) if it.event_type == "encounter" else None
    return word.lastgroup if word else None
