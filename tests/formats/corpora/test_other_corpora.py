import dataclasses

import pytest

from tdg_spark.core.conversion import convert, has_cycle
from tdg_spark.core.documents import Reject
from tdg_spark.core.evaluation import evaluate
from tdg_spark.formats.corpora.e3c import read_e3c
from tdg_spark.formats.corpora.exports import file_name
from tdg_spark.formats.corpora.i2b2 import read_i2b2, write_i2b2
from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.formats.corpora.tdg import on_text_of, read_tdg, write_tdg
from tdg_spark.parsers.rules import RuleParser
from tdg_spark.text.sentences import split_sentences

NEWS = """filename:<doc id="12" title="A flood">:SNT_LIST
May 3 , 2011
Rain  fell on Monday and roads closed .
EDGE_LIST
0_0_3\tTimex\t-1_-1_-1\tDepend-on
1_3_3\tTimex\t0_0_3\tDepend-on
1_1_1\tEvent\t1_3_3\tincluded
1_6_6\tEvent\t0_0_3\tbefore
1_1_1\tEvent\t1_6_6\tbefore
1_6_6\tEvent\t1_1_1\tafter


"""
I2B2 = """<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Discharge Date :
2012-03-04
A D&C was done daily .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="31" end="34" text="D&C" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="44" end="49" text="daily" type="FREQUENCY" val="RP1D" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="D&C" toID="S0" toText="2012-03-04" type="BEFORE_OVERLAP" />
<TLINK id="TL1" fromID="E0" fromText="D&C" toID="Admission" toText="" type="AFTER" />
<SECTIME id="S0" start="18" end="28" text="2012-03-04" type="DISCHARGE" dvalue="2012-03-04" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
"""
E3C = """<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:c="c">
<c:METADATA docTime="2012-11-19"/>
<c:EVENT xmi:id="1" begin="3" end="7" TLINK="1 2" docTimeRel="IS-CONTAINED"/>
<c:TIMEX3 xmi:id="2" begin="8" end="13" timex3Class="DATE" timexLink="1"/>
<c:EVENTTLINKLink xmi:id="1" role="SIMULTANEOUS" target="2"/>
<c:EVENTTLINKLink xmi:id="2" role="OVERLAP" target="9"/>
<c:TIMEX3TimexLinkLink xmi:id="1" role="BEFORE" target="1"/>
<c:BODYPART xmi:id="9"/><c:Sofa sofaString="🙂 rash today"/></xmi:XMI>"""


def test_news_keeps_its_rows_and_its_cycle():
    ((document, rejects, _),) = read_tdg("f", NEWS.replace("\n", "\r\n"))
    assert (document.doc_id, str(document.date), rejects) == ("12", "2011-05-03", ())
    assert [span.text for span in document.spans] == ["May 3 , 2011", "fell", "Monday", "closed"]
    assert [edge.label for edge in document.edges[2:]] == ["CONTAINS", "AFTER", "AFTER", "BEFORE"]
    assert has_cycle(document.edges)
    assert write_tdg(document) == NEWS


def test_a_bad_row_or_article_is_rejected_and_the_rest_go_on():
    bad_row = NEWS.replace("1_6_6\tafter", "x").replace("1_1_1\tafter", "9_9_9\tafter")
    loaded, broken = read_tdg("f", bad_row + NEWS.replace("EDGE_LIST", ""))
    assert [reject.annotation_id for reject in loaded.rejects] == ["row 6"]
    assert broken == Reject("12", "the article has no EDGE_LIST line")


def test_a_systems_spacing_and_row_order_do_not_matter():
    head, rows = NEWS.replace("Rain  fell", "Rain fell").split("EDGE_LIST\n")
    (gold,), (system,) = (
        read_tdg("f", NEWS),
        read_tdg("f", f"{head}EDGE_LIST\n" + "\n".join(rows.split("\n")[::-1])),
    )
    assert (
        evaluate([gold.document], {"12": on_text_of(gold.document, system.document)})["macro_f1"]
        == 1
    )


