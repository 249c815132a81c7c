"""Gold documents as the targets that the heads learn."""

import dataclasses
import random
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tdg_spark.core.documents import Document
from tdg_spark.core.labels import (
    DEPEND_ON,
    DOCTIME,
    EVENT,
    INVERSE,
    OVERLAP,
    ROUGH_DAY,
    STANDARD_VALUES,
    TIMEX3,
    Slot,
    pair_key,
)
from tdg_spark.parsers.onepass.candidates import (
    DOCTIME_NODE,
    FIRST_MENTION,
    ROOT_NODE,
    Candidates,
    Slots,
    StoryPairs,
    find_candidates,
)
from tdg_spark.parsers.onepass.phrase_tags import to_phrase_tags
from tdg_spark.parsers.onepass.rough_days import rough_classes
from tdg_spark.parsers.onepass.shape import Inventory, Shape
from tdg_spark.parsers.onepass.story import IGNORED, order_targets, role_targets
from tdg_spark.parsers.onepass.tags import KINDS, Mention, given_mentions, to_tags
from tdg_spark.parsers.onepass.windows import Ints, NoteTokenizer, Words
from tdg_spark.text.sentences import sentences_of

_LONGEST_EXCERPT = 6
_LONGEST_SMALL_WORD = 4
"""Where verbs are not marked, an unmarked word is a negative only if it is as short as "with"."""
_LEARNT = {"doc_time_rel", "polarity", "modality", "experiencer", "type", "class"}
_LEARNT |= {"phase", "ended"}
"""The attributes that are closed sets. Another, such as a time's value, could quote a note."""


class Example(NamedTuple):
    """One document's targets.

    `attributes` has a class for each mention, by head. `links` has, for each slot, the gold's
    index in the flattened [candidates, labels]. Either is IGNORED where there is nothing to learn.
    `story` has the pairs, with the targets for their order and for their roles.
    """

    words: Words
    mentions: list[Mention]
    cues: Ints
    tags: Tensor
    attributes: dict[str, Tensor]
    links: list[tuple[Slots, Tensor]]
    phrase_tags: Tensor
    story: tuple[StoryPairs, Tensor, Tensor] | None


def collect_labels(
    documents: Sequence[Document], known: Inventory | None = None, without: Container[str] = ()
) -> Inventory:
    """The attribute values and labels in use, or `known`. `without` may name "types" and "story".

    Every slot is allowed a parent that needs no span.
    """
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    allowed: dict[str, set[str]] = defaultdict(set)
    allowed[pair_key("timex", TIMEX3, None)].add(DEPEND_ON)
    allowed[pair_key("timex", EVENT, DOCTIME)].add(OVERLAP)
    allowed[pair_key("event", EVENT, None)].add(DEPEND_ON)
    if known:
        for key, labels in known.allowed.items():
            allowed[key].update(labels)
        for kind, named in known.attributes.items():
            values[kind].update({name: set(seen) for name, seen in named.items()})
    for document in documents:
        kinds = {span.span_id: document.role(span) for span in document.spans}
        for span in document.spans:
            for name in _LEARNT & span.attributes.keys():
                if _is_code(name, span.attributes[name], document):
                    values[span.kind][name].add(span.attributes[name])
        if "story" not in without and (days := rough_classes(document.spans)):
            values[EVENT][ROUGH_DAY].update(days.values())
        for edge in document.edges:
            parent = kinds[edge.parent_id] if edge.parent_id else None
            allowed[pair_key(edge.slot, kinds[edge.child_id], parent)].add(edge.label)
    types = bool(known and known.types) or any(_gives(it, "event_type") for it in documents)
    story = bool(known and known.story) or any(_gives(it, "step") for it in documents)
    return Inventory(
        attributes={
            kind: {name: sorted(seen) for name, seen in sorted(values[kind].items())}
            for kind in KINDS
        },
        labels=sorted(set().union(*allowed.values())),
        allowed={key: sorted(seen) for key, seen in sorted(allowed.items())},
        types=types and "types" not in without,
        story=story and "story" not in without,
    )


def _gives(document: Document, attribute: str) -> bool:
    return any(attribute in span.attributes for span in document.spans)


