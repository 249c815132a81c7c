"""The labels on public notes: their codes, their offsets, and the tools that write them."""

import json
import re
from pathlib import Path

import pytest

from labels.codes import faults
from labels.corpus import invented_notes
from labels.glossary import glossary_notes
from labels.maccrobat import read_report
from labels.overlay import overlay
from labels.sources import BadLabels, read_texts
from labels.standoff import pack, unpack
from tdg_spark.formats.corpora.markup import read_markup

FOLDER = Path(__file__).parents[1] / "labels"
TEXTS = {("vaers", "1"): "Zoë 🙂 had\r\n shortness of breath on 4/2."}
DRAFT = "=== vaers 1\ndays: 1=0\n\nZoë 🙂 had [^shortness of breath|{}] on {{4/2|DATE #t}}."


def records(part):
    files = sorted(FOLDER.glob(f"{part}/*.jsonl"))
    return [json.loads(line) for path in files for line in path.read_text().splitlines()]


def test_the_codes_follow_the_guide_and_no_note_is_both_trained_on_and_measured():
    train, facts = records("train"), records("facts") + records("dev")
    every = train + facts + records("held_out")
    assert [(it["id"], fault) for it in every for fault in faults(it)] == []
    assert len({it["sha256"] for it in every}) == len(every) > 1000
    assert not [it["id"] for it in train + facts if it["id"].startswith("test")]
    assert {key for it in every for key in it} == {
        "source",
        "id",
        "sha256",
        "marks",
        "days",
        "date",
    }


def test_every_note_fits_its_text_and_comes_back(corpora):
    texts = read_texts(corpora)
    for record in records("train") + records("dev") + records("facts") + records("held_out"):
        assert pack(unpack(record, texts), texts) == [record]


def test_the_invented_notes_give_every_event_a_step():
    notes = [read_markup("note", it) for it in invented_notes()]
    assert len({it.text for it in notes}) == len(notes) > 500
    events = (span for it in notes for span in it.spans if span.kind == "EVENT")
    assert all("step" in it.attributes for it in events)


def test_the_glossary_types_each_name_once():
    notes = [read_markup("note", it) for it in glossary_notes()]
    found = [
        (it.text[slice(*span.phrase_bounds)], span.text, span.attributes["event_type"])
        for it in notes
        for span in it.spans[1:]
    ]
    assert len({name for name, _, _ in found}) == len(found)
    assert {("Xeloda", "Xeloda", "medication"), ("pain on urination", "pain", "problem")} <= {
        *found
    }


def test_the_measured_case_reports_are_not_trained_on(corpora):
    measured = sorted(path.stem for path in corpora.glob("maccrobat/train/*.ann"))[::5]
    assert sorted(it["id"] for it in records("dev") if it["source"] == "maccrobat") == measured


def test_maccrobats_types_and_order_replace_ours():
    texts = {("maccrobat", "1"): "A scan showed pus, then fever."}
    draft = "=== maccrobat 1\ndays: 1=0\n\n"
    draft += "A [scan|B procedure s1] [showed|B s1] pus, then [fever|B s1]."
    gold = (
        "T1\tDiagnostic_procedure 2 6\tscan\nT2\tSign_symptom 14 17\tpus\n"
        "T3\tSign_symptom 24 29\tfever\n*\tOVERLAP T1 T2\nR1\tBEFORE Arg1:T2 Arg2:T3\n"
    )
    laid = overlay(pack(draft, texts)[0], read_report(texts["maccrobat", "1"], gold))
    codes = [mark[-1] for mark in laid["marks"]]
    assert codes == ["B test s1 d0", "B s1 d0", "B problem s1", "B problem s2 d0"]


def test_offsets_count_the_notes_own_white_space():
    (record,) = pack(DRAFT.format("B problem s1 in:t"), TEXTS)
    assert record["marks"] == [[12, 31, 12, 21, "B problem s1 in:1"], [35, 38, 35, 38, "DATE"]]
    with pytest.raises(BadLabels, match="has changed"):
        unpack(record, {("vaers", "1"): "Another text."})


@pytest.mark.parametrize(
    ("draft", "message"),
    [
        (DRAFT.format("B problem"), "no step"),
        (DRAFT.format("B s2"), "not in `days:`"),
        (DRAFT.format("B s1 test problem"), "more than one type"),
        (DRAFT.format("B s1 for:t"), "wrong kind of mark"),
        (DRAFT.format("B s1 in:x"), "no mark is named #x"),
        (DRAFT.format("B s1").replace("had", "has"), "the note has"),
        (DRAFT.format("B s1").replace("1=0", "1=0 2=-1"), "go back in time"),
    ],
)
def test_a_slip_is_named(draft, message):
    with pytest.raises(BadLabels, match=message):
        pack(draft, TEXTS)


def test_the_guides_examples_pass():
    examples = re.findall(r"```text\n(.*?)```", (FOLDER / "README.md").read_text(), re.S)
    assert len(examples) == 1
    for example in examples:
        text = re.sub(r"\|[^\]}]*[\]}]|[\[{^]", "", example.partition("\n\n")[2])
        assert pack(example, {("vaers", "example"): text})[0]["marks"]