def test_a_clinical_note_written_as_news():
    note = read_markup(
        "n.1", "date: 2020-01-02\n\n[Cough|BO #c in:t] x{3d|DURATION #t}.\n[CT|A in:c]."
    )
    written = write_tdg(dataclasses.replace(note, sentences=split_sentences(note.text)))
    ((document, rejects, _),) = read_tdg("f", written)
    assert (document.doc_id, document.text, rejects) == (
        "n.1",
        "2020-01-02\nCough x 3d .\nCT .",
        (),
    )
    assert [span.text for span in document.spans[1:]] == ["Cough", "3d", "CT"]
    assert written.strip().splitlines()[-1] == "2_0_0\tEvent\t1_0_0\toverlap"


@pytest.mark.parametrize(("split", "cycles", "f1"), [("dev", 13, 0.42), ("test", 0, 0.51)])
def test_the_baseline_on_the_news_corpus(corpora, split, cycles, f1):
    gold = [
        each.document for each in read_tdg("f", (corpora / f"tdg-news/{split}.txt").read_text())
    ]
    assert sum(has_cycle(each.edges) for each in gold) == cycles
    predicted = {each.doc_id: each.with_links(each.spans, RuleParser().link(each)) for each in gold}
    assert evaluate(gold, predicted)["macro_f1"] == pytest.approx(f1, abs=0.005)


def test_i2b2():
    document, rejects, _ = read_i2b2("1", I2B2)
    assert (str(document.date), rejects) == ("2012-03-04", ())
    assert {span.span_id: span.text for span in document.spans} == {
        "doctime": None,
        "Admission": None,
        "S0": "2012-03-04",
        "E0": "D&C",
        "T0": "daily",
    }
    assert [link.label for link in document.tlinks] == ["BEFORE", "AFTER"]
    head, tags = I2B2.split("<TAGS>")
    assert write_i2b2(document) == f"{head}<TAGS>{tags.replace('&', '&amp;')}"


def test_i2b2_oddities():
    odd = I2B2.replace('toID="S0"', 'toID="Discharge"').replace('type="AFTER"', 'type=""')
    document, rejects, _ = read_i2b2("1", odd.replace('start="44"', 'start="43"'))
    assert document.tlinks[0].target_id == "S0"
    assert [reject.annotation_id for reject in rejects] == ["T0", "TL1"]
    assert (
        read_i2b2("1", I2B2.replace("[\nDis", "[\n\nDis")).document.spans
        == read_i2b2("1", I2B2).document.spans
    )


def test_awkward_text_survives_i2b2():
    note = read_markup("n", 'a:\n\n]]> <b>\r\n\x0c🙂 ["CT"|B in:t] {to\r\nday|DATE #t}')
    document, rejects, _ = read_i2b2("n", write_i2b2(note.with_graph(note.spans, note.edges)))
    assert (document.text, rejects) == (note.text.replace("\x0c", " "), ())
    assert [span.text for span in document.spans[1:]] == ['"CT"', "to\r\nday"]
    assert [each[:3] for each in document.relations()] == [("T0", "OVERLAP", "E0")]


def test_e3c():
    document, rejects, _ = read_e3c("e", E3C.encode())
    assert [span.text for span in document.spans[1:]] == ["rash", "today"]
    assert document.spans[1].attributes == {"doc_time_rel": "CONTAINS-INV"}
    assert [reject.annotation_id for reject in rejects] == ["TLINK-2"]
    converted, _ = convert(document)
    assert [link.outcome for link in converted.tlinks] == ["reversed", "dangling", "other-label"]
    assert converted.edges[1].label == "OVERLAP"


def test_all_of_e3c_is_read(corpora, read_corpus):
    documents = [each.document for each in read_corpus(corpora / "e3c", "e3c")]
    assert (len(documents), sum(len(each.tlinks) for each in documents)) == (36, 2104)


def test_an_id_cannot_leave_the_output_folder():
    assert file_name("../a/b") == "%2E%2E%2Fa%2Fb"
