"""A training run in MLflow. Only settings, numbers and weights are logged, never text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import mlflow

from tdg_spark.parsers.folder import MANIFEST, WEIGHTS, ModelFolder


@dataclass(frozen=True)
class Run:
    run_id: str

    def log_metrics(self, metrics: dict[str, float], step: int | None = None) -> None:
        mlflow.log_metrics(metrics, step=step, run_id=self.run_id)

    def log_model(self, folder: ModelFolder) -> None:
        """Keep the model folder as the artifact `model`."""
        for name in (MANIFEST, WEIGHTS):
            mlflow.log_artifact(str(folder.path / name), "model", run_id=self.run_id)
        mlflow.MlflowClient().set_tag(self.run_id, "model_id", folder.model_id)


@contextmanager
def tracked_run(facts: Mapping[str, object], recipe: dict[str, Any]) -> Iterator[Run]:
    """The run that `mlflow run` started, or else a new one, with its recipe logged."""
    with mlflow.start_run() as active:
        settings = {key: value for key, value in recipe.items() if key != "shape"}
        mlflow.log_params({**facts, **settings, **recipe["shape"]})
        mlflow.log_dict(recipe, "recipe.yaml")
        yield Run(active.info.run_id)
