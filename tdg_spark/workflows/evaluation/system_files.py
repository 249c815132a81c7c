"""The predictions of any system, read from its files."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.formats.corpora.corpus_files import (
    GRAPH_FORMATS,
    CorpusOptions,
    find_file_groups,
    read_file_group,
)
from tdg_spark.formats.corpora.exports import file_name
from tdg_spark.formats.corpora.tdg import on_text_of
from tdg_spark.formats.corpora.validation import LoadedDocument

_NEED_TEXT = ("brat", "markup")


def read_predictions(
    gold: Sequence[Document], path: Path, corpus_format: str
) -> tuple[list[Document], list[Reject]]:
    """Read a system's files as a corpus. Pairwise links become a graph just as gold links do."""
    by_name = {name: each for each in gold for name in (file_name(each.doc_id), each.doc_id)}
    documents: dict[str, Document] = {}
    rejects: list[Reject] = []
    for result in read_files(path, corpus_format, with_text=corpus_format in _NEED_TEXT):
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
            documents[document.doc_id] = _as_graph(expected, document, corpus_format)
        except TdgError as error:
            rejects.append(Reject(document.doc_id, str(error)))
    if rejects and not documents:
        raise TdgError(f"Nothing in {path} could be read ({rejects[0].reason}): check --format.")
    return list(documents.values()), rejects


def _as_graph(expected: Document, document: Document, corpus_format: str) -> Document:
    if corpus_format == "tdg":
        return on_text_of(expected, document)
    texts = (expected.text, document.text) if corpus_format in _NEED_TEXT else ()
    if len({text.rstrip() for text in texts if text is not None}) > 1:
        raise TdgError("the text is not the corpus's, so the offsets cannot be compared")
    return document if corpus_format in GRAPH_FORMATS else convert(document)[0]


def read_files(
    path: Path, corpus_format: str, with_text: bool = True
) -> Iterator[LoadedDocument | Reject]:
    """A corpus on this machine. Only offsets are scored, so a system's text need not be read."""
    from tdg_spark.lake.store.listing import list_files

    listing, options = list_files(str(path)), CorpusOptions(corpus_format)
    if listing is None:
        raise TdgError(f"{path} is not a file or a folder.")
    names = [name for name in listing.names if Path(listing.folder, name).stat().st_size]
    for unit in find_file_groups(names, corpus_format):
        yield from read_file_group(
            unit if with_text else unit._replace(text=None), listing.read, options
        )
