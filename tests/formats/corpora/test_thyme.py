import dataclasses
import shutil

import pytest

from tdg_spark.core.conversion import Operator, convert
from tdg_spark.core.documents import Reject
from tdg_spark.formats.corpora.anafora import Annotation, write_anafora
from tdg_spark.formats.corpora.exports import write_documents
from tdg_spark.formats.corpora.scate import read_operators

TEXT = "Scan today.\nThe mass grew\ntwo days after it."
ANNOTATIONS = [
    Annotation("1@e@d", "EVENT", [(0, 4)], {"DocTimeRel": "OVERLAP", "Site": "x"}),
    Annotation("2@e@d", "TIMEX3", [(5, 10)], {"Class": "DATE"}),
    Annotation("3@e@d", "EVENT", [(21, 25), (12, 15)], {"Polarity": "NEG"}),
    Annotation("4@e@d", "TIMEX3", [(26, 40)], {"Class": "DATE"}),
    Annotation("5@e@d", "Markable", [(16, 20)], {}),
    Annotation("1@r@d", "TLINK", None, {"Source": "2@e@d", "Type": "CONTAINS", "Target": "1@e@d"}),
    Annotation("2@r@d", "TLINK", None, {"Source": "3@e@d", "Type": "NOTED-ON", "Target": "1@e@d"}),
    Annotation("3@r@d", "ALINK", None, {"Source": "1@e@d", "Type": "INITIATES", "Target": "3@e@d"}),
]


@pytest.fixture
def read(tmp_path, read_corpus):
    def run(annotations=ANNOTATIONS, text=TEXT, xml=None, **options):
        folder = tmp_path / "corpus/DEV/ID007_clinic_1"
        folder.mkdir(parents=True, exist_ok=True)
        name = "ID007_clinic_1.Thyme2v1-withindoc.gold.completed.xml"
        (folder / name).write_bytes(xml or write_anafora({}, annotations))
        (folder / "ID007_clinic_1.Coreference.gold.completed.xml").write_text("<data/>")
        (folder / "ID007_clinic_1.txt").write_bytes(text.encode())
        (result,) = read_corpus(tmp_path / "corpus", "thyme", **options)
        return result

    return run


def test_thyme_plus(read):
    document, rejects, others = read()
    assert (document.patient_id, document.split, rejects, others) == ("ID007", "dev", (), 1)
    doctime, scan, _, grew, _ = document.spans
    assert (doctime.kind, doctime.start_char) == ("DOCTIME", None)
    assert scan.attributes == {"doc_time_rel": "OVERLAP", "Site": "x"}
    assert (grew.text, grew.fragments) == ("The mass grew", ((12, 15), (21, 25)))
    assert [link.label for link in (*document.tlinks, *document.alinks)] == [
        "CONTAINS",
        "NOTED-ON",
        "INITIATES",
    ]


def test_export_reads_back_the_same(read, read_corpus, tmp_path):
    document = read().document
    write_documents([document], "anafora", tmp_path / "out", "gold", by_split=True)
    (again,) = read_corpus(tmp_path / "out", "thyme")
    assert (again.document.text, again.document.spans) == (TEXT, document.spans)
    assert convert(again.document)[0].edges == convert(document)[0].edges
    assert len(again.document.alinks) == 1


def test_a_bad_annotation_is_rejected_by_id_and_its_link_is_still_accounted_for(read):
    document, rejects, _ = read(
        [
            *ANNOTATIONS,
            Annotation("far", "EVENT", [(900, 905)], {}),
            Annotation("none", "EVENT", [], {}),
            Annotation(
                "loose", "TLINK", None, {"Source": "far", "Type": "BEFORE", "Target": "1@e@d"}
            ),
        ]
    )
    assert [reject.annotation_id for reject in rejects] == ["far", "none", "loose"]
    assert convert(document)[0].tlinks[-1].outcome == "dangling"


def test_malformed_xml_rejects_the_document(read):
    assert read(xml=b"<data>\n<annotations>") == Reject(
        "ID007_clinic_1", "the XML is malformed at line 2"
    )


def test_external_entities_are_not_resolved(read, tmp_path):
    (tmp_path / "other.txt").write_text("elsewhere")
    uri = (tmp_path / "other.txt").as_uri()
    xml = f'<!DOCTYPE data [<!ENTITY e SYSTEM "{uri}">]><data>&e;</data>'
    assert "never resolved" in read(xml=xml.encode()).reason


def test_converted_line_ends_are_reported_and_mended(read):
    windows = TEXT.replace("\n", "\r\n")
    assert "LF line ends" in read(text=windows).reason
    assert "--mend-line-ends" in read(text=windows).reason
    assert read(text=windows, mend_line_ends=True).document.text == TEXT


