"""`tdg show` and `tdg explain` on typed rows, which come from markup and not from a model."""

import json
from types import SimpleNamespace

import pytest

from tdg_spark import Note
from tdg_spark.formats.corpora.markup import read_markup
from tdg_spark.text.sentences import split_sentences
from tdg_spark.timeline.note import build_parse

STORY = """days: 1=-3 2=0

A [scan|B test s2] [showed|B s2] no [mass|B problem neg s2].
The [cough|B problem s1] came first. He has [asthma|O problem s0]."""


@pytest.fixture
def show(tdg, tmp_path, monkeypatch):
    story = read_markup("n", STORY)
    parse = build_parse(Note(story.text), split_sentences(story.text), story.spans, story.edges)
    parser = SimpleNamespace(parse=lambda *_, **__: parse)
    monkeypatch.setattr("tdg_spark.load", lambda *_, **__: parser)
    (tmp_path / "note.txt").write_text(story.text)
    return lambda *flags: tdg("show", tmp_path / "note.txt", *flags)


def events(output):
    cells = ([it.strip() for it in line.split("   ") if it.strip()] for line in output.splitlines())
    return [": ".join(row[1:3]) for row in cells if len(row) == 4][1:]


def test_verbs_are_hidden_unless_asked_for_and_the_story_sets_the_order(show):
    clinical = ["asthma: problem", "cough: problem", "scan: test"]
    verb, denied = "showed: other", "mass (negated): problem"
    assert events(told := show()) == clinical
    assert "1 verbs and other events of no clinical type: see --other." in told
    assert "~day 0" in told and "~ marks a best guess." in told
    assert events(show("--other")) == [*clinical, verb]
    assert events(show("--all")) == [*clinical, verb, denied]
    assert events(show("--all", "--no-other")) == [*clinical, denied]
    assert len(json.loads(show("--json"))["timeline"]) == 5


def test_a_sites_rule_is_used_and_named(tdg, tmp_path):
    (note := tmp_path / "note.txt").write_text("She has a mild fever.")
    (rules := tmp_path / "rules.yaml").write_text(
        "cues: [{words: mild, means: negated, rule: ours}]"
    )
    told = tdg("explain", note, "--rules", rules)
    assert told == '"fever" at 15: polarity set to NEG by the rule ours\n'
    assert "fever (negated)" in tdg("show", note, "--rules", rules, "--all")
    missing = "--rules", tmp_path / "none.yaml", "--notes", note, "--lake", tmp_path / "lake"
    assert "Cannot read the rules" in tdg("parse", *missing, fails=True)
