"""Brat as other tools and corpora save it, and inline markup as a corpus."""

from collections import Counter

import pytest

from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Reject
from tdg_spark.core.scores import Counts, score_document
from tdg_spark.formats.corpora.brat import read_brat
from tdg_spark.formats.corpora.brat_writer import write_brat, write_meta
from tdg_spark.formats.corpora.markup import load_markup

TEXT = "In 2015 she had loss of vision.\nA CT head scan showed no mass.\nPast gout; fever before.\n"
ANN = """\
T1\tDate 0 7\tIn 2015
T2\tSign_symptom 16 30\tloss of vision
T3\tDiagnostic_procedure 34 36;42 46\tCT scan
T4\tSign_symptom 57 61\tmass
T5\tHistory 63 79\tPast gout; fever
T6\tSign_symptom 74 79\tfever
T7\tBiological_structure 37 41\thead
E1\tDate:T1\x20
E2\tSign_symptom:T2\x20
E3\tDiagnostic_procedure:T3
E4\tSign_symptom:T4
*\tOVERLAP E1 E2
*\tOVERLAP E3 E4
R1\tAFTER Arg1:E3 Arg2:E1\t
R2\tBEFORE Arg2:E2 Arg1:T6
R3\tMODIFY Arg1:T7 Arg2:E3
A1\tPOLARITY E4 NEG
#1\tAnnotatorNotes E4\tstep=9 perhaps
N1\tReference T2 UMLS:C0\tblindness
"""


@pytest.fixture
def read(read_corpus, tmp_path):
    def read(text=TEXT, ann=ANN, meta=None):
        for suffix, content in {".txt": text, ".ann": ann, ".meta.json": meta}.items():
            if content is not None:
                (tmp_path / f"case.1{suffix}").write_bytes(content.encode())
        (result,) = read_corpus(tmp_path, "brat")
        return result

    return read


def events(document):
    names = "event_type", "polarity", "step"
    return [
        (document.text[slice(*it.phrase_bounds)], it.text, *map(it.attributes.get, names))
        for it in document.spans
        if it.kind == "EVENT"
    ]


@pytest.mark.parametrize(
    ("text", "ann"),
    [
        (TEXT, ANN),
        ("\ufeff" + TEXT.replace("\n", "\r\n"), "\ufeff" + ANN.replace("\n", "\r\n\r\n")),
        (TEXT, ANN.replace("\t", "  ")),
        (TEXT, "\n".join(reversed(ANN.splitlines()))),
    ],
    ids=["plain", "windows", "spaces", "reversed"],
)
def test_maccrobat(read, text, ann):
    document, rejects, others = read(text, ann)
    assert (document.doc_id, document.text, rejects, others) == ("case.1", TEXT, (), 2)
    assert events(document) == [
        ("loss of vision", "loss", "problem", "POS", "2"),
        ("CT head scan", "scan", "test", "POS", "3"),
        ("mass", "mass", "problem", "NEG", "3"),
        ("fever", "fever", "problem", "POS", "1"),
    ]
    assert [(it.text, it.attributes) for it in document.spans if it.kind == "TIMEX3"] == [
        ("2015", {"class": "DATE"})
    ]
    assert [TEXT[slice(*it)] for it in document.unannotated] == ["Past gout; "]
    assert {it[:3] for it in document.relations()} == {
        ("T1", "OVERLAP", "T2"),
        ("T3", "OVERLAP", "T4"),
        ("T3", "AFTER", "T1"),
        ("T6", "BEFORE", "T2"),
    }


def test_what_maccrobat_leaves_unmarked_is_not_scored(read):
    predicted = load_markup(
        "case.1",
        "style: case\n\nIn 2015 she had loss of [vision|B problem].\n"
        "A [CT|B test] head [scan|B test] [showed|B] no [mass|B test].\n"
        "Past [gout|B problem]; fever before.\n",
    ).document
    counts = score_document(read().document, predicted)
    assert counts["typed"] == Counts(gold=4, predicted=4, found=2, correct=2)
    assert counts["event"].predicted == 4
    assert "typed" not in score_document(load_markup("d", "a: b\n\n[Rash|B]").document, predicted)


