"""Compare the starter with Apache cTAKES's temporal pipeline: events, times and speed on one core.

python benchmarks/peer.py --corpora DIR [--sample N] [--output FILE]

It needs Linux, Maven and a JDK; the first run puts 250 MB of jars in Maven's own repository.
cTAKES runs without its UMLS dictionary, which needs a licence. Its event model has features from
that dictionary, so a licensed cTAKES may well score higher, and takes longer.

Speed is given by the clock and by CPU time. In a short run Java's compiler still takes much of the
core, so cTAKES's CPU time is that of its working thread alone: nearer to its rate in a long run.
"""

import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import torch
import typer

import tdg_spark
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.labels import DOCTIME, EVENT, TIMEX3
from tdg_spark.core.records import Span
from tdg_spark.core.scores import Counts, score_document
from tdg_spark.formats.corpora.corpus_files import CorpusOptions, find_file_groups, read_file_group
from tdg_spark.formats.corpora.markup import read_folder
from tdg_spark.parsers.folder import STARTER

CTAKES = Path(__file__).parent / "ctakes"
CORPORA = {"e3c/train": "e3c", "thyme-demo": "thyme"}
CLASSPATH_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"


class Run(NamedTuple):
    """Each note's spans, and the seconds that each step took over all the notes."""

    spans: list[tuple[Span, ...]]
    seconds: dict[str, float]
    cpu_seconds: float


def read_corpus(folder: Path, corpus_format: str) -> list[Document]:
    names = sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
    options, documents = CorpusOptions(corpus_format), []
    for unit in find_file_groups(names, corpus_format):
        for result in read_file_group(unit, lambda name: (folder / name).read_bytes(), options):
            if isinstance(result, Reject):
                raise typer.BadParameter(f"{folder}: {result.doc_id}: {result.reason}")
            documents.append(result.document)
    if not documents:
        raise typer.BadParameter(f"{folder} holds no documents.")
    return documents


def find_jars() -> str:
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "classpath")
        command = ["mvn", "-B", "-q", CLASSPATH_GOAL, f"-Dmdep.outputFile={listing}"]
        subprocess.run(command, cwd=CTAKES, check=True)
        return listing.read_text()


def run_ctakes(
    jars: str, warm_up: list[Document], notes: list[Document], constituents: bool
) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = Path(scratch, "notes"), Path(scratch, "spans.json")
        folder.mkdir()
        for number, document in enumerate(warm_up + notes):
            (folder / f"{number:06}.txt").write_bytes(document.note.text.encode())
        command = ["java", "-Xms4g", "-Xmx4g", f"-Dconstituents={constituents}", "-cp", jars]
        command += [str(CTAKES.resolve() / "Temporal.java"), str(folder), str(output)]
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        results = json.loads(output.read_bytes())[len(warm_up) :]
    seconds: Counter[str] = Counter()
    spans = []
    for result in results:
        seconds.update(result["seconds"])
        events = [Span(f"e{n}", EVENT, *bounds) for n, bounds in enumerate(result["events"])]
        times = [Span(f"t{n}", TIMEX3, *bounds) for n, bounds in enumerate(result["times"])]
        spans.append((*events, *times))
    return Run(spans, dict(seconds), sum(result["cpu_seconds"] for result in results))


def run_ours(model: Path | None, warm_up: list[Document], notes: list[Document]) -> Run:
    torch.set_num_threads(1)
    parser = tdg_spark.load(model, device="cpu")
    list(parser.parse_many(document.note for document in warm_up))
    start, cpu_start = time.perf_counter(), time.process_time()
    parses = list(parser.parse_many(document.note for document in notes))
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    return Run([parse.spans for parse in parses], {"parse_many": seconds}, cpu_seconds)


def stretches(gold: Document, spans: tuple[Span, ...], item: str) -> set[tuple[int, int]]:
    """Where the events or the times stand, outside the sections that annotators skipped."""
    return {
        span.bounds
        for span in spans
        if span.pieces
        and span.kind != DOCTIME
        and (span.kind == EVENT) == (item == "event")
        and not any(start <= span.bounds[0] < end for start, end in gold.unannotated)
    }


