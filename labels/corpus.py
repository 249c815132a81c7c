"""The starter's whole corpus as a folder of marked-up notes, for `tdg train --corpus`."""

import json
import re
import shutil
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from labels.codes import Record
from labels.glossary import glossary_notes
from labels.maccrobat import open_report
from labels.overlay import overlay
from labels.sources import BadLabels, labelled_text, read_texts
from labels.standoff import unpack
from tdg_spark.parsers.folder import STARTER

_READINGS = {"maccrobat-*": 2, "jotting-*": 2, "invented-*": 2}
"""How often an epoch reads people's annotations, and the notes that teach what others lack."""


def read_records(folder: str) -> Iterator[Record]:
    """Those of `train`, `dev`, `facts` or `held_out`."""
    for path in sorted((Path(__file__).parent / folder).glob("*.jsonl")):
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())


def invented_notes() -> Iterator[str]:
    """Those of `invented`, whose files hold many each, and which the package does not carry."""
    for path in sorted((Path(__file__).parent / "invented").glob("*.txt")):
        parts = re.split(r"^=== .*\n", path.read_text(encoding="utf-8"), flags=re.M)
        yield from (f"{note.strip()}\n" for note in parts[1:])


def write_corpus(corpora: Path, folder: Path) -> int:
    """Write the invented notes and the labelled public ones, and count them."""
    texts = read_texts(corpora)
    if any((folder / split).exists() for split in ("train", "dev")):
        raise BadLabels(f"{folder} holds a corpus already: choose a new folder.")
    for record in (*read_records("train"), *read_records("dev")):
        labelled_text(record, texts)
    for split in ("train", "dev"):
        shutil.copytree(STARTER / "notes" / split, folder / split)
        for record in read_records(split):
            if record["source"] == "maccrobat":
                record = overlay(record, open_report(corpora, record["id"]))
            note = unpack(record, texts).partition("\n")[2]
            path = folder / split / f"{record['source']}-{record['id']}.txt"
            path.write_text(note, encoding="utf-8", newline="")
    for name, notes in (("invented", invented_notes()), ("glossary", glossary_notes())):
        for number, note in enumerate(notes):
            (folder / "train" / f"{name}-{number}.txt").write_text(note, encoding="utf-8")
    for pattern, readings in _READINGS.items():
        for path, copy in product((folder / "train").glob(pattern), range(1, readings)):
            shutil.copy(path, path.with_stem(path.stem + "-again" * copy))
    return len(list(folder.glob("*/*.txt")))
