"""What a one-pass model's heads lose on a step's notes."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from tdg_spark.parsers.onepass.candidates import FIRST_MENTION
from tdg_spark.parsers.onepass.examples import Example
from tdg_spark.parsers.onepass.heads import Heads
from tdg_spark.parsers.onepass.scoring import end_vectors

_ORDER_WEIGHT = 0.1
"""An event is ordered against many others, and has one of each other target."""


def tagging_loss(heads: Heads, examples: Sequence[Example], vectors: list[Tensor]) -> Tensor:
    """The mean over words."""
    words, tags = torch.cat(vectors), torch.cat([example.tags for example in examples])
    loss = _summed_loss(heads.tagger(words), tags)
    if heads.phrases:
        phrases = torch.cat([example.phrase_tags for example in examples])
        loss = loss + _summed_loss(heads.phrases(words), phrases)
    return loss / len(tags)


def mention_losses(
    heads: Heads, example: Example, words: Tensor, taught: list[Tensor], teacher_share: float
) -> Iterator[Tensor]:
    """Each head's sum over a note's mentions. `taught` is the teachers' links, or empty."""
    ends = end_vectors(words, example.mentions)
    for ranker in heads.rankers:
        nodes = ranker.nodes(ends, example.mentions, example.cues)
        for group, (slots, target) in enumerate(example.links):
            scores = ranker.link_scores(nodes, slots).flatten(1)
            loss = _summed_loss(scores, target)
            if taught:
                loss = loss.lerp(_soft_loss(scores, taught[group].flatten(1)), teacher_share)
            yield loss / 2
        if ranker is heads:
            yield from _attribute_losses(heads, example, nodes)


def _attribute_losses(heads: Heads, example: Example, nodes: Tensor) -> Iterator[Tensor]:
    for name, target in example.attributes.items():
        yield _summed_loss(heads.attributes[name](nodes[FIRST_MENTION:]), target)
    if heads.story and example.story:
        pairs, order, roles = example.story
        scores = heads.story.order(nodes, pairs.events).transpose(1, 2)
        yield _summed_loss(scores, order) * _ORDER_WEIGHT
        yield _summed_loss(heads.story.role_scores(nodes, pairs.times), roles)


def _summed_loss(logits: Tensor, target: Tensor) -> Tensor:
    return cross_entropy(logits, target.to(logits.device), reduction="sum")


def _soft_loss(logits: Tensor, probabilities: Tensor) -> Tensor:
    """`cross_entropy` would give NaN for a choice that is not allowed."""
    logs = logits.log_softmax(dim=1)
    return -(probabilities * logs.masked_fill(logs.isneginf(), 0)).sum()
