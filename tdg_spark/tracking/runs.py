"""A training run in MLflow. Only settings, numbers and weights are logged, never text."""

import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import requires
from pathlib import Path
from typing import Any

import mlflow
from mlflow.exceptions import MlflowException

from tdg_spark.parsers.folder import CARD, ModelFolder
from tdg_spark.tracking import pyfunc
from tdg_spark.tracking.plots import confusion_plot
from tdg_spark.tracking.registry import mlflow_errors


@dataclass(frozen=True)
class Run:
    run_id: str

    def log_metrics(self, metrics: dict[str, float], step: int | None = None) -> None:
        mlflow.log_metrics(metrics, step=step, run_id=self.run_id)

    def log_scores(self, scores: dict[str, Any], confusion: Mapping[tuple[str, str], int]) -> None:
        mlflow.log_dict(scores, "scores.json")
        mlflow.log_figure(confusion_plot(confusion), "confusion.png")

    def warn(self, warning: str) -> None:
        mlflow.set_tag("warning", warning)

    def take_over(self, killed_run_id: str) -> None:
        """Record which run this one resumes, and close that run if this store holds it open."""
        mlflow.set_tag("resumed_from", killed_run_id)
        client = mlflow.MlflowClient()
        try:
            status = client.get_run(killed_run_id).info.status
        except MlflowException:  # It was logged to another store.
            return
        if status == "RUNNING" and killed_run_id != self.run_id:
            client.set_terminated(killed_run_id, "KILLED")

    def log_model(self, folder: ModelFolder, registered_name: str) -> str:
        """Log the folder as a pyfunc, register it, and give its version's URI."""
        mlflow.set_tag("model_id", folder.model_id)
        mlflow.log_artifact(str(folder.path / CARD))
        with tempfile.TemporaryDirectory() as scratch, mlflow_errors("Cannot register the model"):
            copy = Path(scratch, "model")
            for name, path in folder.files().items():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy / name)
            # An input example is what MLflow asks for here, and it would be note text.
            warnings.filterwarnings("ignore", ".*An input example was not provided")
            logged = mlflow.pyfunc.log_model(
                name="model",
                loader_module=pyfunc.__name__,
                data_path=str(copy),
                signature=pyfunc.SIGNATURE,
                pip_requirements=_dependencies(),
            )
            tags = {"parser": folder.parser, "model_id": folder.model_id}
            registered = mlflow.register_model(logged.model_uri, registered_name, tags=tags)
        return f"models:/{registered_name}/{registered.version}"


def _dependencies() -> list[str]:
    """Not tdg_spark itself: it is on no index, where its name could be someone else's package."""
    return [each for each in requires("tdg_spark") or () if "extra ==" not in each]


@contextmanager
def tracked_run(facts: Mapping[str, object], recipe: dict[str, Any]) -> Iterator[Run]:
    """The run that `mlflow run` started, or else a new one, with its recipe logged."""
    with mlflow_errors("Cannot start an MLflow run"):
        started = mlflow.start_run()
    with started as active:
        settings = {"model_name" if key == "name" else key: value for key, value in recipe.items()}
        shape = settings.pop("shape", {})
        # `mlflow run` has logged its own parameters, and MLflow refuses to change one.
        parameters = {**facts, **settings, **shape}.items()
        mlflow.log_params({key: it for key, it in parameters if key not in active.data.params})
        mlflow.log_dict({"parser": facts["parser"], **recipe}, "recipe.yaml")
        yield Run(active.info.run_id)