def _is_code(name: str, value: str, document: Document) -> bool:
    """Whether a model may store a value, which an annotator could have typed from the note."""
    if name == "doc_time_rel":
        return value in INVERSE
    if value.upper() in STANDARD_VALUES:
        return True
    return value.split() == [value] and value.casefold() not in document.note.text.casefold()


def make_example(
    document: Document, reader: NoteTokenizer, shape: Shape, inventory: Inventory
) -> Example:
    words, spans, mentions = given_mentions(document, reader)
    # An excerpt from further down a note has lost its day 0.
    is_excerpt = words.sentences and words.text[: words.sentences[0].start_char].strip()
    days = {} if is_excerpt else rough_classes(spans)
    taught = [(it.kind, {**it.attributes, ROUGH_DAY: days.get(it.span_id, "")}) for it in spans]
    attributes = {
        f"{kind} {name}": torch.tensor(
            [
                values.index(its[name]) if its_kind == kind and its.get(name) in values else IGNORED
                for its_kind, its in taught
            ]
        )
        for kind, named in inventory.attributes.items()
        for name, values in named.items()
    }
    assert document.doctime is not None
    node: dict[str | None, int] = {None: ROOT_NODE, document.doctime.span_id: DOCTIME_NODE}
    node |= {span.span_id: FIRST_MENTION + row for row, span in enumerate(spans)}
    gold = {
        (node[edge.child_id], edge.slot): (node[edge.parent_id], inventory.labels.index(edge.label))
        for edge in document.edges
        if document.links_annotated and edge.child_id in node and edge.parent_id in node
    }
    none = Candidates(np.zeros((0, 0), dtype=np.int64), [])
    choices = find_candidates(words, mentions, shape, inventory) if mentions else none
    links = [
        (slots, torch.tensor([_target(slots, row, gold) for row in range(len(slots.children))]))
        for slots in choices.slots
    ]
    tags = torch.from_numpy(to_tags(mentions, len(words.tokens)))
    phrase_tags = torch.from_numpy(to_phrase_tags(spans, words))
    for start, end in document.unannotated:
        skipped = torch.from_numpy((start <= words.start) & (words.start < end))
        tags[skipped] = phrase_tags[skipped] = IGNORED
    if not document.verbs_annotated:
        may_be_verb = torch.from_numpy(words.end - words.start > _LONGEST_SMALL_WORD)
        tags[may_be_verb & (tags == 0) & (phrase_tags == 0)] = IGNORED
    if not _gives(document, "event_type"):
        phrase_tags[:] = IGNORED
    story = None
    if pairs := choices.story:
        story = pairs, order_targets(pairs.events, spans), role_targets(pairs.times, spans)
    return Example(words, mentions, choices.cues, tags, attributes, links, phrase_tags, story)


def excerpts(document: Document, draw: random.Random) -> Iterator[Document]:
    """A note cut into runs of a few sentences, each of which keeps its section.

    They teach the model that a note may start and end anywhere, and that the end is not always a
    plan. A slot whose parent falls outside its excerpt is not learnt from.
    """
    sentences = sentences_of(document)
    while sentences:
        size = draw.randint(1, _LONGEST_EXCERPT)
        kept, sentences = sentences[:size], sentences[size:]
        start, end = kept[0].start_char, kept[-1].end_char
        spans = (
            span
            for span in document.spans
            if span is document.doctime or (span.pieces and start <= span.bounds[0] < end)
        )
        yield dataclasses.replace(document, spans=tuple(spans), sentences=tuple(kept))


def candidate_recall(examples: Sequence[Example]) -> float:
    """The share of slots whose gold parent is among the candidates."""
    targets = torch.cat([target for example in examples for _, target in example.links])
    return float((targets != IGNORED).float().mean())


def _target(slots: Slots, row: int, gold: dict[tuple[int, Slot], tuple[int, int]]) -> int:
    slot = int(slots.children[row]), slots.slot
    if slot not in gold:
        return IGNORED
    parent, label = gold[slot]
    columns = np.flatnonzero((slots.parents[row] == parent) & slots.allowed[row, :, label])
    return int(columns[0]) * slots.allowed.shape[2] + label if len(columns) else IGNORED
