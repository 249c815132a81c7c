"""Notes of 400 words a second, with no Spark: on a GPU, or on CPU cores.

python benchmarks/throughput.py --device cuda --processes 16 --notes 20000

The processes share the device, as Spark's tasks do. The notes are the starter's own, joined and
cut to length. The time outside the encoder, taken on one process, bounds what a GPU can add.
"""

import datetime
import multiprocessing
import re
import time
from itertools import cycle, islice
from pathlib import Path
from threading import Barrier
from typing import cast

import torch
import typer

import tdg_spark
from tdg_spark.formats.corpora.markup import read_folder
from tdg_spark.parsers.folder import STARTER
from tdg_spark.parsers.onepass.parser import OnePassParser

WORDS, WARM_UP = 400, 8


def make_notes(count: int) -> list[tdg_spark.Note]:
    text = "\n\n".join(each.note.text for each in read_folder(STARTER / "notes" / "train"))
    words = cycle(re.findall(r"\S+\s*", text))
    written = datetime.date(2024, 5, 15)
    return [tdg_spark.Note("".join(islice(words, WORDS)), written) for _ in range(count)]


def load(model: Path | None, device: str) -> OnePassParser:
    torch.set_num_threads(1)
    parser = cast(OnePassParser, tdg_spark.load(model, device=device))
    list(parser.parse_many(make_notes(WARM_UP)))
    return parser


def work(model: Path | None, device: str, count: int, ready: Barrier) -> float:
    try:
        parser, notes = load(model, device), make_notes(count)
    except Exception:
        ready.abort()
        raise
    ready.wait()
    start = time.perf_counter()
    for _ in parser.parse_many(notes):
        pass
    return time.perf_counter() - start


def profile(model: Path | None, device: str, count: int) -> str:
    """Run the steps in turn, and wait for the device around the encoder."""
    parser, notes = load(model, device), make_notes(count)
    parser.overlap = False
    marks: list[float] = []
    masks: list[torch.Tensor] = []

    def mark(*_: object) -> None:
        if parser.device.type == "cuda":
            torch.cuda.synchronize(parser.device)
        marks.append(time.perf_counter())

    parser.network.register_forward_pre_hook(lambda _, inputs: masks.append(inputs[0].mask))
    parser.network.register_forward_pre_hook(mark)
    parser.network.register_forward_hook(mark)
    start = time.perf_counter()
    list(parser.parse_many(notes))
    total = time.perf_counter() - start
    outside = total - (sum(marks[1::2]) - sum(marks[::2]))
    filled = sum(int(mask.sum()) for mask in masks) / sum(mask.numel() for mask in masks)
    return (
        f"Outside the encoder: {outside / total:.0%} of the time, {1000 * outside / count:.1f} ms "
        f"a note, so at most {count / outside:.0f} notes a second a process. "
        f"Batches are {filled:.0%} full."
    )


def main(
    model: Path | None = None, device: str = "cpu", processes: int = 1, notes: int = 100
) -> None:
    share, context = max(notes // processes, 1), multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(processes) as pool:
        task = model, device, share, manager.Barrier(processes)
        seconds = max(pool.starmap(work, [task] * processes, chunksize=1))
    rate = share * processes / seconds
    print(f"{rate:.1f} notes of {WORDS} words a second on {device}, with {processes} processes")
    print(profile(model, device, min(share, 200)))


if __name__ == "__main__":
    typer.run(main)
