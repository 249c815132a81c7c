import os
import shutil

import pytest

from tdg_spark import Note
from tdg_spark.lake.inference import udf
from tdg_spark.lake.inference.worker import device_for, parse_chunk
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.loading import Model


@pytest.mark.parametrize(
    ("gpus", "visible", "device"),
    [([], "0", "cpu"), (["3"], "", "cuda:3"), (["3"], "2,3", "cuda:1")],
)
def test_a_task_runs_on_its_own_gpu(gpus, visible, device):
    assert device_for(gpus, {"CUDA_VISIBLE_DEVICES": visible}) == device


def test_a_worker_loads_the_model_once(spark):
    job = udf._job(spark.sparkContext, Model(open_folder(None)), False, False, None)

    def probe(_):
        from tdg_spark.lake.inference import worker

        job.start()
        return os.getpid(), worker._load.cache_info().misses

    tasks = 3 * spark.sparkContext.defaultParallelism + 6
    each = spark.sparkContext.parallelize(range(tasks), tasks)
    with udf._own_workers(spark.sparkContext):
        seen = set(each.map(probe).collect())
    assert len(seen) == len(dict(seen)) <= spark.sparkContext.defaultParallelism
    assert not dict(seen).keys() & set(each.map(lambda _: os.getpid()).collect())


def test_a_note_that_breaks_the_parser_is_rejected_alone(starter):
    notes = [Note("Fever."), Note("Rash today.", date="not a date"), Note("Cough.")]
    results = parse_chunk(starter.parse_many, notes)
    assert [problem for _, problem in results] == [
        None,
        "the parser failed with AttributeError",
        None,
    ]
    assert results[2][0]["timeline"][0]["event"] == "Cough"


def test_a_damaged_model_is_named_before_any_task_loads_it(spark, tdg, root, tmp_path):
    model = shutil.copytree(root / "tdg_spark/starter/model", tmp_path / "model")
    (model / "weights.safetensors").write_bytes(b"cut short")
    flags = ("--notes", root / "examples/notes.csv", "--lake", tmp_path / "lake")
    assert "is damaged" in tdg("parse", *flags, "--model", model, fails=True)
