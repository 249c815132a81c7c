"""The heads that tell a note's story: the order of its events, their ends and their lengths."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from tdg_spark.core.labels import BACKGROUND, TIME_ROLES
from tdg_spark.core.records import Span
from tdg_spark.core.steps import Comparison, decode_steps
from tdg_spark.parsers.onepass.candidates import FIRST_MENTION, ROOT_NODE, Pairs, StoryPairs

IGNORED = -100
_PAIR_SIZE, _CHILDREN_AT_ONCE = 64, 2048
_ORDERS = len(Comparison._fields) - 1


class PairScorer(nn.Module):
    """Gives [children, candidates, outputs] logits."""

    def __init__(self, node: int, feature_rows: int, outputs: int) -> None:
        super().__init__()
        self.as_child, self.as_parent = (nn.Linear(node, 2 * _PAIR_SIZE) for _ in range(2))
        self.features = nn.EmbeddingBag(feature_rows, _PAIR_SIZE, mode="sum")
        self.output = nn.Linear(_PAIR_SIZE, outputs)
        nn.init.normal_(self.features.weight, std=0.1)

    def forward(self, nodes: Tensor, pairs: Pairs) -> Tensor:
        as_child, as_parent = self.as_child(nodes), self.as_parent(nodes)
        scores = []
        for start in range(0, len(pairs.children), _CHILDREN_AT_ONCE):
            children, parents, features = (
                torch.from_numpy(array[start : start + _CHILDREN_AT_ONCE]).to(nodes.device)
                for array in (pairs.children, pairs.parents, pairs.features)
            )
            child, child_gate = as_child[children, None].chunk(2, dim=-1)
            parent, parent_gate = nn.functional.embedding(parents, as_parent).chunk(2, dim=-1)
            between = self.features(features.flatten(0, 1)).view_as(parent)
            pair = child + parent + child_gate * parent_gate + between
            scores.append(self.output(nn.functional.gelu(pair)))
        return torch.cat(scores)


class StoryHeads(nn.Module):
    def __init__(self, node: int, feature_rows: int) -> None:
        super().__init__()
        self.order = PairScorer(node, feature_rows, _ORDERS)
        self.roles = PairScorer(node, feature_rows, len(TIME_ROLES))

    def role_scores(self, nodes: Tensor, times: Pairs) -> Tensor:
        """[events, candidates, roles] logits. ROOT stands for no time."""
        absent = torch.from_numpy(~times.exists).to(nodes.device)
        return self.roles(nodes, times).masked_fill(absent[..., None], -torch.inf)

    def tell(
        self, nodes: Tensor, pairs: StoryPairs, spans: Sequence[Span]
    ) -> Iterator[tuple[int, dict[str, str]]]:
        """Each event's place among `spans`, with its step and the times in its roles."""
        rows = (pairs.events.children - FIRST_MENTION).tolist()
        picks = self.role_scores(nodes, pairs.times).argmax(dim=1).numpy()
        times = np.take_along_axis(pairs.times.parents, picks, axis=1).tolist()
        in_story = [row for row in rows if spans[row].attributes.get("phase") != BACKGROUND]
        steps = dict(zip(in_story, self._steps(nodes, pairs.events, in_story), strict=True))
        for row, its_times in zip(rows, times, strict=True):
            roles = {
                role: spans[node - FIRST_MENTION].span_id
                for role, node in zip(TIME_ROLES, its_times, strict=True)
                if node != ROOT_NODE
            }
            yield row, {"step": str(steps.get(row, -1) + 1), **roles}

    def _steps(self, nodes: Tensor, events: Pairs, rows: list[int]) -> list[int]:
        number = np.full(len(nodes), -1)
        number[np.array(rows, dtype=np.int64) + FIRST_MENTION] = range(len(rows))
        logs = self.order(nodes, events).log_softmax(dim=2).numpy()
        references = np.where(events.exists, number[events.parents], -1)
        kept = number[events.children] >= 0
        return decode_steps(
            [Comparison(it, *log) for it, log in zip(its, its_logs, strict=True) if it >= 0]
            for its, its_logs in zip(references[kept].tolist(), logs[kept].tolist(), strict=True)
        )


def order_targets(events: Pairs, spans: Sequence[Span]) -> Tensor:
    """[events, candidates]: earlier, same or later. The background is in no order."""
    steps = np.array([0] * FIRST_MENTION + [int(it.attributes.get("step", 0)) for it in spans])
    ours, theirs = steps[events.children][:, None], steps[events.parents]
    known = events.exists & (ours > 0) & (theirs > 0)
    return torch.from_numpy(np.where(known, np.sign(ours - theirs) + 1, IGNORED))


def role_targets(times: Pairs, spans: Sequence[Span]) -> Tensor:
    """[events, roles]: the candidate in each role, for events of which it is said if they ended."""
    node = {span.span_id: FIRST_MENTION + row for row, span in enumerate(spans)}
    targets = np.full((len(times.children), len(TIME_ROLES)), IGNORED)
    for row, child in enumerate(times.children.tolist()):
        attributes = spans[child - FIRST_MENTION].attributes
        for column, role in enumerate(TIME_ROLES if "ended" in attributes else ()):
            wanted = node.get(attributes[role], -1) if role in attributes else ROOT_NODE
            for candidate in np.flatnonzero((times.parents[row] == wanted) & times.exists[row]):
                targets[row, column] = candidate
    return torch.from_numpy(targets)
