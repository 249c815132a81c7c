"""The parents that each slot may take, with the distances that help to rank them.

Nodes are numbered ROOT, DOCTIME, then the note's mentions in order. Each slot has a fixed number of
candidates, so the cost grows with the length of the note and no faster.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdg_spark.core.labels import DOCTIME, EVENT, TIMEX3, Kind, Slot, pair_key
from tdg_spark.parsers.onepass.cues import COLUMNS, Cues
from tdg_spark.parsers.onepass.shape import Inventory, Shape
from tdg_spark.parsers.onepass.tags import KINDS, Mention
from tdg_spark.parsers.onepass.windows import Ints, Words

ROOT_NODE, DOCTIME_NODE, FIRST_MENTION = range(3)

_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25, 50, 100])
_BUCKETS = 2 * len(_STEPS) + 2
_FEATURES = 6
_FARTHEST = int(_STEPS[-1])
_DISTANCES = np.arange(-_FARTHEST, _FARTHEST + 1)
_BUCKET_OF = (
    np.sign(_DISTANCES) * np.searchsorted(_STEPS, abs(_DISTANCES), "right") + len(_STEPS)
).astype(np.int16)
_REFERENCE_STEPS = -np.array([*range(1, 16), *range(16, 40, 3), *range(40, 130, 10)])
"""The earlier events that an event is ordered against: all the near ones, and a sample beyond."""


class Pairs(NamedTuple):
    """Every child of one kind with its candidates, of which the first two are ROOT and DOCTIME.

    Shapes are as in Slots. `exists` [n, k] is true of ROOT, and of the mentions that are there.
    """

    children: Ints
    parents: Ints
    features: Ints
    exists: NDArray[np.bool_]


class StoryPairs(NamedTuple):
    """Each event with earlier `events`, and with the `times` around it."""

    events: Pairs
    times: Pairs


class Slots(NamedTuple):
    """One slot of every child of one kind.

    Shapes: `children` [n], `parents` [n, k], `features` [n, k, f], `allowed` [n, k, labels].
    A candidate that does not exist has no allowed label.
    """

    slot: Slot
    children: Ints
    parents: Ints
    features: Ints
    allowed: NDArray[np.bool_]


class Choices(NamedTuple):
    """What the heads read of Slots or Pairs."""

    children: Ints
    parents: Ints
    features: Ints


class Candidates(NamedTuple):
    """A note's slots, and `cues` [mentions, c]. Features and cues are rows of embedding tables."""

    cues: Ints
    slots: list[Slots]
    story: StoryPairs | None = None


def table_sizes(shape: Shape) -> tuple[int, int]:
    """How many rows a mention's cues, and a candidate's features, can name."""
    of_mention, of_pair = (sum(COLUMNS[cue][side] for cue in shape.cues) for side in (0, 1))
    return of_mention * _BUCKETS, (_FEATURES + of_pair) * _BUCKETS


def find_candidates(
    words: Words, mentions: Sequence[Mention], shape: Shape, inventory: Inventory
) -> Candidates:
    cues = Cues(words, mentions, shape.cues)
    columns = np.array(cues.of_mentions(), dtype=np.int64).reshape(-1, len(mentions))
    rows = _bucket(columns.T) + np.arange(len(columns)) * _BUCKETS
    times, events = _around(shape.times_before, shape.times_after), KINDS.index(EVENT)
    groups: tuple[tuple[Slot, Kind, Kind, Ints], ...] = (
        ("timex", TIMEX3, TIMEX3, times),
        ("timex", EVENT, TIMEX3, times),
        ("event", EVENT, EVENT, _around(shape.events_before, shape.events_after)),
    )
    pairs = {
        (slot, child, parent): _pairs(words, cues, child, parent, steps)
        for slot, child, parent, steps in groups
        if KINDS.index(child) in cues.kinds
    }
    slots = [_slots(*group, its_pairs, inventory) for group, its_pairs in pairs.items()]
    if not inventory.story or events not in cues.kinds:
        return Candidates(rows, slots)
    earlier = _pairs(words, cues, EVENT, EVENT, _references(cues.stems[cues.kinds == events]))
    return Candidates(rows, slots, StoryPairs(earlier, pairs["timex", EVENT, TIMEX3]))


