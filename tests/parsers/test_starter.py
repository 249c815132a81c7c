import datetime
import graphlib
import json
import shutil

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import tdg_spark
from tdg_spark import Note, TdgError
from tdg_spark.core.scores import score
from tdg_spark.formats.corpora.e3c import read_e3c
from tdg_spark.formats.corpora.markup import read_folder
from tdg_spark.parsers.folder import STARTER, open_folder

PIECES = ["Fever", "CT scan", " on ", "3/4/2021", " showed ", "two days later", " ", ". ", "\r\n"]
PIECES += ["\t", "🙂", "👩‍⚕️", "e\u0301", "\0", "İ", "no ", "biopsy", "\ud83d"]


def f1(parser, documents):
    parses = parser.parse_many(Note(each.text, each.date) for each in documents)
    return {name: counts.f1 for name, counts in score(documents, parses).items()}


@given(text=st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
@settings(max_examples=60)
def test_offsets_hold_and_every_slot_has_one_parent_with_no_cycle(starter, text):
    parse = starter.parse(text, "2021-06-01")
    for span in parse.spans[1:]:
        assert text[span.start_char : span.end_char] == span.text
    slots = [(span.span_id, "timex") for span in parse.spans]
    slots += [(span.span_id, "event") for span in parse.spans if span.kind == "EVENT"]
    assert sorted((edge.child_id, edge.slot) for edge in parse.edges) == sorted(slots)
    assert all(0 <= edge.confidence <= 1 for edge in parse.edges)
    graph = graphlib.TopologicalSorter()
    for edge in parse.edges:
        graph.add(edge.child_id, edge.parent_id)
    assert set(graph.static_order()) - {None} == {span.span_id for span in parse.spans}


def test_a_plain_note(starter):
    text = "He had a stroke in March 2016. He denies headache.\n\nPLAN\nMRI tomorrow."
    events = {each.event: each for each in starter.parse(text, date="2022-08-09").timeline}
    stroke = events["stroke"]
    assert (str(stroke.earliest), str(stroke.latest)) == ("2016-03-01", "2016-03-31")
    assert (stroke.factual, stroke.sentence) == (True, "He had a stroke in March 2016.")
    assert (events["headache"].polarity, events["headache"].factual) == ("NEG", False)
    assert (events["MRI"].earliest, events["MRI"].section) == (datetime.date(2022, 8, 10), "PLAN")


@pytest.mark.parametrize("filler", ["The wound is clean. ", "and the "])
def test_the_end_of_a_long_note_is_read(starter, filler):
    text = f"{filler * 2500}\n\nShe underwent a nephrectomy on 6/7/2011."
    last = starter.parse(text, "2020-01-01").timeline[-1]
    assert (last.event, str(last.earliest)) == ("nephrectomy", "2011-06-07")


def test_batching_does_not_change_the_result(starter):
    notes = [Note(each.text, each.date) for each in read_folder(STARTER / "notes/dev")[::4]]
    notes.insert(2, Note(""))

    def outline(parse):
        return [(event.event, event.earliest, event.factual) for event in parse.timeline]

    alone = [outline(starter.parse(note.text, note.date)) for note in notes]
    assert list(map(outline, starter.parse_many(notes, token_budget=40))) == alone
    assert list(map(outline, starter.parse_many(notes))) == alone


def test_scores_on_held_out_notes(starter):
    scores = f1(starter, read_folder(STARTER / "notes/dev"))
    assert min(scores["event"], scores["time"], scores["negated"]) > 0.85
    assert scores["timex_edge"] > 0.6
    assert scores["typed"] > 0.85


def test_event_f1_on_e3c(starter, corpora):
    documents = [
        read_e3c(path.stem, path.read_bytes()).document for path in corpora.glob("e3c/train/*")
    ]
    assert sum(span.kind == "EVENT" for each in documents for span in each.spans) == 2042
    assert f1(starter, documents)["event"] >= 0.75


def test_event_f1_on_the_thyme_demo(starter, corpora, read_corpus):
    (loaded,) = read_corpus(corpora / "thyme-demo", "thyme")
    assert f1(starter, [loaded.document])["event"] >= 0.8


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_scores_as_the_cpu_does(starter):
    documents = read_folder(STARTER / "notes/dev")
    on_gpu = f1(tdg_spark.load(device="cuda"), documents)
    assert on_gpu == pytest.approx(f1(starter, documents), abs=0.02)


def test_the_weights_are_small():
    assert sum(path.stat().st_size for path in (STARTER / "model").iterdir()) <= 15_000_000


def test_an_encoder_may_come_from_a_folder_but_must_be_the_right_one(tmp_path, monkeypatch):
    encoder = shutil.copytree(open_folder(None).encoder(), tmp_path / "encoder")
    monkeypatch.setenv("TDG_ENCODER", str(encoder))
    assert tdg_spark.load().parse("She has a fever.").timeline[0].event == "fever"
    config = json.loads((encoder / "config.json").read_text())
    (encoder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 3}))
    with pytest.raises(TdgError, match="needs the encoder"):
        tdg_spark.load()


def test_a_newer_or_missing_model_is_refused(tmp_path):
    with pytest.raises(TdgError, match="not a model folder"):
        tdg_spark.load(tmp_path)
    model = shutil.copytree(STARTER / "model", tmp_path / "model")
    manifest = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(manifest | {"format_version": 3}))
    with pytest.raises(TdgError, match="upgrade tdg_spark"):
        tdg_spark.load(model)
