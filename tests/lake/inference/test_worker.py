import os
import shutil

import pytest
import torch

from tdg_spark import Note
from tdg_spark.lake.inference import udf
from tdg_spark.lake.inference.worker import device_for, parse_chunk
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.loading import Model
from tdg_spark.parsers.onepass import parser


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


def raising(error):
    def fault():
        raise error

    return fault


def parse_with_fault(starter, monkeypatch, fault):
    build = parser.build_parse

    def faulty(note, *rest):
        return fault() if "Rash" in note.text else build(note, *rest)

    monkeypatch.setattr(parser, "build_parse", faulty)
    return parse_chunk(starter.parse_many, [Note("Fever."), Note("Rash today."), Note("Cough.")])


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        (lambda: torch.ones(2) @ torch.ones(3), "RuntimeError"),
        (raising(RecursionError()), "RecursionError"),
        (raising(RuntimeError("Permission denied for autopsy")), "RuntimeError"),
    ],
)
def test_a_runtime_error_from_one_note_rejects_that_note(starter, monkeypatch, fault, name):
    problems = [problem for _, problem in parse_with_fault(starter, monkeypatch, fault)]
    assert problems == [None, f"the parser failed with {name}", None]


@pytest.mark.parametrize("debug", ["", "1"])
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda: torch.empty(1 << 60, dtype=torch.uint8), "memory"),
        (raising(torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")), "memory"),
        (raising(RuntimeError("CUDA error: CUBLAS_STATUS_NOT_INITIALIZED")), "GPU|CUDA"),
        (raising(MemoryError()), "memory|^$"),
        (raising(OSError(5, "Input/output error")), "Input/output"),
    ],
)
def test_a_fault_of_the_machine_fails_the_task(starter, monkeypatch, fault, said, debug):
    monkeypatch.setenv("TDG_DEBUG", debug)
    with pytest.raises((RuntimeError, MemoryError, OSError), match=said):
        parse_with_fault(starter, monkeypatch, fault)


def test_a_damaged_model_is_named_before_any_task_loads_it(spark, tdg, root, tmp_path):
    model = shutil.copytree(root / "tdg_spark/starter/model", tmp_path / "model")
    (model / "weights.safetensors").write_bytes(b"cut short")
    flags = ("--notes", root / "examples/notes.csv", "--lake", tmp_path / "lake")
    assert "is damaged" in tdg("parse", *flags, "--model", model, fails=True)
