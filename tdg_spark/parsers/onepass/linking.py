"""From the probabilities of one model, or several, to a note's attributes and graph."""

from collections.abc import Iterator, Sequence

import numpy as np

from tdg_spark.core import decoding
from tdg_spark.core.labels import DEPEND_ON, INVERSE, ROUGH_DAY
from tdg_spark.core.records import Edge, Span
from tdg_spark.core.sets import DisjointSets
from tdg_spark.parsers.onepass.candidates import DOCTIME_NODE, FIRST_MENTION, Slots
from tdg_spark.parsers.onepass.rough_days import rough_attributes
from tdg_spark.parsers.onepass.scoring import log_mean
from tdg_spark.parsers.onepass.shape import Inventory
from tdg_spark.parsers.onepass.slot_scores import SlotScores
from tdg_spark.parsers.onepass.stored import Floats
from tdg_spark.parsers.onepass.tags import KINDS

DIGITS = 4


class GraphDecoder:
    """Decides by the mean of its members' scores, whose labels and candidates are the same."""

    def __init__(self, members: Sequence[SlotScores], inventory: Inventory) -> None:
        self._members, self._inventory = members, inventory
        mentions = members[0].mentions
        self.attributes: list[dict[str, str]] = [{} for _ in mentions]
        self._certainty = [1.0] * len(mentions)  # Of each one's DocTimeRel.
        for kind in self._inventory.attributes:
            rows = [row for row, mention in enumerate(mentions) if KINDS[mention.kind] == kind]
            self._describe(kind, rows)

    def scores(self) -> Iterator[tuple[Slots, Floats]]:
        """Each group of slots, with [slots, candidates, labels] logs of mean probabilities."""
        for group, slots in enumerate(self._members[0].candidates.slots):
            yield slots, log_mean([member.links[group] for member in self._members])

    def edges(self, spans: Sequence[Span]) -> list[Edge]:
        """Every slot's edge. `spans` is DocTime, then one for each mention."""
        edges = [Edge(spans[0].span_id, "timex", None, DEPEND_ON, 1.0)]
        for slots, joint in self.scores():
            edges += self._edges(slots, joint, [None, *spans])
        return edges

    def _describe(self, kind: str, rows: list[int]) -> None:
        for name, values in self._inventory.attributes[kind].items():
            mean = np.mean([member.attributes[kind, name] for member in self._members], axis=0)
            if name == ROUGH_DAY:
                for row, guessed in zip(rows, rough_attributes(mean, values), strict=True):
                    self.attributes[row] |= guessed
                continue
            best, picks = mean.max(axis=1), mean.argmax(axis=1)
            for row, probability, pick in zip(rows, best.tolist(), picks.tolist(), strict=True):
                self.attributes[row][name] = values[pick]
                if name == "doc_time_rel":
                    self._certainty[row] = probability

    def _edges(self, slots: Slots, joint: Floats, by_node: Sequence[Span | None]) -> Iterator[Edge]:
        """Choose the likeliest parents and labels that form no cycle.

        An edge from DocTime takes the child's DocTimeRel, where that is predicted.
        """
        label_picks = joint.argmax(axis=2)
        best = np.take_along_axis(joint, label_picks[..., None], axis=2)[..., 0]
        children = [by_node[node] for node in slots.children.tolist()]
        relations = [child and child.attributes.get("doc_time_rel") for child in children]
        on_doctime = np.logaddexp.reduce(joint[:, DOCTIME_NODE], axis=1)
        certainty = np.log(self._certainty)[slots.children - FIRST_MENTION]
        related = np.array([bool(relation) for relation in relations])
        best[related, DOCTIME_NODE] = (on_doctime + certainty)[related]
        picks = _choose_parents(slots, best)
        chosen = np.arange(len(picks)), picks
        columns = slots.parents[chosen], label_picks[chosen], np.exp(best[chosen])
        for child, relation, pick, node, label, probability in zip(
            children, relations, picks, *(column.tolist() for column in columns), strict=True
        ):
            assert child is not None
            parent, name = by_node[node], self._inventory.labels[label]
            yield Edge(
                child.span_id,
                slots.slot,
                parent.span_id if parent else None,
                INVERSE[relation] if relation and pick == DOCTIME_NODE else name,
                round(probability, DIGITS),
            )


def _choose_parents(slots: Slots, scores: np.ndarray) -> list[int]:
    """A candidate's column for each slot. A parent that is no child here cannot close a cycle."""
    picks, trees = scores.argmax(axis=1), DisjointSets[int]()
    likeliest = slots.parents[np.arange(len(picks)), picks]
    if all(map(trees.attach, slots.children.tolist(), likeliest.tolist())):
        return picks.tolist()
    row_of = {node: row for row, node in enumerate(slots.children.tolist())}
    floor = scores[:, :FIRST_MENTION].max(axis=1, keepdims=True)
    columns = [np.flatnonzero(row).tolist() for row in scores >= floor]
    options = [
        [decoding.Option(row_of.get(parents[at], decoding.ROOT), row[at]) for at in kept]
        for kept, parents, row in zip(columns, slots.parents.tolist(), scores.tolist(), strict=True)
    ]
    return [kept[pick] for kept, pick in zip(columns, decoding.decode(options), strict=True)]
