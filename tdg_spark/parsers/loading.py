"""What every parser offers, and how one is loaded from its folder."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol

from tdg_spark.core.documents import Document, Graph
from tdg_spark.core.errors import TdgError
from tdg_spark.core.labels import Slot
from tdg_spark.core.records import Note, Parse, as_day
from tdg_spark.parsers.folder import ModelFolder

if TYPE_CHECKING:
    from tdg_spark.parsers.onepass.parser import OnePassParser

Shortlister = Callable[[Document], Mapping[tuple[str, Slot], Sequence[str | None]]]
"""Names the parents worth scoring for each child and slot. None is ROOT."""


class Parser(Protocol):
    """Turns raw notes into spans, a graph and a timeline."""

    def parse(
        self, text: str, date: datetime.date | str | None = None, *, day_first: bool = False
    ) -> Parse:
        """Parse one note, written on `date`: a date, or a string that starts YYYY-MM-DD."""
        return next(self.parse_many([Note(text, as_day(date))], day_first=day_first))

    def parse_many(
        self, notes: Iterable[Note], *, day_first: bool = False, token_budget: int | None = None
    ) -> Iterator[Parse]:
        """Parse a stream of notes in order, in batches of at most `token_budget` tokens."""


class Linker(Protocol):
    """Builds the graph over spans that are given."""

    def link(self, document: Document, token_budget: int | None = None) -> Graph: ...


@dataclass(frozen=True)
class Model:
    """A model folder, and how to run it.

    `tagger` is the one-pass model that finds spans for the other kinds. An NLI model scores only
    the tagger's `rerank` best parents for each slot, if that is set.
    """

    folder: ModelFolder
    tagger: ModelFolder | None = None
    rerank: int | None = None
    argmax: bool = False

    @property
    def model_id(self) -> str:
        parts = [self.folder.model_id, f"on {self.tagger.model_id}" if self.tagger else None]
        parts += [f"top {self.rerank}" if self.rerank else None, "argmax" if self.argmax else None]
        return " ".join(filter(None, parts))

    @property
    def needs_torch(self) -> bool:
        return self.tagger is not None or self.folder.parser != "specialists"


def token_budget_for(device_type: str) -> int:
    return 32768 if device_type == "cuda" else 2048


def load_parser(model: Model, device: str | None) -> Parser:
    """Load a model for raw notes onto a torch device; with None, the GPU if there is one."""
    if model.tagger is None:
        return _load_onepass(model.folder, device)
    from tdg_spark.parsers.tagged import TaggedParser

    tagger = _load_onepass(model.tagger, device)
    return TaggedParser(tagger, load_linker(model, device, tagger))


def load_linker(model: Model, device: str | None, tagger: "OnePassParser | None" = None) -> Linker:
    """Load a model for given spans. `tagger` is the model's own, if that is loaded already."""
    if model.folder.parser == "onepass":
        return _load_onepass(model.folder, device)
    if model.folder.parser == "ensemble":
        return load_ensemble(model.folder.members(), device)
    if model.folder.parser == "specialists":
        from tdg_spark.parsers.specialists import weights

        return weights.load_model(model.folder)
    if model.folder.parser != "nli":
        raise TdgError(
            f"The model in {model.folder.path} is of an unknown kind: upgrade tdg_spark."
        )
    from tdg_spark.parsers.nli.weights import load_model

    shortlister = None
    if model.rerank and model.tagger:
        tagger = tagger or _load_onepass(model.tagger, device)
        shortlister = partial(tagger.shortlist, size=model.rerank)
    return load_model(model.folder, _device(device), shortlister, not model.argmax)


def load_ensemble(members: Sequence[ModelFolder], device: str | None) -> Linker:
    from tdg_spark.parsers.ensemble.parser import Ensemble

    return Ensemble([_load_onepass(member, device) for member in members])


def _load_onepass(folder: ModelFolder, device: str | None) -> "OnePassParser":
    from tdg_spark.parsers.onepass.weights import load_model

    return load_model(folder, folder.encoder(), _device(device))


def _device(device: str | None) -> str:
    import torch

    if str(device).startswith("cuda") and not torch.cuda.is_available():
        raise TdgError(f"Torch sees no GPU for the device {device}.")
    return device or ("cuda" if torch.cuda.is_available() else "cpu")
