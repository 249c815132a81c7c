"""A release's model folders open, and say what they said then."""

import datetime
import json
import os

import mlflow
import pandas as pd
import pytest

import tdg_spark
from tdg_spark.core.documents import Document
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.loading import Model, load_linker
from tdg_spark.text.sections import SECTION_KINDS

KINDS = ["onepass", "tuned", "ensemble", "nli", "specialists"]


def close_to(confidences):
    """Another CPU can move the last digit."""
    return pytest.approx(confidences, abs=3e-4)


@pytest.fixture
def pinned(release):
    return release.read("predictions")


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_links_as_it_did(pinned, models, name):
    spans = tuple(tdg_spark.Span(*it) for it in pinned["spans"])
    document = Document("", pinned["text"], datetime.date.fromisoformat(pinned["date"]), spans)
    edges = load_linker(Model(open_folder(models / name)), "cpu").link(document).edges
    expected = pinned["edges"][name]
    assert [[it.child_id, it.slot, it.parent_id, it.label] for it in edges] == [
        it[:4] for it in expected
    ]
    assert [it.confidence for it in edges] == close_to([it[4] for it in expected])


@pytest.mark.parametrize("name", ["onepass", "ensemble", "nli", "specialists"])
def test_each_kind_parses_a_note(pinned, models, name):
    tagger = None if name == "onepass" else models / "onepass"
    parser = tdg_spark.load(models / name, tagger=tagger, device="cpu")
    parse = parser.parse(pinned["text"], pinned["date"])
    assert [it.event for it in parse.timeline] == ["biopsy", "fever", "Stroke", "MRI"]
    assert [it.confidence for it in parse.spans] == close_to(pinned["confidences"])


def test_a_logged_model_finds_its_loader(pinned, models, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    model = mlflow.pyfunc.load_model(models / "pyfunc")
    assert model.metadata.flavors["python_function"]["loader_module"] == "tdg_spark.tracking.pyfunc"
    notes = pd.DataFrame({"text": [pinned["text"]], "note_date": [pinned["date"]]})
    biopsy = json.loads(model.predict(notes)["parse"][0])["timeline"][0]
    assert (biopsy["event"], biopsy["earliest"]) == ("biopsy", "2020-03-04")


def test_the_section_kinds_keep_their_order():
    """A one-pass model's weights have a row for each, by position."""
    released = (
        *("none", "other", "family", "social", "present", "past", "systems", "allergies"),
        *("medications", "examination", "results", "course", "assessment", "plan"),
    )
    assert released == SECTION_KINDS
