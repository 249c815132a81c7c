"""Fine-tuning an NLI checkpoint on the rows of `corpus/nli_pairs`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, set_seed

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.nli.pairs import ENTAILMENT
from tdg_spark.parsers.nli.parser import NliParser
from tdg_spark.parsers.nli.settings import PairScheme, Recipe
from tdg_spark.parsers.nli.verbaliser import Premise
from tdg_spark.parsers.nli.weights import class_indices, load_checkpoint, save_model

COLUMNS = ("premise", "mentions", "tail", "hypothesis", "label", "draw", "position")


class NliTask(nn.Module):
    """`pairs` may be mapped from disk: only a batch's rows are read."""

    def __init__(self, pairs: pa.Table, scheme: PairScheme, recipe: Recipe) -> None:
        super().__init__()
        if not len(pairs):
            raise TdgError("There are no training pairs: check the train split and `slot_share`.")
        set_seed(recipe.seed)
        self._pairs, self._scheme, self._recipe = pairs, scheme, recipe
        self.model, self._encoder = load_checkpoint(recipe)
        self._classes = class_indices(self.model.config)
        if recipe.frozen_layers is not None:
            _freeze(self.model, recipe.frozen_layers)
        self.facts: dict[str, float] = {"train_pairs": len(pairs)}

    def learning_rates(self) -> list[tuple[nn.Module, float]]:
        return [(self.model, self._recipe.lr)]

    def plan(self) -> list[Sequence[Sequence[Any]]]:
        """Each epoch's batches of row numbers, whatever order the table's files are in."""
        order = np.lexsort([self._pairs[name].to_numpy() for name in ("position", "draw")])
        draws, size = np.random.default_rng(self._recipe.seed), self._recipe.batch_size
        cuts = range(size, len(order), size)
        return [np.split(draws.permutation(order), cuts) for _ in range(self._recipe.epochs)]  # type: ignore[misc]

    def forward(self, batch: Sequence[int]) -> Tensor:
        # `take` would first copy whole columns into memory.
        rows = [self._pairs.slice(row, 1).to_pylist()[0] for row in batch]
        encoded = self._encoder.encode(list(map(_premise, rows)), [r["hypothesis"] for r in rows])
        inputs = self._encoder.collate(encoded)
        logits = self.model(**{k: v.to(self.model.device) for k, v in inputs.items()}).logits
        targets = torch.tensor([self._classes[row["label"]] for row in rows], device=logits.device)
        return nn.functional.cross_entropy(logits.float(), targets)

    def parser(self) -> NliParser:
        return NliParser(self.model, self._encoder, self._scheme, self._classes[ENTAILMENT])

    def save(self, path: Path) -> None:
        save_model(path, self._recipe.name, self.model, self._encoder, self._scheme)


def _premise(row: dict[str, Any]) -> Premise:
    mentions = tuple((each["start_char"], each["end_char"]) for each in row["mentions"])
    return Premise(row["premise"], mentions, row["tail"])


def _freeze(model: PreTrainedModel, count: int) -> None:
    depth = model.config.num_hidden_layers
    modules = model.base_model.modules()
    stacks = [each for each in modules if isinstance(each, nn.ModuleList) and len(each) == depth]
    if not stacks or count > depth:
        raise TdgError(f"The checkpoint has no {count} separate layers: lower `frozen_layers`.")
    model.base_model.requires_grad_(False)
    for stack in stacks:
        stack[count:].requires_grad_(True)
