"""Training a one-pass model on gold documents."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout
from transformers import set_seed

from tdg_spark.core.documents import Document
from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.batching import cut_batches
from tdg_spark.parsers.folder import open_folder
from tdg_spark.parsers.onepass.adapters import adapter_weights, add_adapters
from tdg_spark.parsers.onepass.examples import (
    Example,
    candidate_recall,
    collect_labels,
    excerpts,
    make_example,
)
from tdg_spark.parsers.onepass.layer_cache import LayerCache
from tdg_spark.parsers.onepass.losses import mention_losses, tagging_loss
from tdg_spark.parsers.onepass.network import Network
from tdg_spark.parsers.onepass.parser import OnePassParser
from tdg_spark.parsers.onepass.shape import Inventory
from tdg_spark.parsers.onepass.teachers import Teachers
from tdg_spark.parsers.onepass.variation import Variation
from tdg_spark.parsers.onepass.warm_start import warm_start
from tdg_spark.parsers.onepass.weights import WHOLE, is_plain_stack, load_encoder, save_model
from tdg_spark.parsers.onepass.windows import (
    NoteTokenizer,
    Window,
    count_words,
    cut_windows,
)
from tdg_spark.text.sentences import sentences_of

if TYPE_CHECKING:
    from tdg_spark.parsers.onepass.settings import Recipe

_TOKEN_BUDGET = 320


class OnePassTask(nn.Module):
    """Trains the heads and the encoder's adapters together.

    A frozen encoder's vectors, and any teachers' scores, are kept in the folder `scratch`.
    """

    def __init__(
        self, documents: Sequence[Document], recipe: "Recipe", encoder_path: Path, scratch: Path
    ) -> None:
        super().__init__()
        set_seed(recipe.seed)
        self._recipe = recipe
        base = open_folder(recipe.start_from) if recipe.start_from else None
        known = Inventory(**base.manifest["inventory"]) if base else None
        self._reader = NoteTokenizer(encoder_path)
        self._inventory = collect_labels(documents, known, recipe.without)
        self._documents = [document for document in documents if document.note.text.strip()]
        self._variation = Variation(self._documents, recipe.variation)
        examples = [self._example(document) for document in self._documents]
        if not any(example.mentions for example in examples):
            raise TdgError("The training notes hold no labelled event or time.")
        self.facts = {"train_notes": len(documents), "candidate_recall": candidate_recall(examples)}
        self.teachers = None
        if recipe.teachers:
            self.teachers = Teachers(recipe.teachers, recipe.shape, self._inventory, scratch)
        encoder = load_encoder(encoder_path, recipe.shape).requires_grad_(False)
        if rank := recipe.adapter_rank:
            add_adapters(encoder, rank)
        self._network = Network(encoder, recipe.shape, self._inventory)
        if base:
            warm_start(base, self._network, adapter_weights(encoder), self._inventory)
        if not rank:
            self._network.heads.layout.requires_grad_(False)
            self._network.cache = LayerCache(scratch, recipe.shape, recipe.tuned_layers)
        if recipe.tuned_layers and not is_plain_stack(encoder.config):
            raise TdgError("`tuned_layers` is for BERT, RoBERTa and DeBERTa-v3 encoders.")
        if recipe.tuned_layers > encoder.config.num_hidden_layers:
            raise TdgError("`tuned_layers` is more than the encoder's layers.")
        for layer in self._tuned_layers():
            layer.requires_grad_(True)

    def train(self, mode: bool = True) -> Self:
        """Frozen layers have no dropout."""
        super().train(mode)
        recipe = self._recipe
        self._network.encoder.train(mode and recipe.adapter_rank > 0 and recipe.encoder_dropout)
        for layer in self._tuned_layers():
            layer.train(mode)
        return self

    def learning_rates(self) -> list[tuple[nn.Module, float]]:
        network, recipe = self._network, self._recipe
        return [(network.encoder, recipe.encoder_lr), (network.heads, recipe.head_lr)]

    def plan(self) -> list[Sequence[Sequence[Any]]]:
        draws = random.Random(self._recipe.seed)
        return [self._shuffled_steps(draws) for _ in range(self._recipe.epochs)]

    def forward(self, documents: Sequence[Document]) -> Tensor:
        """Only the encoder runs in mixed precision, as in parsing."""
        draw = random.Random(torch.initial_seed())  # The trainer seeds each step.
        varied = [self._variation.vary(it, draw) for it in documents]
        examples = [self._example(it) for it in varied]
        vectors = [dropout(it, self._recipe.vector_dropout) for it in self._word_vectors(examples)]
        with torch.autocast(vectors[0].device.type, enabled=False):
            return self._loss(varied, examples, vectors)

    def parser(self) -> OnePassParser:
        """The model as it stands between epochs."""
        return OnePassParser(self._network, self._reader, self._recipe.shape, self._inventory)

    def save(self, path: Path) -> None:
        recipe = self._recipe
        changes = adapter_weights(self._network.encoder)
        if recipe.tuned_layers:
            weights = self._network.encoder.named_parameters(WHOLE)
            changes = {name: weight for name, weight in weights if weight.requires_grad}
        save_model(path, recipe.name, self._network, changes, recipe.shape, self._inventory)

    def _tuned_layers(self) -> list[nn.Module]:
        count = self._recipe.tuned_layers
        return self._network.layers()[-count:] if count else []

    def _example(self, document: Document) -> Example:
        return make_example(document, self._reader, self._recipe.shape, self._inventory)

    def _shuffled_steps(self, draws: random.Random) -> list[list[Document]]:
        """One epoch: every note once, whole or in excerpts."""
        pieces: list[Document] = []
        for document in self._documents:
            cut = draws.random() < self._recipe.excerpt_share
            pieces += excerpts(document, draws) if cut else [document]
        draws.shuffle(pieces)
        steps: list[list[Document]] = []
        words = self._recipe.words_per_step
        for piece in pieces:
            if words >= self._recipe.words_per_step:
                steps.append([])
                words = 0
            steps[-1].append(piece)
            words += count_words(piece.note.text, sentences_of(piece))
        return steps

    def _loss(
        self, documents: list[Document], examples: list[Example], vectors: list[Tensor]
    ) -> Tensor:
        network, recipe, teachers = self._network, self._recipe, self.teachers
        tagging = tagging_loss(network.heads, examples, vectors)
        losses: list[Tensor] = []
        for document, example, words in zip(documents, examples, vectors, strict=True):
            if example.mentions:
                taught = teachers.links(document, example, network.device) if teachers else []
                losses += mention_losses(
                    network.heads, example, words, taught, recipe.teacher_share
                )
        mentions = max(sum(len(example.mentions) for example in examples), 1)
        return recipe.tag_weight * tagging + sum(losses) / mentions

    def _word_vectors(self, examples: list[Example]) -> list[Tensor]:
        """Each note's word vectors. In tuning, windows vary, so a sentence meets new neighbours."""
        notes, longest = [example.words for example in examples], self._recipe.shape.window_tokens
        limit = longest if self._network.cache else random.randint(max(longest // 3, 32), longest)
        windows = [each for i, words in enumerate(notes) for each in cut_windows(i, words, limit)]
        device = self._network.heads.roots.device
        found: dict[Window, Tensor] = {}
        for group in cut_batches(windows, _TOKEN_BUDGET):
            batch = self._reader.collate(notes, group)
            dropped = (torch.rand(batch.tokens.shape) < self._recipe.word_dropout).numpy()
            batch.tokens[dropped & (batch.layout[..., 0] > 0)] = self._reader.unknown
            sizes = [window.stop - window.first for window in group]
            found.update(zip(group, self._network(batch.to(device)).split(sizes), strict=True))
        return [
            torch.cat([found[window] for window in windows if window.note == note])
            for note in range(len(notes))
        ]
