"""Distillation: the link probabilities of trained models, as targets for a new one."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.folder import ModelFolder, open_folder
from tdg_spark.parsers.onepass.examples import Example
from tdg_spark.parsers.onepass.loading import load_onepass
from tdg_spark.parsers.onepass.parser import OnePassParser
from tdg_spark.parsers.onepass.shape import Inventory, Shape
from tdg_spark.parsers.onepass.stored import Floats


class Teachers:
    """One-pass models, or the members of ensembles, which count alike.

    Their scores are kept in `scratch`, so each reads a note once, and is loaded only if it must.
    """

    def __init__(
        self, models: Sequence[str], shape: Shape, inventory: Inventory, scratch: Path
    ) -> None:
        self.folders = [
            it for model in map(open_folder, models) for it in model.members() or [model]
        ]
        for folder in self.folders:
            _check(folder, shape, inventory)
        self._scratch = scratch
        self._loaded: dict[ModelFolder, OnePassParser] = {}
        scratch.mkdir(parents=True, exist_ok=True)

    def links(self, document: Document, example: Example, device: str) -> list[Tensor]:
        """For each of the example's groups of slots, [slots, candidates, labels] probabilities."""
        logs = [self._stored(folder, document, example, device) for folder in self.folders]
        return [
            torch.from_numpy(np.exp(group).mean(axis=0)).to(device)
            for group in zip(*logs, strict=True)
        ]

    def _stored(
        self, folder: ModelFolder, document: Document, example: Example, device: str
    ) -> list[Floats]:
        path = self._scratch / f"{_key(folder, example)}.npz"
        if not path.exists():
            partial = path.with_suffix(f".{os.getpid()}.npz")
            np.savez(partial, *self._score(folder, document, device))
            partial.replace(path)
        with np.load(path) as groups:
            return list(groups.values())

    def _score(self, folder: ModelFolder, document: Document, device: str) -> list[Floats]:
        """Loading draws random numbers, and the step that loads must be like any other."""
        with torch.random.fork_rng([]), torch.autocast(torch.device(device).type, enabled=False):
            if folder not in self._loaded:
                self._loaded[folder] = load_onepass(folder, device)
            _, scores = self._loaded[folder].score_given(document)
        assert scores
        return scores.links


def _key(folder: ModelFolder, example: Example) -> str:
    words = example.words
    named = repr((folder.model_id, words.text, example.mentions)).encode()
    arrays = (it.tobytes() for it in (words.start, words.layout, words.opens_paragraph))
    return hashlib.sha256(b"".join([named, *arrays])).hexdigest()


def _check(folder: ModelFolder, shape: Shape, inventory: Inventory) -> None:
    if folder.parser != "onepass":
        raise TdgError(f"A teacher is a one-pass model or an ensemble; {folder.path} is neither.")
    if folder.manifest["inventory"]["allowed"] != inventory.allowed:
        raise TdgError(
            f"The teacher {folder.path} knows other links than the new model would: "
            "train them on one corpus, with the same start_from or none."
        )
    if differing := shape.differing_candidates(Shape(**folder.manifest["shape"])):
        raise TdgError(
            f"The teacher {folder.path} weighs other parents: "
            f"give the recipe its {', '.join(differing)}."
        )
