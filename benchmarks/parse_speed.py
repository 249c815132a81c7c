"""The whole parse job beside a bare fp32 pass of the starter's encoder, on every core.

python benchmarks/parse_speed.py DIR --text note --note-id encounter_id

The bare pass is given its best case: tokenised beforehand, with no padding, and a process a core.
The job reads the CSV files and writes every table of a new lake. Start-up is left out by first
running it on the example notes, in the same Spark session.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from threading import Barrier

import torch
import typer
from transformers import AutoModel, AutoTokenizer

from tdg_spark.commands.app import app
from tdg_spark.formats.notes.note_files import read_file
from tdg_spark.formats.notes.raw_notes import ReadOptions
from tdg_spark.parsers.folder import open_folder

EXAMPLES = Path(__file__).parents[1] / "examples"
BATCH_TOKENS = 1024


@torch.inference_mode()
def encode(windows: list[list[int]], ready: Barrier) -> float:
    torch.set_num_threads(1)
    encoder = AutoModel.from_pretrained(open_folder(None).encoder(), dtype=torch.float32)
    batches = torch.tensor(windows).split(BATCH_TOKENS // len(windows[0]))
    encoder(batches[0])
    ready.wait()
    start = time.perf_counter()
    for batch in batches:
        encoder(batch)
    return time.perf_counter() - start


def bare_pass(texts: list[str], width: int, cores: int) -> float:
    tokenizer = AutoTokenizer.from_pretrained(open_folder(None).encoder())
    stream = [token for ids in tokenizer(texts, verbose=False).input_ids for token in ids]
    windows = [stream[at : at + width] for at in range(0, len(stream) - width + 1, width)]
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(cores) as pool:
        ready = manager.Barrier(cores)
        return max(pool.starmap(encode, [(windows[n::cores], ready) for n in range(cores)], 1))


def job(notes: Path, lake: Path, *flags: str) -> float:
    start = time.perf_counter()
    app(["parse", "--notes", str(notes), "--lake", str(lake), *flags], standalone_mode=False)
    return time.perf_counter() - start


def show() -> float:
    command = [str(Path(sys.executable).with_name("tdg")), "show", str(EXAMPLES / "note.txt")]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main(folder: Path, text: str = "text", note_id: str = "note_id", runs: int = 2) -> None:
    options = ReadOptions({"text": text, "note_id": note_id})
    texts = [
        note.text or ""
        for path in sorted(folder.glob("*.csv"))
        for note in read_file(path.name, "csv", [path.read_bytes()], options)
    ]
    words, cores = sum(len(each.split()) for each in texts), os.cpu_count() or 1
    print(f"{len(texts)} notes, {words} words, {cores} cores; tdg show: {show():.1f} s")
    bare = {width: bare_pass(texts, width, cores) for width in (128, 256)}
    for width, seconds in bare.items():
        print(f"Bare pass in windows of {width}: {seconds:.1f} s", flush=True)

    flags = "--column", f"text={text}", "--column", f"note_id={note_id}"
    with tempfile.TemporaryDirectory() as scratch:
        print(f"Start-up: {job(EXAMPLES / 'notes.csv', Path(scratch, 'warm')):.1f} s")
        for run in range(runs):
            seconds = job(folder, lake := Path(scratch, str(run)), *flags)
            ratio = f"{min(bare.values()) / seconds:.2f} of the faster bare pass's rate"
            print(f"Job: {seconds:.1f} s, {words / seconds:.0f} words a second, {ratio}")
        print(f"Again, with nothing changed: {job(folder, lake, *flags):.1f} s")


if __name__ == "__main__":
    typer.run(main)
