import dataclasses

import pytest

from tdg_spark.core.documents import Graph
from tdg_spark.core.evaluation import evaluate, in_labels_of, label_set
from tdg_spark.core.records import Link
from tdg_spark.core.scores import Counts, score_document
from tdg_spark.formats.corpora.markup import read_markup


def note(marked, doc_id="d", **fields):
    document = dataclasses.replace(read_markup(doc_id, f"a:\n\n{marked}"), **fields)
    return document.with_graph(document.spans, document.edges)


GOLD = note("[a|B #a in:t] {t|DATE #t} [b|B after:a]")
GUESS = note("[a|B #a overlap:t] {t|DATE #t} [b|B]")


def test_counts_add_up_and_are_defined_when_empty():
    counts = Counts(4, 2, 1, 1) + Counts(2, 2, 2, 2)
    assert (counts.precision, counts.recall, counts.f1) == (0.75, 0.5, 0.6)
    assert (Counts().f1, Counts(gold=3).f1, Counts(predicted=3).f1) == (1, 0, 0)


def test_items_count_only_with_exact_offsets():
    gold = note("No chest [pain|O neg] or [cough|O neg in:t] {today|DATE #t}")
    counts = score_document(gold, note("No [chest pain|O neg] or [cough|B in:t] {today|DATE #t}"))
    assert counts["event"] == Counts(2, 2, 1, 1)
    assert counts["time"] == Counts(1, 1, 1, 1)
    assert counts["negated"] == Counts(2, 1, 0, 0)
    assert counts["doc_time_rel"] == Counts(2, 2, 0, 0)
    assert counts["timex_edge"] == Counts(3, 3, 2, 2)


def test_the_two_conventions():
    counts = score_document(GOLD, GUESS)
    assert counts["news"] == Counts(6, 6, 4, 4)
    assert counts["news_unlabelled"] == Counts(6, 6, 5, 5)
    assert counts["clinical"] == Counts(5, 4, 3, 3)
    assert counts["clinical type event-event"] == Counts(1, 0, 0, 0)
    assert counts["clinical label CONTAINS"] == Counts(1, 0, 0, 0)
    assert counts["link"] == Counts(2, 1, 0, 0)
    assert counts["thyme_closure"] == Counts(2, 1, 0, 1)
    assert counts["i2b2_closure"] == Counts(2, 1, 1, 1)


@pytest.mark.parametrize(
    ("gold", "reversed_label", "same"),
    [
        ("BEFORE", "AFTER", 1),
        ("OVERLAP", "OVERLAP", 1),
        ("OVERLAP", "SIMULTANEOUS", 0),
        ("BEGINS-ON", "BEGINS-ON", 0),
    ],
)
def test_a_link_equals_its_inverse_written_backwards(gold, reversed_label, same):
    one = dataclasses.replace(GOLD, tlinks=[Link("l", "s1", "s3", gold)] * 2)
    two = dataclasses.replace(GOLD, tlinks=[Link("l", "s3", "s1", reversed_label)])
    assert score_document(one, two)["link"] == Counts(1, 1, same, same)


def test_macro_micro_and_a_missing_document():
    gold = [GOLD, note("[a|B]", "short"), note("[a|B]", "entities", links_annotated=False)]
    scores = evaluate(gold, {"d": GOLD, "stray": GOLD})
    assert (scores["macro_f1"], scores["micro_f1"]) == pytest.approx((0.5, 10 / 12))
    assert scores["event_span_f1"] == pytest.approx(2 / 3)
    assert scores["intervals"]["macro_f1"] == (0, 1)
    counts = ("documents_with_links", "missing_documents", "unknown_documents")
    assert [scores[name] for name in counts] == [2, 2, 1]


def test_empty_gold_and_empty_predictions():
    assert evaluate([], {})["macro_f1"] is None
    assert evaluate([GOLD], {})["link_f1"] == 0
    unlinked = note("[a|B]")
    assert evaluate([unlinked], {"d": unlinked})["closure_f1"] == 1


def test_predictions_where_annotators_did_not_look_are_not_wrong():
    gold = note("[a|B] b", unannotated=((2, 3),))
    scores = evaluate([gold], {"d": note("[a|B #a] [b|B after:a]")})
    assert (scores["span_f1"], scores["micro_f1"], scores["link_f1"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("source_format", "expected"), [("thyme", "CONTAINS"), ("tdg", "OVERLAP"), ("i2b2", "OVERLAP")]
)
def test_a_parsers_finer_labels_are_said_in_the_corpuss(source_format, expected):
    known = label_set([dataclasses.replace(GOLD, source_format=source_format)])
    assert (
        in_labels_of(known, Graph(note("[a|B #a] [b|B noted:a]").edges)).edges[-1].label == expected
    )
