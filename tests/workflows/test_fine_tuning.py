import pytest
import yaml
from mlflow import MlflowClient

import tdg_spark
from tdg_spark.core.scores import score
from tdg_spark.formats.corpora.markup import read_folder
from tdg_spark.parsers.folder import STARTER

TEXT = "He had a stroke in March 2016."


def test_the_starting_model_is_scored_beside_the_new_one(tdg, store, tmp_path):
    for split in "train", "dev":
        (tmp_path / "site" / split).mkdir(parents=True)
        (tmp_path / "site" / split / "1.txt").write_text(
            "date: 2020-02-01\n\nHe had a [stroke|B problem in:t] in {March 2016|DATE #t}."
        )
    (tmp_path / "recipe.yaml").write_text("start_from: starter\nepochs: 1\n")
    printed = tdg("train", "--corpus", "site", "--recipe", "recipe.yaml", "--output", "mine")

    client = MlflowClient()
    (run,) = client.search_runs([it.experiment_id for it in client.search_experiments()])
    for name in "macro_f1", "typed_f1":
        start, new = (run.data.metrics[f"{which}_{name}"] for which in ("start", "final"))
        row = f"| {name:15} | {start:.3f} | {new:.3f} |"
        assert row in printed
        assert row in (tmp_path / "mine/README.md").read_text()


@pytest.mark.slow
def test_a_correction_is_learnt_and_the_rest_is_not_forgotten(spark, tdg, root, store, tmp_path):
    (tmp_path / "notes.csv").write_text(f"note_id,patient_id,note_date,text\n1,p,2020-02-01,{TEXT}")
    tdg("parse", "--notes", "notes.csv", "--lake", "lake")
    tdg("export", "--lake", "lake", "--format", "anafora", "--output", "site/train", "--limit", 200)
    (xml,) = tmp_path.glob("site/train/*/*.xml")
    xml.write_text(
        xml.read_text().replace("<ContextualModality>ACTUAL", "<ContextualModality>TOLD")
    )
    tdg("convert", "--corpus", "site", "--format", "thyme", "--lake", "lake", "--name", "site")
    recipe = yaml.safe_load((root / "conf/recipes/fine-tune.yaml").read_text())
    (tmp_path / "recipe.yaml").write_text(yaml.dump(recipe | {"epochs": 40}))
    tdg("train", "--lake", "lake", "--name", "site", "--recipe", "recipe.yaml", "--output", "mine")

    tuned = tdg_spark.load(tmp_path / "mine")
    assert [(it.event, it.modality) for it in tuned.parse(TEXT).timeline] == [("stroke", "TOLD")]
    others = read_folder(STARTER / "notes/dev")[::5]
    assert score(others, tuned.parse_many(each.note for each in others))["event"].f1 > 0.8
