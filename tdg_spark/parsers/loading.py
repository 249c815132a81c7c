"""What every parser offers, and how one is loaded from its folder."""

import datetime
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.core.records import Edge, Note, Parse
from tdg_spark.parsers.folder import ModelFolder


class Parser(Protocol):
    """Turns raw notes into spans, a graph and a timeline."""

    def parse(
        self, text: str, date: datetime.date | str | None = None, *, day_first: bool = False
    ) -> Parse:
        """Parse one note, written on `date`."""

    def parse_many(
        self, notes: Iterable[Note], *, day_first: bool = False, token_budget: int | None = None
    ) -> Iterator[Parse]:
        """Parse a stream of notes in order, in batches of at most `token_budget` tokens."""


class Linker(Protocol):
    """Builds the graph over spans that are given."""

    def link(self, document: Document) -> tuple[Edge, ...]: ...


class FullParser(Parser, Linker, Protocol):
    """A parser that works both on raw notes and on given spans."""


def load_parser(folder: ModelFolder, encoder: Path, device: str | None) -> FullParser:
    """Load a model onto a torch device; with None, the GPU if there is one."""
    if folder.manifest.get("parser") != "onepass":
        raise TdgError(f"The model in {folder.path} is of an unknown kind: upgrade tdg_spark.")
    import torch

    from tdg_spark.parsers.onepass.weights import load_model

    return load_model(folder, encoder, device or ("cuda" if torch.cuda.is_available() else "cpu"))
