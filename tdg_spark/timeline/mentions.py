"""What a mention's words tell of its event: its name, and whether it can last or recur."""

import datetime
import re
from dataclasses import dataclass

from tdg_spark.core import labels
from tdg_spark.text.phrases import is_bare_verb_or_pronoun
from tdg_spark.timeline.date_windows import Dates, Window

_ONCE = re.compile(
    r"(?:append|appendic|cholecyst|hyster|splen|tonsill|adenoid|prostat|laryng|o?esophag|pneumon"
    r"|vas)ectomy$|(?:left|right) (?:mast|nephr|oophor|orchi|orchid)ectomy$"
    r"|total (?:thyroid|col|gastr|pancreat)ectomy$|\b(?:circumcision|menarche|menopause|autopsy)$"
)
_PARTIAL = re.compile(r"\b(?:partial|subtotal|segmental|hemi)\b")
_BRIEF = re.compile(
    r"(?:\b(?:scan|ct|mri|pet|ray|cxr|ultrasound|imaging|ecg|ekg|eeg|echo|biopsy|test|panel|exam"
    r"|examination|screening|assessment|visit|appointment|consultation|checkup|encounter|injection"
    r"|vaccination|transfusion|procedure|operation)|scopy|graphy?"
    r"|\w(?<!pro)(?<!kilo)(?<!milli)(?<!micro)gram)$"
)
_TIME_WORDS = re.compile(
    r"\b(?:yesterday|tomorrow|ago|last|next|since|(?:hour|day|week|wk|month|year|yr)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august"
    r"|september|october|november|december|x?\d+ ?(?:d|wks?|mos?|yrs?)|\d\d? \d\d?)\b"
)
_LASTING = re.compile(r"\b(?:since|chronic|long ?standing|lifelong|for (?:\w+ ){0,3}years)\b")
_SINCE_LAST_NOTE = re.compile(r"\b(?:overnight|24 (?:hours|hrs|h)|last (?:visit|seen))\b")
_NEXT_VISIT = re.compile(r"\b(?:follow ?up|f u|return|rtc|recheck|see (?:her|him|them|you))\b")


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


def wording(text: str) -> str:
    """Without case, punctuation, spacing or a list's numbering."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\s*\d+[.)]\s", "", text).casefold()))


def event_name(phrase: str) -> str:
    """The phrase's wording in the singular. What happens once needs no modifiers to name it."""
    signed = re.sub(r"(?<=\w)[-\u2212](?![^\s/])", " negative ", phrase)
    name = _singular(wording(re.sub(r"(?<=\w)\+", " positive ", signed)))
    once = _once(name)
    return name[name.rfind(" ", 0, once.start()) + 1 :] if once else name or phrase


def _singular(name: str) -> str:
    name = re.sub(r"(ss|sh|x|[nt]ch|virus|sinus)es$", r"\1", name)
    return re.sub(r"(?<=\w{2}[^\Wsiu])s$", "", re.sub(r"(?<=\w{3})ies$", "y", name))


def _once(name: str) -> re.Match[str] | None:
    return None if _PARTIAL.search(name) else _ONCE.search(name)


def names_nothing(mention: Mention) -> bool:
    """Whether it is a verb, a pronoun or the like. Word lists judge a mention that has no type."""
    if mention.event_type is None:
        return is_bare_verb_or_pronoun(mention.phrase)
    return mention.event_type == labels.OTHER_TYPE


def happens_once(name: str) -> bool:
    return _once(name) is not None


def says_it_lasts(sentence: str) -> bool:
    return _LASTING.search(sentence) is not None


def assumed_dates(mention: Mention, name: str) -> Dates:
    """A test or a visit that overlaps its note is taken to be of that day, and not to last."""
    day = mention.note_date
    is_current = mention.doc_time_rel == labels.OVERLAP
    if day and is_current and (mention.event_type == "test" or _BRIEF.search(name)):
        that_day = Dates(Window(day, day), Window(day, day))
        if mention.earliest is None and that_day.agrees_with(mention.dates):
            return that_day
    return mention.dates


def drifts_when_copied(mention: Mention, dates: Dates, sentence: str) -> bool:
    """Whether a new date for an old sentence is the copy's doing, as with "fell yesterday".

    It is not if the line is about its own visit, the time since the last one, or the next one.
    """
    day = mention.note_date
    if day is None or dates.began == (day, day) or _SINCE_LAST_NOTE.search(sentence):
        return False
    if dates.began.first >= day and _NEXT_VISIT.search(sentence):
        return False
    return _TIME_WORDS.search(sentence) is not None