def joined(groups: Sequence[tuple[int, Slots | Pairs]]) -> Choices:
    """Groups as one, each after a count of earlier mentions. All share ROOT and DOCTIME."""
    moved = (
        (it.children + by, it.parents + by * (it.parents >= FIRST_MENTION), it.features)
        for by, it in groups
    )
    return Choices(*map(np.concatenate, zip(*moved, strict=True)))


def _around(before: int, after: int) -> Ints:
    return np.array([*range(-before, 0), *range(1, after + 1)], dtype=np.int64)


def _references(stems: Ints) -> Ints:
    """[events, references] as steps back. The last two are to its stem's first and latest use.

    One that is there already counts again, since a repeat says most about an event's step.
    """
    first: dict[int, int] = {}
    latest: dict[int, int] = {}
    repeats = []
    for at, stem in enumerate(stems.tolist()):
        repeats.append((first.get(stem, -1) - at, latest.get(stem, -1) - at))
        first.setdefault(stem, at)
        latest[stem] = at
    return np.hstack([np.tile(_REFERENCE_STEPS, (len(stems), 1)), repeats])


def _pairs(words: Words, cues: Cues, child_kind: Kind, parent_kind: Kind, steps: Ints) -> Pairs:
    first, sentence, section = cues.first, cues.sentence, words.layout[cues.first, 2]
    of_kind = {kind: np.flatnonzero(cues.kinds == index) for index, kind in enumerate(KINDS)}
    times_in_sentence = np.bincount(sentence[of_kind[TIMEX3]], minlength=sentence[-1] + 1)
    children = of_kind[child_kind]
    parents, exists = _neighbours(children, of_kind[parent_kind], steps)
    child = children[:, None]
    columns = (
        steps,
        parents - child,
        first[parents] - first[child],
        sentence[parents] - sentence[child],
        section[parents] != section[child],
        times_in_sentence[sentence[child]],
        *cues.of_pairs(child, parents),
    )
    size = len(columns), len(children), FIRST_MENTION + steps.shape[-1]
    features = np.full(size, _BUCKETS - 1, np.int16)
    for feature, column in zip(features, columns, strict=True):
        feature[:, FIRST_MENTION:] = _bucket(column)
    # Only the count of times in the child's sentence is said of ROOT and DOCTIME too.
    features[_FEATURES - 1] = _bucket(columns[_FEATURES - 1])
    features += np.arange(len(columns), dtype=np.int16)[:, None, None] * _BUCKETS
    return Pairs(
        children + FIRST_MENTION,
        _with_roots(parents + FIRST_MENTION, ROOT_NODE, DOCTIME_NODE),
        features.transpose(1, 2, 0).copy(),
        _with_roots(exists, 1, 0).astype(bool),
    )


def _slots(slot: Slot, child: Kind, parent: Kind, pairs: Pairs, inventory: Inventory) -> Slots:
    keys = (pair_key(slot, child, kind) for kind in (None, DOCTIME, parent))
    root, doctime, other = (
        [label in inventory.allowed.get(key, ()) for label in inventory.labels] for key in keys
    )
    allowed = np.array(other) & pairs.exists[..., None]
    allowed[:, ROOT_NODE], allowed[:, DOCTIME_NODE] = root, doctime
    return Slots(slot, pairs.children, pairs.parents, pairs.features, allowed)


def _neighbours(children: Ints, pool: Ints, steps: Ints) -> tuple[Ints, Ints]:
    """The members of the pool that lie so many steps from each child, and 1 where there is one."""
    previous = np.searchsorted(pool, children, side="left")[:, None]
    following = np.searchsorted(pool, children, side="right")[:, None] - 1
    places = np.where(steps < 0, previous, following) + steps
    exists = (places >= 0) & (places < len(pool))
    return np.append(pool, 0)[np.where(exists, places, -1)], exists.astype(np.int64)


def _bucket(distance: Ints) -> Ints:
    return _BUCKET_OF.take(distance + _FARTHEST, mode="clip")


def _with_roots(columns: Ints, root: int, doctime: int) -> Ints:
    whole = np.empty((len(columns), FIRST_MENTION + columns.shape[1]), np.int64)
    whole[:, ROOT_NODE], whole[:, DOCTIME_NODE], whole[:, FIRST_MENTION:] = root, doctime, columns
    return whole
