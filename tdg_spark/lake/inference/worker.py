"""The model in an executor's Python worker. It is loaded once, and stays between tasks."""

import datetime
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pyspark import SparkFiles, TaskContext

from tdg_spark.core.documents import Document
from tdg_spark.core.labels import EVENT
from tdg_spark.core.limits import NOTE_CHARS, OverLimit
from tdg_spark.core.machine_faults import heading_of, machine_fault
from tdg_spark.core.records import Note, Parse, Span
from tdg_spark.lake.inference.relinking import shipped_vocabulary
from tdg_spark.lake.store.rows import as_row, records
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.interface import Linker
from tdg_spark.parsers.loading import Model, load_linker, load_parser
from tdg_spark.parsers.naming import naming_concepts
from tdg_spark.timeline.rules import Rules

MODEL, TAGGER = "model", "tagger"
"""The folders of a shipped archive."""


class Input(NamedTuple):
    """A note, with its given spans as JSON if it has any."""

    text: str
    date: datetime.date | None
    given: str = ""


Run = Callable[[list[Input]], Iterable[Parse]]
Result = tuple[dict[str, Any] | None, str | None]


@dataclass(frozen=True)
class Job:
    """What the driver tells a task. `archive` and `vocabulary` name shipped files."""

    archive: str
    rerank: int | None
    argmax: bool
    rules: Rules
    on_spans: bool
    day_first: bool
    token_budget: int | None
    vocabulary: str | None = None

    def start(self) -> Run:
        """The shipped model, on the running task's GPU or else its CPUs."""
        task = TaskContext.get()
        assert task is not None
        gpus = task.resources().get("gpu")
        return _load(self, device_for(gpus.addresses if gpus else (), os.environ), task.cpus())


def device_for(gpus: Sequence[str], environment: Mapping[str, str]) -> str:
    """Torch's name for the first of a task's GPUs, which it counts among the visible ones."""
    if not gpus:
        return "cpu"
    visible = environment.get("CUDA_VISIBLE_DEVICES", "").split(",")
    return f"cuda:{visible.index(gpus[0]) if gpus[0] in visible else gpus[0]}"


@lru_cache(maxsize=1)
def _load(job: Job, device: str, threads: int) -> Run:
    root = Path(SparkFiles.get(job.archive))
    tagger = open_folder(root / TAGGER) if (root / TAGGER).is_dir() else None
    model = Model(open_folder(root / MODEL), tagger, job.rerank, job.argmax, job.rules)
    if model.needs_torch:
        import torch

        torch.set_num_threads(threads)
    if job.on_spans:
        linker = load_linker(model, device)
        return lambda inputs: (_link(linker, each, job.token_budget) for each in inputs)
    vocabulary = shipped_vocabulary(job.vocabulary) if job.vocabulary else None
    parser = naming_concepts(load_parser(model, device), vocabulary)
    return lambda inputs: parser.parse_many(
        (Note(text, date) for text, date, _ in inputs),
        day_first=job.day_first,
        token_budget=job.token_budget,
    )


def _link(linker: Linker, note: Input, token_budget: int | None) -> Parse:
    given = json.loads(note.given)
    origin = {name: given[name] for name in ("source_format", "header")}
    document = Document("", note.text, note.date, **origin, **records(given))
    graph = linker.link(document.without_gold(), token_budget)
    dated = (Span(key, EVENT, attributes={"doc_time_rel": it}) for key, it in graph.doc_time_rels)
    return Parse((), tuple(dated), graph.edges, (), graph.tlinks)


def parse_chunk(run: Run, inputs: list[Input]) -> list[Result]:
    """Each note's parse, or its problem. If a chunk fails, it is halved to find the note at fault.

    Faults of the machine, such as a full GPU, fail the task so that Spark retries it. Any other
    error is given by its type alone, since its message could quote the note.
    """
    fitting = iter(_results(run, [each for each in inputs if len(each.text) <= NOTE_CHARS.most]))
    refused = None, NOTE_CHARS.reason
    return [next(fitting) if len(each.text) <= NOTE_CHARS.most else refused for each in inputs]


def _results(run: Run, inputs: list[Input]) -> list[Result]:
    """What was parsed before a failure is kept. A limit on spans fails in its own note's turn."""
    done: list[Result] = []
    while rest := inputs[len(done) :]:
        try:
            for parse in run(rest):
                done.append((as_row(parse), None))
            break
        except OverLimit as error:
            done.append((None, str(error)))
        except Exception as error:
            if isinstance(error, ImportError | OSError) or machine_fault(heading_of(error)):
                raise
            if len(rest := inputs[len(done) :]) == 1:
                return [*done, (None, f"the parser failed with {type(error).__name__}")]
            halves = rest[: len(rest) // 2], rest[len(rest) // 2 :]
            return done + [each for half in halves for each in _results(run, half)]
    return done
