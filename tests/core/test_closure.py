import dataclasses
import random

import anafora
import anafora.evaluate
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdg_spark.core.closure import Closure, as_i2b2
from tdg_spark.core.documents import Document
from tdg_spark.core.records import Link, Span
from tdg_spark.core.scores import Counts, score_document
from tdg_spark.formats.corpora.exports import write_documents

LABELS = ["BEFORE", "AFTER", "CONTAINS", "CONTAINS-INV", "OVERLAP", "BEGINS-ON", "ENDS-ON"]
LABELS += ["SIMULTANEOUS", "NOTED-ON"]
SPANS = (*(Span(f"e{n}", "EVENT", n, n + 1) for n in range(4)), Span("t", "TIMEX3", 0, 1))


def official_counts(gold, predicted, folder):
    """What anaforatools makes of our exported files."""
    write_documents(gold, "anafora", folder / "gold", "gold", by_split=False)
    write_documents(predicted, "anafora", folder / "system", "system", by_split=False)
    total = anafora.evaluate.TemporalClosureScores()
    for _, named in anafora.evaluate.score_dirs(
        str(folder / "gold"),
        str(folder / "system"),
        include=[("TLINK", "Type")],
        scores_type=anafora.evaluate.TemporalClosureScores,
    ):
        total.update(named["TLINK", "Type"])
    return Counts(total.reference, total.predicted, total.recall_correct, total.precision_correct)


def test_overlap_is_transitive_only_for_i2b2():
    links = [("a", "OVERLAP", "b"), ("b", "OVERLAP", "c"), ("c", "BEFORE", "d")]
    for question in [("c", "OVERLAP", "a"), ("d", "AFTER", "a")]:
        assert not Closure(links).entails(question)
        assert Closure(map(as_i2b2, links)).entails(as_i2b2(question))


ids = st.sampled_from([span.span_id for span in SPANS])
documents = st.lists(
    st.builds(Link, st.just("l"), ids, ids, st.sampled_from(LABELS)), max_size=6
).map(lambda links: Document("d", None, None, SPANS, tlinks=tuple(links)))


@given(gold=documents, predicted=documents)
@settings(max_examples=200)
def test_closure_equals_anaforatools_on_any_links(tmp_path_factory, gold, predicted):
    expected = official_counts([gold], [predicted], tmp_path_factory.mktemp("closure"))
    assert score_document(gold, predicted)["thyme_closure"] == expected


def test_closure_equals_anaforatools_on_thyme_with_perturbed_links(corpora, read_corpus, tmp_path):
    draw = random.Random(0)

    def perturb(link, spans):
        changes = [
            {},
            {},
            {"label": draw.choice(LABELS)},
            {"target_id": draw.choice(spans).span_id},
        ]
        changes += [{"source_id": link.target_id, "target_id": link.source_id}, {"label": None}]
        return dataclasses.replace(link, **draw.choice(changes))

    gold = [each.document for each in read_corpus(corpora / "thyme-annotations/Dev", "thyme")[:24]]
    predicted = [
        dataclasses.replace(each, tlinks=[perturb(link, each.spans[1:]) for link in each.tlinks])
        for each in gold
    ]
    scored = map(score_document, gold, predicted)
    ours = sum((counts.get("thyme_closure", Counts()) for counts in scored), Counts())
    assert ours == official_counts(gold, predicted, tmp_path)
    assert ours.gold > 500
    assert ours.f1 == pytest.approx(0.5, abs=0.2)
