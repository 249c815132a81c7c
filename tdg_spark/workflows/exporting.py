"""Writing gold or predicted documents in a corpus format."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path

from tdg_spark.core.documents import Document
from tdg_spark.formats.corpora.exports import write_documents
from tdg_spark.text.sentences import sentences_of


def export_documents(
    documents: Iterable[Document], file_format: str, output: Path, annotator: str, by_split: bool
) -> int:
    """Write documents, with the sentences that the TDG format needs. Returns their number."""
    if file_format == "tdg":
        documents = (dataclasses.replace(d, sentences=tuple(sentences_of(d))) for d in documents)
    return write_documents(documents, file_format, output, annotator, by_split)
