"""Links in the MACCROBAT case reports that were kept out of training and tuning."""

import csv
import time
from collections import Counter
from pathlib import Path

import tdg_spark
from benchmarks.real_text.maccrobat import development_reports
from labels.maccrobat import Report, open_report
from labels.sources import read_texts
from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.vocabulary import Vocabulary

Phrases = list[tuple[int, int, str | None]]
VERDICTS = Path(__file__).with_name("verdicts.csv")
"""A model's verdict on a random sample of links: right, broader or wrong."""


def gold_phrases(report: Report) -> Phrases:
    return [(*event.offsets, event.event_type) for event in report.events]


def count_gold_spans(corpora: Path, linker: Linker) -> Counter[str]:
    reports = development_reports(corpora)
    return sum((_count(it.text, gold_phrases(it), linker) for it in reports), Counter())


def count_parsed(corpora: Path, source: str, vocabulary: Vocabulary) -> Counter[str]:
    """The starter's events in every fifth note, and the CPU time of parsing and of linking."""
    parser, linker, counts = tdg_spark.load(device="cpu"), Linker(vocabulary), Counter[str]()
    texts = [text for (its_source, _), text in read_texts(corpora).items() if its_source == source]
    parser.parse(texts[-1])
    for text in texts[::5]:
        started = time.process_time_ns()
        events = parser.parse(text).timeline
        parsed = time.process_time_ns()
        phrases = [(it.phrase_start or 0, it.phrase_end or 0, it.event_type) for it in events]
        counts.update(_count(text, phrases, linker))
        counts.update(parsing=parsed - started, linking=time.process_time_ns() - parsed)
    return counts


def count_verdicts(corpora: Path, linker: Linker) -> Counter[str]:
    """A link that has changed since it was judged has no verdict."""
    counts: Counter[str] = Counter()
    with VERDICTS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            report = open_report(corpora, row["report"])
            concept = linker.link_note(report.text, gold_phrases(report))[int(row["event"])]
            is_judged = concept and concept.concept_id == row["concept_id"]
            counts.update([row["verdict"] if is_judged else "changed", "sampled"])
    return counts


def _count(text: str, phrases: Phrases, linker: Linker) -> Counter[str]:
    counts: Counter[str] = Counter()
    for (*_, event_type), concept in zip(phrases, linker.link_note(text, phrases), strict=True):
        counts.update({f"{event_type}": 1, f"linked {event_type}": bool(concept)})
    return counts