def test_moments_in_a_cycle_still_get_steps(read):
    document = read(ann=ANN + "R4\tBEFORE Arg1:E4 Arg2:T6\n").document
    assert [event[-1] for event in events(document)] == ["1", "2", "2", "3"]


def test_offsets_counted_with_crlf_and_a_tick_box(read):
    ann = "T1\tProblem 9 19\tchest pain\nA1\tNegation T1\n"
    document = read("Seen.\n\nchest pain", ann).document
    assert events(document) == [("chest pain", "pain", "problem", "NEG", None)]


@pytest.mark.parametrize(
    ("line", "named", "reason"),
    [
        ("Zebrafinch\tsaid so", "line 20", "not brat standoff"),
        ("T8\tSign_symptom x 9\tZebrafinch", "line 20", "not brat standoff"),
        ("T2\tSign_symptom 8 11\tshe", "line 20", "same id"),
        ("T8\tSign_symptom 8 11\tZebrafinch", "T8", "not the text that it quotes"),
        ("T8\tSign_symptom 800 811", "T8", "not the text that it quotes"),
        ("T8\tHead 8 11\tshe", "T8", "lies in no event"),
        ("R4\tBEFORE Arg1:E9 Arg2:T2", "R4", "an end of the link"),
        ("R4\tend_time Arg1:T2 Arg2:T4", "T2", "not a loaded time"),
        ("R4\tAnchor Arg1:T2 Arg2:T1", "R4", "no span that can have it"),
        ("A2\tPOLARITY Zebrafinch NEG", "attribute", "not in the file"),
        ("A2\tday T2 Zebrafinch", "T2", "not a value"),
        ("*\tOVERLAP T2 Zebrafinch", "*20", "not in the file"),
    ],
)
def test_a_bad_line_is_rejected_alone_and_unquoted(read, line, named, reason):
    document, (reject,), _ = read(ann=ANN + line)
    assert (reject.annotation_id, len(events(document))) == (named, 4)
    assert reason in reject.reason
    assert "Zebrafinch" not in str(reject)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"text": None}, "no .txt"),
        ({"text": "Zebrafinch " + TEXT}, "most offsets"),
        ({"ann": ""}, "unlabelled"),
        ({"ann": "<data>Zebrafinch</data>"}, "not brat standoff"),
        ({"ann": "T1\tZebrafinch 0 2\tIn"}, "no span has a type"),
        ({"meta": '{"date": "Zebrafinch"}'}, "YYYY-MM-DD"),
    ],
)
def test_a_bad_note_is_rejected_unquoted(read, files, reason):
    reject = read(**files)
    assert reason in reject.reason
    assert "Zebrafinch" not in str(reject)


def test_markup_is_read_as_a_corpus(read_corpus, tmp_path):
    (tmp_path / "dev").mkdir()
    note = "\ufeffdate: 2020-05-01\r\n\r\n[Chest pain|B problem in:t]\r\n{today|DATE #t}"
    (tmp_path / "dev/a.txt").write_bytes(note.encode())
    (tmp_path / "dev/b.txt").write_text("date: 2020-05-01\n\n[Zebrafinch|X]")
    (tmp_path / "README.txt").write_text("Notes.")
    (document, _, _), reject = read_corpus(tmp_path, "markup")
    assert (document.text, document.split) == ("Chest pain\ntoday", "dev")
    assert [it[:3] for it in document.relations()] == [("s2", "CONTAINS", "s1")]
    assert reject == Reject("b", "line 3: a mark's first code must be one of B, O, A, BO.")


def test_all_of_maccrobat_is_read_and_comes_back(read_corpus, corpora):
    loaded, types = read_corpus(corpora / "maccrobat/train", "brat"), Counter()
    for document, rejects, _ in loaded:
        again = read_brat("d", document.text, write_brat(document), write_meta(document))
        assert rejects == again.rejects == ()
        assert sorted(events(again.document), key=str) == sorted(events(document), key=str)
        assert not again.document.verbs_annotated
        types.update(event[2] for event in events(convert(document)[0]))
    assert (len(loaded), types["problem"], types["test"]) == (129, 3039, 2869)
