"""The predictions of any system, read from its files."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from tdg_spark.core.conversion import convert
from tdg_spark.core.documents import Document, Reject
from tdg_spark.core.errors import TdgError
from tdg_spark.formats.corpora import CorpusOptions, find_units, read_unit
from tdg_spark.formats.exports import file_name
from tdg_spark.formats.readings import Reading
from tdg_spark.formats.tdg import on_text_of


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
