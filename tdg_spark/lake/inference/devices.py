"""The device that a task runs the model on."""

import os
from collections.abc import Mapping, Sequence
from functools import cache

import pandas as pd
from pyspark import TaskContext
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from tdg_spark.core.errors import TdgError
from tdg_spark.lake.inference.pool import own_workers
from tdg_spark.parsers.devices import choose_device, is_device
from tdg_spark.parsers.loading import Model


def uses_gpu(spark: SparkSession, model: Model) -> bool:
    if model.device:
        return model.device != "cpu"
    return float(spark.conf.get("spark.task.resource.gpu.amount", None) or 0) > 0


@cache
def check_device(spark: SparkSession, device: str | None) -> None:
    """Refuse a GPU that a task cannot use. A task is asked, since the driver may have none."""
    if device in (None, "cpu"):
        return
    if not is_device(str(device)):
        raise TdgError(f"{device!r} is not a device: give cpu, cuda or cuda:N.")

    def obstacles(devices: pd.Series) -> pd.Series:
        return devices.map(_obstacle)

    udf = F.pandas_udf(obstacles, "string")  # type: ignore[call-overload]
    with own_workers(spark):
        asked = spark.range(1, numPartitions=1).select(udf(F.lit(device)))
    if obstacle := asked.collect()[0][0]:
        raise TdgError(obstacle)


def _obstacle(device: str) -> str | None:
    try:
        choose_device(task_device(device))
    except TdgError as error:
        return str(error)
    return None


def task_device(wanted: str | None) -> str:
    task = TaskContext.get()
    assert task is not None
    gpus = task.resources().get("gpu")
    return device_for(wanted, gpus.addresses if gpus else (), os.environ)


def device_for(wanted: str | None, gpus: Sequence[str], environment: Mapping[str, str]) -> str:
    """Torch's name for what is wanted. None and "cuda" mean the first of a task's GPUs, if any."""
    if not gpus or wanted not in (None, "cuda"):
        return wanted or "cpu"
    visible = environment.get("CUDA_VISIBLE_DEVICES", "").split(",")  # Torch counts among these.
    return f"cuda:{visible.index(gpus[0]) if gpus[0] in visible else gpus[0]}"
