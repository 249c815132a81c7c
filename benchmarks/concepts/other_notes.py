"""A model's verdicts on links in kinds of note that the lists were not tuned on."""

import csv
from collections import Counter, defaultdict
from pathlib import Path

from labels.sources import read_texts
from tdg_spark.concepts.linking import Linker


def count_other_verdicts(corpora: Path, linker: Linker) -> dict[str, Counter[str]]:
    """By sample. A link that has changed since it was judged has no verdict."""
    texts, counts = read_texts(corpora), defaultdict[str, Counter[str]](Counter)
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            phrase = int(row["start"]), int(row["end"]), row["event_type"]
            (concept,) = linker.link_note(texts[row["source"], row["note_id"]], [phrase])
            is_judged = concept and concept.concept_id == row["concept_id"]
            counts[row["sample"]].update([row["verdict"] if is_judged else "changed", "sampled"])
    return counts
