"""The corrections leave a right answer alone. The markup is what the model said."""

import dataclasses

import pytest

from tdg_spark.core.records import Note
from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse


def parse(marked, link=0.5, day_first=False):
    document = read_markup("n", f"date: 2024-05-15\n\n{marked}")
    doctime, *spans = document.spans
    spans = [doctime, *(dataclasses.replace(span, confidence=0.5) for span in spans)]
    edges = [dataclasses.replace(edge, confidence=link) for edge in document.edges]
    note = Note(document.text, document.date)
    return build_parse(note, split_sentences(note.text), spans, edges, day_first)


def began(marked, link=0.5):
    row = next(row for row in parse(marked, link).timeline if row.event == "x")
    return row.earliest and row.earliest.isoformat()


@pytest.mark.parametrize(
    "marked",
    [
        "Denies [n|O], [x|O] controlled, tolerating [x|O].",
        "Denies [n|O], tolerating [x|O].",
        "Denies [n|O], [x|O] is improving.",
        "Denies [n|O], blurred [n|O], vomiting or [n|O], [x|O] at the wound is mild.",
        "Patient denies [n|B], [x|B] fell yesterday.",
        "[x|B] negative for [n|B] and showed [x|B].",
        "No history of [n|B], admitted for [x|B].",
        "Urine was negative for [n|B], started [x|B].",
        "Allergic to [n|O], received [x|B].",
        "Family history of [n|B], current [x|O].",
        "FHx: noncontributory.\nAdmitted for [x|B] and started on [x|B].",
        "Family History:\nMother with [n|B].\nSmokes [x|O].\nAunt had [n|B].",
        "Family History:\n- [n|B]\n- [n|B]\nAdmitted for [x|B].",
        "FH: 32 cm\n[x|B] started.",
        "FH: 32 cm, [x|O]",
        "Allergies: NKDA\n- [x|O] 500 mg daily",
        "Allergies: none. [x|B] in the field.",
        "Allergies:\n- [n|O]\n- [n|O]\n- [x|O] 500 mg daily",
        "Stop [x|O] tomorrow.",
        "Continue [x|O] tomorrow. [n|O] tomorrow.",
        "Recommend continuing [x|O]. Recommend [n|O].",
        "No worsening [x|O]. No new [n|O].",
        "[x|O] VS otherwise stable. [n|O] vs gout.",
    ],
)
def test_a_cue_reaches_no_further_than_it_should(marked):
    rows = parse(marked).timeline
    assert [row.factual for row in rows] == [row.event == "x" for row in rows]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[x|BO] stable today.", None),
        ("[x|O] stable today.", None),
        ("She is seen today with [x|BO].", None),
        ("[x|BO] unchanged since 3/2/2020.", None),
        ("5/1/2024: [x|BO] controlled.", None),
        ("[x|B] shrank compared with 3/2/2024.", None),
        ("Continue [x|O] tomorrow.", None),
        ("[x|BO] since 3/2/2020.", "2020-03-02"),
        ("[x|BO] diagnosed 3/2/2020.", "2020-03-02"),
        ("5/1/2024: started [x|BO].", "2024-05-01"),
    ],
)
def test_a_lasting_event_takes_only_the_date_of_its_onset(marked, expected):
    assert began(marked) == expected


@pytest.mark.parametrize(
    ("later", "anchor", "expected"),
    [
        ("Prior [appendectomy|B in:b] {1/5/2010|DATE #b}", "", "2024-03-06"),
        ("Prior [appendectomy|B in:b] {1/5/2010|DATE #b}", " @b", "2024-03-06"),
        ("[Appendectomy|B in:b] {1/5/2010|DATE #b}", " @a", "2024-03-06"),
        ("History of gout, s/p [colectomy|B in:b] {3/9/2024|DATE #b}", "", "2024-03-11"),
    ],
)
def test_a_postoperative_day_counts_from_a_fitting_operation(later, anchor, expected):
    first = "[Surgery|B in:a] {3/4/2024|DATE #a}"
    assert began(f"{first}. {later}. [x|B in:p] on {{POD 2|DATE #p{anchor}}}.") == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Chest pain began {3/10|DATE}.", ["3/10"]),
        ("Blood pressure checked {4/10|DATE}.", ["4/10"]),
        ("MRI {3/14|DATE} of the brain.", ["3/14"]),
        ("Seen {5/6|DATE} back pain improved.", ["5/6"]),
        ("Clinic {5/6|DATE} back pain improved.", ["5/6"]),
        ("Surgery on hospital day 2 {3/14|DATE}.", ["hospital day 2", "3/14"]),
        ("Admitted {5/2|DATE} NS bolus given.", ["5/2"]),
        ("Seen on {5/2|DATE} U of M", ["5/2"]),
        ("LMP 10-20-23", ["10-20-23"]),
        ("Started {1/2|DATE} NS for {6/10|DATE} back pain", []),
        ("Lisinopril 10-20-10. Insulin dosed 10-10-12, margins 1.2.10", []),
    ],
)
def test_dates_are_told_from_figures(marked, expected):
    assert [span.text for span in parse(marked).spans if span.kind == "TIMEX3"] == expected


@pytest.mark.parametrize(
    "marked",
    [
        "Mother had mastectomy in 1995.",
        "Due for colonoscopy in 2030.",
        "Declined colonoscopy 3/2/2024.",
        "Colonoscopy 3/2/2024 was cancelled.",
        "Colonoscopy 3/2/2030.",
    ],
)
def test_a_procedure_that_may_not_have_happened_is_not_added(marked):
    assert parse(marked).timeline == ()


def test_an_added_procedure_is_past_in_the_notes_own_date_order():
    assert parse("EGD 3/6/2024", day_first=True).timeline == ()
    assert [row.confidence for row in parse("EGD 3/6/2024, no ulcer").timeline] == [0.8]


@pytest.mark.parametrize(
    ("link", "expected"), [(0.2, None), (0.35, "2020-03-02"), (None, "2020-03-02")]
)
def test_an_unlikely_edge_between_events_carries_no_dates(link, expected):
    marked = "[y|B #y in:t] {3/2/2020|DATE #t}. Also [x|B in:y]."
    assert began(marked, link) == expected
    found = parse(marked, link)
    assert [e.contradicted for e in found.edges if e.slot == "event" and e.parent_id] == [False]
    assert found.timeline[0].earliest.year == 2020


def test_a_rule_that_agrees_with_an_unlikely_edge_makes_it_count():
    marked = "[x|B after:y] after the [y|B #y in:t] of {3/2/2020|DATE #t}"
    assert began(marked, link=0.2) == "2020-03-02"


@pytest.mark.parametrize(
    ("marked", "polarity"),
    [
        ("He complains of [x|O neg] but denies [n|O neg].", "POS"),
        ("He reports no [x|O neg] but denies nothing else.", "NEG"),
        ("The [x|O neg] has gone, but no one knows why.", "NEG"),
    ],
)
def test_a_denial_does_not_reach_back(marked, polarity):
    assert parse(marked).timeline[0].polarity == polarity


@pytest.mark.parametrize("marked", ["Call {555-2020|DATE}.", "Pulses {2/2|DATE}."])
def test_a_telephone_number_or_a_pulse_is_no_date(marked):
    assert [span.kind for span in parse(marked).spans] == ["DOCTIME"]
