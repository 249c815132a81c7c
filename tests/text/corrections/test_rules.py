"""The corrections, on graphs with known faults. Links in the markup are the model's guesses."""

import dataclasses
import datetime
import graphlib
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdg_spark.core.records import Note
from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.text.corrections import correct
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse


def predicted(marked, confidence=0.5):
    document = read_markup("n", f"date: 2024-05-15\n\n{marked}")
    doctime, *spans = document.spans
    spans = [doctime, *(dataclasses.replace(span, confidence=confidence) for span in spans)]
    return document.note, split_sentences(document.text), spans, document.edges


def times(marked):
    spans = build_parse(*predicted(marked)).spans
    return {span.text: span.value for span in spans if span.kind == "TIMEX3"}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Film 07JAN2021, seen yesterday", {"07JAN2021": "2021-01-07", "yesterday": "2024-05-14"}),
        ("on {May|DATE} {4, 2020|DATE}", {"May 4, 2020": "2020-05-04"}),
        ("[2d|B] {ago|DATE}", {"2d ago": "2024-05-13"}),
        ("{1/2/2020 3/4/2020|DATE}", {"1/2/2020": "2020-01-02", "3/4/2020": "2020-03-04"}),
        ("in {2001, 2003|DATE}", {"2001": "2001", "2003": "2003"}),
        ("Given 02/31/2020", {"02/31/2020": None}),
        ("Pain on {4/10|DATE}", {"4/10": "2024-04-10"}),
        ("Admitted {4/12|DATE} with chest pain", {"4/12": "2024-04-12"}),
        ("Seen by ID 3/4/2020", {"3/4/2020": "2020-03-04"}),
        ("RTC {2 days|DURATION}", {"2 days": "2024-05-17"}),
        ("Pain is down to {4/10|DATE}", {}),
        ("{3/6|DATE} systolic murmur, 1 {1/2|DATE}", {}),
        ("Heparin {2000|DATE} units, lipase {1990|DATE}, bed {2012|DATE}", {}),
        ("MRN 11-30-62. Apgars 7/8/10. Taper 20/10/15 mg. HD 3 times a week", {}),
    ],
)
def test_spans(marked, expected):
    assert times(marked) == expected


STAY = "[Admitted|B in:a] {5/1/2024|DATE #a}. [Colectomy|B in:b] {5/3/2024|DATE #b}. "
STAY += "[CT|B in:c] {5/4/2024|DATE #c}. "


@pytest.mark.parametrize(
    ("time", "day"),
    [
        ("{POD 4|DATE @c}", "2024-05-07"),
        ("{HD 2|DATE @b}", "2024-05-02"),
        ("{Two days|DURATION} before admission", "2024-04-29"),
        ("{The next day|DATE}", "2024-05-05"),
    ],
)
def test_anchors(time, day):
    assert list(times(STAY + time).values())[-1] == day


@pytest.mark.parametrize(
    ("marked", "began"),
    [
        ("[x|B] was done on {3/2/2024|DATE}", "0302 0302"),
        ("[y|B in:t] on {3/2/2024|DATE #t}, [x|B in:t] on {4/2/2024|DATE}", "0402 0402"),
        ("[x|B until:t] began {3/2/2024|DATE #t}", "0302 0302"),
        ("[y|B in:t] on {3/2/2024|DATE #t} showed a large [x|B]", "0302 0302"),
        ("[x|B in:t] after the [y|B in:t] of {3/2/2024|DATE #t}", "0302 0515"),
        ("[x|B in:t] before the [y|B in:t] of {3/2/2024|DATE #t}", "- 0302"),
        ("{Two days before|DATE} [y|B] on {3/5/2024|DATE #t} came [x|B in:t]", "0303 0303"),
        ("{3/2/2024|DATE}: [y|B]. Then [x|B].\n{4/2/2024|DATE}: [z|B]", "0302 0302"),
        ("{3/2/2024|DATE}: [y|B].\nAlso [x|B].", "- 0515"),
        ("{3/2/2024|DATE}\n- [y|B]\n- [x|B]", "0302 0302"),
        ("{3/2/2024|DATE}: [y|B]. History of [x|B].", "- 0515"),
        ("With a history of [x|B in:t] he was [y|B in:t] on {3/2/2024|DATE #t}", "- 0515"),
        ("Here {today|DATE #t} for evaluation of [x|O in:t]", "- 0515"),
        ("{5/15/2024|DATE #t}\n\nSOCIAL HISTORY\n[x|B in:t]", "- 0515"),
        ("[x|O] x3d", "0512 0512"),
    ],
)
def test_dating(marked, began):
    row = next(row for row in build_parse(*predicted(marked)).timeline if row.event == "x")
    days = (f"{day:%m%d}" if day else "-" for day in (row.earliest, row.latest))
    assert " ".join(days) == began


