"""The encoder and its heads."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from tdg_spark.parsers.onepass.candidates import FIRST_MENTION, Slots, table_sizes
from tdg_spark.parsers.onepass.memory import Memory
from tdg_spark.parsers.onepass.settings import Inventory, Shape
from tdg_spark.parsers.onepass.tags import KINDS, TAGS, Mention
from tdg_spark.parsers.onepass.windows import LAYOUT_FEATURES, Batch, Ints

_DROPOUT = 0.15
_SLOTS = ("timex", "event")
_SLOTS_AT_ONCE = 2048


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Dropout(_DROPOUT), nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs)
    )


class Heads(nn.Module):
    """All that is not the encoder."""

    def __init__(self, encoder: PreTrainedModel, shape: Shape, inventory: Inventory) -> None:
        super().__init__()
        word, node = encoder.config.hidden_size, shape.node_size
        embedded = encoder.get_input_embeddings().weight.shape[1]  # type: ignore[index]
        self.layout = nn.Embedding(LAYOUT_FEATURES, int(embedded), padding_idx=0)
        self.tagger = _mlp(word, node, TAGS)
        self.mention = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(2 * word, node), nn.GELU())
        self.kind = nn.Embedding(len(KINDS), node)
        self.context = nn.LSTM(node, (node + 1) // 2, bidirectional=True)
        self.roots = nn.Parameter(torch.randn(FIRST_MENTION, node) / 10)
        self.attributes = nn.ModuleDict(
            {
                f"{kind} {name}": _mlp(node, node // 2, len(values))
                for kind, attributes in inventory.attributes.items()
                for name, values in attributes.items()
            }
        )
        self.as_child = nn.ModuleDict({slot: _mlp(node, node, 2 * node) for slot in _SLOTS})
        self.as_parent = _mlp(node, node, 2 * node)
        cue_rows, distance_rows = table_sizes(shape)
        self.cues = nn.EmbeddingBag(cue_rows, node, mode="sum") if cue_rows else None
        self.distance = nn.EmbeddingBag(distance_rows, node, mode="sum")
        self.link = _mlp(node, node // 2, len(inventory.labels))
        nn.init.zeros_(self.layout.weight)
        nn.init.normal_(self.kind.weight, std=0.1)
        nn.init.normal_(self.distance.weight, std=0.1)
        if self.cues:
            nn.init.normal_(self.cues.weight, std=0.05)

    def mention_vectors(self, words: Tensor, mentions: Sequence[Mention]) -> Tensor:
        """[mentions, node] from the first and last word of each."""
        table = torch.tensor([each[:3] for each in mentions], dtype=torch.long, device=words.device)
        first, last, kind = table.reshape(-1, 3).T
        return self.mention(torch.cat([words[first], words[last]], dim=1)) + self.kind(kind)

    def nodes(self, mentions: Tensor, cues: Ints) -> Tensor:
        """[2 + mentions, node]: ROOT, DOCTIME, and each mention in the light of the whole note."""
        if self.cues:
            mentions = mentions + self.cues(torch.from_numpy(cues).to(mentions.device))
        context = self.context(mentions)[0][:, : mentions.shape[1]]
        return torch.cat([self.roots, mentions + context])

    def link_scores(self, nodes: Tensor, slots: Slots) -> Tensor:
        """[slots, candidates, labels] logits, minus infinity where a choice is not allowed."""
        as_parent = self.as_parent(nodes)
        scores = []
        for start in range(0, len(slots.children), _SLOTS_AT_ONCE):
            children, parents, features, allowed = (
                torch.from_numpy(array[start : start + _SLOTS_AT_ONCE]).to(nodes.device)
                for array in (slots.children, slots.parents, slots.features, slots.allowed)
            )
            child, child_gate = self.as_child[slots.slot](nodes[children])[:, None].chunk(2, dim=-1)
            parent, parent_gate = as_parent[parents].chunk(2, dim=-1)
            distance = self.distance(features.flatten(0, 1)).view_as(parent)
            pair = nn.functional.gelu(child + parent + child_gate * parent_gate + distance)
            scores.append(self.link(pair).masked_fill(~allowed, -torch.inf))
        return torch.cat(scores)


class Network(nn.Module):
    """A pretrained encoder, which also sees each word's layout, under the heads.

    `int8`, if set, stands in for the encoder's layers, and `memory` for a frozen encoder.
    """

    def __init__(self, encoder: PreTrainedModel, shape: Shape, inventory: Inventory) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = Heads(encoder, shape, inventory)
        self.int8: Callable[[Tensor], list[Tensor]] | None = None
        self.memory: Memory | None = None
        self._averaged = shape.averaged_layers

    def forward(self, batch: Batch) -> Tensor:
        """[words, hidden] for the batch's words: the mean of each one's first and last token."""
        if self.memory:
            return torch.cat([self.memory.recall(each, self._encode) for each in batch.windows()])
        return (
            torch.cat([*map(self._encode, batch.windows())]) if self.int8 else self._encode(batch)
        )

    def _encode(self, batch: Batch) -> Tensor:
        embedded = self.encoder.get_input_embeddings()(batch.tokens)
        embedded = embedded + self.heads.layout(batch.layout).sum(dim=2).to(embedded.dtype)
        if self.int8:
            states = self.int8(self.encoder.get_submodule("embeddings")(inputs_embeds=embedded))
        else:
            several = self._averaged > 1
            output = self.encoder(
                inputs_embeds=embedded, attention_mask=batch.mask, output_hidden_states=several
            )
            states = output.hidden_states[-self._averaged :] if several else [output[0]]
        flat = (state.flatten(0, 1) for state in states)
        words = [(each[batch.first].float() + each[batch.last].float()) / 2 for each in flat]
        if len(words) == 1:
            return words[0]
        return nn.functional.layer_norm(torch.stack(words), words[0].shape[1:]).mean(dim=0)
