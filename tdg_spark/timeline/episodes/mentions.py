"""A mention of an event, and the name that its words give it."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from tdg_spark.core import labels
from tdg_spark.text.phrases import is_bare_verb_or_pronoun
from tdg_spark.timeline.episodes.date_windows import LAST_DAY, Dates, Window


@dataclass(frozen=True, slots=True)
class Mention:
    """A row of `parsed/timeline`, as far as merging needs it."""

    note_id: str
    note_date: datetime.date | None
    span_id: str
    start_char: int
    end_char: int
    phrase: str
    sentence: str
    earliest: datetime.date | None = None
    latest: datetime.date | None = None
    end_earliest: datetime.date | None = None
    end_latest: datetime.date | None = None
    factual: bool = True
    polarity: str | None = None
    modality: str | None = None
    experiencer: str | None = None
    doc_time_rel: str | None = None
    confidence: float | None = None
    event_type: str | None = None
    likely_date: datetime.date | None = None
    likely_end: datetime.date | None = None
    section: str | None = None
    concept_id: str | None = None
    concept_name: str | None = None
    start_stated: bool | None = None
    ended: bool | None = None
    kept: Mapping[str, str | None] | None = None

    @property
    def dates(self) -> Dates:
        return Dates(
            Window.of(self.earliest, self.latest), Window.of(self.end_earliest, self.end_latest)
        )

    @property
    def assertion(self) -> tuple[bool, str, str, str]:
        """An attribute that is not given counts as its usual value."""
        polarity, modality = self.polarity or "POS", self.modality or "ACTUAL"
        return self.factual, polarity, modality, self.experiencer or "PATIENT"

    @property
    def place(self) -> tuple[datetime.date, str, int, str]:
        """Its place in the patient's record."""
        return self.note_date or LAST_DAY, self.note_id, self.start_char, self.span_id


def wording(text: str) -> str:
    """Without case, punctuation, spacing or a list's numbering."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\s*\d+[.)]\s", "", text).casefold()))


@lru_cache(maxsize=20_000)
def event_name(phrase: str) -> str:
    """The phrase's wording in the singular."""
    signed = re.sub(r"(?<=\w)[-\u2212](?![^\s/])", " negative ", phrase)
    return _singular(wording(re.sub(r"(?<=\w)\+", " positive ", signed))) or phrase


def _singular(name: str) -> str:
    name = re.sub(r"(ss|sh|x|[nt]ch|virus|sinus)es$", r"\1", name)
    return re.sub(r"(?<=\w{2}[^\Wsiu])s$", "", re.sub(r"(?<=\w{3})ies$", "y", name))


def names_nothing(mention: Mention) -> bool:
    """Whether it is a verb, a pronoun or the like. Word lists judge a mention that has no type."""
    if mention.event_type is None:
        return is_bare_verb_or_pronoun(mention.phrase)
    return mention.event_type == labels.OTHER_TYPE
