"""Predictions for a corpus: from a model, or from the files of any system."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.core.evaluation import in_labels_of, label_set
from tdg_spark.core.records import Edge, Span
from tdg_spark.formats.corpora import CorpusOptions, find_units, read_unit
from tdg_spark.formats.exports import file_name
from tdg_spark.formats.readings import Reading
from tdg_spark.formats.tdg import on_text_of
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.loading import Linker, load_parser
from tdg_spark.parsers.rules import RuleParser

RULES = ("rules", "baseline")


def predict(
    gold: Sequence[Document], model: str | None, end_to_end: bool
) -> tuple[str, list[Document]]:
    """The model's id and its predictions. A model makes none for a document with no text."""
    if model in RULES:
        if end_to_end:
            raise TdgError("The rules find no spans: leave out --end-to-end.")
        model_id, documents = RULES[0], list(gold)
        graphs = [_on_gold_spans(each, RuleParser()) for each in documents]
    else:
        folder, documents = open_folder(model), [each for each in gold if each.text is not None]
        if not documents:
            raise TdgError("This corpus has no text for a model to read: convert a copy that has.")
        model_id, parser = folder.model_id, load_parser(folder, folder.encoder(), None)
        if end_to_end:
            parses = parser.parse_many(each.note for each in documents)
            graphs = [(parse.spans, parse.edges) for parse in parses]
        else:
            graphs = [_on_gold_spans(each, parser) for each in documents]
    known = label_set(gold)
    return model_id, [
        each.with_graph(spans, in_labels_of(known, edges))
        for each, (spans, edges) in zip(documents, graphs, strict=True)
    ]


def _on_gold_spans(document: Document, linker: Linker) -> tuple[Iterable[Span], Iterable[Edge]]:
    """DocTimeRel is predicted, through the edge from DocTime, so the gold's is taken away."""
    spans = tuple(
        dataclasses.replace(
            span, attributes={k: v for k, v in span.attributes.items() if k != "doc_time_rel"}
        )
        for span in document.spans
    )
    return spans, linker.link(dataclasses.replace(document, spans=spans))


def read_predictions(
    gold: Sequence[Document], path: Path, corpus_format: str
) -> tuple[list[Document], list[Reject]]:
    """Read a system's files as a corpus. Pairwise links become a graph just as gold links do."""
    by_name = {name: each for each in gold for name in (file_name(each.doc_id), each.doc_id)}
    documents: dict[str, Document] = {}
    rejects: list[Reject] = []
    for result in _read_files(path, corpus_format):
        if isinstance(result, Reject):
            rejects.append(result)
            continue
        rejects += result.rejects
        expected = by_name.get(result.document.doc_id, result.document)
        if expected.doc_id in documents:
            raise TdgError(f"{path} holds two predictions for the document {expected.doc_id}.")
        document = dataclasses.replace(
            result.document, doc_id=expected.doc_id, links_annotated=True
        )
        try:
            is_graph = corpus_format == "tdg"
            documents[document.doc_id] = (
                on_text_of(expected, document) if is_graph else convert(document)[0]
            )
        except TdgError as error:
            rejects.append(Reject(document.doc_id, str(error)))
    if rejects and not documents:
        raise TdgError(f"Nothing in {path} could be read ({rejects[0].reason}): check --format.")
    return list(documents.values()), rejects


def _read_files(path: Path, corpus_format: str) -> Iterator[Reading | Reject]:
    folder = path if path.is_dir() else path.parent
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    names = [
        file.relative_to(folder).as_posix()
        for file in files
        if file.is_file() and file.stat().st_size
    ]
    options = CorpusOptions(corpus_format)
    for unit in find_units(names, corpus_format):
        # Only offsets are compared, so a system's copy of the text is not needed.
        yield from read_unit(
            unit._replace(text=None), lambda name: (folder / name).read_bytes(), options
        )