def overlapping(gold: set[tuple[int, int]], predicted: set[tuple[int, int]]) -> Counts:
    """Spans match if they share a character, and each matches once at most."""
    free = sorted(predicted, key=lambda bounds: bounds[1])
    for start, end in sorted(gold, key=lambda bounds: bounds[1]):
        if match := next((each for each in free if each[0] < end and start < each[1]), None):
            free.remove(match)
    matched = len(predicted) - len(free)
    return Counts(len(gold), len(predicted), matched, matched)


def accuracy(notes: list[tuple[str, Document]], run: Run) -> list[dict[str, Any]]:
    totals: dict[tuple[str, str, str], Counts] = defaultdict(Counts)
    for (corpus, gold), spans in zip(notes, run.spans, strict=True):
        exact = score_document(gold, gold.with_graph(spans, ()))
        for item in ("event", "time"):
            loose = overlapping(stretches(gold, gold.spans, item), stretches(gold, spans, item))
            for name in (corpus, "all"):
                totals[name, item, "exact"] += exact[item]
                totals[name, item, "overlap"] += loose
    return [
        {"corpus": corpus, "item": item, "match": match}
        | {key: getattr(counts, key) for key in ("gold", "predicted", "precision", "recall", "f1")}
        for (corpus, item, match), counts in sorted(totals.items())
    ]


def show(name: str, figures: dict[str, Any]) -> None:
    rates = "{words_a_second:.0f} words a second, {words_a_cpu_second:.0f} a CPU second"
    print(f"{name}: {rates.format(**figures)}; gold items, precision, recall, F1")
    for row in figures["accuracy"]:
        line = "  {corpus:11}{item:6}{match:8}{gold:5} {precision:.3f} {recall:.3f} {f1:.3f}"
        print(line.format(**row), flush=True)


def main(
    corpora: Annotated[Path, typer.Option(help="Holds e3c/train and thyme-demo.")],
    sample: Annotated[int | None, typer.Option(min=1, help="Time and score so many notes.")] = None,
    warm_up: Annotated[int, typer.Option(min=0, help="Other notes to run first.")] = 15,
    constituents: Annotated[bool, typer.Option(help="Run cTAKES's constituency parser.")] = True,
    model: Annotated[Path | None, typer.Option(help="A model in place of the starter.")] = None,
    output: Annotated[Path | None, typer.Option(help="Write the figures here as JSON.")] = None,
) -> None:
    notes = [
        (name, document)
        for name, corpus_format in CORPORA.items()
        for document in read_corpus(corpora / name, corpus_format)
    ]
    random.Random(0).shuffle(notes)
    first = read_folder(STARTER / "notes" / "train")[::25][:warm_up]
    notes = notes[:sample]
    documents = [document for _, document in notes]
    words = sum(len(document.note.text.split()) for document in documents)
    jars = find_jars()

    core = max(os.sched_getaffinity(0))
    for thread in Path("/proc/self/task").iterdir():  # New threads and the JVM inherit it.
        os.sched_setaffinity(int(thread.name), {core})
    print(f"{len(notes)} notes, {words} words, on core {core}", flush=True)
    runs = {
        "tdg_spark": run_ours(model, first, documents),
        "ctakes": run_ctakes(jars, first, documents, constituents),
    }
    figures: dict[str, Any] = {"notes": len(notes), "words": words, "warm_up": len(first)}
    figures |= {"constituents": constituents, "model": str(model or "starter")}
    for name, run in runs.items():
        figures[name] = {
            "words_a_second": words / sum(run.seconds.values()),
            "words_a_cpu_second": words / run.cpu_seconds,
            "seconds": run.seconds,
            "accuracy": accuracy(notes, run),
        }
        show(name, figures[name])
    if output:
        output.write_text(json.dumps(figures, indent=2) + "\n")


if __name__ == "__main__":
    typer.run(main)