def test_text_that_was_edited_after_annotation_is_not_loaded_shifted(read):
    words = [Annotation(f"{n}", "EVENT", [(5 * n, 5 * n + 4)], {}) for n in range(20)]
    assert "from character 70 " in read(words, text="pain " * 14 + "\n" + "pain " * 6).reason


SHORT = "Had a resection on 3/4/2020. No recurrence."
WORDS = [(6, 15), (19, 27), (32, 42)]


def events(pieces):
    return [Annotation(f"{n}", "EVENT", [piece], {}) for n, piece in enumerate(pieces)]


@pytest.mark.parametrize(
    ("text", "pieces", "start"),
    [
        (f" {SHORT}", WORDS, 6),
        (f" {SHORT}", WORDS[:1], 6),
        (SHORT[1:], WORDS, 6),
        (SHORT[1:], WORDS[:1], 6),
        (SHORT.replace(". ", ".  "), WORDS, 32),
        (SHORT.replace(" on", "  on"), WORDS, 19),
        (f"Clinic note\n{SHORT}", WORDS, 6),
    ],
)
def test_a_short_text_that_is_shifted_is_rejected(read, text, pieces, start):
    assert f"from character {start} " in read(events(pieces), text=text).reason


@pytest.mark.parametrize("slip", [(5, 15), (6, 16), (6, 12), (7, 15), (31, 42), (32, 41)])
def test_an_annotators_slip_is_no_shift(read, slip):
    for pieces in ([slip], [slip, WORDS[1]]):
        assert read(events(pieces), text=SHORT).document.text == SHORT


@pytest.mark.parametrize(("written", "corpus_format"), [("anafora", "thyme"), ("brat", "brat")])
def test_long_ids_are_exported_and_come_back(read, read_corpus, tmp_path, written, corpus_format):
    ids = ["a" * 190, "a" * 4000, "a" * 4000 + "b", "é.病" * 40]
    documents = [dataclasses.replace(read().document, doc_id=each) for each in ids]
    write_documents(documents, written, tmp_path / "out", "system", by_split=False)
    assert sorted(it.document.doc_id for it in read_corpus(tmp_path / "out", corpus_format)) == ids


def test_the_public_files_with_converted_line_ends(corpora, read_corpus):
    folder = corpora / "anafora-line-ends"
    assert [isinstance(each, Reject) for each in read_corpus(folder, "thyme")] == [
        True,
        True,
        False,
    ]
    mended = read_corpus(folder, "thyme", mend_line_ends=True)
    assert ["\r\n" in each.document.text for each in mended] == [True, True, False]


def test_scate_joins_by_overlap_and_not_by_id(read):
    document = read().document
    scate = [
        Annotation("4@e@d", "This", [(5, 10)], {"Interval-Type": "DocTime"}),
        Annotation("2@e@d", "After", [(35, 40)], {"Interval-Type": "Link", "Interval": "9"}),
        Annotation("9", "Event", [(0, 4)], {}),
        Annotation("8", "Last", [(30, 34)], {"Interval-Type": "Link", "Interval": "gone"}),
    ]
    operators = read_operators(write_anafora({}, scate), document)
    assert operators == [
        Operator("2@e@d", "OVERLAP", "doctime"),
        Operator("4@e@d", "BEFORE", "1@e@d"),
    ]
    edge = convert(document, operators)[0].edges[-1]
    assert (edge.parent_id, edge.label, edge.origin) == ("2@e@d", "BEFORE", "scate")


def test_the_example_corpus(root, read_corpus):
    dev, clinic, pathology = (
        each.document for each in read_corpus(root / "examples/thyme", "thyme")
    )
    assert (str(dev.date), dev.split, clinic.split) == ("2015-10-06", "dev", "train")
    assert "Omeprazole" in clinic.text[slice(*clinic.unannotated[0])]
    assert (clinic.links_annotated, pathology.links_annotated) == (True, False)


def test_with_no_split_folders_a_patient_stays_in_one_split(root, read_corpus, tmp_path):
    source = next((root / "examples/thyme/Dev").glob("*/*.xml"))
    for patient in range(30):
        for note in "ab":
            shutil.copy(source, tmp_path / f"ID{patient}_{note}_test.Temporal-Relation.gold.xml")
    found = {
        (each.document.patient_id, each.document.split) for each in read_corpus(tmp_path, "thyme")
    }
    assert len(found) == 30
    assert {split for _, split in found} == {"train", "dev", "test"}


def test_the_demo_note_takes_the_relation_file_alone(corpora, read_corpus):
    ((document, rejects, _),) = read_corpus(corpora / "thyme-demo", "thyme")
    assert (str(document.date), len(document.tlinks), rejects) == ("2014-05-02", 199, ())
    assert len({(span.kind, span.pieces) for span in document.spans}) == len(document.spans)
