"""The model in an executor's Python worker. It is loaded once, and stays between tasks."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pyspark import SparkFiles, TaskContext

from tdg_spark.core.records import Note
from tdg_spark.lake.rows import as_row
from tdg_spark.parsers.folder import ENCODER, open_folder
from tdg_spark.parsers.loading import Parser, load_parser

Result = tuple[dict[str, Any] | None, str | None]


def task_parser(archive: str) -> Parser:
    """The model of a shipped archive, on the running task's GPU or else its CPUs."""
    import torch

    task = TaskContext.get()
    assert task is not None
    torch.set_num_threads(task.cpus())
    gpus = task.resources().get("gpu")
    return _load(SparkFiles.get(archive), device_for(gpus.addresses if gpus else (), os.environ))


def device_for(gpus: Sequence[str], environment: Mapping[str, str]) -> str:
    """Torch's name for the first of a task's GPUs, which it counts among the visible ones."""
    if not gpus:
        return "cpu"
    visible = environment.get("CUDA_VISIBLE_DEVICES", "").split(",")
    return f"cuda:{visible.index(gpus[0]) if gpus[0] in visible else gpus[0]}"


@lru_cache(maxsize=1)
def _load(folder: str, device: str) -> Parser:
    return load_parser(open_folder(folder), Path(folder, ENCODER), device)


def parse_chunk(
    parser: Parser, notes: list[Note], day_first: bool, token_budget: int | None
) -> list[Result]:
    """Each note's parse, or its problem. If a chunk fails, it is halved to find the note at fault.

    Faults of the machine, such as a full GPU, fail the task so that Spark retries it. Any other
    error is given by its type alone, since its message could quote the note.
    """
    try:
        parses = parser.parse_many(notes, day_first=day_first, token_budget=token_budget)
        return [(as_row(parse), None) for parse in parses]
    except (MemoryError, OSError, RuntimeError):
        raise
    except Exception as error:
        if len(notes) == 1:
            return [(None, f"the parser failed with {type(error).__name__}")]
    halves = notes[: len(notes) // 2], notes[len(notes) // 2 :]
    return [each for half in halves for each in parse_chunk(parser, half, day_first, token_budget)]
