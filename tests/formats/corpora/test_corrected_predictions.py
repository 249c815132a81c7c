"""Predictions go out as Anafora XML, are corrected, and come back as a corpus."""

import dataclasses
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark import Edge, Span
from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document
from tdg_spark.core.labels import DEPEND_ON, DOC_TIME_RELATIONS, INVERSE
from tdg_spark.formats.corpora.exports import write_documents
from tdg_spark.formats.corpora.thyme import read_thyme, write_thyme

LABELS = sorted(set(INVERSE) - {"SIMULTANEOUS", "BEFORE/OVERLAP", "AFTER/OVERLAP"})


@st.composite
def parses(draw):
    """A note of events and times in any order, with any graph that has no cycle."""
    spans, edges = [Span("doctime", "DOCTIME")], [Edge("doctime", "timex", None, DEPEND_ON)]
    earlier = {"EVENT": [None], "TIMEX3": ["doctime"]}
    for place in draw(st.permutations(range(8))):
        kind, span_id = draw(st.sampled_from(["EVENT", "TIMEX3"])), f"s{place}"
        time, event = (draw(st.sampled_from(earlier[each])) for each in ("TIMEX3", "EVENT"))
        if kind == "EVENT":
            relation = draw(st.sampled_from(sorted(DOC_TIME_RELATIONS)))
            attributes = {"doc_time_rel": relation, "polarity": "NEG", "experiencer": "OTHER"}
            to_time, to_event = (draw(st.sampled_from(LABELS)) for _ in range(2))
            edges += [
                Edge(span_id, "timex", time, INVERSE[relation] if time == "doctime" else to_time),
                Edge(span_id, "event", event, to_event if event else DEPEND_ON),
            ]
        else:
            attributes = {"class": draw(st.sampled_from(["DATE", "DURATION"]))}
            edges.append(Edge(span_id, "timex", draw(st.sampled_from([time, None])), DEPEND_ON))
        spans.append(Span(span_id, kind, 5 * place, 5 * place + 4, "word", attributes))
        earlier[kind].append(span_id)
    return Document("d", "word " * 8, None).with_graph(spans, edges)


def graph(document, edges):
    starts = {None: "ROOT"} | {span.span_id: span.start_char for span in document.spans}
    return {(starts[e.child_id], e.slot): (starts[e.parent_id], e.label) for e in edges}


@given(parses())
def test_any_graph_comes_back(parse):
    xml = write_thyme(parse, "d", "system")
    document, rejects, _ = read_thyme("d", "d.Temporal-Relation.system.xml", xml, parse.text)
    assert rejects == ()
    assert b"-INV" not in xml
    assert {s.start_char: s.attributes for s in document.spans} == {
        s.start_char: s.attributes for s in parse.spans
    }
    assert graph(document, convert(document)[0].edges) == graph(parse, parse.edges)


@pytest.fixture
def exported(marked, tmp_path):
    note = marked("\ufeff🙂 [Scan] on {3 May}.\r\n[Fever] {a day later|t}.\r")
    parse = note.with_graph(note.spans, [Edge("t", "timex", "3 May", DEPEND_ON)])
    named = dataclasses.replace(
        parse, doc_id="ward/1.2", patient_id="007", date=datetime.date(2024, 5, 9)
    )
    write_documents([named], "anafora", tmp_path, "system", by_split=False)
    return named, next(tmp_path.glob("*/*.xml"))


def test_the_note_comes_back_whole(exported, read_corpus, tmp_path):
    ((document, _, _),) = read_corpus(tmp_path, "thyme")
    for field in ("doc_id", "patient_id", "date", "text"):
        assert getattr(document, field) == getattr(exported[0], field)
    assert [span.text for span in document.spans] == [span.text for span in exported[0].spans]


def test_a_persons_copy_beats_the_export_and_a_lost_anchor_is_reported(
    exported, read_corpus, tmp_path
):
    xml = exported[1]
    typed = "<properties><Polarity>neg</Polarity></properties>"
    corrected = xml.read_text().replace("<properties />", typed, 1).replace("<id>2@", "<id>9@")
    xml.with_name(xml.name.replace("system.completed", "kim.inprogress")).write_text(corrected)
    ((document, rejects, _),) = read_corpus(tmp_path, "thyme")
    assert (document.spans[1].attributes, document.edges) == ({"polarity": "NEG"}, ())
    assert [(each.annotation_id[:2], each.reason[:17]) for each in rejects] == [
        ("4@", "the time's Anchor")
    ]
