"""Chromium, and a patient's rows as a lake holds them, so that no test depends on a model."""

import dataclasses
import datetime
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tdg_spark import Edge, Span
from tdg_spark.report.content import patient_content
from tdg_spark.report.page import write_page

BOUNDS = ("earliest", "latest", "end_earliest", "end_latest")
FACTUAL = {"factual": True, "polarity": None, "modality": None, "experiencer": None}
expect.set_options(timeout=30_000)


def _days(bounds):
    """From "2018-01-01 2018-12-31 - -": what is left out or a hyphen is unbounded."""
    days = [None if day == "-" else datetime.date.fromisoformat(day) for day in bounds.split()]
    return dict(zip(BOUNDS, days + [None] * 4, strict=False))


class Patient:
    def __init__(self, patient_id="p1"):
        self.patient_id, self.notes, self.events = patient_id, {}, []

    def note(self, note_id, date, text, **columns):
        parse = {"spans": [dataclasses.asdict(Span("doctime", "DOCTIME"))], "edges": []}
        day = date and datetime.date.fromisoformat(date)
        row = {"note_id": note_id, "note_date": day, "text": text} | columns
        self.notes[note_id] = row | {"parse": parse | {"timeline": []}}

    def span(self, note_id, words, kind="EVENT", value=None):
        """At the last place where the words stand. Its id is its words."""
        start = self.notes[note_id]["text"].rindex(words)
        span = dataclasses.asdict(Span(words, kind, start, start + len(words), value=value))
        self.notes[note_id]["parse"]["spans"].append(span)
        return span

    def edge(self, note_id, *fields, **named):
        self.notes[note_id]["parse"]["edges"].append(dataclasses.asdict(Edge(*fields, **named)))

    def mention(self, note_id, words, bounds="", section=None, copied=False, **columns):
        """The columns go both to the note's own row and to the episode's mention."""
        span = self.span(note_id, words) | FACTUAL | columns
        self.notes[note_id]["parse"]["timeline"].append(span | {"section": section})
        return span | _days(bounds) | {"note_id": note_id, "copied": copied}

    def event(self, name, *mentions, **columns):
        """With the dates and the status of its first mention."""
        plain = {"event": name, "mentions": mentions, "confidence": 0.9, "conflicting": False}
        first = {column: mentions[0][column] for column in (*BOUNDS, *FACTUAL)}
        self.events.append(plain | first | columns)

    def content(self):
        return patient_content(self.patient_id, self.notes.values(), self.events)


@pytest.fixture(scope="session")
def new_patient():
    return Patient


@pytest.fixture
def patient():
    """As the first release wrote: no types, concepts or likely dates."""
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
    p.event("fever", p.mention("n2", "fever", "- 2025-03-19", factual=False, polarity="NEG"))
    p.event("Sjögren syndrome", p.mention("n3", "syndrome"), confidence=None)
    p.span("n2", "March 11", "TIMEX3", "2025-03-11")
    p.edge("n2", "March 11", "timex", "doctime", "Depend-on", 0.9)
    p.edge("n2", "Colectomy", "timex", "March 11", "CONTAINS", 0.8)
    p.edge("n2", "Colectomy", "event", None, "Depend-on", 0.8)
    p.edge("n2", "ileus", "event", "Colectomy", "BEFORE", 0.7)
    p.edge("n2", "Stroke", "event", "ileus", "BEFORE", 0.3, contradicted=True)
    return p


@pytest.fixture
def study():
    """Episodes of every type and status."""
    p = Patient("s1")
    first = "T2DM since 2011. Denies melena. Mother has no diabetes. Father had a stroke. Plan MRI."
    p.note("a", "2023-02-06", first, kept={"note_type": "referral", "encounter_id": None})
    p.note("b", "2023-04-11", "Hemicolectomy on March 14. CT showed ascites. Xeloda from today.")
    last = "Stopped capecitabine on July 4. Has DM2."
    p.note("c", "2023-10-03", last, kept={"docStatus": "preliminary", "note_type": "clinic"})
    negated, relative = {"factual": False, "polarity": "NEG"}, {"experiencer": "OTHER"}
    for note, words, kind, bounds, status in [
        ("a", "melena", "problem", "- 2023-02-06 2023-02-06", negated),
        ("a", "diabetes", "problem", "- 2023-02-06 2023-02-06", negated | relative),
        ("a", "stroke", "problem", "- 2023-02-06", {"factual": False} | relative),
        ("a", "MRI", "test", "2023-02-07 - 2023-02-07", {"factual": False}),
        ("b", "CT", "test", "2023-04-01 2023-04-01 2023-04-01", {}),
        ("b", "showed", "other", "2023-04-01 2023-04-01", {}),
    ]:
        p.event(words, p.mention(note, words, bounds, **status), event_type=kind)
    operation = p.mention("b", "Hemicolectomy", "2023-03-14 " * 4)
    p.event("Hemicolectomy", operation, event_type="procedure", side="right")
    p.event(
        "T2DM",
        p.mention("a", "T2DM", "2011-01-01 2011-12-31 2023-02-06"),
        p.mention("c", "DM2", "- 2023-10-03 2023-10-03"),
        **{"concept_id": "MESH:D003924", "concept_name": "Diabetes Mellitus, Type 2"},
        **{"event_type": "problem", "end_earliest": datetime.date(2023, 10, 3), "ended": False},
    )
    p.event(
        "Xeloda",
        p.mention("b", "Xeloda", "2023-04-11 " * 3),
        p.mention("c", "capecitabine", "- 2023-07-04 2023-07-04 2023-07-04", ended=True),
        **{"concept_id": "MESH:D000069287", "concept_name": "Capecitabine", "ended": True},
        **{"event_type": "medication"} | _days("2023-04-11 2023-04-11 2023-07-04 2023-07-04"),
    )
    return p


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "There is no Chromium: run scripts/install-chromium, or name one in CHROMIUM."
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Open a patient or a file, far west of UTC. It may log no error and request nothing more."""
    size = {"width": 1440, "height": 900}
    page = browser.new_page(viewport=size, timezone_id="Pacific/Pago_Pago", offline=True)
    path, faults, requests = tmp_path / "page.html", [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_page(patient=None, fragment=""):
        if patient:
            write_page(patient.content(), path)
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    page.close()
    assert (faults, set(requests)) == ([], {path.as_uri()})
