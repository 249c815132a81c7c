"""A patient's rows as a lake holds them, written out so that no test here depends on a model."""

import dataclasses
import datetime

import pytest

from tdg_spark import Edge, Span
from tdg_spark.report.content import patient_content

BOUNDS = ("earliest", "latest", "end_earliest", "end_latest")


def _days(bounds):
    """From "2018-01-01 2018-12-31 - -": what is left out or a hyphen is unbounded."""
    days = [None if day == "-" else datetime.date.fromisoformat(day) for day in bounds.split()]
    return dict(zip(BOUNDS, days + [None] * 4, strict=False))


class Patient:
    def __init__(self, patient_id="p1"):
        self.patient_id, self.notes, self.events = patient_id, {}, []

    def note(self, note_id, date, text):
        parse = {"spans": [dataclasses.asdict(Span("doctime", "DOCTIME"))], "edges": []}
        day = date and datetime.date.fromisoformat(date)
        row = {"note_id": note_id, "note_date": day, "text": text}
        self.notes[note_id] = row | {"parse": parse | {"timeline": []}}

    def span(self, note_id, words, kind="EVENT", value=None):
        """At the last place where the words stand. Its id is its words."""
        start = self.notes[note_id]["text"].rindex(words)
        span = dataclasses.asdict(Span(words, kind, start, start + len(words), value=value))
        self.notes[note_id]["parse"]["spans"].append(span)
        return span

    def edge(self, note_id, *fields, **named):
        self.notes[note_id]["parse"]["edges"].append(dataclasses.asdict(Edge(*fields, **named)))

    def mention(self, note_id, words, bounds="", section=None, copied=False):
        span = self.span(note_id, words)
        self.notes[note_id]["parse"]["timeline"].append(span | {"section": section})
        return span | _days(bounds) | {"note_id": note_id, "copied": copied}

    def event(self, name, *mentions, **columns):
        """Dated as its first mention is."""
        plain = {"factual": True, "confidence": 0.9, "conflicting": False}
        plain |= dict.fromkeys(("polarity", "modality", "experiencer"))
        bounds = {bound: mentions[0][bound] for bound in BOUNDS}
        self.events.append({"event": name, "mentions": mentions} | plain | bounds | columns)

    def content(self):
        return patient_content(self.patient_id, self.notes.values(), self.events)


@pytest.fixture(scope="session")
def new_patient():
    return Patient


@pytest.fixture
def patient():
    p = Patient()
    p.note("n2", "2025-03-19", "Colectomy on March 11, then ileus. No fever.\nStroke in 2019.")
    p.note("n1", "2025-02-18", "Stroke in 2018. On warfarin since 2020. Had gout.")
    p.note("n3", None, "Sjögren syndrome.")
    p.event(
        "stroke",
        p.mention("n1", "Stroke", "2018-01-01 2018-12-31 2018-01-01 2018-12-31", "HISTORY"),
        p.mention("n2", "Stroke", "2019-01-01 2019-12-31 2019-01-01 2019-12-31", "COURSE"),
        conflicting=True,
    )
    p.event("warfarin", p.mention("n1", "warfarin", "2020-01-01 2020-12-31 2025-02-18", "HISTORY"))
    p.event("gout", p.mention("n1", "gout", "- 2025-02-18 - 2025-02-18"), confidence=0.55)
    p.event("sigmoid colectomy", p.mention("n2", "Colectomy", "2025-03-11 " * 4, "COURSE"))
    p.event("ileus", p.mention("n2", "ileus", "2025-03-11 2025-03-19", "COURSE"))
    p.event("fever", p.mention("n2", "fever", "- 2025-03-19"), factual=False, polarity="NEG")
    p.event("Sjögren syndrome", p.mention("n3", "syndrome"), confidence=None)
    p.span("n2", "March 11", "TIMEX3", "2025-03-11")
    p.edge("n2", "March 11", "timex", "doctime", "Depend-on", 0.9)
    p.edge("n2", "Colectomy", "timex", "March 11", "CONTAINS", 0.8)
    p.edge("n2", "Colectomy", "event", None, "Depend-on", 0.8)
    p.edge("n2", "ileus", "event", "Colectomy", "BEFORE", 0.7)
    p.edge("n2", "Stroke", "event", "ileus", "BEFORE", 0.3, contradicted=True)
    return p
