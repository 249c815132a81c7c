"""Compiling, and linking with, five million invented names in Athena's layout."""

import multiprocessing
import os
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from tdg_spark.concepts.linking import Linker
from tdg_spark.concepts.loading import open_vocabulary

_NAMES, _LOOKUPS = 5_000_000, 50_000
_MEGABYTE = 2**20


def invented_names() -> Iterator[str]:
    chance = random.Random(0)
    syllables = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
    words = ["".join(chance.choices(syllables, k=4)) for _ in range(40_000)]
    return (" ".join(chance.choices(words, k=chance.randint(2, 5))) for _ in range(_NAMES))


def write_athena(folder: Path) -> None:
    """Half the names are concepts, each with a parent, and half are synonyms."""
    names = invented_names()
    with (
        (folder / "CONCEPT.csv").open("w") as concepts,
        (folder / "CONCEPT_SYNONYM.csv").open("w") as synonyms,
        (folder / "CONCEPT_ANCESTOR.csv").open("w") as ancestors,
    ):
        concepts.write("concept_id\tconcept_name\tdomain_id\tconcept_class_id\tstandard_concept\n")
        synonyms.write("concept_id\tconcept_synonym_name\n")
        ancestors.write("ancestor_concept_id\tdescendant_concept_id\n")
        for number, name in enumerate(names):
            concepts.write(f"{number}\t{name}\tCondition\tDisorder\tS\n")
            synonyms.write(f"{number}\t{next(names)}\n")
            ancestors.write(f"{number // 10}\t{number}\n")


def compile_once(folder: Path) -> str:
    started = time.process_time()
    vocabulary = open_vocabulary(folder)
    assert vocabulary
    seconds, size = time.process_time() - started, vocabulary.path.stat().st_size / _MEGABYTE
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"compiling: {seconds:.0f} s of CPU, {peak:.0f} MB at the peak, a file of {size:.0f} MB"


def link_as_a_worker(folder: Path) -> str:
    step = _NAMES // _LOOKUPS
    phrases = [f"severe {name}" for at, name in enumerate(invented_names()) if at % step == 0]
    before, started = psutil.Process().memory_info().rss, time.process_time()
    vocabulary = open_vocabulary(folder)
    assert vocabulary
    linker = Linker(vocabulary)
    linked = sum(bool(linker.link(phrase, "problem")) for phrase in phrases)
    rate = len(phrases) / (time.process_time() - started)
    added = (psutil.Process().memory_info().rss - before) / _MEGABYTE
    return f"a worker: {linked} of {len(phrases)} linked, {rate:.0f} a second, {added:.0f} MB more"


def measure_large() -> None:
    print(f"{_NAMES:,} invented names")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TDG_CACHE"] = f"{folder}/cache"
        write_athena(Path(folder))
        for step in (compile_once, link_as_a_worker):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                print(f"  {process.submit(step, Path(folder)).result()}")


if __name__ == "__main__":
    measure_large()
