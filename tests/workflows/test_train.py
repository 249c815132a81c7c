import shutil

import pytest
import yaml
from mlflow import MlflowClient

import tdg_spark

NOTES = [
    "Zebrafinch had a [biopsy|B #b in:t] on {3/4/2020|DATE #t}, then a [fever|B after:b].",
    "No [rash|O neg in:d] {today|DATE #d}. We plan an [MRI|A in:t] {next week|DATE #t}.",
]


@pytest.fixture
def flags(tmp_path, root):
    """Two notes, scored on themselves: a model that learns must get them right."""
    train = tmp_path / "corpus/train"
    train.mkdir(parents=True)
    for number, note in enumerate(NOTES):
        (train / f"{number}.txt").write_text(f"date: 2020-05-01\n\n{note}")
    shutil.copytree(train, tmp_path / "corpus/dev")
    recipe = yaml.safe_load((root / "conf/recipes/starter.yaml").read_text())
    recipe |= {
        "name": "tiny",
        "epochs": 30,
        "words_per_step": 1,
        "adapter_rank": 4,
        "excerpt_share": 0.2,
    }
    (tmp_path / "recipe.yaml").write_text(yaml.dump(recipe))
    return {name: tmp_path / name for name in ("corpus", "output")} | {
        "recipe": tmp_path / "recipe.yaml"
    }


def test_mlflow_run_trains_and_logs(shell, flags, tmp_path, monkeypatch):
    store = f"sqlite:///{tmp_path}/store/mlflow.db"
    (tmp_path / "store").mkdir()
    client = MlflowClient(store)
    experiment = client.create_experiment("e", (tmp_path / "store/artifacts").as_uri())
    parameters = [part for name, value in flags.items() for part in ("-P", f"{name}={value}")]
    command = ("mlflow", "run", "train", "--env-manager", "local", "--experiment-id", experiment)
    shell(*command, *parameters, MLFLOW_TRACKING_URI=store)

    (run,) = client.search_runs([experiment])
    assert (run.info.status, run.data.params["epochs"]) == ("FINISHED", "30")
    assert len(client.get_metric_history(run.info.run_id, "loss")) == 30
    for name in ("event", "time", "doc_time_rel", "timex_edge", "event_edge"):
        assert run.data.metrics[f"final_{name}_f1"] == 1
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store)
    logged = f"runs:/{run.info.run_id}/model"
    timeline = tdg_spark.load(logged).parse("No rash today.", "2020-05-01").timeline
    assert [(event.event, event.polarity) for event in timeline] == [("rash", "NEG")]
    stored = [path for path in (tmp_path / "store").rglob("*") if path.is_file()]
    assert not [path for path in stored if b"zebrafinch" in path.read_bytes().lower()]


def test_a_misspelt_setting_is_named(tdg, flags):
    flags["recipe"].write_text("shape: {encoder: x}\nepoch: 3\n")
    assert "epoch: Extra inputs" in tdg("train", "--recipe", flags["recipe"], fails=True)
