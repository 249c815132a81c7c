import json
import re
from operator import itemgetter

import mlflow
import pandas as pd
import pytest

import tdg_spark

NOTE = "She had a biopsy on 3/4/2020, and then a fever."


def test_pairs_are_the_same_under_any_partitioning(tdg, news_lake, rows, monkeypatch):
    def written():
        kept = itemgetter(
            "doc_id", "child_id", "slot", "position", "premise", "hypothesis", "label", "draw"
        )
        return sorted(map(kept, rows(news_lake, "corpus/nli_pairs")))

    before = written()
    monkeypatch.setattr("tdg_spark.lake.corpus.examples._DOCUMENTS_PER_TASK", 3)
    output = tdg("pairs", "--lake", news_lake, "--name", "news")
    assert written() == before
    assert "train: 60 entailment, 132 neutral, 60 contradiction" in output
    assert "recall of gold parents 1.0000: 60 of 60 timex and event slots" in output


def test_from_training_to_a_champion_that_parses(tdg, store, nli_flags, news_lake, rows, tmp_path):
    corpus = "--lake", news_lake, "--name", "news"
    tdg("train", *nli_flags(), "--max_steps", 0, "--output", "untuned", "--alias", "champion")
    assert "Registered models:/tdg/2" in tdg("train", *nli_flags(epochs=25), "--output", "tuned")

    tuned, untuned = store.search_runs(["0"])
    assert "no better than the rule baseline" in untuned.data.tags["warning"]
    assert "warning" not in tuned.data.tags
    assert tuned.data.metrics["final_macro_f1"] == 1 > tuned.data.metrics["rules_macro_f1"]
    assert tuned.data.params["seed"] == "42"
    assert re.fullmatch(r"documents=\d+,nli_pairs=\d+", tuned.data.params["table_versions"])
    assert len(store.get_metric_history(tuned.info.run_id, "dev_macro_f1")) == 25
    artifacts = {each.path for each in store.list_artifacts(tuned.info.run_id)}
    assert artifacts == {"README.md", "confusion.png", "recipe.yaml", "scores.json"}
    for path in (each for each in tmp_path.rglob("*") if each.is_file()):
        assert b"zebrafinch" not in path.read_bytes().lower(), path
        assert path.suffix not in (".pkl", ".pt", ".bin"), path

    def compare(challenger):
        flags = "--challenger", challenger, "--promote", "--json", "--device", "cpu"
        return json.loads(tdg("compare", *corpus, *flags, "--metric", "micro_f1"))

    over_rules = "--champion", "rules", "--challenger", "models:/tdg/2", "--promote"
    assert "name one with --alias" in tdg("compare", *corpus, *over_rules, fails=True)
    assert compare("models:/tdg/2")["promoted"] == "models:/tdg@champion"
    lost = compare("models:/tdg/1")
    assert (lost["wins"], lost["promoted"], lost["interval"][1] < 0) == (False, None, True)
    assert str(store.get_model_version_by_alias("tdg", "champion").version) == "2"

    champion = "--model", "models:/tdg@champion"
    assert json.loads(tdg("evaluate", *corpus, *champion, "--json"))["macro_f1"] == 1

    (tmp_path / "notes.csv").write_text(f'note_id,note_date,text\nn,2020-05-01,"{NOTE}"\n')
    tdg("parse", "--notes", "notes.csv", "--lake", "parsed", *champion, "--rerank", 2)
    (note,) = rows(tmp_path / "parsed", "parsed/notes")
    assert "(models:/tdg/2) on starter@" in note["model"] and note["model"].endswith("top 2")
    here = tdg_spark.load("tuned", rerank=2).parse(NOTE, "2020-05-01")
    assert [(edge["parent_id"], edge["label"]) for edge in note["parse"]["edges"]] == [
        (edge.parent_id, edge.label) for edge in here.edges
    ]

    pyfunc = mlflow.pyfunc.load_model("models:/tdg@champion")
    notes = pd.DataFrame({"text": [NOTE, ""], "note_date": ["2020-05-01", None]})
    found, empty = map(json.loads, pyfunc.predict(notes)["parse"])
    assert [event["event"] for event in found["timeline"]] == ["biopsy", "fever"]
    assert empty["timeline"] == []


def test_one_pass_trains_from_a_lake_once_for_each_seed(tdg, store, news_lake, root, tmp_path):
    recipe = (root / "conf/recipes/starter.yaml").read_text()
    (tmp_path / "two.yaml").write_text(recipe.replace("seed: 42", "seed: [1, 2]"))
    flags = "--lake", news_lake, "--name", "news", "--recipe", "two.yaml", "--max-steps", 1
    blocker = tmp_path / "models/news-onepass/seed-2/README.md"
    blocker.parent.mkdir(parents=True)
    blocker.write_text("mine")
    assert "holds other files than a model's" in tdg("train", *flags, fails=True)
    blocker.unlink()
    output = tdg("train", *flags)
    assert "Seed 1 is already trained" in output and "Dev F1 over 2 seeds" in output
    assert len(store.search_runs(["0"])) == 2
    one, two = (tmp_path / f"models/news-onepass/seed-{n}/weights.safetensors" for n in (1, 2))
    assert one.read_bytes() != two.read_bytes()
    assert "not a medical device" in (one.parent / "README.md").read_text()


@pytest.mark.parametrize(
    ("changes", "flags", "message"),
    [
        ({}, ["--table-versions", "nli_pairs=0"], "has no rows for news: run `tdg pairs"),
        ({}, ["--table-versions", "nli_pairs=99"], "Cannot open version 99"),
        ({}, ["--parser", "onepass"], "a recipe for the nli parser"),
        ({"pairs": {"templates": "clinical", "times": {}, "events": {}}}, [], "other settings"),
        ({"frozen_layers": 3}, [], "lower `frozen_layers`"),
    ],
)
def test_what_cannot_be_trained_is_explained(tdg, nli_flags, tmp_path, changes, flags, message):
    output = "--output", tmp_path / "model"
    assert message in tdg("train", *nli_flags(**changes), *flags, *output, fails=True)


def test_an_unknown_model_is_explained(tdg, store, root):
    note = root / "examples/note.txt"
    assert "Cannot fetch models:/x@y" in tdg("show", note, "--model", "models:/x@y", fails=True)
    assert "for an NLI model" in tdg("show", note, "--rerank", 2, fails=True)
