"""The sectime specialist's classes and features: each event against admission or discharge.

Where a corpus has no such dates, the same templates, with the event's tense, give DocTimeRel.
"""

import re
from collections import defaultdict
from itertools import takewhile

from tdg_spark.core.labels import AFTER, BEFORE, OVERLAP, SECTIONTIME, TIMEX3
from tdg_spark.parsers.specialists.analysed_document import AnalysedDocument, Extent
from tdg_spark.parsers.specialists.features import Features, named
from tdg_spark.text.sections import section_kind

ADMISSION, DISCHARGE = "Admission", "Discharge"
EMPTY = "Empty"
CLASSES = {
    f"{name}{date}": (label, date)
    for date in (ADMISSION, DISCHARGE)
    for name, label in (("Before", BEFORE), ("Overlaps", OVERLAP), ("After", AFTER))
}
"""The six classes that make a link: its label, from the event to which date."""

_LEAD_INS = {
    ADMISSION: re.compile(r"(?:admi(?:ssion|t) date|date of admission)\W*$", re.IGNORECASE),
    DISCHARGE: re.compile(r"(?:discharge date|date of discharge)\W*$", re.IGNORECASE),
}
_LEAD_IN_CHARS = 60


def stay_dates(analysed: AnalysedDocument, by_heading: bool) -> dict[str, list[str]]:
    """The spans that stand for the admission and for the discharge, the one to link to first.

    They are a time that overlaps the marked section time, that itself, and a time after a heading.
    """
    document, found = analysed.document, defaultdict[str, list[str]](list)
    times = [extent.span for extent in analysed.extents if not extent.is_event]
    for span in document.spans:
        name = span.attributes.get("type", "").title()
        if span.kind == SECTIONTIME and name in _LEAD_INS:
            found[name] += (
                time.span_id
                for start, end in span.pieces
                for time in times
                if time.kind == TIMEX3 and time.bounds[0] < end and start < time.bounds[1]
            )
            found[name].append(analysed.same[span.span_id])
    for time in times if by_heading else ():
        start = time.bounds[0]
        for name, lead_in in _LEAD_INS.items():
            if lead_in.search(document.note.text[max(start - _LEAD_IN_CHARS, 0) : start]):
                found[name].append(time.span_id)
    return dict(found)


def sectime_features(analysed: AnalysedDocument, event: Extent) -> Features:
    """The six templates. The classifier joins each with the class."""
    number = analysed.line_number(event)
    place, line = f"Loc={analysed.location(event)}", f"LineNo={number if number < 6 else '6+'}"
    string = f"Str={analysed.string(event)}"
    return {"templates": ["Bias", place, line, string, f"{place} {line}", f"{place} {string}"]}


def doctime_features(analysed: AnalysedDocument, event: Extent) -> Features:
    """Ours: the templates, with the section, the governing verb and the words before."""
    words, head = analysed.words, analysed.head(event)
    verb = next((at for at in analysed.ancestors(head) if words[at].tag.startswith("V")), head)
    helpers = (
        word.lower
        for word in words[max(verb - 4, 0) : verb]
        if word.head == verb and word.relation.startswith("aux")
    )
    tense = f"verb={' '.join([*helpers, words[verb].tag])}"
    section = f"section={section_kind(analysed.sentences[event.sentence].section)}"
    earlier = reversed(words[max(event.first - 6, 0) : event.first])
    before = list(takewhile(lambda word: word.sentence == event.sentence, earlier))
    found = [tense, section, f"{section} {tense}", f"verb is={words[verb].lower}"]
    found += [f"tag={words[head].tag}", *named("before", (word.lower for word in before[:3]))]
    found += named("cue", (word.temporal for word in before if word.temporal))
    found += (f"{name}={value}" for name, value in event.attributes.items())
    return sectime_features(analysed, event) | {"tense": found}
