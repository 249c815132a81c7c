"""The public notes that the labels point into."""

import csv
import hashlib
from pathlib import Path

from labels.codes import Record

CASE_REPORTS = "maccrobat/train"
_COLUMNS = {
    "aci-bench": ("encounter_id", "note"),
    "mts-dialog": ("note_id", "text"),
    "vaers": ("note_id", "text"),
}

Texts = dict[tuple[str, str], str]
"""Notes by their source and id."""


class BadLabels(ValueError):
    """Its message has a line for each fault."""


def read_texts(corpora: Path) -> Texts:
    texts: Texts = {}
    for source, (note_id, text) in _COLUMNS.items():
        for path in sorted((corpora / "notes" / source).glob("*.csv")):
            with path.open(encoding="utf-8-sig", newline="") as file:
                texts |= {(source, row[note_id]): row[text] for row in csv.DictReader(file)}
    for path in sorted((corpora / CASE_REPORTS).glob("*.txt")):
        texts["maccrobat", path.stem] = path.read_text(encoding="utf-8")
    return texts


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def labelled_text(record: Record, texts: Texts) -> str:
    """The very text that a record's offsets were counted on."""
    text = texts.get((record["source"], record["id"]))
    if text is None or text_hash(text) != record["sha256"]:
        raise BadLabels(f"{record['source']} {record['id']}: the text is missing or has changed")
    return text
