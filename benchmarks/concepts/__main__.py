"""python -m benchmarks.concepts CORPORA. See docs/vocabularies.md."""

from collections import Counter
from pathlib import Path

import typer

from benchmarks.real_text.__main__ import print_share
from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.loading import open_mesh
from tdg_spark.core.labels import CLINICAL_TYPES

from .case_reports import count_gold_spans, count_parsed, count_verdicts
from .ncbi import count_mentions
from .other_notes import count_other_verdicts
from .wordings import read_pairs


def measure_wordings(linker: Linker) -> None:
    print("Model-written pairs that share a concept, in the held-out half")
    for title, is_same in (("wordings of one thing", True), ("confusable things", False)):
        pairs = [it for it in read_pairs() if it.is_held_out and it.is_same == is_same]
        counts = Counter(merged=sum(it.is_merged(linker) for it in pairs), pairs=len(pairs))
        print_share(title, counts, "merged", "pairs")
    print("Everyday pairs that share a concept. Their failures have been mended")
    for title, is_same in (("wordings of one thing", True), ("confusable things", False)):
        pairs = [it for it in read_pairs("everyday") if it.is_same == is_same]
        counts = Counter(merged=sum(it.is_merged(linker) for it in pairs), pairs=len(pairs))
        print_share(title, counts, "merged", "pairs")


def print_coverage(title: str, counts: Counter[str]) -> None:
    print(f"Events with a concept: {title}")
    for event_type in CLINICAL_TYPES:
        print_share(event_type, counts, f"linked {event_type}", event_type)
    if counts["parsing"]:
        print(f"  linking adds {counts['linking'] / counts['parsing']:.1%} to parsing's CPU time")


def measure_precision(corpora: Path, linker: Linker) -> None:
    samples = {"case reports": count_verdicts(corpora, linker)}
    for sample, counts in (samples | count_other_verdicts(corpora, linker)).items():
        print(f"Model-labelled links: {sample}")
        for verdict in ("right", "broader", "wrong", "changed"):
            print_share(verdict, counts, verdict, "sampled")
    counts = count_mentions(corpora / "terms/ncbi-disease/NCBIdevelopset_corpus.txt", linker)
    print("NCBI Disease, development set")
    print_share("linked", counts, "linked", "mentions")
    print_share("links with the gold id", counts, "right", "linked")
    print_share("  or one above or below it", counts, "near", "linked")
    print_share("  where both ids are MeSH's", counts, "right_in_mesh", "in_mesh")


def main(corpora: Path) -> None:
    mesh = open_mesh()
    measure_wordings(Linker(mesh))
    print_coverage("MACCROBAT's own spans", count_gold_spans(corpora, Linker(mesh)))
    for source in ("maccrobat", "aci-bench"):
        print_coverage(f"the starter's, in {source}", count_parsed(corpora, source, mesh))
    measure_precision(corpora, Linker(mesh))


if __name__ == "__main__":
    typer.run(main)
