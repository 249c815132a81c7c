"""A release's model folders open, and say what they said then."""

import dataclasses
import json
import os

import mlflow
import pandas as pd
import pytest

import tdg_spark
from tdg_spark.text.sections import SECTION_KINDS


def assert_same(found, expected):
    """Fields that were added since are passed over. Another CPU can move a confidence a little."""
    for part, items in expected.items():
        assert len(found[part]) == len(items), part
        for now, then in zip(found[part], items, strict=True):
            confidence = then["confidence"] and pytest.approx(then["confidence"], abs=2e-3)
            assert {name: now[name] for name in then} == then | {"confidence": confidence}


@pytest.mark.parametrize("name", ["onepass", "tuned", "ensemble", "nli", "specialists"])
def test_each_kind_parses_as_it_did(release, models, name):
    pinned = release.read("parses")
    tagger = None if name in ("onepass", "tuned") else models / "onepass"
    parser = tdg_spark.load(models / name, tagger=tagger, device="cpu")
    parse = dataclasses.asdict(parser.parse(pinned["text"], pinned["date"]))
    assert [it["event"] for it in parse["timeline"]] == ["biopsy", "fever", "Stroke", "MRI"]
    assert_same(json.loads(json.dumps(parse, default=str)), pinned["parses"][name])


def test_a_logged_model_finds_its_loader(release, models, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    pinned, model = release.read("parses"), mlflow.pyfunc.load_model(models / "pyfunc")
    assert model.metadata.flavors["python_function"]["loader_module"] == "tdg_spark.tracking.pyfunc"
    notes = pd.DataFrame({"text": [pinned["text"]], "note_date": [pinned["date"]]})
    assert_same(json.loads(model.predict(notes)["parse"][0]), pinned["parses"]["tuned"])


def test_the_section_kinds_keep_their_order():
    """A one-pass model's weights have a row for each, by position."""
    released = (
        *("none", "other", "family", "social", "present", "past", "systems", "allergies"),
        *("medications", "examination", "results", "course", "assessment", "plan"),
    )
    assert released == SECTION_KINDS
