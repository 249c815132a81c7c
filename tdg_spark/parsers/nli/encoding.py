"""Pairs as the model's inputs, cut to length without losing what they are about."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from tdg_spark.core.errors import TdgError
from tdg_spark.parsers.nli.verbaliser import Premise

Encoded = dict[str, list[int]]
_MOST_TOKENS = 512


class PairEncoder:
    """Drops the premise's words that lie furthest from both mentions.

    The hypothesis, the mentions and the distance sentences stay whole, even past `max_length`.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerBase, max_length: int) -> None:
        self.tokenizer, self.max_length = tokenizer, max_length

    def encode(self, premises: Sequence[Premise], hypotheses: Sequence[str]) -> list[Encoded]:
        batch = self.tokenizer(
            [_encodable(premise.text) for premise in premises],
            [_encodable(hypothesis) for hypothesis in hypotheses],
            return_offsets_mapping=True,
            verbose=False,
        )
        offsets = batch.pop("offset_mapping")
        encoded = []
        for row, premise in enumerate(premises):
            kept = self._kept(premise, np.array(offsets[row]), batch.sequence_ids(row))
            encoded.append({name: [rows[row][at] for at in kept] for name, rows in batch.items()})
        return encoded

    def collate(self, encoded: list[Encoded]) -> dict[str, Tensor]:
        return dict(self.tokenizer.pad(encoded, return_tensors="pt", verbose=False))

    def _kept(self, premise: Premise, offsets: np.ndarray, sides: list[int | None]) -> list[int]:
        places = np.arange(len(sides))
        if len(sides) <= self.max_length:
            return places.tolist()
        start, end = offsets.T
        in_text = np.array([side == 0 for side in sides]) & (end <= premise.tail)
        in_mention = np.any([(start < b) & (a < end) for a, b in premise.mentions], axis=0)
        anchors = places[in_text & in_mention]
        away = abs(places[:, None] - anchors).min(axis=1, initial=len(sides)) * in_text
        if (needed := int((away == 0).sum())) > _MOST_TOKENS:
            raise TdgError(f"Two mentions and their hypothesis take over {_MOST_TOKENS} tokens.")
        return np.sort(away.argsort(kind="stable")[: max(self.max_length, needed)]).tolist()


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
