from dataclasses import replace

import pytest

from tdg_spark.core.labels import INVERSE
from tdg_spark.core.records import Note
from tdg_spark.formats.corpora.markup import read_folder, read_markup
from tdg_spark.parsers.folder import STARTER
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse


def from_gold(document):
    note = Note(document.text, document.date)
    return build_parse(note, split_sentences(note.text), document.spans, document.edges)


def parse(marked, header="date: 2024-05-15"):
    return from_gold(read_markup("n", f"{header}\n\n{marked}"))


def bounds(event):
    days = (event.earliest, event.latest, event.end_earliest, event.end_latest)
    return " ".join(f"{day:%y%m%d}" if day else "-" for day in days)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[x|B in:t] {2015|DATE #t}", "150101 151231 150101 151231"),
        ("[x|BO from:t] {2019|DATE #t}", "190101 191231 240515 -"),
        ("[x|BO in:t] {2019|DATE #t}", "190101 191231 240515 -"),
        ("[x|B until:t] {3/2/2020|DATE #t}", "- 200302 200302 200302"),
        ("[x|BO in:t] {3 days|DURATION #t}", "240512 240512 240515 -"),
        ("[x|BO in:t] for {the past 3 days|DURATION #t}", "240512 240512 240515 -"),
        ("[x|B in:t] {the past 3 days|DURATION #t}", "240512 240515 240512 240515"),
        ("[x|O in:t] {currently|DATE #t}", "- 240515 240515 -"),
        ("[x|B]", "- 240515 - 240515"),
        ("[x|A]", "240515 - 240515 -"),
        ("[x|B after:y] [y|B #y in:t] {3/2/2020|DATE #t}", "200302 240515 200302 240515"),
        ("[x|B before:y] [y|B #y in:t] {3/2/2020|DATE #t}", "- 200302 - 200302"),
        ("[x|B noted:y] [y|B #y in:t] {3/2/2020|DATE #t}", "200302 200302 200302 240515"),
        ("[x|B in:u] {a day later|DATE #u @t} {3/2/2020|DATE #t}", "200303 200303 200303 200303"),
    ],
)
def test_bounds(marked, expected):
    assert bounds(parse(marked).timeline[0]) == expected


@pytest.mark.parametrize("label", sorted(INVERSE))
def test_every_label_carries_a_bound(label):
    document = read_markup("n", "date: 2024-05-15\n\n[x|B in:y] [y|B #y in:t] {3/2/2020|DATE #t}")
    edges = [replace(e, label=label) if e.parent_id == "s2" else e for e in document.edges]
    found = from_gold(replace(document, edges=tuple(edges)))
    assert "200302" in bounds(found.timeline[0])


def test_an_edge_against_the_dates_is_flagged_and_left_out():
    found = parse("[x|B #x in:t] {2015|DATE #t} [y|B in:u before:x] {2018|DATE #u}")
    assert [(edge.child_id, edge.slot) for edge in found.edges if edge.contradicted] == [
        ("s3", "event")
    ]
    assert [event.earliest.year for event in found.timeline] == [2015, 2018]


def test_only_what_happened_to_the_patient_is_factual():
    found = parse("[a|B] [b|B neg] [c|O hedged] [d|O hypo] [e|A] [f|O generic] [g|B other]")
    assert [event.event for event in found.timeline if event.factual] == ["a"]


def test_an_undated_note_keeps_its_calendar_dates():
    found = parse("[x|B in:t] {today|DATE #t} [y|B in:u] {2018|DATE #u}", header="style: none")
    assert list(map(bounds, found.timeline)) == ["180101 - 180101 -", "180101 181231 180101 181231"]


def test_bounds_are_ordered_throughout_the_starter_corpus():
    documents = [
        each for split in ("train", "dev") for each in read_folder(STARTER / "notes" / split)
    ]
    assert len(documents) >= 60
    for document in documents:
        for event in from_gold(document).timeline:
            for first, last in [
                (event.earliest, event.latest),
                (event.earliest, event.end_earliest),
                (event.end_earliest, event.end_latest),
                (event.latest, event.end_latest),
            ]:
                assert not (first and last) or first <= last, document.doc_id
