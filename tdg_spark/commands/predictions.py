"""Predictions for a corpus: from a model, or from the files of any system."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.core.evaluation import in_labels_of, label_set
from tdg_spark.formats.corpora import CorpusOptions, find_units, read_unit
from tdg_spark.formats.exports import file_name
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.loading import load_parser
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
        graphs = [(each.spans, RuleParser().link(each)) for each in documents]
    else:
        folder, documents = open_folder(model), [each for each in gold if each.text is not None]
        if not documents:
            raise TdgError("This corpus has no text for a model to read: convert a copy that has.")
        model_id, parser = folder.model_id, load_parser(folder, folder.encoder(), None)
        if end_to_end:
            parses = parser.parse_many(each.note for each in documents)
            graphs = [(parse.spans, parse.edges) for parse in parses]
        else:
            graphs = [(each.spans, parser.link(each)) for each in documents]
    known = label_set(gold)
    return model_id, [
        each.with_graph(spans, in_labels_of(known, edges))
        for each, (spans, edges) in zip(documents, graphs, strict=True)
    ]


def read_predictions(
    gold: Sequence[Document], path: Path, corpus_format: str
) -> tuple[list[Document], list[Reject]]:
    """Read a system's files as a corpus. Pairwise links become a graph just as gold links do."""
    folder = path if path.is_dir() else path.parent
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    names = [file.relative_to(folder).as_posix() for file in files if file.is_file()]
    ids = {file_name(each.doc_id): each.doc_id for each in gold}
    documents: dict[str, Document] = {}
    rejects: list[Reject] = []
    for unit in find_units(names, corpus_format):
        # Only offsets are compared, so a system's copy of the text is not needed.
        for result in read_unit(
            unit._replace(text=None),
            lambda name: (folder / name).read_bytes(),
            CorpusOptions(corpus_format),
        ):
            if isinstance(result, Reject):
                rejects.append(result)
                continue
            rejects += result.rejects
            document = result.document if corpus_format == "tdg" else convert(result.document)[0]
            doc_id = ids.get(document.doc_id, document.doc_id)
            if doc_id in documents:
                raise TdgError(f"{path} holds two predictions for the document {doc_id}.")
            documents[doc_id] = dataclasses.replace(document, doc_id=doc_id)
    return list(documents.values()), rejects