@pytest.mark.parametrize(
    ("marked", "factual"),
    [
        ("Denies [a|O] or [b|O] but has [c|O]", "c"),
        ("No [a|O]. No change in [b|O]. [c|O]: none. (-) [d|O]", "b"),
        ("Possible [a|O] after [b|B]. [c|O] is unlikely", "b"),
        ("Call if you have:\n- [a|O]\n- [b|O]\nHe has [c|O]", "c"),
        ("Awaiting [a|O]. These were performed:\n- [b|A]", "b"),
        ("FH: [a|B], [b|B]\nLungs: [c|O]", "c"),
        ("FAMILY HISTORY\n\n[a|B]\n\n[b|B]", "b"),
        ("Allergies: [a|O] ([b|B]), [c|O]", "b"),
        ("Aunt has [a|O other] and he himself has [b|O other]", "b"),
        ("EGD (3/2/2024)", "EGD"),
    ],
)
def test_status(marked, factual):
    rows = build_parse(*predicted(marked)).timeline
    assert "".join(row.event for row in rows if row.factual) == factual


def test_annotations_are_left_alone():
    note, sentences, spans, edges = predicted("No [a|O] on 3/2/2024", confidence=None)
    assert correct(note, sentences, spans, edges) == (spans, edges)


EVENTS = ["surgery", "admitted", "admission", "CT", "2d", "May"]
TIMES = ["3/2/2020", "POD 2", "two days before", "the next day", "4/10", "2001, 2003", "ago", "4"]
PLAIN = ["after", "on", "showed", "no", "pain", "history of", ":", ",", ".", "\n", "1/2/2020", "x"]
PLAIN += ["EGD", "İ", "2020", "FH:", "today"]


@st.composite
def graphs(draw):
    """Words, of which the marked ones point to any mark of a lower rank."""
    words = draw(st.lists(st.sampled_from(EVENTS + TIMES + PLAIN), min_size=1, max_size=14))
    ranks = draw(st.permutations(range(len(words))))

    def link(at, prefix, kind):
        lower = [n for n, word in enumerate(words) if word in kind and ranks[n] < ranks[at]]
        return draw(st.sampled_from(["", *(f" {prefix}n{n}" for n in lower)]))

    def mark(at, word):
        if word in EVENTS:
            return f"[{word}|B #n{at}{link(at, 'in:', TIMES)}{link(at, 'after:', EVENTS)}]"
        return f"{{{word}|DATE #n{at}{link(at, '@', TIMES)}}}" if word in TIMES else word

    return predicted("Note " + " ".join(mark(at, word) for at, word in enumerate(words)))


@given(graphs())
@settings(max_examples=400)
def test_any_graph_stays_whole_and_acyclic(graph):
    note, sentences, *_ = graph
    parse = build_parse(*graph)
    placed = parse.spans[1:]
    assert all(note.text[span.start_char : span.end_char] == span.text for span in placed)
    assert all(one.end_char <= two.start_char for one, two in pairwise(placed))
    slots = [(span.span_id, "timex") for span in parse.spans]
    slots += [(span.span_id, "event") for span in placed if span.kind == "EVENT"]
    assert sorted((edge.child_id, edge.slot) for edge in parse.edges) == sorted(slots)
    order = graphlib.TopologicalSorter()
    for edge in parse.edges:
        order.add(edge.child_id, edge.parent_id)
    assert set(order.static_order()) - {None} == {span.span_id for span in parse.spans}
    # A linker's parse is corrected twice, and its pairwise links must still find their spans.
    again, _ = correct(note, sentences, parse.spans, parse.edges)
    assert {span.span_id for span in parse.spans} <= {span.span_id for span in again}


def test_a_note_with_no_spans_still_gets_its_dates():
    _, _, spans, edges = predicted("x")
    note = Note("Film 07JAN2021", datetime.date(2024, 5, 15))
    assert (
        build_parse(note, split_sentences(note.text), spans, edges).spans[1].value == "2021-01-07"
    )
