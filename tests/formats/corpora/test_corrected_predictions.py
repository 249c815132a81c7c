"""Predictions go out as Anafora XML or brat, are corrected, and come back as a corpus."""

import dataclasses
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdg_spark import Edge, Span
from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document
from tdg_spark.core.labels import DEPEND_ON, DOC_TIME_RELATIONS, INVERSE, TIME_ROLES
from tdg_spark.formats.corpora.brat import read_brat
from tdg_spark.formats.corpora.brat_writer import write_brat, write_meta
from tdg_spark.formats.corpora.exports import write_documents
from tdg_spark.formats.corpora.markup import load_markup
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
            attributes |= {"event_type": "problem", "step": str(30 * place), "rule": "a b=c%"}
            if time != "doctime":
                attributes[draw(st.sampled_from(TIME_ROLES))] = time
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


def described(document):
    """Each span's attributes, with a time's offsets in place of its id."""
    places = {span.span_id: span.pieces for span in document.spans}
    return {
        (span.kind, span.pieces): {
            name: places[it] if name in TIME_ROLES else it for name, it in span.attributes.items()
        }
        for span in document.spans
    }


def through_anafora(parse, edit=lambda xml: xml):
    xml = write_thyme(parse, "d", "system")
    assert b"-INV" not in xml
    return read_thyme("d", "d.Temporal-Relation.system.xml", edit(xml), parse.text)


def through_brat(parse):
    return read_brat("d", parse.text, write_brat(parse), write_meta(parse))


def assert_comes_back(parse):
    for through in through_anafora, through_brat:
        document, rejects, others = through(parse)
        assert (rejects, others, document.date) == ((), 0, parse.date)
        assert described(document) == described(parse)
        assert graph(document, convert(document)[0].edges) == graph(parse, parse.edges)


@given(parses())
def test_any_graph_comes_back(parse):
    assert_comes_back(parse)


STORY = """date: 2023-09-14
days: 1=-43 2=0

🙂 A [CT ^scan of the
abdomen|B test s1 #c in:t] on {8/2/2023|DATE #t} [showed|B s1 in:c]
[^cancer stage 2|BO problem s0].
She took [oral cephalexin|B medication s1 ended from:t until:u for:d] for {ten days|DURATION #d},
up to {two weeks later|DATE #u @t}. No [loss of appetite|O problem s2 neg]
{the next day|DATE @?}."""


def test_phrases_steps_ends_and_lengths_come_back():
    assert_comes_back(load_markup("d", STORY).document)


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (b"<phrase_start>4<", b"<phrase_start>9<", {"phrase_start", "phrase_end"}),
        (b"<phrase_start>4</phrase_start>", b"", {"phrase_end"}),
        (b"<step>1<", b"<step>first<", {"step"}),
        (b"<event_type>test<", b"<event_type>scan<", {"event_type"}),
        (b"<event_type>test<", b"<event_type>Test<", set()),
        (b"<end_time>", b"<end_time>9", {"end_time"}),
    ],
)
def test_a_broken_attribute_is_rejected_and_its_span_kept(old, new, lost):
    note = load_markup("d", STORY).document
    document, rejects, _ = through_anafora(note, lambda xml: xml.replace(old, new, 1))
    pairs = zip(note.spans, document.spans, strict=True)
    gone = {name for was, now in pairs for name in was.attributes.keys() - now.attributes.keys()}
    assert (gone - {"phrase_start"}, len(rejects)) == (lost - {"phrase_start"}, bool(lost))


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


def test_the_note_comes_back_whole_from_brat(exported, read_corpus, tmp_path):
    note, folder = exported[0], tmp_path / "brat"
    write_documents([note], "brat", folder, "system", by_split=False)
    ((document, rejects, _),) = read_corpus(folder, "brat")
    for field in ("doc_id", "patient_id", "date", "text"):
        assert getattr(document, field) == getattr(note, field)
    assert (described(document), rejects) == (described(note), ())
    declared = (folder / "annotation.conf").read_text().split()
    lines = next(folder.glob("*.ann")).read_text().splitlines()
    assert {line.split()[1] for line in lines} <= set(declared)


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
