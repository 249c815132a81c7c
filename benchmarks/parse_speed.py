"""Time the starter on a folder of CSV notes: in a plain loop, then as the whole Spark job.

python benchmarks/parse_speed.py DIR --text note --note-id encounter_id
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
import typer

import tdg_spark
from tdg_spark.formats.note_files import read_file
from tdg_spark.formats.raw_notes import ReadOptions


def main(folder: Path, text: str = "text", note_id: str = "note_id") -> None:
    options = ReadOptions({"text": text, "note_id": note_id})
    notes = [
        tdg_spark.Note(note.text or "")
        for path in sorted(folder.glob("*.csv"))
        for note in read_file(path.name, "csv", [path.read_bytes()], options)
    ]
    words = sum(len(note.text.split()) for note in notes)
    print(f"{len(notes)} notes, {words} words, {os.cpu_count()} cores")

    torch.set_num_threads(1)
    parser = tdg_spark.load(device="cpu")
    start = time.perf_counter()
    events = sum(len(parse.timeline) for parse in parser.parse_many(notes))
    seconds = time.perf_counter() - start
    print(
        f"Plain loop, one thread: {seconds:.0f} s, {words / seconds:.0f} words/s, {events} events"
    )

    with tempfile.TemporaryDirectory() as lake:
        command = [str(Path(sys.executable).with_name("tdg")), "parse", "--notes", str(folder)]
        command += ["--lake", lake, "--column", f"text={text}", "--column", f"note_id={note_id}"]
        for name in ("into a new lake", "again, unchanged"):
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            print(f"tdg parse {name}, with start-up: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    typer.run(main)
