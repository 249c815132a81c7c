"""Registered models: fetching one, and moving an alias."""

import atexit
import dataclasses
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mlflow
from mlflow.exceptions import MlflowException

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.folder import MANIFEST, ModelFolder, open_folder

_REGISTERED = re.compile(r"models:/(?P<name>[^/@]+)(?:@(?P<alias>.+)|/(?P<version>\d+|latest))/?")


def fetch(uri: str) -> ModelFolder:
    """Download a model. An alias is looked up once, so moving it meanwhile changes nothing."""
    scratch = tempfile.mkdtemp(prefix="tdg-registry-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    with mlflow_errors(f"Cannot fetch {uri}"):
        pinned = pin(uri)
        copy = Path(mlflow.artifacts.download_artifacts(pinned, dst_path=scratch))
    if (manifest := next(copy.rglob(MANIFEST), None)) is None:
        raise TdgError(f"{uri} is not a model that `tdg train` wrote.")
    folder = open_folder(manifest.parent)
    return dataclasses.replace(folder, model_id=f"{folder.model_id} ({pinned})", uri=pinned)


def pin(uri: str) -> str:
    """The URI of the version that an alias, or `latest`, stands for now."""
    if not (parts := _REGISTERED.fullmatch(uri)):
        return uri
    client, name, version = mlflow.MlflowClient(), parts["name"], parts["version"]
    if parts["alias"]:
        version = client.get_model_version_by_alias(name, parts["alias"]).version
    elif version == "latest":
        versions = client.get_registered_model(name).latest_versions
        version = max((int(each.version) for each in versions), default=1)
    return f"models:/{name}/{version}"


def is_registered(uri: str | None) -> bool:
    return _REGISTERED.fullmatch(uri or "") is not None


def set_alias(uri: str, alias: str) -> str:
    """Point an alias at a registered version, and give the alias's URI."""
    parts = _REGISTERED.fullmatch(uri)
    assert parts is not None
    with mlflow_errors(f"Cannot set the alias {alias}"):
        mlflow.MlflowClient().set_registered_model_alias(parts["name"], alias, parts["version"])
    return f"models:/{parts['name']}@{alias}"


@contextmanager
def mlflow_errors(failure: str) -> Iterator[None]:
    """MLflow's errors as one line, less any password in the server's address."""
    try:
        yield
    except (MlflowException, OSError) as error:
        cause = re.sub(r"//[^/@\s]+@", "//", str(error).partition("\n")[0])[:300].rstrip(".")
        raise TdgError(
            f"{failure}: {cause}. The store is MLFLOW_TRACKING_URI, or else mlflow.db in the "
            "current folder."
        ) from None
